"""One run for cron. With nothing new it makes one request, and neither loads nor replays the game."""

import sqlite3
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from ...data.game import Game
from ...data.gamefile.keys import Key
from ...data.storage.store import Copy, Store, digest
from ...errors import WolftallyError
from ...reports.document import Document, Piece
from ...scraper.source import is_json_lines
from ..loading.game_files import load_game
from ..loading.paths import is_game_file
from ..options import Options
from ..store.mirror import Mirror
from ..store.mirror_kinds import mirror_of
from ..store.stores import StoreBusy, locked_store, store_in_memory
from .outbox import as_lines, send_waiting, strike_off, to_print
from .settings import check_live
from .tally_files import tally_files


class Polled(Struct, frozen=True):
    news: Document = []
    errors: Sequence[str] = ()
    needs_ruling: bool = False  # only in the run that reports it
    notes: Sequence[str] = ()


def poll_games(paths: Iterable[Path], options: Options, *, gm: bool, dry_run: bool) -> Iterator[Polled]:
    """Print each result before asking for the next: only then does its news count as delivered."""
    for path in paths:
        try:
            yield from _poll(path, options, gm, dry_run)
        except StoreBusy:
            continue  # the run that holds the lock reports the news
        except (WolftallyError, OSError) as error:
            yield Polled(errors=[_about(path, error)])
        except Exception as error:  # so that a fault met in one game doesn't stop the rest
            problem = f"wolftally failed with {type(error).__name__}. Run count on this game for the details."
            yield Polled(errors=[_about(path, problem)])


def _poll(path: Path, options: Options, gm: bool, dry_run: bool) -> Iterator[Polled]:
    game = _load(path)
    check_live(game)
    access = options.access(game)
    files = tally_files(game, access.cookies)
    with locked_store(game, wait=0) as store:
        rehearsal: Document = []
        errors: list[str] = []
        notes: list[str] = []
        try:
            with mirror_of(game, access, store) as mirror:
                if dry_run:
                    rehearsal = _rehearse(mirror, files, gm)
                else:
                    errors, notes = _update(mirror, files)
        except WolftallyError as error:
            errors = [str(error)]
        # News from earlier runs goes out even if the forum is down.
        if not dry_run:
            errors += send_waiting(game, store)
            _record(store, errors)
        waiting = to_print(store, gm)
        lines = [*as_lines(waiting), *rehearsal]
        yield Polled(
            [[Piece(_title(game, store.copy()), "title")], *lines] if lines else [],
            [_about(path, error) for error in errors],
            not dry_run and any(message.needs_ruling for message in waiting),
            [_about(path, note) for note in notes],
        )
        if not dry_run:
            strike_off(store, waiting)


def last_poll(path: Path) -> tuple[list[str], bool]:
    """When a poll of the game last succeeded and what has failed since, and whether all is well."""
    from ...reports.wording import time_and_age

    def when(stamp: str) -> str:
        return time_and_age(datetime.fromisoformat(stamp), datetime.now(UTC))

    with store_in_memory(_load(path)) as store:
        state = store.recall("state")
    good, bad = state.get("succeeded"), state.get("failed")
    lines = [f"The last poll that succeeded was at {when(good)}." if good else "No poll has succeeded yet."]
    if bad:
        lines.append(f"The latest poll failed at {when(bad)}: {state['failure']}")
    return [_about(path, line) for line in lines], bool(good and not bad)


def _record(store: Store, errors: Sequence[str]) -> None:
    now = datetime.now(UTC).isoformat()
    outcome = {"failed": now, "failure": " ".join(errors)} if errors else {"succeeded": now, "failed": ""}
    with suppress(sqlite3.Error):  # on a full disk, the error that matters is among `errors`
        store.remember("state", outcome)


def _load(path: Path) -> Game:
    if not is_game_file(str(path)):
        raise WolftallyError("poll takes game files, which end in .toml. Draft one with wolftally init.")
    game = load_game(path)
    if is_json_lines(game.thread):
        (Key(game.file) / "thread").fail(
            "poll needs the thread's web address or its saved pages. Use count for JSON Lines."
        )
    return game


def _update(mirror: Mirror, files: Mapping[Path, bool]) -> tuple[list[str], list[str]]:
    """Returns the errors, and the notes."""
    unchanged = mirror.is_unchanged()
    if unchanged and _is_up_to_date(mirror, files):
        return [], []
    from .update import catch_up, publish

    room = catch_up(mirror, grown=not unchanged)
    done = publish(mirror, room, _title(mirror.game, mirror.copy), files)
    alarm = min(filter(None, done.alarms), default=None)
    # After an error, the next poll goes through it all again.
    situation = "" if done.errors else _situation(mirror, files)
    mirror.store.remember("state", {"handled": situation, "alarm": alarm.isoformat() if alarm else ""})
    return done.errors, done.notes


def _rehearse(mirror: Mirror, files: Mapping[Path, bool], gm: bool) -> Document:
    from .update import catch_up, rehearse

    room = catch_up(mirror, grown=not mirror.is_unchanged())
    return rehearse(mirror, room, _title(mirror.game, mirror.copy), files, gm)


def _is_up_to_date(mirror: Mirror, files: Mapping[Path, bool]) -> bool:
    assert mirror.copy
    state = mirror.store.recall("state")
    if state.get("handled") != _situation(mirror, files):
        return False
    return not state["alarm"] or mirror.copy.read_at < datetime.fromisoformat(state["alarm"])


def _situation(mirror: Mirror, files: Mapping[Path, bool]) -> str:
    """A digest of all that a poll's work rests on, except the clock. A `count` that finds news changes it."""
    game = replace(mirror.game, file="")
    return digest(game, mirror.copy and mirror.copy.changes, [path.exists() for path in files])


def _title(game: Game, copy: Copy | None) -> str:
    return game.title or (copy.title if copy else "") or Path(game.file).name


def _about(path: Path, error: object) -> str:
    return str(error) if str(error).startswith(str(path)) else f"{path}: {error}"
