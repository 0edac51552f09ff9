"""A whole game as one HTML page that needs no network and runs no script."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Sequence
from functools import cache
from operator import attrgetter
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined, Template
from msgspec import Struct

from ..data.facts import Facts
from ..data.openings import Openings
from ..data.posts import Post
from ..data.roster import Roster
from ..data.tally import Tally
from ..data.turnout import Part, turnout
from .chart import draw_chart
from .document import printable, safe_url
from .tally import SIGNATURE, both, verdict

_NUMBER = attrgetter("number")


class _Seat(Struct, frozen=True):
    """A row of the grids."""

    names: list[str]  # its occupants, in order
    parts: dict[int, Part]  # by day
    posts: Counter[int | None]  # by day; None before the first
    attempts: int


def render_page(facts: Facts, roster: Roster, tallies: list[Tally]) -> str:
    """The page holds secrets only if the tallies are the GM's."""
    game, posts = facts.game, facts.thread.posts
    seats = _seats(roster, tallies, posts)
    times = [time.date() for post in posts if (time := post.time or post.local_time)]
    return _template().render(
        title=game.title or facts.thread.title or "The votes, day by day",
        url=safe_url(facts.thread.url),
        rule_set=game.rules.title,
        gms=game.gm,
        dates=(min(times), max(times)) if times else None,
        post_count=len(posts),
        last_post=posts[-1] if posts else None,
        tallies=tallies,
        listed_posts={attempt.post for tally in tallies for attempt in tally.attempts},
        charts={tally.day: draw_chart(tally, _counted_posts(tally, posts)) for tally in tallies},
        seats=seats,
        busiest_day=max((seat.posts[tally.day] for seat in seats for tally in tallies), default=0) or 1,
        busiest_seat=max((seat.posts.total() for seat in seats), default=0) or 1,
        secrets=game if any(tally.gm_view for tally in tallies) else None,
        signature=SIGNATURE,
    )


@cache
def _template() -> Template:
    templates = Environment(
        loader=PackageLoader("wolftally.reports"),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_shown,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters.update(safe_url=safe_url, both=both, verdict=verdict)
    return templates.get_template("page.html")


def _shown(value: Any) -> Any:
    # Markup is a kind of str, and has been through here already.
    return printable(value) if type(value) is str else value


def _counted_posts(tally: Tally, posts: Sequence[Post]) -> Sequence[Post]:
    first = bisect_left(posts, tally.opens, key=_NUMBER)
    return posts[first : bisect_right(posts, tally.through_post, key=_NUMBER)]


def _seats(roster: Roster, tallies: list[Tally], posts: Sequence[Post]) -> list[_Seat]:
    """Those who lasted longest come first."""
    cast = Counter(
        roster.seat_of(attempt.author, attempt.post)
        for tally in tallies
        for attempt in tally.attempts
        if attempt.verb == "vote"
    )
    last = posts[-1].number if posts else 0
    seats = {seat: _Seat(names, {}, Counter(), cast[seat]) for seat, names in roster.seats_by(last).items()}
    for part in turnout(roster, tallies):
        seats[part.seat].parts[part.day] = part
    day_of = Openings({tally.day: tally.opens for tally in tallies}).day_of
    for post in posts:
        if seat := roster.seat_of(post.author, post.number):
            seats[seat].posts[day_of(post.number)] += 1
    return sorted(seats.values(), key=lambda seat: (-_lasted(seat), seat.names[-1].casefold()))


def _lasted(seat: _Seat) -> float:
    return max((day - 0.5 * bool(part.exit) for day, part in seat.parts.items()), default=-1)
