"""Reads the facts of a game from what the user names: a game file, a bare thread or an archive."""

import os
from datetime import UTC, datetime
from itertools import takewhile
from pathlib import Path

from msgspec.structs import replace

from ...counters.timeline import time_of
from ...data.facts import Facts
from ...data.game import Game
from ...data.gamefile.files import similar_file
from ...data.posts import Thread
from ...errors import ThreadError, WolftallyError
from ...parsers.copies.forum_changes import as_written
from ...scraper.source import is_json_lines, is_url, read_thread
from ..options import Options
from .game_files import load_game
from .paths import beside, is_archive, is_game_file


def read_facts(source: str, options: Options, from_day: int | None = 0) -> Facts:
    """Return the facts of the game that `source` names.

    A live game's stored pages are read again from `from_day` on. None means the latest day.
    """
    if options.game and not is_archive(source):
        raise WolftallyError(f"--game picks a game from an archive, and {source} is not one. Leave it out.")
    if is_game_file(source):
        return facts_of_game(load_game(Path(source)), options, from_day)
    if is_archive(source):
        from ..archive.recorded_results import read_as_recorded

        return read_as_recorded(Path(source), options.game)
    if options.offline and is_url(source):
        raise WolftallyError("--offline needs a game file: the store of posts lies beside it.")
    from ..discovery.findings import assume_game

    thread = _read_bare_thread(source, options)
    game, assumptions = assume_game(thread, source, options.rules, options.timezone)
    return Facts(game, thread, _clock(source), assumptions, inferred=True)


def _read_bare_thread(source: str, options: Options) -> Thread:
    options.check_rules()
    try:
        return as_written(read_thread(source, options.access()))
    except ThreadError as error:
        if not is_url(source):
            hint = _game_file_hint(Path(source))
            error.args = (f"{error}{hint}",) if hint else error.args
        raise


def _game_file_hint(path: Path) -> str:
    """Return a hint at the file that the user may have meant by `path`, to end an error with, or ""."""
    if not os.path.lexists(path):
        return similar_file(path)
    game = min(path.glob("*.toml"), default=None)
    return f' Or did you mean the game file "{game}"?' if game else ""


def read_posts(source: str, options: Options) -> Thread:
    """Return the posts that `source` holds. Unlike a count, this accepts a single saved page of a thread."""
    if is_game_file(source) or is_archive(source):
        return read_facts(source, options).thread
    return read_thread(source, options.access(), whole=False)


def facts_of_game(game: Game, options: Options, from_day: int | None) -> Facts:
    if options.rules:
        raise WolftallyError(f"--rules is for a thread with no game file. Change rules in {game.file}.")
    if not is_json_lines(game.thread):
        from ..store.sync import read_live

        return read_live(game, options.access(game), offline=options.offline, day=from_day)
    path = str(beside(game, game.thread))
    return Facts(game, as_written(read_thread(path, options.access(game))), _clock(path))


def _clock(source: str) -> datetime:
    """Return the time that a count takes as the present.

    For JSON Lines that is when the file was written, since the file can hold no later vote.
    """
    now = datetime.now(UTC)
    if not is_json_lines(source):
        return now
    written = max(Path(source).stat().st_mtime, 0)
    return datetime.fromtimestamp(min(written, now.timestamp()), UTC)


def as_of(facts: Facts, at: int | datetime) -> Facts:
    """Return the facts as if the thread ended at that post or time, and the clock stood there."""
    posts, notes, read_at = facts.thread.posts, facts.notes, facts.thread.read_at
    now: datetime | None
    if isinstance(at, datetime):
        kept, now = list(takewhile(lambda post: time_of(post, facts.game) <= at, posts)), at
        if read_at and read_at < at:
            notes += (f"The thread was read at {read_at:%Y-%m-%d %H:%M} UTC. This supposes no votes since.",)
    elif posts and posts[0].number <= at <= posts[-1].number:
        kept = list(takewhile(lambda post: post.number <= at, posts))
        now = kept[-1].time
    else:
        held = f"posts {posts[0].number} to {posts[-1].number}" if posts else "no posts"
        raise WolftallyError(f"There is no post {at}: the thread has {held}.")
    days_over = tuple(tally for tally in facts.recorded if kept and tally.through_post < kept[-1].number)
    end = kept[-1].number if kept else 0
    if kept and isinstance(at, datetime):
        end += 1  # a gap right after the last post kept may hide a post from before that time
    gaps = tuple(gap for gap in facts.thread.gaps if gap.after < end)
    thread = replace(facts.thread, posts=kept, read_at=None, gaps=gaps)
    return replace(facts, thread=thread, now=now, notes=notes, recorded=days_over)
