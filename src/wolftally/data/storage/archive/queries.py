"""The queries behind `search` and `stats`. The structs that they return are also those commands' JSON."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from msgspec import Struct
from sqlite_utils import Database

from ....errors import WolftallyError
from ...gamefile.keys import suggestion
from ...names import name_key
from .games import GameEntry, choose_game
from .json_columns import from_text
from .schema import open_to_read

Answer = TypeVar("Answer")
_MARK = "\x01"  # around each match in an excerpt; a post's text holds no control characters
_MOST_PARTNERS = 10
_LONGEST_HINT = 300


class Hit(Struct, frozen=True, kw_only=True):
    """A post that a search found."""

    game: str
    day: int | None
    post: int
    author: str
    time: str | None  # with no zone where the forum gave none
    url: str | None
    deleted: bool
    excerpt: str
    matches: list[tuple[int, int]]  # where each match starts and ends in the excerpt


class SearchResult(Struct, frozen=True):
    words: list[str]
    total: int
    posts: list[Hit]  # the first hits, in the order that their posts were archived


class GameRecord(Struct, frozen=True):
    game: str
    title: str
    rule_set: str
    started: str | None
    ended: str | None
    players: int
    days: int
    posts: int
    votes: int
    url: str | None


class PlayerRecord(Struct, frozen=True):
    player: str
    games: int
    posts: int
    votes: int
    days: int
    on_lynch: int  # days on which their last vote was for someone lynched
    missed: int
    lynched: int


class DayRecord(Struct, frozen=True):
    day: int
    status: str
    lynched: list[str]
    also_dead: list[str]
    autolynched: list[str]
    totals: dict[str, int]
    through_post: int
    url: str | None
    first_lynched: list[str] | None  # as first recorded, where a recount has changed that


class SeatRecord(Struct, frozen=True):
    game: str
    player: str
    replaced: str | None
    posts: int
    fate: str
    last_day: int | None
    roles: list[str] | None


class LastVote(Struct, frozen=True):
    game: str
    day: int
    stance: str
    target: str | None
    on_lynch: bool
    post: int | None
    url: str | None


class Partner(Struct, frozen=True):
    """Another player, with the days on which both voted, and on how many they chose the same target."""

    partner: str
    together: int
    both_voted: int


class Stats(Struct, frozen=True, kw_only=True):
    """The answer of `stats`. Fields that the question does not call for are left empty."""

    game: str | None = None
    player: str | None = None
    games: list[GameRecord] = []
    players: list[PlayerRecord] = []  # over the whole archive
    days: list[DayRecord] = []
    seats: list[SeatRecord] = []
    last_votes: list[LastVote] = []
    partners: list[Partner] = []


def search_posts(
    db: Path, words: Sequence[str], game: str | None, player: str | None, limit: int
) -> SearchResult:
    """Find the posts whose author's own words hold all of `words`, each of which may be a phrase."""
    phrases = [_printable(phrase) for phrase in words]
    if not any(character.isalnum() for phrase in phrases for character in phrase):
        raise WolftallyError("Give a word to search for: punctuation and symbols are not indexed.")
    # Each phrase is quoted, so that SQLite takes nothing in it for a search operator.
    values: list[object] = [" ".join('"' + phrase.replace('"', '""') + '"' for phrase in phrases)]
    with open_to_read(db) as archive:
        filters = []
        if game:
            filters.append("game_id = ?")
            values.append(choose_game(archive, game).id)
        if player:
            authors = _author_spellings(archive, player)
            filters.append(f"author IN ({', '.join('?' * len(authors))})")
            values += authors
        # The plus keeps SQLite from running the search once for each post that the filters allow.
        within = f"AND +posts_fts.rowid IN (SELECT id FROM posts WHERE {' AND '.join(filters)})"
        matching = f"WHERE posts_fts MATCH ? {within if filters else ''}"
        (total,) = archive.execute(f"SELECT count(*) FROM posts_fts {matching}", values).fetchone()
        rows = archive.query(
            f"""SELECT name AS game, day, number AS post, author, coalesce(time, local_time) AS time,
                posts.url, deleted, snippet(posts_fts, 0, '{_MARK}', '{_MARK}', '…', 28) AS excerpt
            FROM posts_fts CROSS JOIN posts ON posts.id = posts_fts.rowid JOIN games ON games.id = game_id
            {matching} ORDER BY posts_fts.rowid LIMIT ?""",
            [*values, limit],
        )
        return SearchResult(phrases, total, _as_models(Hit, (row | _excerpt(row["excerpt"]) for row in rows)))


