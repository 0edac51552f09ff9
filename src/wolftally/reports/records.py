"""What an archive has to tell: search results, and the records of games and players."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from itertools import groupby
from operator import attrgetter
from typing import get_args

from msgspec.structs import astuple
from rich.cells import cell_len

from ..data.results.tally import Tally
from ..data.storage.archive.queries import (
    DayRecord,
    GameRecord,
    Hit,
    LastVote,
    SearchResult,
    SeatRecord,
    Stats,
)
from ..errors import WolftallyError
from .document import Document, Line, Piece, bold, faint, link
from .spreadsheet import as_csv
from .wording import counted

_TOP_PLAYERS = 15
_SIZES = ("player", "day", "post", "vote")
_FATE_WORDS = {
    "lynched": "voted out on",
    "autolynched": "autolynched on",
    "also-dead": "died on",
    "dead": "dead after",
}
_ARCHIVE_TABLES = ("players", "games")
_GAME_TABLES = ("days", "seats", "games")
_PLAYER_TABLES = ("last-votes", "seats", "partners", "players")
_GAME = attrgetter("game")


def archived_summary(
    name: str, title: str, posts: int, new: int | None, tallies: Sequence[Tally]
) -> Document:
    """`new` counts the posts added to a game that was there already."""
    attempts = sum(len(tally.attempts) for tally in tallies)
    verb, added = ("Archived ", "") if new is None else ("Updated ", f" ({new:,} new)")
    size = f"{counted(len(tallies), 'day')}, {counted(posts, 'post')}{added}"
    return [[verb, *_titled(name, title), f": {size}, {counted(attempts, 'vote attempt')}."]]


def skipped_summary(name: str, title: str, read_at: datetime) -> Document:
    return [["Skipped ", *_titled(name, title), f": already archived on {read_at:%Y-%m-%d}."]]


def _titled(name: str, title: str) -> Line:
    return [bold(name), "" if title == name else f" ({title})"]


def search_document(found: SearchResult) -> Document:
    if not found.posts:
        return [["No post holds those words. Quotes and code are not searched."]]
    rest = f", of which these are the first {len(found.posts)}. Narrow it, or raise --limit"
    summary = f"Found {counted(found.total, 'post')}{rest if found.total > len(found.posts) else ''}."
    return [*(line for hit in found.posts for line in (*_hit(hit), [])), [faint(summary)]]


def stats_document(found: Stats) -> Document:
    if found.player:
        return list(_player(found))
    return list(_game(found) if found.game else _archive(found))


def stats_csv(found: Stats, table: str | None = None) -> str:
    """One of the answer's tables, with the fields of its JSON. By default, the first that is offered."""
    offered = _PLAYER_TABLES if found.player else _GAME_TABLES if found.game else _ARCHIVE_TABLES
    if table and table not in offered:
        about = "a player" if found.player else "one game" if found.game else "the whole archive"
        raise WolftallyError(f'There is no table "{table}" for {about}. Choose from: {", ".join(offered)}.')
    key = (table or offered[0]).replace("-", "_")
    (record,) = get_args(Stats.__annotations__[key])
    rows = ([_flat(value) for value in astuple(row)] for row in getattr(found, key))
    return as_csv([record.__struct_fields__, *rows])


def _flat(value: object) -> object:
    if isinstance(value, dict):
        return ", ".join(f"{name} ({amount})" for name, amount in value.items())
    if isinstance(value, bool):
        return "yes" if value else ""
    return ", ".join(value) if isinstance(value, list) else value


def _hit(hit: Hit) -> Iterator[Line]:
    day = "" if hit.day is None else f", day {hit.day}"
    details = [hit.time and hit.time[:10], "since deleted" if hit.deleted else None]
    aside = faint(f" ({', '.join(filter(None, details))})") if any(details) else ""
    yield [f"{hit.game}{day}, ", link(hit.post, hit.url), " ", bold(hit.author), aside]
    line: list[Piece | str] = ["  "]
    done = 0
    for start, end in hit.matches:
        line += [hit.excerpt[done:start], bold(hit.excerpt[start:end])]
        done = end
    yield [*line, hit.excerpt[done:]]


