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
    facts: DayFacts  # without its orders
    alive: frozenset[str]  # as the day opens
    silenced: frozenset[str]
    missed: Mapping[str, int]  # before this day
    gm: Mapping[str, GmPost]  # by the post's id
    taught: Mapping[str, str]  # the seat for each nickname that the GM's tallies have settled
    rests_on: tuple[int, ...]
    post: int  # the day's last, which decides who holds each seat

    def name(self, seat: str) -> str:
        return self.roster.occupant(seat, self.post)

    def named(self, seats: Iterable[str]) -> tuple[str, ...]:
        return self.roster.named(seats, self.post)
