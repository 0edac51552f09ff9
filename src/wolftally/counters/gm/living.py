"""Whom the GM's lists and tallies have alive on each day, and who drops out of them with no word said."""

from collections.abc import Mapping
from functools import partial
from itertools import takewhile

from ...data.game import Game
from ...data.posts import Post
from ...data.statements import Listing, PhaseNotice
from .activity import Activity
from .day_news import DayNews, ToldDeath
from .evidence import END
from .lists import LOOK_THROUGH, SAMPLE, DayLists
from .questions import Question, adding, dead_or_alive


class ListedPlayers:
    """Fills in one day's news from the GM's lists, once the deaths that the GM told of are in it."""

    def __init__(self, game: Game, activity: Activity, lists: Mapping[int, DayLists], day: int) -> None:
        self._activity, self._evidence, self._roster = activity, activity.evidence, activity.roster
        self._day, self._filed = activity.days[day], game.facts(day)
        self._lists, self._tomorrows = lists[day], lists.get(activity.day_after.get(day, -1))
        self._opening = self._day.posts[0].number

    def add_to(self, news: DayNews) -> None:
        lists, activity = self._lists, self._activity
        for seat in self._roster.seats if lists.first else ():
            is_listed = lists.has(seat, lists.first)
            if is_listed:
                news.listed[seat] = next(post for post, each in lists.first if seat in lists.seats(each))
            elif is_listed is False:
                news.unlisted[seat] = next(post for post, each in lists.first if each.whole)
                if not self._is_accounted_for(seat, news) and not self._is_a_slip(seat):
                    news.dawn.append(self._gone_by_dawn(seat))
        gone = (self._gone_in_mid_day(seat) for seat in news.listed if not self._is_accounted_for(seat, news))
        news.during += list(filter(None, gone))
        news.listed = self._listed_in_the_first_post() | news.listed
        news.listed_at_dusk = self._listed_at_dusk(news)
        news.lists_everyone = any(each.whole for _, each in lists.first)
        rolls = (each for _, each in lists.first if not each.tally)
        news.on_a_roll = frozenset(seat for each in rolls for seat in lists.seats(each) if seat)
        news.silenced, news.last_tally = self._silenced(), self._last_tally()
        news.voters = activity.first_votes(*activity.rest_of_day(self._opening))
        news.voted_for = partial(activity.is_voted_for, since=self._opening)
        news.is_named = partial(activity.is_named_by_the_gm, since=self._opening + 1)
        news.active = frozenset(seat for seat in news.listed if activity.plays_on(seat, self._opening))
        news.revived, news.end_post = self._filed.revived, self._end_of_game()
        news.result_is_posted |= news.has_ended

    def _is_accounted_for(self, seat: str, news: DayNews) -> bool:
        """Whether the GM's words or the game file already say what became of the seat today."""
        told = (death.seat for death in (*news.dawn, *news.during))
        return seat in (*told, *(death.player for death in self._filed.deaths), *self._filed.revived)

    def _is_listed_tomorrow(self, seat: str) -> bool:
        return bool(self._tomorrows and self._tomorrows.has(seat, self._tomorrows.first))

    def _is_a_slip(self, seat: str) -> bool:
        """Whether a seat that most of the day's first lists lack is shown elsewhere to be alive."""
        lists = self._lists
        first = next(each for _, each in lists.first if each.whole)
        is_listed = seat in lists.seats(first) or lists.has(seat, lists.last)
        return (
            is_listed or self._is_listed_tomorrow(seat) or seat in self._filed.survived + self._filed.silenced
        )

    def _gone_by_dawn(self, seat: str) -> ToldDeath:
        """Weigh the death of a seat that the day's first lists lack."""
        lists, activity, day = self._lists, self._activity, self._day.number
        wholes = [(post, each) for post, each in lists.first if each.whole]
        post, first = wholes[0]
        is_silent = not activity.plays_on(seat, self._opening)
        is_one_tally = first.tally and len(wholes) == 1
        has_strangers = None in lists.seats(first)  # one of them may be this player, misspelt
        shown_alive = seat in activity.first_votes(self._opening, post.number) or (
            not is_silent and (has_strangers or self._list_is_faulty(seat, first))
        )
        followed = not shown_alive and not (is_one_tally and day <= 1)
        is_disputed = has_strangers or activity.is_voted_for(seat, self._opening)
        if followed and not is_disputed and (not first.tally or (is_silent and not is_one_tally)):
            return ToldDeath(seat, post)
        name = self._roster.occupant(seat, self._opening)
        reason = f"The GM's list of the living lacks {name}."
        question = Question(day, post, "unsure-statement", reason, dead_or_alive(name, day, followed))
        return ToldDeath(seat, post, None, followed, question)

    def _list_is_faulty(self, seat: str, listing: Listing) -> bool:
        """One dead player may post on. But the living don't vote for them, nor do several play on."""
        lacked = self._roster.seats.keys() - self._lists.seats(listing) - {seat}
        voters = self._activity.first_votes(*self._activity.rest_of_day(self._opening))
        return self._activity.is_voted_for(seat, self._opening) or not lacked.isdisjoint(voters)

    def _gone_in_mid_day(self, seat: str) -> ToldDeath | None:
        """Return the death of a seat that drops out of the day's last lists, and falls silent."""
        lists, day = self._lists, self._day.number
        wholes = ((post, each) for post, each in lists.last if each.whole and None not in lists.seats(each))
        lacking = list(takewhile(lambda each: seat not in lists.seats(each[1]), wholes))
        if not lacking or (len(lacking) == 1 and lacking[0][1].tally) or self._is_listed_tomorrow(seat):
            return None
        post = lacking[-1][0]
        if not self._activity.is_mid_day(post, day) or self._activity.plays_on(seat, post.number):
            return None
        name = self._roster.occupant(seat, post.number)
        dies = adding(f"{name} is dead by here", day, "deaths", {"player": name} | post.ref)
        answers = dies, adding(f"{name} is alive", day, "revived", name)
        question = Question(day, post, "unsure-statement", f"The GM's lists now lack {name}.", answers)
        return ToldDeath(seat, post, None, True, question)

    def _listed_in_the_first_post(self) -> dict[str, Post]:
        """The GM may since have taken the dead off that list, but whoever is on it began the day alive."""
        first = self._evidence.first_post
        opening = (said for said in self._evidence.gm[:1] if said.post is first is self._day.posts[0])
        rolls = (each for said in opening for each in said.listings() if not each.tally)
        seats = (self._roster.seat_named(name, each.post) for each in rolls for name in each.names)
        return dict.fromkeys(filter(None, seats), self._day.posts[0])

    def _listed_at_dusk(self, news: DayNews) -> dict[str, Post]:
        """Return the seats in the last list of the living that the GM posts with the result, or after it."""
        if not (news.results and self._day.dead_time):
            return {}
        posts = self._evidence.gm_posts(news.results[0].post.number, self._day.dead_time[-1].number + 1)
        for said in reversed(posts[:SAMPLE]):
            for roll in (each for each in said.listings() if not each.tally and not said.retracted):
                return {seat: said.post for seat in self._lists.seats(roll) if seat}
        return {}

    def _silenced(self) -> frozenset[str] | None:
        for said in self._evidence.gm_posts(self._opening, self._opening + 1):
            if said.post is self._day.posts[0] and said.silenced is not None:
                seats = (self._roster.seat_named(name, self._opening) for name in said.silenced)
                return frozenset(filter(None, seats))
        return None

    def _last_tally(self) -> tuple[Post, Listing] | None:
        """Return the GM's own last tally of the day. It may stand as late as the next day's opening post."""
        activity, day = self._activity, self._day.number
        first_vote, close = activity.first_vote[day], self._day.posts[-1].number + 1
        following = activity.day_after.get(day)
        stop = END if following is None else activity.days[following].posts[0].number + 1
        during = self._evidence.gm_posts(first_vote, min(stop, close))[::-1]
        after = self._evidence.gm_posts(max(close, first_vote), stop)
        for said in (*after[:SAMPLE], *during[:LOOK_THROUGH]):
            tallies = [each for each in said.listings() if each.tally and any(each.totals.values())]
            is_todays = not said.retracted and said.heading_day in (None, day)
            if len(tallies) == 1 and is_todays and not tallies[0].is_ours:
                return said.post, tallies[0]
        return None

    def _end_of_game(self) -> int:
        is_last = self._day.number not in self._activity.day_after
        after = self._evidence.gm_posts(self._day.posts[-1].number) if is_last else ()
        return next((said.post.number for said in after if said.phase == PhaseNotice("end")), END)
