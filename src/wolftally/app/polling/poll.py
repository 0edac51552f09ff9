"""Polls games once, for cron. With nothing new, a poll makes one request and does not replay the game."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from ...data.game import Game
from ...data.gamefile.keys import Key
from ...data.storage.store import Store, StoredThread, UnsentMessage, digest
from ...errors import PauseAsked, WolftallyError
from ...reports.document import Document, Piece
from ...scraper.source import is_json_lines
from ..loading.game_files import load_game
from ..loading.paths import is_game_file
from ..options import Options
from ..store.mirror import Mirror
from ..store.mirror_kinds import mirror_of
from ..store.stores import StoreBusy, locked_store, store_in_memory
from .outbox import as_lines, gone_webhooks, send_waiting, strike_off, to_print
from .settings import check_live
from .tally_files import tally_files

if TYPE_CHECKING:
    from ..autopilot.pilot import Pilot


class Polled(Struct, frozen=True):
    """What a poll of one game has to print."""

    path: Path  # of the game file
    news: Document = []
    errors: Sequence[str] = ()
    needs_ruling: bool = False  # set only in the run that reports the need for a ruling
    notes: Sequence[str] = ()
    lasting_problems: Sequence[str] = ()  # problems that were reported as errors once, and still hold
    is_read: bool = False  # the thread is up to date, so any errors are about something else
    pause_asked: float = 0  # the seconds for which the forum has asked to be left alone

    def with_path(self, messages: Sequence[str]) -> list[str]:
        """Return the errors or the notes with the game file's name, as one run can poll many games."""
        return [_with_path(self.path, message) for message in messages]


def poll_games(paths: Iterable[Path], options: Options, *, gm: bool, dry_run: bool) -> Iterator[Polled]:
    """Poll each game in turn, and yield what to print.

    Print each result before asking for the next, because asking marks its news as delivered.
    """
    for path in paths:
        try:
            yield from _poll(path, options, gm, dry_run)
        except StoreBusy:
            continue  # the run that holds the lock reports the news
        except (WolftallyError, OSError) as error:
            yield Polled(path, errors=[str(error)])
        except Exception as error:  # so that a fault met in one game doesn't stop the rest
            problem = f"wolftally failed with {type(error).__name__}. Run count on this game for the details."
            yield Polled(path, errors=[problem])


def _poll(path: Path, options: Options, gm: bool, dry_run: bool) -> Iterator[Polled]:
    game = _load(path)
    check_live(game)
    access = options.access(game)
    files = tally_files(game, access.cookies)
    with locked_store(game, wait=0) as store:
        rehearsal: Document = []
        errors: list[str] = []
        notes: list[str] = []
        is_read, pause_asked = True, 0.0
        try:
            with mirror_of(game, access, store) as mirror:
                if dry_run:
                    rehearsal = _rehearse(mirror, files, gm, access.delay)
                else:
                    errors, notes = _update(mirror, files, access.delay)
        except WolftallyError as error:
            errors, is_read = [str(error)], False
            pause_asked = error.seconds if isinstance(error, PauseAsked) else 0
        # News from earlier runs goes out even if the forum is down.
        if not dry_run:
            if errors and game.live.autopilot and game.live.gm_webhook:
                _tell_of_a_stall(game, store, errors)
            errors += send_waiting(game, store)
            _record_outcome(store, errors)
        waiting = to_print(store, gm)
        lines = [*as_lines(waiting), *rehearsal]
        yield Polled(
            path,
            news=[[Piece(_title(game, store.copy()), "title")], *lines] if lines else [],
            errors=errors,
            needs_ruling=not dry_run and any(message.needs_ruling for message in waiting),
            notes=notes,
            lasting_problems=list(gone_webhooks(game, store)),
            is_read=is_read,
            pause_asked=pause_asked,
        )
        if not dry_run:
            strike_off(store, waiting)


def last_poll(path: Path) -> tuple[list[str], bool]:
    """Return lines on when a poll last succeeded and what has failed since, and whether all is well."""
    from ...reports.wording import time_and_age

    def when(stamp: str) -> str:
        return time_and_age(datetime.fromisoformat(stamp), datetime.now(UTC))

    with store_in_memory(_load(path)) as store:
        state = store.recall("state")
    succeeded_at, failed_at = state.get("succeeded"), state.get("failed")
    lines = [
        f"The last poll that succeeded was at {when(succeeded_at)}."
        if succeeded_at
        else "No poll has succeeded yet."
    ]
    if failed_at:
        lines.append(f"The latest poll failed at {when(failed_at)}: {state['failure']}")
    return [_with_path(path, line) for line in lines], bool(succeeded_at and not failed_at)


