"""The `sources` table: where each game was last read from, so that a long run can be resumed."""

from collections.abc import Sequence
from datetime import datetime

import msgspec
from msgspec import Struct
from sqlite_utils import Database

from .json_columns import as_text, from_text


class Visit(Struct, frozen=True):
    """The last time that a source was read into the archive."""

    place: str  # a hash of the address or path
    game_id: int
    state: str  # a hash of the files and options that the source was read with
    read_at: datetime
    concerns: Sequence[str]  # why the game needs a look, each in a few words


def save_visit(db: Database, visit: Visit) -> None:
    row = visit.place, visit.game_id, visit.state, visit.read_at.isoformat(), as_text(visit.concerns)
    db.execute("INSERT OR REPLACE INTO sources VALUES (?, ?, ?, ?, ?)", row)


def save_concerns(db: Database, game_id: int, concerns: Sequence[str]) -> None:
    """Set the concerns on all of a game's sources, as they belong to the game and not to one source."""
    db.execute("UPDATE sources SET concerns = ? WHERE game_id = ?", [as_text(concerns), game_id])


def load_visit(db: Database, place: str) -> Visit | None:
    for row in db.query("SELECT * FROM sources WHERE place = ?", [place]):
        return msgspec.convert(row | {"concerns": from_text(row["concerns"], list[str])}, Visit)
    return None
