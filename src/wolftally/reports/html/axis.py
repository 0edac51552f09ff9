"""The horizontal axis of a day's charts.

A "place" on the axis is a percentage of its width, so that a chart fits any screen.
"""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from itertools import accumulate, count

from msgspec import Struct

from ...data.posts import Post
from ...data.results.tally import Tally
from ..tally import has_closed

# As many labels as fit on a phone. A day of the month is much shorter than a time or a post's number.
_MOST_DATES, _MOST_TICKS = 15, 6
_DAY = timedelta(days=1)
_CLOCK_STEPS = [timedelta(minutes=minutes) for minutes in (1, 2, 5, 10, 15, 30, 60, 120, 180, 240, 360, 720)]


class Tick(Struct, frozen=True):
    x: float
    label: str
    note: str = ""  # the date or the month, if it differs from the tick before


class Axis(Struct, frozen=True):
    places: dict[int, float]  # each post's place, by post number
    stop: float  # the place that the count has reached
    ticks: list[Tick]
    measure: str  # "UTC", "the forum's time" or "by post number"
    start: str  # the caption at the left end
    end: str  # the caption at the right end

    def place(self, post: int) -> float:
        return self.places.get(post, self.stop)


def day_axis(tally: Tally, posts: Sequence[Post]) -> Axis:
    """Return an axis by time if the posts' times allow it, and otherwise by post number.

    `posts` are the day's posts, through the last that counts.
    """
    return _by_time(tally, posts) or _by_number(tally, posts)


def stamp(time: datetime) -> str:
    return f"{time.day} {time:%b %H:%M}"


def _by_time(tally: Tally, posts: Sequence[Post]) -> Axis | None:
    """Return an axis by time, or None if a post has no time or the day spans less than a minute."""
    has_zones = all(post.time for post in posts)
    stamps = [time for post in posts if (time := post.time if has_zones else post.local_time)]
    if len(stamps) < len(posts):
        return None
    # A forum's clock can step back, as when summer time ends.
    times = list(accumulate((time.replace(tzinfo=None) for time in stamps), max))
    start, end, ending = times[0], times[-1], _last_post_label(tally)
    if has_zones and tally.deadline and tally.hammer_post is None and tally.deadline > stamps[-1]:
        end, ending = max(end, start + (tally.deadline - stamps[0])), "the deadline"
    if end - start < timedelta(minutes=1):
        return None
    across = (round(100 * ((time - start) / (end - start)), 2) for time in times)
    places = {post.number: x for post, x in zip(posts, across, strict=True)}
    stop = 100 if has_closed(tally) else places[posts[-1].number]
    measure = "UTC" if has_zones else "the forum's time"
    return Axis(places, stop, list(_time_ticks(start, end)), measure, stamp(start), f"{ending}, {stamp(end)}")


def _time_ticks(start: datetime, end: datetime) -> Iterator[Tick]:
    """Yield ticks at round times of day, or at midnights if the game day lasts for several real days."""
    span = end - start
    whole_days = _DAY * (span // (_MOST_DATES * _DAY) + 1)
    step = next((step for step in _CLOCK_STEPS if span / step < _MOST_TICKS), whole_days)
    since_midnight = start - datetime.combine(start, datetime.min.time())
    to_first_tick = -since_midnight % min(step, _DAY)
    last_note = ""
    for nth in range((span - to_first_tick) // step + 1):
        time = start + to_first_tick + nth * step
        if step < _DAY:
            label, note = f"{time:%H:%M}", f"{time.day} {time:%b}"
        else:
            label, note = f"{time.day}", f"{time:%b}"
        yield Tick(round(100 * ((time - start) / span), 2), label, "" if note == last_note else note)
        last_note = note


def _by_number(tally: Tally, posts: Sequence[Post]) -> Axis:
    first, last = posts[0].number, posts[-1].number
    span = max(1, last - first)
    places = {post.number: round(100 * (post.number - first) / span, 2) for post in posts}
    step = round_step(span, _MOST_TICKS - 1)
    first_tick = first + -first % step  # rounded up to a multiple of the step
    numbers = range(first_tick, last + 1, step)
    ticks = [Tick(round(100 * (number - first) / span, 2), f"#{number}") for number in numbers]
    return Axis(places, 100, ticks, "by post number", f"#{first}", f"{_last_post_label(tally)}, #{last}")


def round_step(span: int, most: int) -> int:
    """Return the smallest of 1, 2, 5, 10, 20 and so on that covers `span` in no more than `most` steps."""
    steps: Iterator[int] = (digit * 10**power for power in count() for digit in (1, 2, 5))
    return next(step for step in steps if span <= most * step)


def _last_post_label(tally: Tally) -> str:
    if tally.hammer_post is not None:
        return "the hammer"
    return "the last post" if has_closed(tally) else "the latest post"