def read_stats(db: Path, game: str | None, player: str | None) -> Stats:
    with open_to_read(db) as archive:
        entry = choose_game(archive, game) if game else None
        if player:
            return _player_stats(archive, player, entry)
        if entry:
            return _game_stats(archive, entry)
        games, players = (archive.query(f"SELECT * FROM {view}_records") for view in ("game", "player"))
        return Stats(games=_as_models(GameRecord, games), players=_as_models(PlayerRecord, players))


def _game_stats(db: Database, entry: GameEntry) -> Stats:
    days = db.query(
        """SELECT days.*, nullif(outcomes.lynched, days.lynched) AS first_lynched
        FROM days LEFT JOIN (SELECT * FROM outcomes WHERE recount = 0) AS outcomes USING (game_id, day)
        WHERE game_id = ? ORDER BY day""",
        [entry.id],
    )
    totals = "SELECT target, total FROM wagons WHERE game_id = ? AND day = ? AND total > 0 ORDER BY rowid"
    rows = (day | {"totals": dict(db.execute(totals, [entry.id, day["day"]]))} for day in list(days))
    return Stats(
        game=entry.name,
        games=_as_models(GameRecord, db.query("SELECT * FROM game_records WHERE game = ?", [entry.name])),
        days=_as_models(DayRecord, rows, "lynched", "also_dead", "autolynched", "first_lynched"),
        seats=_seats(db, "game_id = ?", [entry.id]),
    )


def _player_stats(db: Database, typed: str, entry: GameEntry | None) -> Stats:
    account = name_key(_printable(typed))
    game_ids = [entry.id] if entry else []
    values = [account, *game_ids]
    condition = "account = ? AND game_id = ?" if entry else "account = ?"
    if not (seats := _seats(db, condition, values)):
        names = (seat.player for seat in _seats(db, "game_id = ?" if entry else "1", game_ids))
        where = entry.name if entry else "these games"
        raise _unknown_name_error(f'Nobody called "{typed}" played in {where}.', typed, names)
    votes = db.query(
        f"""SELECT name AS game, day, stance, target, on_lynch, number AS post, turnout.url
        FROM turnout JOIN games ON games.id = game_id WHERE {condition} ORDER BY started, game, day""",
        values,
    )
    partners = db.query(
        f"""SELECT max(other.player) AS partner, sum(one.target = other.target) AS together,
            count(*) AS both_voted
        FROM (SELECT * FROM turnout WHERE {condition}) AS one JOIN turnout AS other USING (game_id, day)
        WHERE one.account != other.account AND one.stance = 'voted' AND other.stance = 'voted' AND day > 0
        GROUP BY other.account HAVING together ORDER BY together DESC, both_voted, partner LIMIT ?""",
        [*values, _MOST_PARTNERS],
    )
    return Stats(
        game=entry.name if entry else None,
        player=seats[0].player,
        players=_as_models(
            PlayerRecord, db.query("SELECT * FROM player_records WHERE account = ?", [account])
        ),
        seats=seats,
        last_votes=_as_models(LastVote, votes),
        partners=_as_models(Partner, partners),
    )


def _seats(db: Database, condition: str, values: Sequence[object]) -> list[SeatRecord]:
    query = f"""SELECT name AS game, players.* FROM players JOIN games ON games.id = game_id
        WHERE {condition} ORDER BY started, game, players.rowid"""
    return _as_models(SeatRecord, db.query(query, values), "roles")


def _author_spellings(db: Database, typed: str) -> list[str]:
    """Return every spelling of this account that the archive's posts have for an author."""
    authors = [author for (author,) in db.execute("SELECT DISTINCT author FROM posts")]
    if found := [author for author in authors if name_key(author) == name_key(typed)]:
        return found
    raise _unknown_name_error(f'The archive has no posts by "{typed}".', typed, authors)


def _unknown_name_error(message: str, typed: str, names: Iterable[str]) -> WolftallyError:
    hint = suggestion(typed, names)
    return WolftallyError(
        f"{message} {hint if len(hint) < _LONGEST_HINT else 'Give the full name on the forum.'}"
    )


def _printable(typed: str) -> str:
    return "".join(character if character.isprintable() else " " for character in typed)


def _excerpt(marked: str) -> dict[str, object]:
    """Return the `excerpt` and `matches` of a `Hit`, from a snippet with `_MARK` around each match."""
    text, matches = "", []
    for place, part in enumerate(" ".join(marked.split()).split(_MARK)):
        if place % 2:
            matches.append((len(text), len(text) + len(part)))
        text += part
    return {"excerpt": text, "matches": matches}


def _as_models(kind: type[Answer], rows: Iterable[dict[str, Any]], *json_columns: str) -> list[Answer]:
    """Convert the rows to `kind`. Each of `json_columns` holds a list of names as JSON."""
    decoded = (
        row | {key: row[key] and from_text(row[key], list[str]) for key in json_columns} for row in rows
    )
    return [msgspec.convert(row, kind, strict=False) for row in decoded]
