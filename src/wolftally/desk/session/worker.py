"""Keeps one game up to date in the background, and records its changes so that they can be undone.

Whatever is slow runs in the game's own worker thread: asking the forum, copying pages, drafting, archiving.
"""

from __future__ import annotations

import logging
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from queue import Empty, SimpleQueue
from threading import Event, Lock, RLock, Thread

from msgspec import Struct, field
from msgspec.structs import replace

from ...app.autopilot.letters import before_each_letter
from ...app.editing.consequences import Consent, Copied
from ...app.jobs.messages import occasion_of, update_occasion
from ...app.loading.paths import beside
from ...app.options import Options
from ...app.polling.poll import poll_games
from ...app.store.stores import store_path
from ...data.edits import Edit
from ...data.game import Game
from ...errors import ChangesHistory, Notice, WolftallyError
from ...scraper.source import is_url
from .held_game import HeldGame, LastRead, how_to_read, read_offline
from .new_game import draft_game, game_to_be
from .page_intake import Watcher, stamps
from .read_times import next_read
from .saved_state import SavedState
from .undo import FileChange, reversal, steps_between

ACCOUNT_TASK = "account"  # the name of every task that posts or sends from the forum account
_READING = "Reading the thread"
_TICK_SECONDS = 1.0


class Notes(Struct, frozen=True):
    """What the desk remembers of one game."""

    title: str = ""
    changes: tuple[FileChange, ...] = ()
    guesses: tuple[str, ...] = ()  # what drafting the file assumed; cleared once the GM has looked it over
    seen_post: int = 0  # the last post whose votes the GM has marked as seen
    seen_id: str = ""  # that post's id, which outranks its number as long as the thread has the post
    seen_flags: tuple[str, ...] = ()  # the ids of the flags that the GM has marked as seen
    copied: tuple[str, ...] = ()  # the ids of the messages and updates that the GM has copied, latest last
    plays: dict[str, bool] = {}  # the GM's answer to each question about a sign-up, by the question's id
    zone: str = ""  # the time zone in which the GM last typed a deadline
    format: str = ""  # the format of text that the GM copies; "" means what the forum's engine takes


class Task(Struct, frozen=True):
    """A slow job for the worker thread."""

    name: str
    doing: str  # what the page says while the job runs
    job: Callable[[], Sequence[str]]  # returns the lines to show the GM


class TaskResult(Struct, frozen=True):
    lines: Sequence[str]
    failed: bool = False
    at: float = field(default_factory=time.time)


