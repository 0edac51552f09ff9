"""The Python interface. docs/python.md describes it; other modules may change freely."""

from datetime import datetime
from os import PathLike, fspath
from typing import Literal

from .app.game import OpenGame
from .app.loading import sources
from .app.options import Options
from .data.edits import Edit
from .data.posts import Post
from .data.results.activity import Activity
from .data.results.check import Check
from .data.results.deal import Deal
from .data.results.night import Night
from .data.results.private_orders import ReadOrders
from .data.results.status import Sheet
from .data.results.tally import Attempt, Doubt, Explanation, Flag, Tally, Vote, Wagon
from .data.results.update import Update
from .errors import ChangesHistory, GameFileError, StoreError, ThreadError, WolftallyError
from .reports.tally_formats import render_tally as render
from .reports.update import render_update

__all__ = [
    "Activity",
    "Attempt",
    "ChangesHistory",
    "Check",
    "Deal",
    "Doubt",
    "Edit",
    "Explanation",
    "Flag",
    "GameFileError",
    "Night",
    "Options",
    "Post",
    "ReadOrders",
    "Sheet",
    "StoreError",
    "Tally",
    "ThreadError",
    "Update",
    "Vote",
    "Wagon",
    "WolftallyError",
    "activity",
    "check",
    "count",
    "count_days",
    "deal",
    "edit",
    "explain",
    "night",
    "read_orders",
    "read_posts",
    "render",
    "render_update",
    "status",
    "update",
]

Source = str | PathLike[str]
_DEFAULTS = Options()


def count(
    source: Source,
    *,
    day: int | None = None,
    at: int | datetime | None = None,
    gm: bool = False,
    today: bool = False,
    options: Options = _DEFAULTS,
) -> Tally:
    """Return the tally of a day (by default the latest) from a game file, a bare thread or an archive."""
    if isinstance(at, datetime) and at.tzinfo is None:
        raise ValueError("at needs a time zone")
    if today and (day, at) != (None, None):
        raise ValueError("today goes with neither day nor at")
    game = OpenGame(fspath(source), options)
    return game.count_today(gm=gm) if today else game.count(day, at=at, gm=gm)


def count_days(source: Source, *, gm: bool = False, options: Options = _DEFAULTS) -> list[Tally]:
    """Return the tally of every day, from one reading of the thread."""
    return OpenGame(fspath(source), options).count_days(gm=gm)


def explain(
    source: Source,
    *,
    day: int | None = None,
    player: str | None = None,
    post: int | None = None,
    gm: bool = False,
    options: Options = _DEFAULTS,
) -> Explanation:
    """Return every vote attempt and its fate: of a day, by and on a player, or in one post."""
    return OpenGame(fspath(source), options).explain(day, player=player, post=post, gm=gm)


def check(
    source: Source,
    *,
    post: int | None = None,
    draft: str | None = None,
    day: int | None = None,
    options: Options = _DEFAULTS,
) -> Check:
    """Compare a recount with the GM's posted tallies, the tallies in one post, or the text of a draft."""
    return OpenGame(fspath(source), options).check(post=post, draft=draft, day=day)


def activity(source: Source, *, at: int | datetime | None = None, options: Options = _DEFAULTS) -> Activity:
    """Return each living player's posts, absence and prods on the latest day."""
    return OpenGame(fspath(source), options).activity(at=at)


def night(source: Source, number: int, *, options: Options = _DEFAULTS) -> Night:
    """Resolve a night's orders. The result holds secrets."""
    return OpenGame(fspath(source), options).night(number)


def deal(source: Source, *, options: Options = _DEFAULTS) -> Deal:
    """Deal a game file's [setup], unless it has roles already, and return each player's role message."""
    return OpenGame(fspath(source), options).deal()


def status(source: Source, *, options: Options = _DEFAULTS) -> Sheet:
    """Return each player's present role and state, and the orders still to come. It holds secrets."""
    return OpenGame(fspath(source), options).status()


def read_orders(
    source: Source,
    sender: str,
    text: str,
    *,
    night: int | None = None,
    sent: datetime | None = None,
    options: Options = _DEFAULTS,
) -> ReadOrders:
    """Read the orders in a private message. To record them, pass the result's `edits` to `edit`."""
    return OpenGame(fspath(source), options).read_orders(sender, text, night, sent)


def update(source: Source, *, none_came: bool = False, options: Options = _DEFAULTS) -> Update:
    """Return the GM's next post, or what holds it up.

    `none_came` records in the game file that the orders still owed were never sent.
    """
    return OpenGame(fspath(source), options).update(none_came=none_came)


def edit(
    source: Source,
    *edits: Edit,
    confirm: bool = False,
    keep_posted: bool = False,
    options: Options = _DEFAULTS,
) -> None:
    """Change a game file, keeping its comments. An edit that would stop the count is refused.

    An edit that changes an announced day or night, or who is alive, raises `ChangesHistory`. `confirm` makes
    the edit all the same, and `keep_posted` makes it and keeps the announced deaths.
    """
    consent: Literal["keep-posted", "change"] = "keep-posted" if keep_posted else "change"
    OpenGame(fspath(source), options).edit(*edits, consent=consent if confirm or keep_posted else None)


def read_posts(source: Source, *, options: Options = _DEFAULTS) -> list[Post]:
    """Return the posts of a bare thread, a game file or an archive."""
    return sources.read_posts(fspath(source), options).posts
