"""What the GM has told the players about how a day and its night came out. That is the game's history.

The rules, roles and orders may give another death than the GM announced. The announcement then stands, and
the difference is put to the GM alone.
"""

from collections.abc import Mapping, Set
from typing import Literal

from msgspec import Struct

from ...data.game import Game, Order
from ...data.posts import Post
from ...data.speech import NO_LYNCH
from ...data.statements import SOMEONE
from ..timeline import Day
from .day_news import DayNews, ToldDeath

DRAFT_ID = "draft"  # of the post that `update` adds to the thread, to work out what it will say


class SignOfLife(Struct, frozen=True):
    """Why a player is alive whom the rules and orders would kill."""

    # The GM's list has the player, the update tells of other deaths or none, or the player votes again.
    kind: Literal["listed", "update", "votes", "game-file"]
    post: Post | None = None  # None where the game file says so


def _is_a_plain_kill(death: ToldDeath) -> bool:
    """Whether a set form tells of the death, and as neither a result of the vote nor a modkill."""
    return death.is_sure and death.cause == "other" and not death.manner and death.seat != NO_LYNCH


class Announcement:
    """The history of one cycle: a day, and the night after it. Players go by seat."""

    def __init__(self, game: Game, cycle: int, days: Mapping[int, Day], news: Mapping[int, DayNews]) -> None:
        self._game, self._cycle, self._news = game, cycle, news
        self._today = today = news.get(cycle) or DayNews()
        tomorrow = news.get(cycle + 1) or DayNews()
        morning = days[cycle + 1].posts[0] if cycle + 1 in days else None
        # Once the next day has opened, the players have been told all that they will be.
        has_opened = bool(morning and morning.id != DRAFT_ID)
        self.is_posted = has_opened or today.has_ended
        self.day_is_told = self.is_posted or today.result_is_posted
        after_the_vote = tomorrow.dawn if morning else filter(_is_a_plain_kill, today.results)
        self.victims = {death.seat: death for death in after_the_vote if death.followed}
        # The modkills since the day's close, and the game file's deaths of that day.
        removals = {death.seat for death in today.results if death.is_sure and death.manner == "removal"}
        self.removed = removals.intersection(self.victims) if morning else removals
        self.removed |= {death.player for death in game.facts(cycle).deaths}
        self._suggested = {
            death.seat: death for death in tomorrow.dawn if death.notice and not death.followed
        }
        along = (death for death in today.results if death.manner == "along")
        self.taken_along = {each.seat: each for each in along if each.seat in self.victims or not has_opened}
        # The post that ends the cycle, if the GM has named nobody but the lynched as dead or alive.
        says_nothing = not (self.victims or self.taken_along or tomorrow.lists_everyone)
        last_word = morning or next((death.post for death in today.results), None)
        self.silent_update = last_word if says_nothing else None

    def tells_of(self, seat: str) -> bool:
        """Whether the GM's words after the vote put this player's name beside a death, however vaguely."""
        return seat in self.victims or seat in self._suggested or seat in self._today.mentioned

    def survives_the_day(self, seat: str, lynched: Set[str]) -> SignOfLife | None:
        """Return why the player lives through this day's close, though a secret power would kill them."""
        if seat in self._today.listed_at_dusk and seat not in self._game.facts(self._cycle + 1).dead:
            return self._sign_of_life(seat, []) or SignOfLife("listed", self._today.listed_at_dusk[seat])
        others = self._other_news(lynched) if self.day_is_told else []
        return self._sign_of_life(seat, [*self.taken_along.values(), *others])

    def escapes_the_autolynch(self, seat: str) -> SignOfLife | None:
        """The missed votes are no secret, so only another autolynch in the update speaks against this one."""
        return self._sign_of_life(seat, [each for each in self._today.results if each.manner == "autolynch"])

    def survives_the_night(self, seat: str, dead_at_dusk: Set[str]) -> SignOfLife | None:
        """Return why the player lives through this night, whatever would kill them."""
        news = self._other_news(dead_at_dusk)
        if not self.is_posted:  # a death may still be a modkill, and "no deaths" may be a remark
            news = [
                each for each in news if _is_a_plain_kill(each) or (self.day_is_told and each.is_by_night)
            ]
        return self._sign_of_life(seat, news)

    def _other_news(self, explained: Set[str]) -> list[ToldDeath]:
        """Return the update's word on who else died. One that names any victim is taken to name them all.

        Even a suggested death counts, as the count must not give away a victim whom the update leaves out.
        """
        recorded = set(self._game.facts(self._cycle + 1).dead)  # by the game file, or by a command
        command = self._today.kill_command if recorded - explained else None
        explained = explained | recorded
        news = [death for seat, death in (self._suggested | self.victims).items() if seat not in explained]
        news += filter(None, [self._today.quiet_night])
        return [*news, ToldDeath(SOMEONE, command)] if command else news

    def _sign_of_life(self, seat: str, told_otherwise: list[ToldDeath]) -> SignOfLife | None:
        """The deaths in `told_otherwise` are the GM's word that there was another victim, or none."""
        morning = self._game.facts(self._cycle + 1)
        if seat in morning.survived:
            return SignOfLife("game-file")
        if sign := self._seen_later(seat):
            return sign
        if seat in (*self.victims, *morning.dead, *morning.revived) or self._is_named_as_dead(seat):
            return None
        # A name that merely stands in the update may be its victim, unless the update plainly has another.
        against = [death for death in told_otherwise if death.followed or not self.tells_of(seat)]
        return SignOfLife("update", against[0].post) if against else None

    def _is_named_as_dead(self, seat: str) -> bool:
        told = (*self._suggested.values(), *self._today.results)
        return any(death.seat == seat and not death.is_hint for death in told)

    def _seen_later(self, seat: str) -> SignOfLife | None:
        """Look for the player in each later day, until something else accounts for their death or return."""
        for day, told in self._news.items():
            if day <= self._cycle:
                continue
            facts, dead = self._game.facts(day), (death.seat for death in told.dawn if death.followed)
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
