"""The geometry of a day's charts: the race between the wagons, who led, and who was on each wagon.

All of it is in plain votes as cast. Places are in percent of the chart's width and height.
"""

from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import attrgetter

from msgspec import Struct

from ...data.posts import Post
from ...data.results.tally import Change, Tally
from .axis import Axis, day_axis, round_step

_MOST_LINES = 5
_MOST_LEVELS = 8
_LINE_SPACING = 1.2  # lines at one level lie this far apart, so that none hides another


class Stint(Struct):
    """A voter's unbroken time on a wagon."""

    joined: Change
    place: int  # the wagon's size with this vote
    start: float
    end: float
    left: Change | None = None


class Course(Struct):
    """How one wagon went."""

    target: str
    stints: list[Stint] = []
    sizes: list[tuple[float, int]] = []  # from each of these places on
    led: float = 0  # how much of the day it was alone in the lead
    line: int | None = None  # which style it is drawn in, if it is among the largest
    path: str = ""

    @property
    def votes(self) -> int:
        return self.sizes[-1][1] if self.sizes else 0

    @property
    def peak(self) -> int:
        return max(size for _, size in self.sizes)


class Lead(Struct):
    """A stretch of the day with the same leaders. There are none while no vote stands."""

    leaders: tuple[str, ...]
    since: Change
    votes: int  # as it begins
    start: float
    end: float
    taken: bool  # by a sole leader who is not the last sole leader


class Chart(Struct, frozen=True):
    axis: Axis
    courses: dict[str, Course]  # the largest first
    leads: list[Lead]
    levels: range  # the numbers of votes that get a grid line
    top: int
    majority: int | None

    def y(self, votes: int) -> float:
        return round(100 - 100 * votes / self.top, 1)


def draw_chart(tally: Tally, posts: Sequence[Post]) -> Chart | None:
    """`posts` are the day's, through the last that counts. None for a day without votes."""
    if not posts or not any(change.target for change in tally.history):
        return None
    axis = day_axis(tally, posts)
    courses, leads = _follow(tally.history, axis)
    majority = tally.majority if tally.day else None
    top = max(*(course.peak for course in courses), majority or 0, 2)
    step = round_step(top, _MOST_LEVELS)
    courses.sort(key=lambda c: (c.target not in tally.lynched, -c.peak - c.votes, -c.led))
    chart = Chart(axis, {c.target: c for c in courses}, leads, range(0, top + 1, step), top, majority)
    drawn = courses[:_MOST_LINES]
    for line, course in enumerate(drawn):
        course.line = line
        course.path = "".join(_path(chart, course, _LINE_SPACING * (line - (len(drawn) - 1) / 2)))
    return chart


def _follow(history: Sequence[Change], axis: Axis) -> tuple[list[Course], list[Lead]]:
    courses: dict[str, Course] = {}
    riding: dict[str, Stint] = {}
    leads: list[Lead] = []
    last_leader: tuple[str, ...] = ()
    # One post, such as a reset, can move many votes. The lead is taken once it has moved them all.
    for post, changes in groupby(history, attrgetter("post")):
        x = axis.place(post)
        for change in changes:
            _move(change, x, axis.stop, courses, riding)
        most = max((course.votes for course in courses.values()), default=0)
        leaders = tuple(target for target, course in courses.items() if course.votes == most > 0)
        if leaders != (leads[-1].leaders if leads else ()):
            if leads:
                leads[-1].end = x
            taken = len(leaders) == 1 and last_leader not in ((), leaders)
            leads.append(Lead(leaders, change, most, x, axis.stop, taken))
            last_leader = leaders if len(leaders) == 1 else last_leader
    for lead in leads:
        if len(lead.leaders) == 1:
            courses[lead.leaders[0]].led += lead.end - lead.start
    return list(courses.values()), leads


def _move(
    change: Change, x: float, stop: float, courses: dict[str, Course], riding: dict[str, Stint]
) -> None:
    old = riding.get(change.voter)
    if old and old.joined.target == change.target:
        return
    if old:
        riding.pop(change.voter)
        old.end, old.left, course = x, change, courses[str(old.joined.target)]
        course.sizes.append((x, course.votes - 1))
    if change.target:
        course = courses.setdefault(change.target, Course(change.target))
        course.sizes.append((x, course.votes + 1))
        riding[change.voter] = Stint(change, course.votes, x, stop)
        course.stints.append(riding[change.voter])


def _path(chart: Chart, course: Course, shift: float) -> Iterator[str]:
    """An empty wagon has no line."""
    before = 0
    for x, size in course.sizes:
        yield f"H{x:g}" if before else f"M{x:g} 100"
        yield f"V{chart.y(size) + shift:.1f}" if size else "V100"
        before = size
    if before:
        yield f"H{chart.axis.stop:g}"
