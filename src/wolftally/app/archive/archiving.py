"""Puts whole games into an archive, each in a transaction of its own."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime
from hashlib import sha256
from pathlib import Path
from typing import Any

from msgspec import Struct
from msgspec.structs import replace
from sqlite_utils import Database

from ...counters.replay import Replay
from ...data.facts import Facts
from ...data.game import DayFacts, Game
from ...data.gamefile.mentions import locate
from ...data.posts import Post, Thread
from ...data.results.tally import Tally, skipped_days
from ...data.storage.archive import game_files
from ...data.storage.archive.games import GameEntry, Secrets, entries, new_name, save_entry
from ...data.storage.archive.identity import find_game
from ...data.storage.archive.reading import read_entry
from ...data.storage.archive.schema import ARCHIVE
from ...data.storage.archive.visits import Visit, save_concerns, save_visit
from ...data.storage.archive.writing import GameRowWriter, index_posts
from ...data.storage.database import open_database, store_errors, transaction
from ...data.storage.files import make_private
from ...data.storage.posts import save_posts
from ...errors import StoreError, ThreadError, WolftallyError
from ...parsers.copies.merging import ThreadCopy, merge_into_stored
from ...parsers.markup.body import own_lines
from ...reports.document import Document, printable
from ...reports.records import archived_summary, skipped_summary
from ...reports.wording import counted, day_list
from ...scraper.source import is_url
from ..loading.paths import is_archive, is_game_file, thread_location
from ..loading.sources import read_facts
from ..options import Options
from .game_lists import ListedGame
from .resuming import SourceFingerprint, fingerprint_of, finished_earlier

_GENERIC_FILE_NAMES = ("game", "posts", "pages", "thread")


class Archived(Struct, frozen=True):
    """What to tell the user about one game that was archived, skipped or failed, or about a whole run."""

    summary: Document
    notes: Sequence[str] = ()
    errors: Sequence[str] = ()
    name: str = ""
    concerns: Sequence[str] = ()  # the reasons why the game needs a look, each in a few words
    inferred: bool = False  # the game has no game file, so its players and rules were guessed
    withheld: bool = False  # the game's secrets were left out
    skipped: bool = False
    warnings: Sequence[str] = ()  # the notes that came of reading a game file's thread


def archive_games(sources: Iterable[str], db: Path, options: Options, *, secrets: bool) -> Iterator[Archived]:
    """Archive each game in turn. A game that fails changes nothing, and doesn't stop the rest."""
    with open_database(db, ARCHIVE, create=True) as archive:
        for source in sources:
            yield archive_game(archive, db, ListedGame(source), options, secrets=secrets)
    if advice := naming_advice(db):
        yield Archived([], advice)


def naming_advice(db: Path) -> list[str]:
    return [] if is_archive(str(db)) else [f"To count or report from {db}, give it a name that ends in .db."]


def archive_game(
    archive: Database, db: Path, listed: ListedGame, options: Options, *, secrets: bool, resume: bool = False
) -> Archived:
    """Archive one game. A failure is returned in `errors`, and is not raised.

    With `resume`, the game is skipped if an earlier run has read all that there is to read.
    """
    source = listed.source
    try:
        if listed.problem:
            raise WolftallyError(listed.problem)
        fingerprint = fingerprint_of(source, options, secrets)
        if resume and fingerprint and (done := finished_earlier(archive, fingerprint)):
            entry, visit = done
            summary = skipped_summary(entry.name, entry.title, visit.read_at)
            return _archived(entry, summary, visit.concerns, skipped=True)
        facts = read_facts(source, options)
        if secrets:
            make_private(db)
        original = read_entry(Path(source), options.game) if is_archive(source) else None
        with store_errors(db, ARCHIVE), transaction(archive):
            return _GameWriter(archive, source, facts, original).run(secrets, fingerprint)
    except (WolftallyError, OSError, OverflowError) as error:
        return Archived([], errors=[f"{listed.label} was not archived. {error}"], name=listed.label)


def _archived(entry: GameEntry, summary: Document, concerns: Sequence[str], **more: Any) -> Archived:
    withheld = entry.secrets == "withheld"
    return Archived(
        summary, name=entry.name, concerns=concerns, inferred=entry.inferred, withheld=withheld, **more
    )


