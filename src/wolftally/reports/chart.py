"""The geometry of a day's chart: a lane for each wagon, so that no line hides another or needs a colour.

Widths are in percent, so that the chart fits any screen without shrinking its text. Heights are in pixels.
"""

from collections.abc import Sequence
from datetime import datetime, timedelta
from itertools import accumulate

from msgspec import Struct

from ..data.posts import Post
from ..data.tally import Change, Tally

_MOST_LANES = 7
_LABEL_HEIGHT, _LANE_GAP = 22, 10
_TALLEST_LANE, _TALLEST_VOTE = 84, 13


class Step(Struct, frozen=True):
    change: Change
    x: float
    votes: int  # on the wagon after the change
    joins: bool


class Lane(Struct, frozen=True):
    target: str
    steps: list[Step]
    peak: int
    top: float
    floor: float
    outline: str  # an SVG path, from the left end of the floor to the last moment counted
    majority: float | None  # where its line goes


class Tick(Struct, frozen=True):
    x: float
    label: str
    note: str = ""


class Chart(Struct, frozen=True):
    lanes: list[Lane]
    left_out: int
    vote_height: float
    height: float
    ticks: list[Tick]
    measure: str  # what the horizontal axis measures


class _Axis(Struct, frozen=True):
    places: dict[int, float]  # by post number
    stop: float
    ticks: list[Tick]
    measure: str


def draw_chart(tally: Tally, posts: Sequence[Post]) -> Chart | None:
    """`posts` are the day's, through the last that counts. None for a day without votes."""
    if not tally.history or not posts:
        return None
    axis = _by_time(tally, posts) or _by_number(tally, posts)
    wagons = _steps(tally.history, axis)
    peaks = {target: max(step.votes for step in steps) for target, steps in wagons.items()}
    ends = {target: steps[-1].votes for target, steps in wagons.items()}
    shown = sorted(wagons, key=lambda on: (on not in tally.lynched, -peaks[on] - ends[on]))[:_MOST_LANES]
    shown.sort(key=lambda on: (on not in tally.lynched, -ends[on], -peaks[on]))
    majority = tally.majority if tally.day else None
    unit = round(min(_TALLEST_VOTE, _TALLEST_LANE / max(*peaks.values(), majority or 1)), 1)
    lanes: list[Lane] = []
    for target in shown:
        top, line = (lanes[-1].floor + _LANE_GAP, None) if lanes else (0, majority)
        floor = round(top + _LABEL_HEIGHT + unit * max(peaks[target], line or 0), 1)
        path = "".join(f"H{step.x:g}V{floor - unit * step.votes:g}" for step in wagons[target])
        outline = f"M{wagons[target][0].x:g} {floor:g}{path}H{axis.stop:g}"
        height = round(floor - unit * line, 1) if line else None
        lanes.append(Lane(target, wagons[target], peaks[target], top, floor, outline, height))
    return Chart(lanes, len(wagons) - len(lanes), unit, lanes[-1].floor, axis.ticks, axis.measure)


def _steps(history: Sequence[Change], axis: _Axis) -> dict[str, list[Step]]:
    """Each wagon's gains and losses, in order."""
    wagons: dict[str, list[Step]] = {}
    standing: dict[str, str | None] = {}
    for change in history:
        before, standing[change.voter] = standing.get(change.voter), change.target
        for target, gain in ((before, -1), (change.target, 1)):
            if target and before != change.target:
                steps = wagons.setdefault(target, [])
                votes = (steps[-1].votes if steps else 0) + gain
                steps.append(Step(change, axis.places.get(change.post, axis.stop), votes, gain > 0))
    return wagons


def _by_time(tally: Tally, posts: Sequence[Post]) -> _Axis | None:
    zoned = all(post.time for post in posts)
    stamps = [stamp for post in posts if (stamp := post.time if zoned else post.local_time)]
    if len(stamps) < len(posts):
        return None
    # A forum's clock can step back, as when summer time ends.
    times = list(accumulate((stamp.replace(tzinfo=None) for stamp in stamps), max))
    start, end, note = times[0], times[-1], _last_post(tally)
    if zoned and tally.deadline and tally.hammer_post is None and tally.deadline > stamps[-1]:
        end, note = max(end, start + (tally.deadline - stamps[0])), "deadline"
    if end - start < timedelta(minutes=1):
        return None
    across = (round(100 * ((time - start) / (end - start)), 2) for time in times)
    places = {post.number: x for post, x in zip(posts, across, strict=True)}
    middle = start + (end - start) / 2
    ticks = [Tick(0, _stamp(start), "opens"), Tick(50, _stamp(middle)), Tick(100, _stamp(end), note)]
    stop = places[posts[-1].number] if tally.status == "open" else 100
    return _Axis(places, stop, ticks, "time (UTC)" if zoned else "the forum's time")


def _by_number(tally: Tally, posts: Sequence[Post]) -> _Axis:
    first, last = posts[0].number, posts[-1].number
    places = {post.number: round(100 * (post.number - first) / max(1, last - first), 2) for post in posts}
    ticks = [Tick(0, f"#{first}", "opens"), Tick(100, f"#{last}", _last_post(tally))]
    return _Axis(places, 100, ticks, "post number")


def _last_post(tally: Tally) -> str:
    if tally.hammer_post is not None:
        return "hammer"
    return "latest post" if tally.status == "open" else "last post"


def _stamp(time: datetime) -> str:
    return f"{time.day} {time:%b %H:%M}"