def _archive(found: Stats) -> Iterator[Line]:
    sizes = len(found.games), len(found.players), sum(game.posts for game in found.games)
    yield [Piece(", ".join(map(counted, sizes, ("game", "player", "post"))), "title")]
    if found.games:
        games = [(g.game, g.started or "", g.players, g.days, g.posts, g.votes) for g in found.games]
        players = [(p.player, p.games, p.posts, p.votes, p.missed, p.lynched) for p in found.players]
        yield []
        yield from _table(("Game", "Started", "Players", "Days", "Posts", "Votes"), games)
        yield []
        yield from _table(
            ("Player", "Games", "Posts", "Votes", "Missed", "Voted out"), players[:_TOP_PLAYERS]
        )
        yield []
        yield [faint("Add --game NAME or --player NAME for more. --format csv lists every player.")]


def _game(found: Stats) -> Iterator[Line]:
    game = found.games[0]
    yield [Piece(game.title, "title", game.url)]
    yield [_size(game)]
    yield []
    for day in found.days:
        yield from _day(day)
    yield []
    seats = [(seat.player, seat.posts, _fate(seat), _seat_notes(seat)) for seat in found.seats]
    yield from _table(("Player", "Posts", "Fate", ""), seats)


def _size(game: GameRecord) -> str:
    sizes = ", ".join(map(counted, (game.players, game.days, game.posts, game.votes), _SIZES))
    return f"{sizes}. Rules: {game.rule_set}." + (f" {game.started} to {game.ended}." if game.started else "")


def _day(day: DayRecord) -> Iterator[Line]:
    results = ["still open" if day.status == "open" else f"{_names(day.lynched)} voted out"]
    if day.also_dead:
        results.append(f"also dead: {_names(day.also_dead)}")
    if day.autolynched:
        results.append(f"autolynched: {_names(day.autolynched)}")
    if day.status == "needs-ruling":
        results.append("needs a ruling")
    if day.first_lynched is not None:
        results.append(f"first recorded as {_names(day.first_lynched)}")
    yield [bold(f"Day {day.day}:"), f" {'; '.join(results)} (", link(day.through_post, day.url), ")"]
    if day.totals:
        yield ["  ", ", ".join(f"{target} ({total})" for target, total in day.totals.items())]


def _player(found: Stats) -> Iterator[Line]:
    record = found.players[0]
    yield [Piece(record.player, "title")]
    sizes = map(counted, (record.games, record.days, record.posts, record.votes), ("game", *_SIZES[1:]))
    yield [f"In the whole archive: {', '.join(sizes)}."]
    yield [
        f"Helped to vote someone out on {counted(record.on_lynch, 'day')}, "
        f"missed {counted(record.missed, 'vote')}, and was voted out {counted(record.lynched, 'time')}."
    ]
    votes = {game: list(days) for game, days in groupby(found.last_votes, _GAME)}
    for game, seats in groupby(found.seats, _GAME):
        yield []
        told = (filter(None, (counted(s.posts, "post"), _fate(s), _seat_notes(s))) for s in seats)
        yield [bold(game), f": {'; then '.join(map(', '.join, told))}"]
        yield from map(_last_vote, votes.get(game, ()))
    if found.partners:
        yield []
        partners = (f"{p.partner} ({p.together} of {counted(p.both_voted, 'day')})" for p in found.partners)
        yield [bold("Voted most with:"), " ", ", ".join(partners)]


def _last_vote(vote: LastVote) -> Line:
    if vote.target is None:
        return [f"  Day {vote.day}: ", faint(vote.stance.replace("-", " "))]
    post = "secret" if vote.post is None else link(vote.post, vote.url)
    return [f"  Day {vote.day}: {vote.target} (", post, ")", ", who was voted out" if vote.on_lynch else ""]


def _fate(seat: SeatRecord) -> str:
    if seat.last_day is None or seat.fate in ("alive", "replaced"):
        return seat.fate
    return f"{_FATE_WORDS[seat.fate]} day {seat.last_day}"


def _seat_notes(seat: SeatRecord) -> str:
    return ", ".join([*(seat.roles or ()), *([f"in for {seat.replaced}"] if seat.replaced else [])])


def _table(heads: Sequence[str], rows: Sequence[Sequence[str | int]]) -> Iterator[Line]:
    """Columns of numbers are aligned to the right."""
    cells = [heads, *([f"{cell:,}" if isinstance(cell, int) else cell for cell in row] for row in rows)]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        padded = (
            pad + cell if isinstance(first, int) else cell + pad
            for cell, width, first in zip(row, widths, rows[0], strict=True)
            for pad in [" " * (width - cell_len(cell))]
        )
        text = "  ".join(padded).rstrip()
        yield [bold(text) if row is heads else text]


def _names(names: Sequence[str]) -> str:
    return " and ".join(names) or "nobody"
