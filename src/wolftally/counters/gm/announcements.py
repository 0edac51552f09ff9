"""What the GM has told the players about how a day and its night came out. That is the game's history.

The rules, roles and orders may give another death than the GM announced. The announcement then stands, and
the difference is put to the GM alone.
"""

from collections.abc import Mapping, Set
from typing import Literal

from msgspec import Struct

from ...data.game import Game, Order
from ...data.posts import Post
from ..timeline import Day
from .deaths import Fall, Told

DRAFT_ID = "draft"  # of the post that `update` adds to the thread, to work out what it will say


class SignOfLife(Struct, frozen=True):
    """Why a player is alive whom the rules and orders would kill."""

    # The GM's list has the player, the update tells of other deaths or none, or the player votes again.
    kind: Literal["listed", "update", "votes", "game-file"]
    post: Post | None = None  # None where the game file says so


def _is_about_the_night(fall: Fall) -> bool:
    return bool(fall.notice and fall.notice.when and fall.notice.when.kind == "night")


class Announcement:
    """The history of one cycle: a day, and the night after it. Players go by seat."""

    def __init__(self, game: Game, cycle: int, days: Mapping[int, Day], told: Mapping[int, Told]) -> None:
        self._game, self._cycle, self._told = game, cycle, told
        self._today, tomorrow = told.get(cycle) or Told(), told.get(cycle + 1) or Told()
        morning = days[cycle + 1].posts[0] if cycle + 1 in days else None
        # Once the next day has opened, the players have been told all that they will be.
        has_opened = bool(morning and morning.id != DRAFT_ID)
        self.is_posted = has_opened or self._today.has_ended
        self.day_is_told = self.is_posted or self._today.updated
        self.victims = {fall.seat: fall for fall in tomorrow.dawn if fall.followed}
        self._suggested = {fall.seat: fall for fall in tomorrow.dawn if fall.notice and not fall.followed}
        by_day = (fall for fall in self._today.results if fall.notice and fall.notice.taken_along)
        self.taken_along = {fall.seat: fall for fall in by_day if fall.seat in self.victims or not has_opened}
        # The post that ends the cycle, if the GM has named nobody but the lynched as dead or alive.
        says_nothing = not (self.victims or self.taken_along or tomorrow.lists_everyone)
        last_word = morning or next((fall.post for fall in self._today.results), None)
        self.silent_update = last_word if says_nothing else None

    def tells_of(self, seat: str) -> bool:
        """Whether the GM's words after the vote put this player's name beside a death, however vaguely."""
        return seat in self.victims or seat in self._suggested or seat in self._today.mentioned

    def survives_the_day(self, seat: str) -> SignOfLife | None:
        """Return why the player lives through this day's close, whatever would kill them."""
        return self._sign_of_life(seat, [fall.post for fall in self.taken_along.values()])

    def survives_the_night(self, seat: str, dead_at_dusk: Set[str]) -> SignOfLife | None:
        """Return why the player lives through this night, whatever would kill them.

        An update that tells of any of the night's deaths is taken to tell of them all.
        """
        explained = {*dead_at_dusk, *self._game.facts(self._cycle + 1).dead}
        # Even a suggested death counts, as the count must not give away a victim whom the update leaves out.
        news = [fall for victim, fall in (self._suggested | self.victims).items() if victim not in explained]
        news += filter(None, [self._today.quiet_night])
        # Before the next day opens, a death may be a modkill, and "no deaths" may be a remark.
        told = (fall for fall in news if self.is_posted or (self.day_is_told and _is_about_the_night(fall)))
        return self._sign_of_life(seat, [fall.post for fall in told])

    def _sign_of_life(self, seat: str, told_otherwise: list[Post]) -> SignOfLife | None:
        """The posts in `told_otherwise` tell of another victim, or of none."""
        morning = self._game.facts(self._cycle + 1)
        if seat in morning.survived:
            return SignOfLife("game-file")
        if sign := self._seen_later(seat):
            return sign
        if self.tells_of(seat) or seat in (*morning.dead, *morning.revived):
            return None
        return SignOfLife("update", told_otherwise[0]) if told_otherwise else None

    def _seen_later(self, seat: str) -> SignOfLife | None:
        """Look for the player in each later day, until something else accounts for their death or return."""
        for day, told in self._told.items():
            if day <= self._cycle:
                continue
            facts, dead = self._game.facts(day), (fall.seat for fall in told.dawn if fall.followed)
            cured = (order.on for order in self._orders_that("revive", day - 1))
            if seat in (*facts.dead, *facts.revived, *dead, *told.unlisted, *cured):
                return None
            if seat in told.listed:
                return SignOfLife("listed", told.listed[seat])
            if seat in told.voters:
                return SignOfLife("votes", told.voters[seat])
        return None

    @property
    def has_kill_orders(self) -> bool:
        """Whether the game file has the night's kills. If not, the GM resolves the night by hand."""
        return bool(self._orders_that("kill", self._cycle))

    def _orders_that(self, effect: str, night: int) -> list[Order]:
        """Return the orders with that effect which were sent for that night, or may stand on it."""
        game, abilities = self._game, self._game.rules_on(night).abilities
        earlier = (facts for since, facts in game.night.items() if since <= night)
        given = (*game.night_facts(night).orders, *(order for facts in earlier for order in facts.standing))
        return [order for order in given if effect in abilities[order.use].effect]
