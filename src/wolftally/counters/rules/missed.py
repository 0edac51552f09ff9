"""Missed votes, and the autolynch that they lead to."""

from ...data.tally import Flag
from ..today import Outcome, Today


def count_misses(today: Today, outcome: Outcome) -> None:
    scene = today.scene
    outcome.missing = outcome.alive - scene.silenced - outcome.excused - outcome.votes.keys()
    for seat in outcome.missing:
        outcome.missed[seat] = outcome.missed.get(seat, 0) + 1
    if scene.rules.misses_in_a_row:
        for seat in outcome.votes:
            outcome.missed.pop(seat, None)


def autolynch(today: Today, outcome: Outcome) -> None:
    rules, facts = today.scene.rules, today.scene.facts
    due = {seat for seat in outcome.missing if 0 < rules.autolynch_at <= outcome.missed[seat]}
    gone = (due - set(facts.pardoned) | set(facts.autolynched)) & outcome.alive
    outcome.autolynched = gone - outcome.lynched - set(facts.lynched or ())


def autolynch_before_votes(today: Today, outcome: Outcome) -> None:
    autolynch(today, outcome)
    outcome.alive -= outcome.autolynched
    outcome.votes = {v: on for v, on in outcome.votes.items() if outcome.autolynched.isdisjoint((v, on))}


def penalties_due(today: Today, outcome: Outcome) -> list[Flag]:
    scene, rules = today.scene, today.scene.rules
    judged = outcome.lynched | outcome.also_dead | outcome.autolynched | set(scene.facts.pardoned)
    return [
        Flag(
            kind="penalty-due",
            player=scene.name(seat),
            message=f"{scene.name(seat)} has missed {outcome.missed[seat]} votes. "
            f"The {rules.gm_word} decides the penalty.",
        )
        for seat in sorted(outcome.missing - judged)
        if 0 < rules.penalty_at <= outcome.missed[seat]
    ]
