"""The Python interface. docs/python.md describes it; other modules may change freely."""

from datetime import datetime
from os import PathLike, fspath

from .app import sources
from .app.options import Options
from .app.sources import as_of, read_facts
from .counters.replay import Replay
from .data.posts import Post
from .data.tally import Attempt, Doubt, Flag, Tally, Vote, Wagon
from .errors import GameFileError, StoreError, ThreadError, WolftallyError
from .reports.tally import render_tally as render

__all__ = [
    "Attempt",
    "Doubt",
    "Flag",
    "GameFileError",
    "Options",
    "Post",
    "StoreError",
    "Tally",
    "ThreadError",
    "Vote",
    "Wagon",
    "WolftallyError",
    "count",
    "count_days",
    "read_posts",
    "render",
]

Source = str | PathLike[str]
_DEFAULTS = Options()


def count(
    source: Source,
    *,
    day: int | None = None,
    at: int | datetime | None = None,
    gm: bool = False,
    options: Options = _DEFAULTS,
) -> Tally:
    """The tally of a day (by default the latest) from a game file, a bare thread or an archive."""
    if isinstance(at, datetime) and at.tzinfo is None:
        raise ValueError("at needs a time zone")
    facts = read_facts(fspath(source), options, day if at is None else 0)
    return Replay(facts if at is None else as_of(facts, at)).tally(day, gm=gm)


def count_days(source: Source, *, gm: bool = False, options: Options = _DEFAULTS) -> list[Tally]:
    """The tally of every day, from one reading of the thread."""
    return Replay(read_facts(fspath(source), options)).tallies(gm=gm)


def read_posts(source: Source, *, options: Options = _DEFAULTS) -> list[Post]:
    """The posts of a bare thread, a game file or an archive."""
    return sources.read_posts(fspath(source), options)
