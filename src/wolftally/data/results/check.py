"""The result of comparing posted tallies with a recount."""

from msgspec import Struct


class Difference(Struct, frozen=True):
    """A voter whose target in the posted tally is not their target in the recount."""

    voter: str
    posted: str | None  # None for no vote
    counted: str | None
    post: int | None
    url: str | None
    reason: str


class WrongTotal(Struct, frozen=True):
    """A total in the posted tally that is wrong, where no misplaced voter accounts for the error."""

    target: str | None  # None for the number of those not voting
    posted: int
    counted: int


class Checked(Struct, frozen=True, kw_only=True):
    """One posted tally, or a draft, compared with the recount."""

    post: int | None  # None for a draft
    url: str | None = None
    day: int
    as_of: int
    differences: tuple[Difference, ...]
    wrong_totals: tuple[WrongTotal, ...]
    notes: tuple[str, ...]  # slips that move no vote

    @property
    def faults(self) -> int:
        return len(self.differences) + len(self.wrong_totals)

    @property
    def agrees(self) -> bool:
        return not self.faults


class Check(Struct, frozen=True):
    tallies: tuple[Checked, ...]
    warnings: tuple[str, ...] = ()

    @property
    def agrees(self) -> bool:
        return all(tally.agrees for tally in self.tallies)
