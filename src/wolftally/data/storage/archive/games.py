"""The `games` table: a row for each game, and the names that games go by."""

import re
from datetime import datetime
from typing import Literal

import msgspec
from msgspec import Struct
from sqlite_utils import Database

from ....errors import StoreError
from ...names import name_key

Secrets = Literal["none", "withheld", "stored"]
NO_GAMES = "The archive holds no games. Add one with wolftally archive."
_LONGEST_NAME = 48


class GameEntry(Struct, frozen=True, kw_only=True):
    id: int
    name: str  # never changes
    title: str
    url: str | None
    rule_set: str
    started: str | None
    ended: str | None
    finished: bool
    secrets: Secrets
    inferred: bool  # the players and rules were inferred from the thread, with no game file
    archived_at: datetime
    thread_title: str
    engine: str | None
    read_at: datetime | None
    clock: datetime | None
    origin: str  # a hash of where the thread was read from


def entries(db: Database) -> list[GameEntry]:
    return msgspec.convert(list(db.query("SELECT * FROM games ORDER BY id")), list[GameEntry], strict=False)


def save_entry(db: Database, entry: GameEntry) -> None:
    db.table("games").upsert(msgspec.to_builtins(entry), pk="id")


def new_name(title: str, others: list[GameEntry]) -> str:
    """Return a name that is easy to type after --game, and that no other game has."""
    words = re.sub(r"[\W_]+", "-", name_key(title)).strip("-") or "game"
    stem = words if len(words) <= _LONGEST_NAME else words[:_LONGEST_NAME].rsplit("-", 1)[0]
    taken = {other.name for other in others}
    name, number = stem, 1
    while name in taken:
        number += 1
        name = f"{stem}-{number}"
    return name


def choose_game(db: Database, typed: str | None) -> GameEntry:
    """Return the game that `typed` means: by its name, its title, or a part of either that fits no other."""
    games, key = entries(db), name_key(typed or "")
    if not games:
        raise StoreError(NO_GAMES)
    fitting = (
        [game for game in games if key == game.name]
        or [game for game in games if key == name_key(game.title)]
        or [game for game in games if key in game.name or key in name_key(game.title)]
    )
    if len(fitting) == 1:
        return fitting[0]
    if not key:
        trouble = f"The archive holds {len(games)} games."
    elif fitting:
        trouble = f'"{typed}" fits {len(fitting)} games.'
    else:
        trouble = f'The archive has no game "{typed}".'
    listing = "".join(f"\n  {game.name}  ({game.title})" for game in fitting or games)
    raise StoreError(f"{trouble} Choose one with --game NAME:{listing}")
