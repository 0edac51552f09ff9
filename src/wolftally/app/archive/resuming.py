"""Whether a game has to be read again, or an earlier run of `archive` has done all that there is to do."""

from datetime import UTC, date, datetime, timedelta
from hashlib import sha256
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace
from sqlite_utils import Database

from ...data.storage.archive.games import GameEntry, entries
from ...data.storage.archive.json_columns import as_text
from ...data.storage.archive.visits import Visit, load_visit
from ...errors import WolftallyError
from ...scraper.source import is_url
from ..loading.game_files import load_game
from ..loading.paths import is_archive, is_game_file, thread_location
from ..options import Options
from .game_lists import saved_pages, without_password

_SAME_RUN = timedelta(hours=24)  # even a thread that may have grown is not read again within this time
_QUIET = timedelta(days=30)  # a thread with no post for this long is taken to be over


class SourceFingerprint(Struct, frozen=True):
    """Identifies a source and its content, so that an unchanged source can be skipped.

    `place` and `state` are hashes, since an archive may be published.
    """

    place: str  # the source's address or path
    state: str  # the sizes and dates of its files, its rules, and the options that it was read with
    remote: bool  # its thread is on a forum, where it can change unseen


def fingerprint_of(source: str, options: Options, secrets: bool) -> SourceFingerprint | None:
    """Return the source's fingerprint, or None if there is no way to tell whether the source has changed."""
    if is_archive(source):
        return None
    try:
        thread, version = _thread_and_version(source)
        files = [] if is_url(thread) else [_size_and_date(file) for file in _files(Path(thread))]
    except (WolftallyError, OSError):
        return None  # reading it will say what is wrong
    place = without_password(source) if is_url(source) else str(Path(source).resolve())
    settings = replace(options, cookies=None, delay=None)
    return SourceFingerprint(
        _hashed(place), _hashed(repr((version, files, settings, secrets))), is_url(thread)
    )


def finished_earlier(archive: Database, fingerprint: SourceFingerprint) -> tuple[GameEntry, Visit] | None:
    """Return the game's entry and the earlier run's visit, if the game need not be read again."""
    visit = load_visit(archive, fingerprint.place)
    if not visit or visit.state != fingerprint.state:
        return None
    entry = next(entry for entry in entries(archive) if entry.id == visit.game_id)
    quiet = entry.ended and visit.read_at.date() - date.fromisoformat(entry.ended) > _QUIET
    may_have_grown = fingerprint.remote and not (entry.finished or quiet)
    return None if may_have_grown and datetime.now(UTC) - visit.read_at > _SAME_RUN else (entry, visit)


def _thread_and_version(source: str) -> tuple[str, str]:
    """Return where the source's thread is, and text that changes when its game file or its rules do."""
    if not is_game_file(source):
        return source, ""
    game = load_game(Path(source))
    # The file's date stands for its text: a hash of the text would let a reader test guesses at the roles.
    return thread_location(game), as_text([_size_and_date(Path(source)), game.rules])


def _files(thread: Path) -> list[Path]:
    return saved_pages(thread) if thread.is_dir() else [thread]


def _size_and_date(file: Path) -> tuple[int, int]:
    status = file.stat()
    return status.st_size, status.st_mtime_ns


def _hashed(text: str) -> str:
    return sha256(text.encode("utf-8", "replace")).hexdigest()[:16]
