"""Renders what an archive holds: search results, and the records of games and players."""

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
    """Return the line that reports an archived game.

    `new` is the number of posts added to a game that the archive already had, and None for a new game.
    """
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
    summary = f"Found {counted(found.total, 'post')}"
    if found.total > len(found.posts):
        summary += f", of which these are the first {len(found.posts)}. Narrow it, or raise --limit"
    document: Document = []
    for hit in found.posts:
        document += [*_hit_lines(hit), []]
    return [*document, [faint(f"{summary}.")]]


def stats_document(found: Stats) -> Document:
    if found.player:
        return list(_player_lines(found))
    return list(_game_lines(found) if found.game else _archive_lines(found))


def stats_csv(found: Stats, table: str | None = None) -> str:
    """Return one table of the statistics as CSV, with the same fields as in JSON.

    The default is the first table that is offered for a player, a game or the whole archive.
    """
    offered: Sequence[str]
    if found.player:
        offered, about = _PLAYER_TABLES, "a player"
    elif found.game:
        offered, about = _GAME_TABLES, "one game"
    else:
        offered, about = _ARCHIVE_TABLES, "the whole archive"
    if table and table not in offered:
        raise WolftallyError(f'There is no table "{table}" for {about}. Choose from: {", ".join(offered)}.')
    key = (table or offered[0]).replace("-", "_")
    (row_type,) = get_args(Stats.__annotations__[key])
    rows = ([_csv_value(value) for value in astuple(row)] for row in getattr(found, key))
    return as_csv([row_type.__struct_fields__, *rows])


def _csv_value(value: object) -> object:
    if isinstance(value, dict):
        return ", ".join(f"{name} ({amount})" for name, amount in value.items())
    if isinstance(value, bool):
        return "yes" if value else ""
    return ", ".join(value) if isinstance(value, list) else value


def _hit_lines(hit: Hit) -> Iterator[Line]:
    day = "" if hit.day is None else f", day {hit.day}"
    details = [hit.time and hit.time[:10], "since deleted" if hit.deleted else None]
    aside = faint(f" ({', '.join(filter(None, details))})") if any(details) else ""
    yield [f"{hit.game}{day}, ", link(hit.post, hit.url), " ", bold(hit.author), aside]
    line: list[Piece | str] = ["  "]
    position = 0
    for start, end in hit.matches:
        line += [hit.excerpt[position:start], bold(hit.excerpt[start:end])]
        position = end
    yield [*line, hit.excerpt[position:]]


def _archive_lines(found: Stats) -> Iterator[Line]:
    posts = sum(game.posts for game in found.games)
    yield [Piece(_counts(game=len(found.games), player=len(found.players), post=posts), "title")]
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


def _game_lines(found: Stats) -> Iterator[Line]:
    game = found.games[0]
    yield [Piece(game.title, "title", game.url)]
    yield [_game_summary(game)]
    yield []
    for day in found.days:
        yield from _day_lines(day)
    yield []
    seats = [(seat.player, seat.posts, _fate(seat), _seat_notes(seat)) for seat in found.seats]
    yield from _table(("Player", "Posts", "Fate", ""), seats)


def _game_summary(game: GameRecord) -> str:
    sizes = _counts(player=game.players, day=game.days, post=game.posts, vote=game.votes)
    dates = f" {game.started} to {game.ended}." if game.started else ""
    return f"{sizes}. Rules: {game.rule_set}.{dates}"


def _counts(**amounts: int) -> str:
    """Return each amount with its noun: `day=1, post=40` gives "1 day, 40 posts"."""
    return ", ".join(counted(amount, noun) for noun, amount in amounts.items())


def _day_lines(day: DayRecord) -> Iterator[Line]:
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


def _player_lines(found: Stats) -> Iterator[Line]:
    record = found.players[0]
    yield [Piece(record.player, "title")]
    sizes = _counts(game=record.games, day=record.days, post=record.posts, vote=record.votes)
    yield [f"In the whole archive: {sizes}."]
    yield [
        f"Helped to vote someone out on {counted(record.on_lynch, 'day')}, "
        f"missed {counted(record.missed, 'vote')}, and was voted out {counted(record.lynched, 'time')}."
    ]
    votes = {game: list(days) for game, days in groupby(found.last_votes, _GAME)}
    for game, seats in groupby(found.seats, _GAME):
        yield []
        yield [bold(game), f": {'; then '.join(map(_seat_summary, seats))}"]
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


def _seat_summary(seat: SeatRecord) -> str:
    return ", ".join(filter(None, (counted(seat.posts, "post"), _fate(seat), _seat_notes(seat))))


def _fate(seat: SeatRecord) -> str:
    if seat.last_day is None or seat.fate in ("alive", "replaced"):
        return seat.fate
    return f"{_FATE_WORDS[seat.fate]} day {seat.last_day}"


def _seat_notes(seat: SeatRecord) -> str:
    notes = list(seat.roles or ())
    if seat.replaced:
        notes.append(f"in for {seat.replaced}")
    return ", ".join(notes)


def _table(heads: Sequence[str], rows: Sequence[Sequence[str | int]]) -> Iterator[Line]:
    """Yield the lines of a table, with its columns of numbers aligned to the right."""
    cells = [heads, *([f"{cell:,}" if isinstance(cell, int) else cell for cell in row] for row in rows)]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    holds_numbers = [isinstance(cell, int) for cell in rows[0]]
    for row in cells:
        padded = []
        for cell, width, is_number in zip(row, widths, holds_numbers, strict=True):
            padding = " " * (width - cell_len(cell))
            padded.append(padding + cell if is_number else cell + padding)
        text = "  ".join(padded).rstrip()
        yield [bold(text) if row is heads else text]


def _names(names: Sequence[str]) -> str:
    return " and ".join(names) or "nobody"