class _GameWriter:
    """Writes a game that was just read to the archive, joined with what the archive already holds of it.

    `original` is the game's entry in the archive that it is being copied from, if any.
    """

    def __init__(self, db: Database, source: str, facts: Facts, original: GameEntry | None) -> None:
        if not facts.thread.posts:
            raise ThreadError("The thread has no posts.")
        # The join may give the posts the stored copy's ids, so the game file's ids are looked up first.
        facts = replace(facts, game=locate(facts.game, facts.thread.posts)[0])
        self.db, self.facts, self.notes = db, facts, list(facts.notes)
        self.unsearchable = 0  # how many posts could not be indexed
        self.warnings = facts.notes if is_game_file(source) else ()
        self.fallback_title = original.title if original else _title_from(source)
        self.now = datetime.now(UTC).replace(microsecond=0)
        self.inferred = facts.inferred
        self.origin = _origin(source, facts.game)
        found = find_game(db, facts, self.origin, self.inferred)
        self.old = found[0] if found else None  # the game's entry from an earlier run
        self.stored = found[1] if found else []  # the posts from that run
        if self.old:
            self._join_with_archived(self.old)

    def run(self, asked_for_secrets: bool, fingerprint: SourceFingerprint | None) -> Archived:
        replay, posts = Replay(self.facts), self.facts.thread.posts
        game = game_files.portable(self.facts.game, self.facts.thread.url)
        secrets = self._secrets_status(game, asked_for_secrets)
        tallies = replay.tallies(gm=secrets == "stored")
        if secrets == "withheld" or (secrets == "none" and not game.finished and not asked_for_secrets):
            game = game_files.public_part(game, tallies, replay.roster, posts[-1].number)
        entry = self._entry(secrets)
        save_entry(self.db, entry)
        game_files.save_game_file(self.db, entry.id, game, self.now)
        save_posts(self.db, entry.id, posts, self.stored)
        stored_html = {post.id: post.html for post in self.stored}
        changed = [post for post in posts if stored_html.get(post.id) != post.html]
        index_posts(self.db, entry.id, {post.id: self._searchable_text(post) for post in changed})
        kept = replay.game if secrets == "stored" else game
        rows = GameRowWriter(self.db, entry.id, kept, replay.roster, tallies, replay.last_victims())
        rows.save(posts, _days_with_outcomes(game, replay, tallies) if secrets == "withheld" else {})
        recounted = rows.record_outcomes(self.now)
        concerns = list(self._concerns(entry, tallies, recounted))
        save_concerns(self.db, entry.id, concerns)
        if fingerprint:
            save_visit(self.db, Visit(fingerprint.place, entry.id, fingerprint.state, self.now, concerns))
        self._add_advice(entry, tallies, recounted)
        new_posts = len(posts) - len(self.stored) if self.old else None
        summary = archived_summary(entry.name, entry.title, len(posts), new_posts, tallies)
        return _archived(entry, summary, concerns, notes=self.notes, warnings=self.warnings)

    def _join_with_archived(self, old: GameEntry) -> None:
        """Merge the archived posts into `self.facts`. An archived game file wins over a guessed one."""
        game, fresh = self.facts.game, self.facts.thread
        if self.inferred and not old.inferred:
            if old.secrets == "withheld":
                raise StoreError(
                    f"It is the game {old.name}, whose count needs secrets that the archive lacks. "
                    "Archive its game file."
                )
            game = replace(game_files.load_game_file(self.db, old.id), file=old.name)
            self.inferred, self.notes = False, [f"{old.name} keeps the game file that it was archived with."]
        newer = bool(fresh.read_at and old.read_at and fresh.read_at > old.read_at)
        newer = newer and not fresh.dated_by_file  # copying an old folder gives it a new date
        posts = merge_into_stored(ThreadCopy(self.stored, old.read_at), fresh.posts, newer=newer)
        # The time of reading decides whether a deadline has passed, so it goes with the copy that ends last.
        if fresh.posts[-1].number < posts[-1].number:
            read_at = old.read_at
        else:
            read_at = fresh.read_at and _later(fresh.read_at, old.read_at)
        thread = Thread(
            posts,
            fresh.title or old.thread_title,
            fresh.url or old.url,
            fresh.engine or old.engine,
            read_at,
        )
        self.facts = replace(self.facts, game=game, thread=thread, now=_later(self.facts.now, old.clock))

    def _secrets_status(self, game: Game, asked: bool) -> Secrets:
        """Return "none" if the game has no secrets, and otherwise whether they are stored or withheld.

        They are stored if that was asked for, if the game is finished, or if the archive has them already.
        """
        if self.facts.withheld:
            return "withheld"
        if not (secrets := game_files.secrets_of(game)):
            return "none"
        before = self.old and game_files.secrets_of(game_files.load_game_file(self.db, self.old.id))
        return "stored" if asked or game.finished or secrets == before else "withheld"

    def _entry(self, secrets: Secrets) -> GameEntry:
        game, thread, old, others = self.facts.game, self.facts.thread, self.old, entries(self.db)
        title = game.title or thread.title or (old.title if old else self.fallback_title)
        dates = [time.date().isoformat() for post in thread.posts if (time := post.time or post.local_time)]
        return GameEntry(
            id=old.id if old else max((other.id for other in others), default=0) + 1,
            name=old.name if old else new_name(title, others),
            title=title,
            url=thread.url,
            rule_set=game.rules.name,
            started=min(dates, default=None),
            ended=max(dates, default=None),
            finished=game.finished,
            secrets=secrets,
            inferred=self.inferred,
            archived_at=self.now,
            thread_title=thread.title,
            engine=thread.engine,
            read_at=thread.read_at,
            clock=self.facts.now,
            origin=self.origin,
        )

    def _searchable_text(self, post: Post) -> str:
        try:
            lines = (printable("".join(span.text for span in line)).split() for line in own_lines(post.html))
            return "\n".join(" ".join(words) for words in lines if words)
        except ThreadError as error:
            self.unsearchable += 1
            self.notes.append(f"Post {post.number} is stored, but a search won't find it. {error}")
            return ""

    def _concerns(self, entry: GameEntry, tallies: list[Tally], recounted: list[int]) -> Iterator[str]:
        if not tallies:
            yield "no day opens"
        elif not any(tally.history for tally in tallies):
            yield "no vote counts"
        elif entry.inferred and any(facts.opens is not None for facts in self.facts.game.day.values()):
            yield "no post announces a day"
        if skipped := skipped_days(tallies):
            yield f"no post opens {day_list(skipped)}"
        if unsettled := [tally.day for tally in tallies if tally.status == "needs-ruling"]:
            yield f"a ruling is needed on {day_list(unsettled)}"
        if tallies and tallies[-1].status == "open":
            yield f"day {tallies[-1].day} has no result"
        if recounted:
            yield f"the count has changed on {day_list(recounted)}"
        if self.unsearchable:
            yield f"{counted(self.unsearchable, 'post')} can't be searched"
        if entry.secrets == "stored" and not entry.finished:
            yield "it is unfinished, and its secrets are stored"
        if entry.secrets != "stored" and game_files.ever_held_secrets(self.db, entry.id):
            yield "secrets from an earlier run are still stored"

    def _add_advice(self, entry: GameEntry, tallies: list[Tally], recounted: list[int]) -> None:
        notes = []
        if not tallies:
            notes.append("No day opens in the thread, so only its posts and players are stored.")
        if entry.secrets == "withheld":
            notes.append("Roles, orders and the seed were left out. To store them, set finished = true.")
        if entry.secrets == "stored" and not entry.finished:
            notes.append("The archive holds this unfinished game's secrets. Don't publish it yet.")
        if entry.secrets != "stored" and game_files.ever_held_secrets(self.db, entry.id):
            notes.append(
                "The secrets that were stored earlier are still in the table game_files. "
                "For a copy without them, archive into a new file."
            )
        notes += (
            f"Day {day} now counts differently. The view recounts keeps the first outcome beside the new."
            for day in recounted
        )
        notes += (
            f"No post opens day {day}, so its votes may be counted in another day."
            for day in skipped_days(tallies)
        )
        notes += (f"Day {t.day} still needs a ruling." for t in tallies if t.status == "needs-ruling")
        self.notes += (f"{entry.name}: {note}" for note in notes)


def _days_with_outcomes(game: Game, replay: Replay, tallies: list[Tally]) -> dict[int, DayFacts]:
    """Return each day's public facts with its outcome spelt out, so that a recount needs no secrets."""
    days = {}
    for tally in tallies:
        died = {death.player for death in replay.game.facts(tally.day).deaths}
        days[tally.day] = game_files.with_outcome(game.facts(tally.day), tally, replay.roster, died)
    return days


def _later(one: datetime | None, other: datetime | None) -> datetime | None:
    return max(filter(None, (one, other)), default=None)


def _origin(source: str, game: Game) -> str:
    """Return a hash that tells whether two readings came from one path, but not which. "" for a URL."""
    place = thread_location(game) if is_game_file(source) else source
    # A URL may hold a password, and the thread's own address does the same job.
    return "" if is_url(place) else sha256(bytes(Path(place).resolve())).hexdigest()[:8]


def _title_from(source: str) -> str:
    """Return a title for a game that has none: its file's name, or its folder's name if that says more."""
    if is_url(source):
        return "game"
    path = Path(source).resolve()
    stem = path.name.partition(".")[0]
    title = path.parent.name if stem.lower() in _GENERIC_FILE_NAMES and path.parent != Path.home() else stem
    return printable(title) or "game"
