"""A game that is kept up to date in the background, and whose changes can be undone.

Whatever is slow runs in the game's own thread: asking the forum, copying pages, drafting, archiving.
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

from msgspec import Struct
from msgspec.structs import replace

from ...app.editing.consequences import Consent
from ...app.loading.paths import beside
from ...app.options import Options
from ...app.polling.poll import poll_games
from ...data.edits import Edit
from ...data.game import Game
from ...errors import ChangesHistory, WolftallyError
from ...scraper.source import is_url
from .held_game import HeldGame, LastRead, how_to_read, read_offline
from .new_game import draft_game, game_to_be
from .page_intake import Watcher, stamps
from .saved_state import SavedState
from .undo import FileChange, reversal, steps_between

_TICK_SECONDS = 1.0
_POLL_SECONDS = 120
_POLL_SECONDS_AFTER_FAILURE = 600
_CLOCK_SLACK_SECONDS = 5  # a day closes only by a read that began after its deadline


class Notes(Struct, frozen=True):
    """What the desk remembers of one game."""

    title: str = ""
    changes: tuple[FileChange, ...] = ()
    guesses: tuple[str, ...] = ()  # what was assumed in drafting the file, until the GM has looked it over
    seen_post: int = 0  # the last post whose votes the GM has marked as seen
    seen_id: str = ""  # that post's id, which decides wherever the thread has it
    seen_flags: tuple[str, ...] = ()
    format: str = ""  # of what is copied; by default, the one that the forum's engine takes


class Task(Struct, frozen=True):
    name: str
    doing: str
    job: Callable[[], Sequence[str]]  # it returns what to tell the GM


class TaskResult(Struct, frozen=True):
    lines: Sequence[str]
    failed: bool = False


class GameWorker:
    """Hold `lock` while using the game that `kept` gives. `version` rises whenever there is more to show."""

    def __init__(
        self, path: Path, options: Options, notes: SavedState[Notes], watched: Callable[[], Path | None]
    ) -> None:
        self.path, self.options, self.notes = path, options, notes
        self.lock, self.version = RLock(), 0
        self.doing: str | None = "Reading the thread"
        self.failure: WolftallyError | None = None  # of the latest attempt to read the thread
        self.outcomes: dict[str, TaskResult] = {}  # of each task's latest run
        self._watched, self._watcher = watched, Watcher()
        self._kept: HeldGame | None = None
        self._copy: LastRead | None = None
        self._tasks: SimpleQueue[Task | None] = SimpleQueue()
        self._read_from: object = None  # all that the latest attempt rested on
        self._file: object = None
        self._next_poll = 0.0
        self._idle, self._poll_asked, self._queueing, self._stopped = Event(), Event(), Lock(), False
        self._thread = Thread(target=self._work, name=f"wolftally {path.name}", daemon=True)
        self._thread.start()

    def kept(self) -> HeldGame:
        """Return the game as its files have it now, whoever has changed them."""
        with self.lock:
            if not self._kept or self._kept.is_out_of_date():
                self._kept = HeldGame(self.path, self.options, self._copy)
            return self._kept

    def game(self) -> Game:
        """Before there is a game file, this says no more than where the thread is."""
        return self.kept().game if self.path.exists() else game_to_be(self.path)

    def edit(self, label: str, *edits: Edit, secret: bool = False, consent: Consent | None = None) -> None:
        label += ", for the next night" * (consent == "next-night")
        with self.changing(label, secret=secret) as game:
            game.edit(*edits, consent=consent)

    @contextmanager
    def changing(self, label: str, *, secret: bool = False) -> Iterator[HeldGame]:
        """What is done to the game file in this block becomes one change."""
        with self.lock:
            game = self.kept()
            before = game.table_with_ids()  # so that an undo means the same posts after a deletion
            yield game
            if steps := tuple(steps_between(before, game.table_with_ids())):
                change = FileChange(label, datetime.now(UTC), steps, secret)
                self.notes.update(changes=(*self.notes.read().changes, change))
                self.wake()

    def reverse(self, index: int, *, undo: bool, consent: Consent | None = None) -> FileChange:
        """Undo a change, or redo it. Asking twice, as from two tabs, does it once."""
        with self.lock:
            changes = list(self.notes.read().changes)
            if not 0 <= index < len(changes):
                raise WolftallyError("There is no such change.")
            if changes[index].undone != undo:
                game = self.kept()
                try:
                    game.edit(*reversal(changes[index], game.table), consent=consent)
                except ChangesHistory as error:  # an undo is made as it is, or not at all
                    raise ChangesHistory(error.changes) from None
                changes[index] = replace(changes[index], undone=undo)
                self.notes.update(changes=tuple(changes))
                self.wake()
            return changes[index]

    def wake(self, *, poll: bool = False) -> None:
        """Look for something new at once. `poll` asks the forum too."""
        if poll:
            self._poll_asked.set()
        self._queue(None)

    def later(self, task: Task) -> None:
        self.outcomes.pop(task.name, None)
        self._queue(task)

    def settle(self, seconds: float) -> bool:
        """Wait that long at most for the work in hand."""
        return self._idle.wait(seconds)

    def stop(self) -> None:
        self._stopped = True
        self._tasks.put(None)
        self._thread.join(_TICK_SECONDS)

    def _queue(self, task: Task | None) -> None:
        with self._queueing:
            self.doing, self.version = task.doing if task else self.doing, self.version + 1
            self._idle.clear()
            self._tasks.put(task)

    def _work(self) -> None:
        task = None
        while not self._stopped:
            if task:
                self._run(task)
            try:
                self._look()
            except (WolftallyError, OSError):
                pass  # each page shows what is wrong, until it is mended
            except Exception as error:  # if this thread ended, the count would grow old with no warning
                self._read_from = None
                if not self.failure:
                    self.failure, self.version = as_failure(error), self.version + 1
            with self._queueing:
                if self._tasks.empty():
                    self.doing, self.version = None, self.version + bool(self.doing)
                    self._idle.set()
            try:
                task = self._tasks.get(timeout=_TICK_SECONDS)
            except Empty:
                task = None

    def _run(self, task: Task) -> None:
        self.doing = task.doing
        try:
            self.outcomes[task.name] = TaskResult(task.job())
        except Exception as error:
            self.outcomes[task.name] = TaskResult([str(as_failure(error))], failed=True)
        self.version += 1

    def _look(self) -> None:
        rule_files = self._kept.rule_files if self._kept else ()
        if (file := stamps(self.path).union(*map(stamps, rule_files))) != self._file:
            self._file, self.version = file, self.version + 1
        game = self.game()
        self._note_title(game)
        online = is_url(game.thread)
        if not online and (watched := self._watched()):
            self._watcher.collect(game, watched)
        # A read can fail by a fault in the game file, so a mended file is worth another try.
        rests_on = how_to_read(game), online or stamps(beside(game, game.thread)), bool(file)
        due = self._poll_asked.is_set() or (online and time.time() >= self._next_poll)
        if not due and self._read_from in ((rests_on, None), (rests_on, file)):
            return
        self._poll_asked.clear()
        self.doing, self.version = "Reading the thread", self.version + 1
        try:
            self._read(game)
            self.failure = None
        except Exception as error:
            self.failure = as_failure(error)
        self._read_from = rests_on, file if self.failure else None
        self._next_poll = self._when_to_poll(game)
        self.version += 1

    def _read(self, game: Game) -> None:
        if not self.path.exists():
            self.notes.update(guesses=draft_game(self.path, self.options))
            self._tasks.put(None)
        elif not is_url(game.thread):
            self._take(read_offline(game, self.options))
        else:
            if not self._copy:  # what is stored can be shown while the forum is asked
                with suppress(WolftallyError):
                    self._take(read_offline(game, self.options))
            # Left at its first result, a poll keeps the news for whoever prints it, such as cron.
            polls = poll_games([self.path], self.options, gm=False, dry_run=False)
            with closing(polls):  # type: ignore[type-var]
                errors = [error for polled in [next(polls, None)] if polled for error in polled.errors]
            try:
                self._take(read_offline(game, self.options))
            except WolftallyError:
                if not errors:
                    raise
            if errors:
                raise WolftallyError(" ".join(error.removeprefix(f"{self.path}: ") for error in errors))

    def _take(self, copy: LastRead) -> None:
        """The counting is done here, so that the next click finds it ready."""
        kept = HeldGame(self.path, self.options, copy)
        if not kept.problem():
            kept.days()
        with self.lock:
            self._kept, self._copy = kept, copy
            self.version += 1
        self._note_title(kept.game)

    def _note_title(self, game: Game) -> None:
        title = game.title or (self._copy.facts.thread.title if self._copy else "")
        if title and title != self.notes.read().title:
            self.notes.update(title=title)
            self.version += 1

    def _when_to_poll(self, game: Game) -> float:
        now = time.time()
        if game.finished or not self.path.exists():  # only when the GM asks
            return float("inf")
        with self.lock:
            days = self._kept.days().values() if self._kept and not self._kept.problem() else ()
        deadlines = (day.deadline.timestamp() + _CLOCK_SLACK_SECONDS for day in days if day.deadline)
        usual = now + (_POLL_SECONDS_AFTER_FAILURE if self.failure else _POLL_SECONDS)
        return min([usual, *(deadline for deadline in deadlines if deadline > now)])


def as_failure(error: Exception) -> WolftallyError:
    """Any error, in words for the GM."""
    if isinstance(error, WolftallyError):
        return error
    if isinstance(error, OSError) and error.strerror:
        return WolftallyError(f"Cannot use {error.filename or 'a file'}: {error.strerror}.")
    logging.getLogger(__name__).error("wolftally failed", exc_info=error)
    return WolftallyError(f"wolftally failed with {type(error).__name__}. Your game file is unharmed.")
