"""Reads an archived game back as facts to replay."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace
from sqlite_utils import Database

from ...facts import Facts
from ...game import DayFacts
from ...posts import Thread
from ...results.tally import Tally
from ..posts import load_posts
from .game_files import load_game_file, with_post_refs
from .games import GameEntry, choose_game, entries
from .json_columns import as_text, from_text
from .results import RecordedDay, load_results
from .schema import open_to_read

_WITHHELD_NOTE = (
    "This game's roles, orders and seed are not in the archive, so each day's public tally is shown as it "
    "was recorded, with or without --gm. A count with --at has only the plain votes to go by."
)


def read_entry(path: Path, name: str | None) -> GameEntry:
    with open_to_read(path) as db:
        return choose_game(db, name)


def read_entries(path: Path) -> list[GameEntry]:
    with open_to_read(path) as db:
        return entries(db)


class ArchivedGame(NamedTuple):
    facts: Facts  # with the rule set as stored, and the clock as it stood when the thread was read
    results: list[RecordedDay]
    by_gm: bool  # the results are the GM's view, with the game's secrets counted in


def read_archived(path: Path, name: str | None) -> ArchivedGame:
    with open_to_read(path) as db:
        entry = choose_game(db, name)
        game = replace(load_game_file(db, entry.id), file=f"{path} ({entry.name})")
        thread = Thread(load_posts(db, entry.id), entry.thread_title, entry.url, entry.engine, entry.read_at)
        notes = tuple(_notes(db, entry))
        query = "SELECT day, tally, pinned FROM recorded_tallies WHERE game_id = ? ORDER BY day"
        recorded = db.execute(query, [entry.id]).fetchall()
        results = load_results(db, entry.id)
    if recorded:
        outcomes = {day: _day_facts(pinned) for day, _, pinned in recorded}
        # A recount may come to a draw, which needs a seed. The recorded outcome replaces its result.
        game = replace(game, day=game.day | outcomes, seed="withheld")
    tallies = tuple(from_text(tally, Tally) for _, tally, _ in recorded)
    facts = Facts(game, thread, entry.clock, notes, tallies, withheld=bool(recorded), inferred=entry.inferred)
    return ArchivedGame(facts, results, by_gm=entry.secrets == "stored")


def _day_facts(text: str) -> DayFacts:
    return from_text(as_text(with_post_refs(from_text(text, dict))), DayFacts)


def _notes(db: Database, entry: GameEntry) -> Iterator[str]:
    """Yield the notes that tell the reader of an archived game when and how it was recorded."""
    query = "SELECT day, status, lynched FROM outcomes WHERE game_id = ? AND recount = 0 ORDER BY day"
    outcomes = "; ".join(
        f"day {day}, {' and '.join(from_text(lynched, list[str])) or 'nobody'}"
        + ("" if status == "final" else " (provisional)")
        for day, status, lynched in db.execute(query, [entry.id])
    )
    first = f" Voted out, as first recorded: {outcomes}." if outcomes else ""
    yield f"{entry.title}, as archived on {entry.archived_at:%Y-%m-%d}.{first}"
    if entry.inferred:
        yield "It was archived with no game file, so its players and rules were inferred from the thread."
    if entry.secrets == "withheld":
        yield _WITHHELD_NOTE
