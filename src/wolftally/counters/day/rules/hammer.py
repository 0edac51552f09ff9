"""A majority, and the hammer: the vote that makes one ends the day at once."""

from collections.abc import Mapping, Set

from ....data.speech import NO_LYNCH
from ..weights import Weights


def majority(living: Set[str]) -> int:
    return len(living) // 2 + 1


def carried(totals: Mapping[str, int], living: Set[str], weights: Weights) -> dict[str, int]:
    """The totals of those who have a majority against them."""
    needed = majority(living)
    return {
        target: total
        for target, total in totals.items()
        if total > 0 and total - weights.needs(target) >= needed and (target in living or target == NO_LYNCH)
    }


class Hammer:
    """Keeps running totals while the day's ballots are played."""

    def __init__(self, weights: Weights) -> None:
        self._weights, self._totals = weights, weights.totals({})
        # The most by which anyone needs fewer votes than a majority. It lets `falls` stop early.
        self._slack = -sum(min(0, effect.amount) for effect in weights.effects if effect.kind == "needs")

    def move(self, voter: str, before: str | None, after: str | None) -> None:
        self._weights.move(self._totals, voter, before, after)

    def falls(self, living: Set[str]) -> bool:
        if max(self._totals.values(), default=0) + self._slack < majority(living):
            return False
        return bool(carried(self._totals, living, self._weights))
