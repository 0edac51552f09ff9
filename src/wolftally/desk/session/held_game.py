"""An open game whose thread is held in memory, so that no job waits for the forum or the disk."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from copy import deepcopy
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import Any, TypeVar, cast

from msgspec import Struct
from msgspec.structs import replace

from ...app.autopilot.records import Records, records_in
from ...app.editing.consequences import Played
from ...app.game import OpenGame
from ...app.loading.game_files import game_from
from ...app.loading.rule_books import own_rule_files
from ...app.loading.sources import facts_of_game
from ...app.options import Options
from ...app.polling.settings import check_live
from ...app.private_orders.reading import read_orders
from ...app.store.stores import store_in_memory
from ...app.store.sync import parsing_settings, under_another_file
from ...counters.replay import Replay
from ...data.facts import Facts
from ...data.game import Game
from ...data.gamefile.files import parse_table, read_text
from ...data.gamefile.keys import Key
from ...data.gamefile.mentions import mentions
from ...data.gamefile.post_ids import add_ids
from ...data.live import Live
from ...data.posts import Post
from ...data.results.night import Night
from ...data.results.private_orders import ReadOrders
from ...data.results.status import Sheet
from ...data.results.tally import Tally
from ...data.results.update import Update
from ...data.storage.store import Pin
from ...errors import WolftallyError
from ...scraper.source import is_json_lines
from .page_intake import stamps

Result = TypeVar("Result")


class NotRead(WolftallyError):
    """Raised when a job needs the game's thread, and the thread has yet to be read."""


class LastRead(Struct, frozen=True):
    """The thread as it was last read, with the posts that the game file's numbers meant then."""

    facts: Facts
    pins: list[Pin]
    records: Records = Records()

    def suits(self, game: Game) -> bool:
        """Whether this version of the game file names the same thread, and reads it in the same way."""
        return how_to_read(game) == how_to_read(self.facts.game)

    def facts_for(self, game: Game) -> Facts:
        """Return the facts of this thread under another version of the game file."""
        return under_another_file(self.facts, replace(game, live=Live()), self.pins)


def how_to_read(game: Game) -> tuple[str | None, ...]:
    """Return the settings that decide which thread is read, and how."""
    return game.thread, game.forum_timezone, game.date_order, game.cookies


def read_offline(game: Game, options: Options) -> LastRead:
    """Read the thread from the store or from files, without asking the forum."""
    facts = facts_of_game(game, replace(options, offline=True), 0)
    if is_json_lines(game.thread):
        return LastRead(facts, [])
    with store_in_memory(game) as store:
        return LastRead(facts, store.rows(Pin), records_in(store))


class HeldGame(OpenGame):
    """One version of the game file, over the thread as it was last read. Each result is computed once."""

    def __init__(self, path: Path, options: Options, last_read: LastRead | None) -> None:
        super().__init__(str(path), options)
        self.path, self.last_read = path, last_read
        self._read_game_file()
        self.refresh()

    def is_out_of_date(self) -> bool:
        """Whether the game file, or a rule set of the GM's own, has been changed by someone else."""
        return self._text != read_text(self.path) or self._rule_stamps != list(map(stamps, self.rule_files))

    def replay(self, from_day: int | None = 0) -> Replay:
        return self.once("replay", lambda: self._replay_of(self.game))

    def once(self, name: Hashable, job: Callable[[], Result]) -> Result:
        """Return the job's result, which is cached under `name` until the game file changes."""
        if name not in self._results:
            self._results[name] = job()
        return cast(Result, self._results[name])

    def days(self, *, gm: bool = False) -> dict[int, Tally]:
        """Return each day's tally, by the day's number."""
        return self.once(("days", gm), lambda: _by_day(self.replay(), gm))

    def post(self, post_id: str | None) -> Post | None:
        by_id = self.once("posts", lambda: {post.id: post for post in self.replay().thread.posts})
        return by_id.get(post_id or "")

    @property
    def records(self) -> Records:
        """What the forum account has read, sent and posted, as of the last read."""
        return self.last_read.records if self.last_read else Records()

    @property
    def today(self) -> int:
        """The number of the latest day and its night, which is 0 before the first day."""
        return max(self.replay().days, default=0)

    @property
    def phase(self) -> tuple[int, bool] | None:
        """The latest day, and whether the GM has called its night. None if the game can't be counted."""
        if self.problem():
            return None
        day = self.replay().days.get(self.today)
        return self.today, bool(day and day.dusk)

    def status(self, cycle: int | None = None) -> Sheet:
        cycle = self.today if cycle is None else cycle
        return self.once(("status", cycle), partial(super().status, cycle))

    def present_update(self) -> Update:
        """Return the next update. It is kept for a minute, as its deadline follows from the time."""
        return self.once(("update", f"{datetime.now(UTC):%F %R}"), self.update)

    def read_orders(
        self, sender: str, text: str, night: int | None = None, sent: datetime | None = None
    ) -> ReadOrders:
        """Saved pages are not read again as time passes, so their replay's clock may be hours old."""
        now = datetime.now(UTC) if self.replay().thread.pages else None
        return read_orders(self.replay(), sender, text, night, sent, now)

    def night(self, number: int) -> Night:
        return self.once(("night", number), partial(super().night, number))

    def problem(self) -> WolftallyError | None:
        """Return the error that stops the game from being counted, if there is one."""
        try:
            self.days(gm=True)
        except WolftallyError as error:
            return error
        return None

    def refresh(self) -> None:
        """Parse the game file's text as it was last read or written, and forget every cached result."""
        self.table = parse_table(self._text or "", Key(self.source))
        self.rule_files = own_rule_files(self.table, self.path)
        self._rule_stamps = list(map(stamps, self.rule_files))
        self.game = game_from(self.table, self.path)
        self._results: dict[Hashable, Any] = {}

    def _posts_last_read(self) -> Sequence[Post]:
        return self.last_read.facts.thread.posts if self.last_read else ()

    def _played(self) -> Played | None:
        return None if self.problem() else Played(self.replay(), self.days(gm=True))

    def _played_with(self, game: Game, before: Played | None) -> Played | None:
        """Return the game as an edited file would have it, or None if there is nothing to compare.

        A game that can't be counted accepts any edit that leaves a valid file, or else it could never be
        mended.
        """
        check_live(game)
        if before and self.last_read and self.last_read.suits(game):
            return super()._played_with(game, before)
        return None

    def _keep(self, played: Played) -> None:
        self._results |= {"replay": played.replay, ("days", True): played.days}

    def table_with_ids(self) -> dict[str, Any]:
        """Return the game file's table as it would be if the GM had typed each post's id."""
        table = deepcopy(self.table)
        if self.last_read and self.last_read.suits(self.game):
            facts = self.last_read.facts_for(self.game)
            unsure = {(each.mention.path, each.mention.index) for each in facts.unsure_numbers}
            add_ids(table, (each for each in mentions(facts.game) if (each.path, each.index) not in unsure))
        return table

    def _replay_of(self, game: Game) -> Replay:
        if not (self.last_read and self.last_read.suits(game)):
            raise NotRead("The thread has not been read yet.")
        facts, last = self.last_read.facts_for(game), self._results.get("replay")
        same_vocabulary = last and parsing_settings(last.facts.game) == parsing_settings(game)
        if last and same_vocabulary and last.thread.posts == facts.thread.posts:
            return Replay(facts, last.reading)  # the posts need not be parsed again
        return Replay(facts, None)


def _by_day(replay: Replay, gm: bool) -> dict[int, Tally]:
    return {tally.day: tally for tally in replay.tallies(gm=gm)}
