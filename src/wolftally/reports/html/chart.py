"""The geometry of a day's charts: the race between the wagons, who led, and who was on each wagon.

The charts show plain votes as cast. Positions are percentages of the chart's width and height.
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
_MARK_WIDTH, _MARK_HEIGHT = 8, 9  # the room that a mark takes on a phone's chart
_LINE_SPACING = 1.2  # lines with equal votes lie this far apart, so that none hides another


class Stint(Struct):
    """A voter's unbroken time on a wagon."""

    joined: Change
    place: int  # the wagon's size once this vote had joined it
    start: float
    end: float
    left: Change | None = None


class Course(Struct):
    """One wagon's history through the day."""

    target: str
    stints: list[Stint] = []
    sizes: list[tuple[float, int]] = []  # a position on the axis, and the wagon's size from there on
    led: float = 0  # how much of the axis the wagon spent alone in the lead
    line: int | None = None  # the number of its line's style; None if the wagon is too small to be drawn
    path: str = ""  # its line, as SVG path data

    @property
    def votes(self) -> int:
        return self.sizes[-1][1] if self.sizes else 0

    @property
    def peak(self) -> int:
        return max(size for _, size in self.sizes)


class Lead(Struct):
    """A stretch of the day with the same leaders. There are no leaders while no vote stands."""

    leaders: tuple[str, ...]
    since: Change
    votes: int  # each leader's votes as the stretch begins
    start: float
    end: float
    taken: bool  # a wagon has gone ahead alone, after a tie or another's lead
    won_back: bool  # that wagon was also the last to lead alone


class Mark(Struct, frozen=True):
    """A numbered point on the chart. It stands for all the changes of leader that lie too close to it."""

    x: float
    y: float
    leads: list[Lead]


class Chart(Struct, frozen=True):
    axis: Axis
    courses: dict[str, Course]  # by target: the lynched first, and then the largest
    leads: list[Lead]
    levels: range  # the numbers of votes that get a grid line
    top: int  # the number of votes at the chart's top edge
    majority: int | None

    def y(self, votes: int) -> float:
        return round(100 - 100 * votes / self.top, 1)

    def marks(self) -> list[Mark]:
        """Return the marks for the changes of leader, in order. Each stands at the last of its changes."""
        marks: list[Mark] = []
        for lead in reversed([lead for lead in self.leads if lead.taken]):
            x, y = lead.start, self.y(lead.votes)
            near = (m for m in marks[::-1] if m.x - x < _MARK_WIDTH and abs(m.y - y) < _MARK_HEIGHT)
            if mark := next(near, None):
                mark.leads.insert(0, lead)
            else:
                marks.append(Mark(x, y, [lead]))
        return marks[::-1]


def draw_chart(tally: Tally, posts: Sequence[Post]) -> Chart | None:
    """Return the day's chart, or None for a day without votes.

    `posts` are the day's posts, through the last that counts.
    """
    if not posts or not any(change.target for change in tally.history):
        return None
    axis = day_axis(tally, posts)
    courses, leads = _trace_wagons(tally.history, axis)
    majority = tally.majority if tally.day else None
    top = max(*(course.peak for course in courses), majority or 0, 2)
    step = round_step(top, _MOST_LEVELS)
    courses.sort(key=lambda c: (c.target not in tally.lynched, -c.peak - c.votes, -c.led))
    chart = Chart(axis, {c.target: c for c in courses}, leads, range(0, top + 1, step), top, majority)
    drawn = courses[:_MOST_LINES]
    for line, course in enumerate(drawn):
        course.line = line
        shift = _LINE_SPACING * (line - (len(drawn) - 1) / 2)
        course.path = "".join(_svg_path(chart, course, shift))
    return chart


def _trace_wagons(history: Sequence[Change], axis: Axis) -> tuple[list[Course], list[Lead]]:
    """Play through the day's vote changes, and return each wagon's course and each stretch of the lead."""
    courses: dict[str, Course] = {}
    open_stints: dict[str, Stint] = {}
    leads: list[Lead] = []
    last_sole_leader: tuple[str, ...] = ()
    # One post, such as a reset, can move many votes. The leaders are found after all of them have moved.
    for post, changes in groupby(history, attrgetter("post")):
        x = axis.place(post)
        for change in changes:
            _move_voter(change, x, axis.stop, courses, open_stints)
        most = max((course.votes for course in courses.values()), default=0)
        leaders = tuple(target for target, course in courses.items() if most > 0 and course.votes == most)
        if leaders != (leads[-1].leaders if leads else ()):
            if leads:
                leads[-1].end = x
            won_back = leaders == last_sole_leader
            # A leader who follows a spell with no votes, and led before it, took the lead from nobody.
            is_contested = bool(leads and (leads[-1].leaders or not won_back))
            taken = len(leaders) == 1 and is_contested
            leads.append(Lead(leaders, change, most, x, axis.stop, taken, won_back))
            if len(leaders) == 1:
                last_sole_leader = leaders
    for lead in leads:
        if len(lead.leaders) == 1:
            courses[lead.leaders[0]].led += lead.end - lead.start
    return list(courses.values()), leads


def _move_voter(
    change: Change, x: float, stop: float, courses: dict[str, Course], open_stints: dict[str, Stint]
) -> None:
    """End the voter's stint on their old wagon at `x`, and start a stint on their new wagon."""
    old = open_stints.get(change.voter)
    if old and old.joined.target == change.target:
        return
    if old:
        open_stints.pop(change.voter)
        old.end, old.left = x, change
        course = courses[str(old.joined.target)]
        course.sizes.append((x, course.votes - 1))
    if change.target:
        course = courses.setdefault(change.target, Course(change.target))
        course.sizes.append((x, course.votes + 1))
        open_stints[change.voter] = Stint(change, course.votes, x, stop)
        course.stints.append(open_stints[change.voter])


def _svg_path(chart: Chart, course: Course, shift: float) -> Iterator[str]:
    """Yield the SVG path commands for a wagon's line, which has a gap while the wagon is empty."""
    before = 0
    for x, size in course.sizes:
        yield f"H{x:g}" if before else f"M{x:g} 100"
        yield f"V{chart.y(size) + shift:.1f}" if size else "V100"
        before = size
    if before:
        yield f"H{chart.axis.stop:g}"
