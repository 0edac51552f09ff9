"""An open game, and the jobs that the command, the Python interface and the web page do with it.

Each job imports what it alone needs, to keep the command's start-up short.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from msgspec.structs import replace

from ..counters.replay import Replay
from ..data.edits import Edit
from ..data.game import Game
from ..data.gamefile.files import parse_table, read_text
from ..data.gamefile.keys import Key
from ..data.posts import Post
from ..data.results.check import Check
from ..data.results.night import Night
from ..data.results.tally import Explanation, Tally
from ..data.storage.files import write_whole
from ..errors import ChangesHistory, WolftallyError
from ..scraper.source import is_json_lines
from .loading.game_files import game_from, load_game
from .loading.paths import check_not_needed, is_game_file
from .loading.saved_pages import saving_advice
from .loading.sources import as_of, facts_of_game, read_facts
from .options import Options

if TYPE_CHECKING:
    from ..data.results.activity import Activity
    from ..data.results.deal import Deal
    from ..data.results.private_orders import ReadOrders
    from ..data.results.status import OwedOrder, Sheet
    from ..data.results.update import Update
    from .archive.archiving import Archived
    from .editing.consequences import Consent, Copied, Played

_MOST_STRANGERS = 5
Checked = TypeVar("Checked")


class OpenGame:
    """A game to do jobs with.

    `source` names a game file, a bare thread or an archive, and is read when the first job needs it.
    """

    def __init__(self, source: str, options: Options) -> None:
        self.source, self.options = source, options
        self._replay: Replay | None = None
        self._from_day: int | None = None
        self._text: str | None = None  # the game file's text when it was last read or written

    def replay(self, from_day: int | None = 0) -> Replay:
        """Return the game's replay, reading the game first unless an earlier read covers `from_day`.

        A live game's pages are read again from `from_day` on. None means the latest day.
        """
        wants_more = from_day is not None and (self._from_day is None or from_day < self._from_day)
        if self._replay is None or wants_more:
            self._text = read_text(Path(self.source)) if is_game_file(self.source) else None
            self._replay, self._from_day = Replay(read_facts(self.source, self.options, from_day)), from_day
        return self._replay

    def refresh(self) -> None:
        """Let the next job read the game file and the thread again."""
        self._replay = None

    def count(self, day: int | None = None, *, at: int | datetime | None = None, gm: bool = False) -> Tally:
        """Return a day's tally, by default the latest. `at` counts as of that post number or time."""
        replay = self.replay(day) if at is None else Replay(as_of(self.replay().facts, at))
        tally = replay.tally(day, gm=gm)
        strangers = _stranger_warnings(replay, tally) if is_game_file(self.source) else ()
        return replace(tally, warnings=(*replay.facts.notes, *saving_advice(replay, tally), *strangers))

    def count_today(self, *, gm: bool = False) -> Tally:
        """Return the latest day's tally, read from that day's pages alone where that saves requests."""
        from .loading.latest_day import read_latest_day, with_what_is_unknown

        if not (facts := read_latest_day(self.source, self.options)):
            return self.count(gm=gm)
        self._replay, self._from_day = Replay(facts), None  # a job that needs more days reads again
        return with_what_is_unknown(self._replay, self.count(gm=gm))

    def count_days(self, *, gm: bool = False) -> list[Tally]:
        return [replace(tally, warnings=self.replay().facts.notes) for tally in self.replay().tallies(gm=gm)]

    def explain(
        self, day: int | None = None, *, player: str | None = None, post: int | None = None, gm: bool = False
    ) -> Explanation:
        from .jobs.explaining import tallies_to_explain

        return Explanation(
            tuple(tallies_to_explain(self.replay(), day, player, post, gm)), self.replay().facts.notes
        )

    def check(self, *, post: int | None = None, draft: str | None = None, day: int | None = None) -> Check:
        """Check the GM's tallies against the count: all in the thread, those in `post`, or a `draft`."""
        from .checking.compare import check_draft, check_thread

        replay = self.replay()
        check = check_thread(replay, post, day) if draft is None else check_draft(replay, draft, day)
        return replace(check, warnings=replay.facts.notes)

    def activity(self, *, at: int | datetime | None = None) -> Activity:
        """Return who has posted on the latest day, who is away, and who is due a prod."""
        replay = self.replay(None) if at is None else Replay(as_of(self.replay().facts, at))
        return replace(replay.activity(replay.tally()), warnings=replay.facts.notes)

    def night(self, number: int) -> Night:
        replay = self.replay(number)
        night, day = replay.night(number)
        warnings = (*replay.facts.notes, *night.warnings, *(_night_warnings(replay, day) if day else ()))
        return replace(night, provisional=bool(day and day.status == "needs-ruling"), warnings=warnings)

    def deal(self) -> Deal:
        """Deal [setup] into the game file, unless it has roles already. The thread is not read."""
        from .jobs.dealing import deal_edits, dealt

        game = self._game_in(self._read_game_file())
        if game.roles:
            return dealt(game, fresh=False)
        return self._write(deal_edits(game), lambda game: dealt(game, fresh=True))

    def status(self, cycle: int | None = None) -> Sheet:
        from .jobs.status import read_status

        return read_status(self.replay(cycle), cycle)

    def read_orders(
        self, sender: str, text: str, night: int | None = None, sent: datetime | None = None
    ) -> ReadOrders:
        """Read the orders in a private message. To record them, pass their edits to `edit`."""
        from .private_orders.reading import read_orders

        return read_orders(self.replay(night), sender, text, night, sent)

    def owed(self, night: int) -> tuple[OwedOrder, ...]:
        """Return the orders that the night is still waiting for."""
        from .jobs.status import owed_in

        return owed_in(self.replay(night), night)

    def update(self, *, none_came: bool = False) -> Update:
        """Return the GM's next post, or what holds it up.

        `none_came` records in the game file that the orders still owed were never sent.
        """
        from .jobs.updating import write_closing_post, write_update

        replay = self.replay(None)
        write = write_closing_post if replay.game.finished else write_update
        update = write(replay, datetime.now(UTC))
        if none_came and update.owed:
            self.edit(*(owed.none_came for owed in update.owed), consent="change")
            return self.update()
        return update

    def report(self, *, gm: bool = False) -> str:
        from ..reports.html.page import game_page
        from ..reports.html.story import Story

        return game_page(Story(self.replay(), gm=gm))

    def archive(self, db: Path, *, secrets: bool = False) -> list[Archived]:
        from .archive.archiving import archive_games

        return list(archive_games([self.source], db, self.options, secrets=secrets))

    def save(self, output: Path, data: bytes, *, private: bool) -> None:
        """Write a result to `output`, which may be an earlier result but no file that the game needs."""
        game = self.replay(None).facts.game
        check_not_needed(output, self.source, game, self.options.access(game).cookies)
        write_whole(output, data, private=private)

    def edit(
        self, *edits: Edit, consent: Consent | None = None, copied: Copied = None, risk: str = ""
    ) -> None:
        """Change the game file, if the game can still be counted afterwards.

        Without the GM's `consent`, an edit that changes the game's history, or has a `risk`, raises
        `ChangesHistory`.
        """
        from ..data.gamefile.post_ids import with_ids
        from .editing.consequences import refuse_to_change_history
        from .editing.impossible import refuse_the_impossible

        posts = self._posts_last_read()  # this must come before `_played`, which may read the thread again
        edits_with_ids = [with_ids(edit, posts) for edit in edits]
        before = self._played()

        def check(game: Game) -> Played | None:
            after = self._played_with(game, before)
            if before and after:
                refuse_the_impossible(before.replay, after.replay, edits)
            if before and after and not consent:
                refuse_to_change_history(before, after, edits, copied=copied, risk=risk)
            elif risk and not consent:
                raise ChangesHistory([risk])
            return after

        if after := self._write(self._as_agreed(edits_with_ids, consent, before), check):
            self._keep(after)

    def _write(self, edits: Sequence[Edit], check: Callable[[Game], Checked]) -> Checked:
        """Make the edits unless `check` raises an error for the edited game. Return `check`'s result."""
        from ..data.gamefile.editing import edit_file

        path, results = self._game_file(), []
        self._text = edit_file(
            path, edits, self._text, lambda new: results.append(check(game_from(new, path)))
        )
        self.refresh()
        return results[0]

    def _read_game_file(self) -> str:
        self._text = read_text(self._game_file())
        return self._text

    def _game_in(self, text: str) -> Game:
        return game_from(parse_table(text, Key(self.source)), self._game_file())

    def _played(self) -> Played | None:
        """Return the game as it is, or None if it can't be counted: the edit may be what mends it."""
        from .editing.consequences import Played

        with suppress(WolftallyError):
            return Played(self.replay(None))
        return None

    def _played_with(self, game: Game, before: Played | None) -> Played | None:
        """Return the game as another version of its file would have it. Raises if that can't be counted."""
        from .editing.consequences import Played

        return Played(self._replay_of(game))

    def _keep(self, played: Played) -> None:
        """Let the next job use the replay that checked an edit."""
        self._replay = played.replay

    def _replay_of(self, game: Game) -> Replay:
        """Replay another version of the game file, without asking the forum again."""
        stored = self._replay is not None and self._replay.facts.game.thread == game.thread
        options = replace(self.options, offline=self.options.offline or stored)
        return Replay(facts_of_game(game, options, self._from_day))

    def _as_agreed(self, edits: Sequence[Edit], consent: Consent | None, before: Played | None) -> list[Edit]:
        """Return the edits to make, given how the GM has answered `ChangesHistory`."""
        from ..data.gamefile.editing import edited
        from .editing.consequences import Played, edits_that_keep_history, for_the_next_night, states_a_fate

        if consent == "next-night":
            return for_the_next_night(edits)
        if consent == "keep-posted" and states_a_fate(edits):
            raise WolftallyError("The edit itself says who lived or died, so it can't keep what was posted.")
        if consent == "keep-posted" and before:
            game = self._game_in(edited(read_text(self._game_file()), edits, Key(self.source)))
            return [*edits, *edits_that_keep_history(before, Played(self._replay_of(game)))]
        return list(edits)

    def _posts_last_read(self) -> Sequence[Post]:
        """Return the posts as the caller last saw them, since the post numbers in an edit refer to those."""
        from .store.sync import posts_last_read

        if self._replay:
            return self._replay.thread.posts
        with suppress(WolftallyError):  # there may be no stored copy yet
            game = load_game(self._game_file())
            stored = [] if is_json_lines(game.thread) else posts_last_read(game)
            return stored or facts_of_game(game, replace(self.options, offline=True), None).thread.posts
        return ()

    def _game_file(self) -> Path:
        if not is_game_file(self.source):
            raise WolftallyError(f"{self.source} is not a game file. Draft one with wolftally init.")
        return Path(self.source)


