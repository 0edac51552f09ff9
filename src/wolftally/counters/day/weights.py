"""The arithmetic of a total: each voter's power, then added votes, then doubling."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import Literal

from msgspec import Struct

EffectKind = Literal[
    "power",  # the seat's vote is worth `amount` more
    "added",  # the seat has `amount` votes against it
    "backlash",  # whoever votes for the seat gets `amount` votes against themselves
    "double",  # the seat's total is doubled
    "needs",  # it takes `amount` more votes to lynch the seat
]


class Effect(Struct, frozen=True):
    """A change to what votes are worth, or to how many it takes to lynch a player."""

    kind: EffectKind
    seat: str
    amount: int
    use: str  # the order or setting that caused it
    by: str | None = None  # the order's sender
    lasting: bool = False  # the effect holds beyond one day


class VoteShare(Struct, frozen=True, gc=False):
    """Votes that land on a seat: a voter's own, or those that an effect adds."""

    on: str
    amount: int
    source: str | Effect  # the voter, or the effect


class Weights:
    """Adds up votes under a set of effects."""

    def __init__(self, effects: Iterable[Effect]) -> None:
        self.effects = list(effects)
        self._index: dict[tuple[EffectKind, str], list[Effect]] = {}
        for effect in self.effects:
            self._index.setdefault((effect.kind, effect.seat), []).append(effect)
        self.added = [VoteShare(e.seat, e.amount, e) for e in self.effects if e.kind == "added"]

    def of(self, kind: EffectKind, seat: str) -> list[Effect]:
        return self._index.get((kind, seat), [])

    def needs(self, seat: str) -> int:
        """Return how many more votes than usual it takes to lynch the seat. It may be negative."""
        return sum(effect.amount for effect in self.of("needs", seat)) if self._index else 0

    def factor(self, seat: str) -> int:
        """Return what the seat's total is multiplied by."""
        return 1 << len(self.of("double", seat))

    def _parts_of(self, voter: str, target: str) -> list[VoteShare]:
        power = max(0, 1 + sum(effect.amount for effect in self.of("power", voter)))
        return [
            VoteShare(target, power, voter),
            *(VoteShare(voter, e.amount, e) for e in self.of("backlash", target)),
        ]

    def parts(self, votes: Mapping[str, str]) -> Iterator[VoteShare]:
        """Yield every share that makes up the totals, before doubling."""
        for voter, target in votes.items():
            yield from self._parts_of(voter, target)
        yield from self.added

    def _add(self, totals: Counter[str], parts: Iterable[VoteShare], sign: int = 1) -> None:
        for part in parts:
            totals[part.on] += sign * part.amount * self.factor(part.on)

    def move(self, totals: Counter[str], voter: str, before: str | None, after: str | None) -> None:
        """Update the running `totals` for a vote that moves from `before` to `after`."""
        for target, sign in ((before, -1), (after, 1)):
            if target and self._index:
                self._add(totals, self._parts_of(voter, target), sign)
            elif target:
                totals[target] += sign

    def totals(self, votes: Mapping[str, str]) -> Counter[str]:
        if not self.effects:
            return Counter(votes.values())
        totals: Counter[str] = Counter()
        self._add(totals, self.parts(votes))
        return totals
