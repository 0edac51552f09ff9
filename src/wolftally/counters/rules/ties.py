"""Who has the most votes, and what a tie means."""

from collections.abc import Mapping

from ...data.speech import NO_LYNCH
from ..today import Outcome, Today
from ..weights import Weights
from .hammer import carried


def highest(totals: Mapping[str, int], weights: Weights) -> set[str]:
    scores = {target: total - weights.needs(target) for target, total in totals.items() if total > 0}
    best = max(scores.values(), default=0)
    return {target for target, score in scores.items() if score == best > 0}


def choose(today: Today, outcome: Outcome) -> None:
    scene = today.scene
    totals: Mapping[str, int] = outcome.totals
    if scene.rules.result == "majority":
        totals = carried(totals, outcome.alive, outcome.weights)
    top = highest(totals, outcome.weights)
    if len(top) > 1 and scene.facts.lynched is None:
        top = _break_tie(today, outcome, top)
    outcome.lynched = top - {NO_LYNCH}


def _break_tie(today: Today, outcome: Outcome, tied: set[str]) -> set[str]:
    scene = today.scene
    match scene.rules.ties:
        case "all":
            return tied
        case "first":
            # Votes stand in the order cast, so a wagon was complete at its last one.
            complete = {target: place for place, target in enumerate(outcome.votes.values())}
            chosen = min(sorted(tied), key=lambda target: complete.get(target, -1))
            outcome.events.append(f"{scene.name(chosen)} reached the tied total first.")
        case "random":
            chosen = today.state.draws.pick(tied, "day", scene.day.number, "tie")
            outcome.events.append(f"A random draw broke the tie: {scene.name(chosen)}.")
        case rule:
            outcome.tie_awaits_gm = rule == "gm"
            return set()
    return {chosen}
