"""Divides the thread into days: by the game file, the GM's word, the clock and the voting."""

from collections.abc import Sequence
from datetime import datetime

from msgspec.structs import replace

from ...data.game import Game
from ...data.posts import Post
from ...data.statements import GmPost
from ..timeline import Day
from .closes import closes_the_day
from .day_search import DaySearch, Opening
from .deadlines import DailyDeadline, Deadline
from .dusk import with_its_night
from .evidence import END, Evidence
from .filed_days import check_order, fits_game_file
from .openings import first_opening, opening_by_heading, stated_opening
from .overruled_deadline import about_an_overruled_deadline
from .questions import Question
from .signs import ends_the_game
from .unannounced import unannounced_opening


def find_days(game: Game, evidence: Evidence, now: datetime | None) -> tuple[dict[int, Day], list[Question]]:
    """Return the days, and the questions about where they open and close.

    Only the game's public keys are read. `now` is the time up to which the thread is whole.
    """
    check_order(game)
    finder = _DayFinder(game, evidence, now)
    days, opening = {}, first_opening(game, evidence, next(iter(finder.filed), None))
    while opening:
        days[opening.day], opening = finder.day_from(opening)
    return days, finder.questions


class _DayFinder:
    """Finds one day after another, in order."""

    def __init__(self, game: Game, evidence: Evidence, now: datetime | None) -> None:
        self._game, self._evidence, self._now = game, evidence, now
        self._daily = DailyDeadline(game, evidence)
        self._dusk = 0  # the number of the first post after the last day's close
        self._told_dead: frozenset[str] = frozenset()
        self.questions: list[Question] = []
        # A gap in the numbers can put two of the game file's days on one post. The later is played.
        starts = (
            (day, evidence.posts_named(opens.post, opens.id) or evidence.posts_in(opens.post)[:1])
            for day, facts in sorted(game.day.items())
            if (opens := facts.opens)
        )
        self.filed = list(
            {posts[0].number: Opening(day, posts[0]) for day, posts in starts if posts}.values()
        )

    def day_from(self, opening: Opening) -> tuple[Day, Opening | None]:
        """Return the day that starts at this opening, and the next day's opening."""
        search = self._start_search(opening)
        closer, following = self._scan(search)
        span = self._span(opening, following)
        count, is_cut = self._count_in_time(search, span, closer)
        if count < len(span) and (
            found := unannounced_opening(search, span[count].number, closer, following)
        ):
            following, span = found, self._span(opening, found)
        posts, dead_time, deadline = span[:count], span[count:], search.deadline.moment
        self._dusk = posts[-1].number + 1 if posts else span[-1].number + 1
        stop = closer.post.number if closer else span[-1].number + 1
        voted = {vote.post for vote in self._evidence.votes_in(search.start, stop)}
        votes = [post for post in span if post.number in voted]
        self.questions += search.deadline.questions(votes, closed_by_gm=bool(closer or following))
        after = dead_time[0] if dead_time else following.post if following else None
        closed = self._has_closed(search, after)
        closed_at = min(filter(None, (deadline, after.time if after else None)), default=None)
        day = Day(opening.day, posts, dead_time, closed, deadline, is_cut, (), bool(following))
        posted_daily = self._daily.posted_up_to(span[-1].number, opening.day)
        day = replace(day, closed_at=closed_at if closed else None, posted_daily=posted_daily)
        day = replace(day, has_own_deadline=search.deadline.is_own)
        # The GM may have closed the day at the very post that calls the night.
        night = (posts[-1], *dead_time) if self._game.facts(opening.day).closes else dead_time
        at_night = self._evidence.gm_posts(night[0].number, night[-1].number + 1) if night else []
        day = with_its_night(day, self._game, at_night)
        self.questions += about_an_overruled_deadline(self._game, day, self._daily, self._evidence)
        return day, following

    def _start_search(self, opening: Opening) -> DaySearch:
        """Take in the GM's posts from the last day's close to this day's opening."""
        day, start = opening.day, opening.post.number
        deadline = Deadline(self._game, day, opening.post, self._daily, self._evidence)
        overnight = self._evidence.gm_posts(self._dusk, start + 1)
        for said in overnight:
            deadline.take(said)
        deaths = [death for said in overnight for death in said.deaths if death.confidence == "sure"]
        lynch_was_told = day <= 1
        if self._dusk:
            self._told_dead |= {death.name for death in deaths}
            lynch_was_told = any(death.cause == "vote" for death in deaths)
        return DaySearch(
            self._game, self._evidence, day, start, deadline, self._told_dead, lynch_was_told, self.questions
        )

    def _scan(self, search: DaySearch) -> tuple[GmPost | None, Opening | None]:
        """Return the post that closes the day and the next day's opening, as far as the GM states them."""
        later = (each for each in self.filed if each.day > search.day and each.post.number > search.start)
        filed, closes = next(later, None), self._game.facts(search.day).closes
        closer: GmPost | None = None
        headed_today: GmPost | None = None  # the last tally that bears this day's number
        is_over = False
        for said in self._evidence.gm_posts(search.start + 1, filed.post.number if filed else END):
            post, since = said.post, closer or headed_today
            closed = post.number > closes.post if closes else bool(closer) or search.deadline.has_passed(post)
            following = stated_opening(search, said, has_closed=closed, game_is_over=is_over)
            if not following and not is_over and since and said.heading_day == search.day + 1:
                following = opening_by_heading(search, said, since, has_closed=bool(closer))
            if following and fits_game_file(self._game, following.day, following.post.number):
                return closer, following
            headed_today = said if said.heading_day == search.day else headed_today
            if said.retracted:
                continue
            is_over = is_over or ends_the_game(self._evidence, said)
            if not closer and not closes and closes_the_day(search, said):
                closer = said
            elif not closer:
                search.deadline.take(said)
        return closer, filed

    def _span(self, opening: Opening, following: Opening | None) -> Sequence[Post]:
        """Return the posts from one opening to the next. A deleted post may share a number with either."""
        span = self._evidence.posts_in(opening.post.number, following.post.number + 1 if following else END)
        first = next(place for place, post in enumerate(span) if post is opening.post)
        last = next(p for p in reversed(range(len(span))) if span[p] is following.post) if following else None
        return span[first:last]

    def _count_in_time(
        self, search: DaySearch, span: Sequence[Post], closer: GmPost | None
    ) -> tuple[int, bool]:
        """Return how many of the posts come before the close, and whether the deadline is what ends them."""
        if closes := self._game.facts(search.day).closes:
            # A later part of a merged post has the same number, so only the id tells where the day ends.
            by_id = (count for count, post in enumerate(span, 1) if post.id == closes.id)
            return next(by_id, max(1, sum(post.number <= closes.post for post in span))), False
        for place, post in enumerate(span if closer or search.deadline.moment else ()):
            if closer and post is closer.post:
                return place, False
            if search.deadline.has_passed(post):
                return place, True
        return len(span), False

    def _has_closed(self, search: DaySearch, after: Post | None) -> bool:
        """`after` is the first post that is too late for the day, if there is one."""
        if closes := self._game.facts(search.day).closes:
            return self._evidence.posts[-1].number >= closes.post
        deadline = search.deadline.moment
        return bool(after or (self._now and deadline and self._now >= deadline))