class GameWorker:
    """One open game, and the background thread that keeps it up to date.

    Hold `lock` while using the game that `held_game` returns. `version` rises whenever there is something new
    to show.
    """

    def __init__(
        self, path: Path, options: Options, notes: SavedState[Notes], watched: Callable[[], Path | None]
    ) -> None:
        self.path, self.options, self.notes = path, options, notes
        self.lock, self.version = RLock(), 0
        self.doing: str | None = _READING
        self.failure: WolftallyError | None = None  # why the latest attempt to read the thread failed
        self.poll_errors: Sequence[str] = ()  # what went wrong after the latest read, such as a message
        self.outcomes: dict[str, TaskResult] = {}  # the result of each task's latest run, by name
        self.on_their_way: set[str] = set()  # the ids of what a queued or running task will send or post
        self._watched_folder, self._watcher = watched, Watcher()
        self._held: HeldGame | None = None
        self._last_read: LastRead | None = None
        self._tasks: SimpleQueue[Task | None] = SimpleQueue()  # None only wakes the worker
        self._tasks_waiting = 0
        self._last_attempt: object = None  # what the latest attempt to read the thread depended on
        self._file_stamps: object = None  # the stamps of the game file and its rule files, as last seen
        self._store_stamps: object = None  # the store's stamps when it was last read
        self._next_poll = 0.0
        self._deadline_stamps: object = None  # the file's stamps when its deadlines were last looked at
        self._quiet_until = 0.0  # the end of a pause that the forum has asked for
        self._failures = 0  # how many attempts in a row to read the thread have failed
        self._idle, self._poll_asked = Event(), Event()
        self._queue_lock = Lock()
        self._stopped = False
        self._thread = Thread(target=self._work, name=f"wolftally {path.name}", daemon=True)
        self._thread.start()

    def held_game(self) -> HeldGame:
        """Return the game as its files have it now, whoever has changed them."""
        with self.lock:
            if not self._held or self._held.is_out_of_date():
                self._held = HeldGame(self.path, self.options, self._last_read)
            return self._held

    def game(self) -> Game:
        """Return the game's settings. Before there is a game file, they say only where the thread is."""
        return self.held_game().game if self.path.exists() else game_to_be(self.path)

    def edit(
        self, label: str, *edits: Edit, secret: bool = False, consent: Consent | None = None, risk: str = ""
    ) -> None:
        if consent == "next-night":
            label += (
                ", for the next night"
                if any(edit.path[0] == "night" for edit in edits)
                else ", for the next day"
            )
        with self.changing(label, secret=secret) as game:
            game.edit(*edits, consent=consent, copied=self.copied_post(), risk=risk)

    def copied_post(self) -> Copied:
        """Return which kind of update the GM has copied for today, if the thread does not have it yet."""
        game, copied = self.held_game(), set(map(occasion_of, self.notes.read().copied))
        if not game.phase:
            return None
        today, has_dusk = game.phase
        if update_occasion(f"{today} dawn") in copied:
            return "dawn"
        return "dusk" if update_occasion(f"{today} dusk") in copied and not has_dusk else None

    @contextmanager
    def changing(self, label: str, *, secret: bool = False) -> Iterator[HeldGame]:
        """Hold the game, and record all that this block does to its file as one change."""
        with self.lock, self.recording(label, secret=secret):
            yield self.held_game()

    @contextmanager
    def recording(self, label: str, *, secret: bool = False) -> Iterator[None]:
        """Record all that happens to the game file during this block as one change, which can be undone."""
        before = self.held_game().table_with_ids()  # so that an undo means the same posts after a deletion
        yield
        with self.lock:
            if steps := tuple(steps_between(before, self.held_game().table_with_ids())):
                change = FileChange(label, datetime.now(UTC), steps, secret)
                self.notes.update(changes=(*self.notes.read().changes, change))
                self.wake()

    def reverse(self, index: int, *, undo: bool, consent: Consent | None = None) -> FileChange:
        """Undo a change, or redo it. A request that is repeated, as from two tabs, takes effect once."""
        with self.lock:
            changes = list(self.notes.read().changes)
            if not 0 <= index < len(changes):
                raise WolftallyError("There is no such change.")
            if changes[index].undone != undo:
                game = self.held_game()
                try:
                    game.edit(*reversal(changes[index], game.table), consent=consent)
                except ChangesHistory as error:  # offer no variants: an undo is made exactly, or not at all
                    raise ChangesHistory(error.changes) from None
                changes[index] = replace(changes[index], undone=undo)
                self.notes.update(changes=tuple(changes))
                self.wake()
            return changes[index]

    def notice_changed_files(self) -> object:
        """Raise `version` if the game file or a rule file has changed, and return their stamps."""
        rule_files = self._held.rule_files if self._held else ()
        file_stamps = stamps(self.path).union(*map(stamps, rule_files))
        if file_stamps != self._file_stamps:
            self._file_stamps = file_stamps
            self.version += 1
        return file_stamps

    def wake(self, *, poll: bool = False) -> None:
        """Make the worker look for something new at once. With `poll`, it asks the forum too."""
        if poll:
            self._poll_asked.set()
        self._queue(None)

    def read_again(self) -> None:
        """Bring the thread up to date before going on. Only a `Task`'s job may call this."""
        self._poll_asked.set()
        self._look_for_news()

    def follow_the_store(self) -> None:
        """Take up what any poll has read or sent so far. Only the worker's thread may call this."""
        with suppress(WolftallyError, OSError):  # the next poll reports any such problem
            game = self.game()
            if self._last_read and is_url(game.thread) and stamps(store_path(game)) != self._store_stamps:
                self._read_the_store(game)

    def run_in_background(self, task: Task) -> None:
        self.outcomes.pop(task.name, None)
        self._queue(task)

    def settle(self, seconds: float) -> bool:
        """Wait at most `seconds` for the worker to finish its work, and return whether it has."""
        return self._idle.wait(seconds)

    def stop(self) -> None:
        self._stopped = True
        self._tasks.put(None)
        self._thread.join(_TICK_SECONDS)

    def _queue(self, task: Task | None) -> None:
        with self._queue_lock:
            if task:
                self.doing = task.doing
                self._tasks_waiting += 1
            self.version += 1
            self._idle.clear()
            self._tasks.put(task)

    def _work(self) -> None:
        before_each_letter.set(self._between_letters)
        task = None
        while not self._stopped:
            if task:
                self._run(task)
            try:
                self._look_for_news()
            except (WolftallyError, OSError):
                pass  # every page shows such a problem itself, until the GM mends it
            except Exception as error:  # if this thread ended, the count would grow old with no warning
                self._last_attempt = None
                if not self.failure:
                    self.failure = as_failure(error)
                    self.version += 1
            self._mark_idle_if_done()
            try:
                task = self._tasks.get(timeout=_TICK_SECONDS)
            except Empty:
                task = None

    def _mark_idle_if_done(self) -> None:
        with self._queue_lock:
            if self._tasks.empty():
                if self.doing:
                    self.doing = None
                    self.version += 1
                self._idle.set()

    def _run(self, task: Task) -> None:
        with self._queue_lock:
            self.doing = task.doing
            self._tasks_waiting -= 1
        try:
            self.outcomes[task.name] = TaskResult(task.job())
        except Exception as error:
            self.outcomes[task.name] = TaskResult([str(as_failure(error))], failed=True)
        self.version += 1

    def _look_for_news(self) -> None:
        """Collect newly saved pages, and read the thread again if it may have changed."""
        file_stamps = self.notice_changed_files()
        game = self.game()
        self._note_title(game)
        online = is_url(game.thread)
        if not online and (watched := self._watched_folder()):
            self._watcher.collect(game, watched)
        source = how_to_read(game), online or stamps(beside(game, game.thread)), bool(file_stamps)
        poll_is_due = self._poll_asked.is_set() or time.time() >= self._next_poll
        if not poll_is_due and self._last_attempt in ((source, None), (source, file_stamps)):
            self.follow_the_store()
            if file_stamps != self._deadline_stamps:  # a deadline may have been moved to before the next poll
                self._next_poll = min(self._next_poll, self._when_to_poll(game))
                self._deadline_stamps = file_stamps
            return
        self._poll_asked.clear()
        self.doing = self.doing or _READING
        self.version += 1
        try:
            self._read(game)
            self.failure, self._failures = None, 0
        except Exception as error:
            self.failure, self._failures = as_failure(error), self._failures + 1
        # A read can fail by a fault in the game file, so after a failure a changed file earns another try.
        self._last_attempt = source, (file_stamps if self.failure else None)
        self._next_poll = self._when_to_poll(game)
        self.version += 1

    def _read(self, game: Game) -> None:
        if not self.path.exists():
            self.notes.update(guesses=draft_game(self.path, self.options))
            self._tasks.put(None)
        elif not is_url(game.thread):
            self._hold(read_offline(game, self.options))
        else:
            self._read_from_forum(game)

    def _read_from_forum(self, game: Game) -> None:
        if not self._last_read:  # the stored posts can be shown while the forum is asked
            with suppress(WolftallyError):
                self._read_the_store(game)
        errors = self._poll()
        try:
            self._read_the_store(game)
        except WolftallyError:
            if not errors:
                raise
        if errors:
            raise WolftallyError(Notice.of_lines(errors))

    def _between_letters(self) -> bool:
        """Show what has been sent so far. Return whether a click of the GM's is waiting for this thread."""
        self.follow_the_store()
        if self.doing == _READING:
            self.doing = "Sending private messages"
            self.version += 1
        return self._tasks_waiting > 0 or self._poll_asked.is_set()

    def _read_the_store(self, game: Game) -> None:
        self._store_stamps = stamps(store_path(game))
        self._hold(read_offline(game, self.options))

    def _poll(self) -> Sequence[str]:
        """Fetch the forum's new posts into the store, and return the errors that kept it from being read."""
        polls = poll_games([self.path], self.options, gm=False, dry_run=False)
        # A poll that is closed at its first result keeps its news for a run that prints it, such as cron's.
        with closing(polls):  # type: ignore[type-var]
            polled = next(polls, None)
        self._quiet_until = time.time() + polled.pause_asked if polled else 0
        self.poll_errors = (polled.errors or polled.lasting_problems) if polled and polled.is_read else ()
        return polled.errors if polled and not polled.is_read else ()

    def _hold(self, last_read: LastRead) -> None:
        """Switch to a new reading of the thread. It is counted first, so that no click waits for that."""
        held = HeldGame(self.path, self.options, last_read)
        if not held.problem():
            held.days()
        with self.lock:
            if ACCOUNT_TASK in self.outcomes and self._held and self._held.phase != held.phase:
                self.outcomes.pop(ACCOUNT_TASK, None)  # an update that failed to be posted is no longer due
            self._held, self._last_read = held, last_read
            self.version += 1
        self._note_title(held.game)

    def _note_title(self, game: Game) -> None:
        title = game.title or (self._last_read.facts.thread.title if self._last_read else "")
        if title and title != self.notes.read().title:
            self.notes.update(title=title)
            self.version += 1

    def _when_to_poll(self, game: Game) -> float:
        if game.finished or not self.path.exists():  # such a game is read only when the GM asks
            return float("inf")
        with self.lock:
            held = self.held_game()
            days = () if held.problem() else held.days().values()
            nights = list(held.replay().days.values())[-1:] if days else []
        deadlines = [day.deadline.timestamp() for day in days if day.deadline and day.status == "open"]
        if game.live.autopilot:
            deadlines += (night.night_deadline.timestamp() for night in nights if night.night_deadline)
        wanted = next_read(time.time(), deadlines, is_online=is_url(game.thread), failures=self._failures)
        return max(wanted, self._quiet_until)


def as_failure(error: Exception) -> WolftallyError:
    """Return any error as a `WolftallyError` worded for the GM. An unexpected error is logged too."""
    if isinstance(error, WolftallyError):
        return error
    if isinstance(error, OSError) and error.strerror:
        return WolftallyError(f"Cannot use {error.filename or 'a file'}: {error.strerror}.")
    logging.getLogger(__name__).error("wolftally failed", exc_info=error)
    return WolftallyError(f"wolftally failed with {type(error).__name__}. Your game file is unharmed.")