def _night_warnings(replay: Replay, day: Tally) -> Iterator[str]:
    if not replay.days[day.day].closed and day.hammer_post is None:
        yield f"Day {day.day} is still open. This is the night if it closes as of post {day.through_post}."
    yield from (f"This night rests on day {earlier}, which still needs a ruling." for earlier in day.rests_on)
    if day.status == "needs-ruling":
        yield f"Day {day.day} needs a ruling, so this night is provisional. See count --day {day.day} --gm."


def _stranger_warnings(replay: Replay, tally: Tally) -> Iterator[str]:
    """Yield a warning for each voter who is not on the roster, and may be an unannounced substitute."""
    first_votes: dict[str, int] = {}
    for vote in tally.attempts:
        if vote.fate == "not-a-player" and not replay.roster.seat_named(vote.author, vote.post):
            first_votes.setdefault(vote.author, vote.post)
    for author, post in list(first_votes.items())[:_MOST_STRANGERS]:
        from ..data.gamefile.writing import toml_value

        yield (
            f"{author} votes in bold in #{post}, but is not on the roster. For a player left out, add "
            f"{toml_value(author)} to players. For a substitute, add to subs in the game file: "
            f"{toml_value({'out': 'WHO LEFT', 'in': author})}"
        )
    if len(first_votes) > _MOST_STRANGERS:
        yield f"So do {len(first_votes) - _MOST_STRANGERS} more who are not on the roster."
