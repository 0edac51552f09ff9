"""Who has the most votes, and what a tie means."""

from collections.abc import Mapping

from ....data.speech import NO_LYNCH
from ..secret_day import Outcome, SecretDay
from ..weights import Weights
from .hammer import carried


def highest(totals: Mapping[str, int], weights: Weights) -> set[str]:
    """Return the targets with the most votes, after allowing for those who need more or fewer."""
    scores = {target: total - weights.needs(target) for target, total in totals.items() if total > 0}
    best = max(scores.values(), default=0)
    return {target for target, score in scores.items() if score == best > 0}


def choose(today: SecretDay, outcome: Outcome) -> None:
    """Decide whom the totals lynch, and break any tie as the rule set says."""
    public = today.public
    totals: Mapping[str, int] = outcome.totals
    if public.rules.result == "majority":
        totals = carried(totals, outcome.alive, outcome.weights)
    top = highest(totals, outcome.weights)
    if len(top) > 1 and public.facts.lynched is None:
        top = _break_tie(today, outcome, top)
    outcome.lynched = top - {NO_LYNCH}


def _break_tie(today: SecretDay, outcome: Outcome, tied: set[str]) -> set[str]:
    public = today.public
    match public.rules.ties:
        case "all":
            return tied
        case "first":
            chosen = _held_longest(outcome, tied)
            outcome.events.append(f"{public.name(chosen)} reached the tied total first.")
        case "random":
            chosen = today.state.draws.pick(tied, "day", public.day.number, "tie")
            outcome.events.append(f"A random draw broke the tie: {public.name(chosen)}.")
        case rule:
            outcome.tie_awaits_gm = rule == "gm"
            return set()
    return {chosen}


def _held_longest(outcome: Outcome, tied: set[str]) -> str:
    """Return the tied player who reached their final total first, and never fell below it again."""
    moves = [(voter, target) for _, voter, target in outcome.standing.history]
    moves += outcome.votes.items()  # the votes that a rule changed at the close come last
    totals, last_short = outcome.weights.totals({}), dict.fromkeys(sorted(tied), -1)
    votes: dict[str, str | None] = {}
    for place, (voter, target) in enumerate(moves):
        last_short |= {seat: place for seat in tied if totals[seat] < outcome.totals[seat]}
        outcome.weights.move(totals, voter, votes.get(voter), target)
        votes[voter] = target
    return min(last_short, key=last_short.__getitem__)
