"""All that the players know as a day is played. The public count is handed this and nothing else."""

from collections.abc import Iterable, Mapping

from msgspec import Struct

from ...data.game import DayFacts
from ...data.roster import Roster
from ...data.ruleset import RuleSet
from ...data.speech import Names
from ...data.statements import GmPost
from ..timeline import Day


class PublicDay(Struct, frozen=True, kw_only=True):
    day: Day
    rules: RuleSet
    roster: Roster
    names: Names
    facts: DayFacts  # with the day's secret orders taken out
    alive: frozenset[str]  # as the day opens
    silenced: frozenset[str]
    missed: Mapping[str, int]  # the votes that each seat missed before this day
    gm: Mapping[str, GmPost]  # the GM's posts, by id
    taught: Mapping[str, str]  # the seat for each nickname that the GM's tallies have settled
    rests_on: tuple[int, ...]  # the earlier days that still need a ruling
    post: int  # the number of the day's last post, which decides who holds each seat

    def name(self, seat: str) -> str:
        return self.roster.occupant(seat, self.post)

    def named(self, seats: Iterable[str]) -> tuple[str, ...]:
        return self.roster.named(seats, self.post)

    def as_lynched(self, seats: Iterable[str]) -> str:
        """Return a phrase such as "Ann and Bob lynched" or "nobody lynched", with the game's own verb."""
        return f"{' and '.join(self.named(seats)) or 'nobody'} {self.rules.lynched_word}"
