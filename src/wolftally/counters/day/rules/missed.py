"""Missed votes, and the autolynch that they lead to."""

from ....data.results.tally import Flag
from ..secret_day import MISSED_VOTES, Outcome, SecretDay


def count_misses(today: SecretDay, outcome: Outcome) -> None:
    public = today.public
    outcome.missing = outcome.alive - public.silenced - outcome.excused - outcome.votes.keys()
    for seat in outcome.missing:
        outcome.missed[seat] = outcome.missed.get(seat, 0) + 1
    if public.rules.misses_in_a_row:
        for seat in outcome.votes:
            outcome.missed.pop(seat, None)


def autolynch(today: SecretDay, outcome: Outcome) -> None:
    """Remove the unpardoned players who have missed too many votes, and any whom the GM autolynches."""
    rules, facts = today.public.rules, today.public.facts
    due = {seat for seat in outcome.missing if 0 < rules.autolynch_at <= outcome.missed[seat]}
    left = outcome.alive - outcome.lynched - set(facts.lynched or ())
    by_rule = outcome.dying(today, sorted(due & left - {*facts.pardoned, *facts.autolynched}), MISSED_VOTES)
    outcome.autolynched = by_rule | left.intersection(facts.autolynched)


def autolynch_before_votes(today: SecretDay, outcome: Outcome) -> None:
    """Autolynch, and then drop the votes by and on the players who were removed."""
    autolynch(today, outcome)
    outcome.alive -= outcome.autolynched
    outcome.votes = {v: on for v, on in outcome.votes.items() if outcome.autolynched.isdisjoint((v, on))}


def penalties_due(today: SecretDay, outcome: Outcome) -> list[Flag]:
    """Return a flag for each player whose missed vote today calls for the GM to decide on a penalty."""
    public, rules = today.public, today.public.rules
    dealt_with = outcome.lynched | outcome.also_dead | outcome.autolynched | set(public.facts.pardoned)
    return [
        Flag(
            kind="penalty-due",
            player=public.name(seat),
            message=f"{public.name(seat)} has missed {_votes(outcome.missed[seat])}. "
            f"The {rules.gm_word} decides the penalty.",
        )
        for seat in sorted(outcome.missing - dealt_with)
        if 0 < rules.penalty_at <= outcome.missed[seat]
    ]


def _votes(amount: int) -> str:
    return "1 vote" if amount == 1 else f"{amount} votes"