def _tell_of_a_stall(game: Game, store: Store, errors: Sequence[str]) -> None:
    """Tell the GM's webhook once that two polls in a row have failed, as nobody may be reading the errors."""
    from ...reports.news import chat_messages, heading
    from ...scraper.discord import LONGEST_MESSAGE

    state = store.recall("state")
    last_success = state.get("succeeded", "never")
    if state.get("failed") and state.get("stalled since") != last_success:
        lines: Document = [
            heading(_title(game, store.copy())),
            ["The autopilot can't go on."],
            [" ".join(errors)],
        ]
        with suppress(sqlite3.Error), store.db.atomic():
            store.save(*(UnsentMessage("gm_webhook", text) for text in chat_messages(lines, LONGEST_MESSAGE)))
            store.remember("state", {"stalled since": last_success})


def _record_outcome(store: Store, errors: Sequence[str]) -> None:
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


def _update(mirror: Mirror, files: Mapping[Path, bool], delay: float) -> tuple[list[str], list[str]]:
    """Read what is new and publish it, if there is anything to do. Return the errors and the notes."""
    unchanged = mirror.is_unchanged()
    pilot = _pilot(mirror, mirror.store, delay)
    if unchanged and _is_up_to_date(mirror, files) and not (pilot and pilot.has_mail()):
        return [], []
    from .update import catch_up, publish

    if not mirror.game.live.inbox:  # if it is turned on again, what the GM has read meanwhile is passed over
        mirror.store.remember("state", {"inbox from": ""})
    newsroom = catch_up(mirror, grown=not unchanged)
    published = publish(mirror, newsroom, _title(mirror.game, mirror.copy), files, pilot)
    alarm = min(filter(None, published.alarms), default=None)
    # After an error the next poll goes through it all again, and so it does if something that was sent may
    # let the game go on.
    is_done = not (published.errors or (pilot and pilot.account.has_sent))
    handled = _inputs_digest(mirror, files) if is_done else ""
    mirror.store.remember("state", {"handled": handled, "alarm": alarm.isoformat() if alarm else ""})
    return published.errors, published.notes


def _rehearse(mirror: Mirror, files: Mapping[Path, bool], gm: bool, delay: float) -> Document:
    from .update import catch_up, rehearse

    newsroom = catch_up(mirror, grown=not mirror.is_unchanged())
    with store_in_memory(mirror.game) as copy:
        pilot = _pilot(mirror, copy, delay)
        return rehearse(mirror, newsroom, _title(mirror.game, mirror.copy), files, gm, pilot)


def _pilot(mirror: Mirror, store: Store, delay: float) -> Pilot | None:
    """Return a pilot if the game uses the forum account. Given a copy of the store, it only rehearses."""
    if not mirror.game.live.uses_the_account:
        return None
    from ..autopilot.account import Account
    from ..autopilot.pilot import Pilot
    from ..store.forum_mirror import ForumMirror

    assert isinstance(mirror, ForumMirror)  # `check_live` has seen to that
    return Pilot(Account(mirror, store, delay, rehearses=store is not mirror.store))


def _is_up_to_date(mirror: Mirror, files: Mapping[Path, bool]) -> bool:
    """Whether an earlier poll has handled the game as it stands, and no alarm has come due since."""
    assert mirror.copy
    state = mirror.store.recall("state")
    if state.get("handled") != _inputs_digest(mirror, files):
        return False
    return not state["alarm"] or mirror.copy.read_at < datetime.fromisoformat(state["alarm"])


def _inputs_digest(mirror: Mirror, files: Mapping[Path, bool]) -> str:
    """Return a digest of all that a poll's work depends on, except the clock.

    A `count` that stores new posts changes the digest too, so the next poll still reports them.
    """
    game = replace(mirror.game, file="")
    return digest(game, mirror.copy and mirror.copy.changes, [path.exists() for path in files])


def _title(game: Game, copy: StoredThread | None) -> str:
    return game.title or (copy.title if copy else "") or Path(game.file).name


def _with_path(path: Path, message: str) -> str:
    return message if message.startswith(str(path)) else f"{path}: {message}"
