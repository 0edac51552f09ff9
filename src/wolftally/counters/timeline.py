"""Where each day opens and closes."""

from bisect import bisect_left, bisect_right
from collections.abc import Mapping, Sequence
from datetime import datetime
from itertools import pairwise
from operator import attrgetter

from msgspec import Struct
from msgspec.structs import replace

from ..data.game import Game
from ..data.gamefile.keys import Key
from ..data.posts import Post
from ..data.speech import Announcement
from ..data.tally import Flag

_NUMBER = attrgetter("number")


class Day(Struct, frozen=True):
    """A day's share of the thread. A day that the thread doesn't hold has no posts."""

    number: int
    posts: Sequence[Post] = ()  # from the opening post to the last that counts, a hammer aside
    dead_time: Sequence[Post] = ()  # from there until the next day opens
    closed: bool = True
    deadline: datetime | None = None
    cut_by_deadline: bool = False  # its dead time starts at the deadline, not at a GM's post
    unread: tuple[Flag, ...] = ()  # the GM's commands that could not be followed
    followed: bool = True  # by another day
    closed_at: datetime | None = None  # by the deadline or the GM, where the time is known

    @property
    def sham(self) -> bool:
        return self.number == 0 or not self.posts

    def post_at(self, number: int) -> Post:
        """The day's first post from that number on."""
        return self.posts[min(bisect_left(self.posts, number, key=_NUMBER), len(self.posts) - 1)]


def find_openings(game: Game, posts: Sequence[Post], announced: Mapping[int, Announcement]) -> dict[int, int]:
    """Each day's number and the index of its first post. `announced` is keyed by index too."""
    _check_order(game)
    openings = {
        number: index
        for number, facts in game.day.items()
        if facts.opens is not None and (index := bisect_left(posts, facts.opens, key=_NUMBER)) < len(posts)
    }
    latest, night = -1, True
    for index, announcement in _without_summary(announced).items():
        latest = max([latest, *(number for number, start in openings.items() if start <= index)])
        if announcement.phase == "night":
            night = True
            continue
        number = announcement.number
        if number is None:
            number = max(latest, 0) + 1 if night else latest
        if number > latest and _fits_game_file(game, number, posts[index].number):
            openings[number], night = index, False
    # A gap in the numbers can put two of the game file's days on one post; the later is played.
    return {number: index for index, number in {i: n for n, i in sorted(openings.items())}.items()}


def still_opens(deleted: Post, said: Announcement, days: Mapping[int, Day]) -> bool:
    """A deleted opening post stands, unless it was posted again, or by mistake while a day was open."""
    in_a_day = any(deleted in day.posts for day in days.values())
    return said.phase == "day" and said.number not in days and not in_a_day


def _check_order(game: Game) -> None:
    marks = [
        (post, number, name)
        for number, facts in sorted(game.day.items())
        for name, post in (("opens", facts.opens), ("closes", facts.closes))
        if post is not None
    ]
    for (before, earlier, _), (post, number, name) in pairwise(marks):
        if number != earlier and post <= before:
            key = Key(game.file) / "day" / number / name
            key.fail(f"post {post} does not come after day {earlier}'s post {before}.")


def _without_summary(announced: Mapping[int, Announcement]) -> dict[int, Announcement]:
    """GMs keep the opening post up to date, so it may name a day that opens much later."""
    kept = dict(announced)
    days = [said.number for said in kept.values() if said.phase == "day" and said.number is not None]
    if kept.get(0) and kept[0].phase == "day" and len(days) > 2 and days[1] < days[0] and days[0] in days[2:]:
        del kept[0]
    return kept


def _fits_game_file(game: Game, day: int, post: int) -> bool:
    for number, facts in game.day.items():
        marks = [mark for mark in (facts.opens, facts.closes) if mark is not None]
        if number == day:
            if facts.opens is not None or any(mark < post for mark in marks):
                return False
        elif any(post <= mark if number < day else post >= mark for mark in marks):
            return False
    return True


def find_days(
    game: Game,
    posts: Sequence[Post],
    openings: Mapping[int, int],
    announced: Mapping[int, Announcement],
    now: datetime | None,
) -> list[Day]:
    days = []
    for (number, start), stop in zip(openings.items(), [*openings.values(), len(posts)][1:], strict=True):
        dusks = (
            index
            for index, said in announced.items()
            if start < index < stop
            and said.phase == "night"
            and (said.number is None or said.number >= number)
        )
        span, dusk = posts[start:stop], next(dusks, stop)
        facts = game.facts(number)
        if facts.closes is None:
            day = _close(game, number, span, dusk - start, dusk < len(posts), now)
        else:
            end = max(1, bisect_right(span, facts.closes, key=_NUMBER))
            day = Day(number, span[:end], span[end:], posts[-1].number >= facts.closes, facts.deadline)
        after = posts[start + len(day.posts) : start + len(day.posts) + 1]
        ends = (day.deadline, *(post.time for post in after)) if day.closed else ()
        days.append(replace(day, followed=stop < len(posts), closed_at=min(filter(None, ends), default=None)))
    return days


def _close(game: Game, number: int, span: Sequence[Post], end: int, ended: bool, now: datetime | None) -> Day:
    """`span` runs to the next day's opening; the GM's announcements end the voting at index `end`."""
    facts = game.facts(number)
    deadline = facts.deadline
    if deadline is None and (daily := game.rules.daily_deadline):
        deadline = daily.after(time_of(span[0], game), game.rules.day_length)
    if deadline is None:
        return Day(number, span[:end], span[end:], ended)
    if facts.deadline and span[0].time and deadline <= span[0].time:
        key = Key(game.file) / "day" / number / "deadline"
        key.fail(
            f"it comes before the day opens, at post {span[0].number} ({span[0].time:%Y-%m-%d %H:%M} UTC)."
        )
    for index in range(1, end):
        if time_of(span[index], game) >= deadline:
            return Day(number, span[:index], span[index:], True, deadline, cut_by_deadline=True)
    passed = now is not None and now >= deadline
    return Day(number, span[:end], span[end:], ended or passed, deadline)


def time_of(post: Post, game: Game) -> datetime:
    if post.time is None:
        lacks = "a time zone" if post.local_time else "a time that wolftally can read"
        dates = "" if post.local_time else " The forum must show dates with a day, a month and a time."
        Key(game.file).fail(
            f"post {post.number} lacks {lacks}, so it can't be placed before or after the deadline.{dates} "
            "Set forum_timezone in the game file (or --timezone) to the zone that the forum shows, "
            'such as "Europe/Stockholm".'
        )
    return post.time
