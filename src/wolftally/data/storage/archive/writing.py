"""Writes the archive's rows that follow from a game's replay. All but `outcomes` are replaced each time."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from datetime import datetime

from sqlite_utils import Database

from ... import modifiers
from ...game import DayFacts, Game
from ...names import name_key
from ...openings import Openings
from ...posts import Post
from ...results.tally import Tally
from ...results.turnout import DayTurnout, turnout
from ...roster import NOT_YET, Roster
from .json_columns import as_text

TableRow = dict[str, object]


def index_posts(db: Database, game_id: int, texts: Mapping[str, str]) -> None:
    """Set the searchable text of these posts, by their ids."""
    if texts:
        indexed = "rowid, text FROM posts WHERE game_id = ? AND text IS NOT NULL"
        db.execute(f"INSERT INTO posts_fts (posts_fts, rowid, text) SELECT 'delete', {indexed}", [game_id])
        db.conn.executemany(
            "UPDATE posts SET text = ? WHERE game_id = ? AND post_id = ?",
            ((text, game_id, post_id) for post_id, text in texts.items()),
        )
        db.execute(f"INSERT INTO posts_fts (rowid, text) SELECT {indexed}", [game_id])


class GameRowWriter:
    """Writes one game's rows.

    `game` must name players by their seats, and hold no secret that the archive may not keep.
    `last_victims` are the seats that died in the night after the last tally.
    """

    def __init__(
        self,
        db: Database,
        game_id: int,
        game: Game,
        roster: Roster,
        tallies: list[Tally],
        last_victims: set[str],
    ) -> None:
        self._db, self._id, self._game, self._roster, self._tallies = db, game_id, game, roster, tallies
        self._turnouts = list(turnout(roster, tallies))
        self._survivors = {
            part.seat for part in self._turnouts if part.day == tallies[-1].day and not part.exit
        } - last_victims
        query = "SELECT id, post_id, number, day FROM posts WHERE game_id = ? ORDER BY deleted DESC"
        self._posts = db.execute(query, [game_id]).fetchall()
        self._row_by_id = {post_id: row for row, post_id, _, _ in self._posts}
        # A deleted post may share its number, and then the attempt knows which one is meant.
        self._row_by_number = {number: row for row, _, number, _ in self._posts}
        self._row_by_attempt = {
            (attempt.post, attempt.player): self._row_by_id.get(attempt.post_id)
            for tally in tallies
            for attempt in tally.attempts
        }

    def save(self, posts: Sequence[Post], pins: Mapping[int, DayFacts]) -> None:
        """Replace the game's rows in every table that follows from the replay, except `outcomes`.

        `pins` has each day's facts with its outcome spelt out. It is empty unless secrets are withheld.
        """
        self._assign_posts_to_days()
        self._replace("players", self._players(posts))
        self._replace("turnout", self._turnout())
        self._replace("orders", self._orders())
        self._replace_daily("days", self._day)
        self._replace_daily("votes", self._votes)
        self._replace_daily("wagons", self._wagons)
        self._replace_daily("flags", self._flags)
        self._replace("recorded_tallies", self._recorded_tallies(pins))

    def record_outcomes(self, now: datetime) -> list[int]:
        """Add each closed day's outcome, unless it is as last recorded. Return the days that changed."""
        query = """SELECT day, recount, status, lynched, also_dead, autolynched, totals
            FROM outcomes WHERE game_id = ? ORDER BY recount"""
        latest = {day: (recount, rest) for day, recount, *rest in self._db.execute(query, [self._id])}
        changed = []
        for tally in self._tallies:
            recount, before = latest.get(tally.day, (-1, None))
            outcome = _outcome(tally) | {"totals": as_text(tally.totals)}
            if (before or tally.status != "open") and before != list(outcome.values()):
                stamp: TableRow = {"day": tally.day, "recount": recount + 1, "recorded_at": now.isoformat()}
                self._insert("outcomes", [stamp | outcome])
                if before:
                    changed.append(tally.day)
        return changed

    def _replace_daily(self, table: str, rows: Callable[[Tally], Iterable[TableRow]]) -> None:
        self._replace(table, (row | {"day": tally.day} for tally in self._tallies for row in rows(tally)))

    def _replace(self, table: str, rows: Iterable[TableRow]) -> None:
        self._db.execute(f"DELETE FROM {table} WHERE game_id = ?", [self._id])
        self._insert(table, list(rows))

    def _insert(self, table: str, rows: list[TableRow]) -> None:
        if rows:
            self._db.conn.executemany(
                f"INSERT INTO {table} (game_id, {', '.join(rows[0])}) VALUES (?{', ?' * len(rows[0])})",
                ((self._id, *row.values()) for row in rows),
            )

    def _assign_posts_to_days(self) -> None:
        day_of = Openings({tally.day: tally.opens for tally in self._tallies}).day_of
        dated = ((day_of(number), row, old_day) for row, _, number, old_day in self._posts)
        self._db.conn.executemany(
            "UPDATE posts SET day = ? WHERE id = ?",
            ((day, row) for day, row, old_day in dated if day != old_day),
        )

    def _post_columns(self, number: int | None, player: str | None) -> TableRow:
        row = (
            None
            if number is None
            else self._row_by_attempt.get((number, player), self._row_by_number.get(number))
        )
        return {"post": row, "number": number}

    def _players(self, posts: Sequence[Post]) -> Iterator[TableRow]:
        roster, joined = self._roster, self._roster.joined
        written = Counter((roster.seat_of(post.author, post.number), name_key(post.author)) for post in posts)
        last_turnouts = {(part.seat, part.player): part for part in self._turnouts}
        for seat, names in roster.occupants_up_to(posts[-1].number).items():
            roles = self._game.roles.get(seat)
            roles = roles and modifiers.written(roles, self._game.modifiers.get(seat, ()))
            for replaced, name in zip([None, *names], names, strict=False):
                part = last_turnouts.get((seat, name))
                since = joined[name] if replaced else NOT_YET
                holder = roster.occupant(seat, posts[-1].number)
                yield {
                    "player": name,
                    "seat": seat,
                    "replaced": replaced,
                    "joined": None if since == NOT_YET else since,
                    "posts": written.pop((seat, name_key(name)), 0),
                    "fate": self._fate(seat, part, names.index(name) < names.index(holder)),
                    "last_day": part and part.day,
                    "roles": as_text(roles) if roles else None,
                    "account": name_key(name),
                }

    def _fate(self, seat: str, last: DayTurnout | None, replaced: bool) -> str:
        if last and last.exit:
            return last.exit
        if replaced:
            return "replaced"
        return "alive" if not self._tallies or seat in self._survivors else "dead"

    def _turnout(self) -> Iterator[TableRow]:
        lynched = {tally.day: tally.lynched for tally in self._tallies}
        for part in self._turnouts:
            yield {
                **{key: getattr(part, key) for key in ("day", "player", "stance", "target", "exit", "seat")},
                **self._post_columns(part.vote.post if part.vote else None, part.player),
                "on_lynch": part.target in lynched[part.day],
                "url": part.vote and part.vote.url,
                "account": name_key(part.player),
            }

    def _orders(self) -> Iterator[TableRow]:
        game = self._game
        for cycle in sorted({*game.day, *game.night}):
            day, night = game.facts(cycle), game.night_facts(cycle)
            for phase, orders in (("day", day.orders), ("night", night.orders), ("standing", night.standing)):
                for order in orders:
                    given = {"player": order.by, "ability": order.use, "target": order.on}
                    yield {"phase": phase, "cycle": cycle, **given}

    def _recorded_tallies(self, pins: Mapping[int, DayFacts]) -> Iterator[TableRow]:
        for tally in self._tallies:
            if tally.day in pins:
                yield {"day": tally.day, "tally": as_text(tally), "pinned": as_text(pins[tally.day])}

    def _day(self, tally: Tally) -> Iterator[TableRow]:
        yield {
            **_outcome(tally),
            **{key: getattr(tally, key) for key in ("opens", "through_post", "hammer_post")},
            "tied": as_text(tally.tied),
            "living": len(tally.living),
            "deadline": tally.deadline and tally.deadline.isoformat(),
            "url": tally.through_url,
        }

    def _votes(self, tally: Tally) -> Iterator[TableRow]:
        keys = ("author", "text", "verb", "target", "how", "fate", "reason", "player", "url")
        for attempt in tally.attempts:
            yield {
                **{key: getattr(attempt, key) for key in keys},
                "post": self._row_by_id.get(attempt.post_id),
                "number": attempt.post,
                "time": attempt.time and attempt.time.isoformat(),
                "account": name_key(attempt.author),
            }

    def _wagons(self, tally: Tally) -> Iterator[TableRow]:
        for wagon in tally.wagons:
            voters, lynched = as_text([vote.voter for vote in wagon.votes]), wagon.target in tally.lynched
            yield {"target": wagon.target, "total": wagon.total, "voters": voters, "lynched": lynched}

    def _flags(self, tally: Tally) -> Iterator[TableRow]:
        for flag in tally.flags:
            columns = {key: getattr(flag, key) for key in ("player", "kind", "message", "url")}
            yield columns | self._post_columns(flag.post, flag.player)


def _outcome(tally: Tally) -> TableRow:
    names = {key: as_text(getattr(tally, key)) for key in ("lynched", "also_dead", "autolynched")}
    return {"status": tally.status, **names}
