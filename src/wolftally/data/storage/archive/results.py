"""Each day's result as the archive's tables hold it, which is what `stats` shows."""

from typing import Any

from msgspec import Struct
from sqlite_utils import Database

from ...results.tally import Status, Term, Vote, Wagon, totals_of, votes_on
from .json_columns import from_text


class RecordedDay(Struct, frozen=True, kw_only=True):
    """A day's result as it was archived. Each field means what it does in a `Tally`."""

    day: int
    status: Status
    opens: int
    through_post: int
    hammer_post: int | None
    lynched: tuple[str, ...]
    also_dead: tuple[str, ...]
    autolynched: tuple[str, ...]
    tied: tuple[str, ...]
    living: tuple[str, ...]
    silenced: tuple[str, ...]
    wagons: tuple[Wagon, ...]

    @property
    def votes(self) -> dict[str, str]:
        return votes_on(self.wagons)

    @property
    def totals(self) -> dict[str, int]:
        return totals_of(self.wagons)


def load_results(db: Database, game_id: int) -> list[RecordedDay]:
    days = list(db.query("SELECT * FROM days WHERE game_id = ? ORDER BY day", [game_id]))
    return [_day(db, row) for row in days]


def _day(db: Database, row: dict[str, Any]) -> RecordedDay:
    def rows(table: str) -> list[dict[str, Any]]:
        query = f"SELECT * FROM {table} WHERE game_id = ? AND day = ? ORDER BY rowid"
        return list(db.query(query, [row["game_id"], row["day"]]))

    turnout = rows("turnout")
    players = {player["player"]: player for player in turnout}
    lists = ("lynched", "also_dead", "autolynched", "tied")
    keys = {key: row[key] for key in ("day", "status", "opens", "through_post", "hammer_post")}
    keys |= {key: from_text(row[key], tuple[str, ...]) for key in lists}
    return RecordedDay(
        **keys,
        living=tuple(player["player"] for player in turnout),
        silenced=tuple(name for name, player in players.items() if player["stance"] == "silenced"),
        wagons=tuple(_wagon(wagon, players) for wagon in rows("wagons")),
    )


def _wagon(row: dict[str, Any], players: dict[str, dict[str, Any]]) -> Wagon:
    voters = ((name, players.get(name, {})) for name in from_text(row["voters"], list[str]))
    votes = tuple(Vote(name, player.get("number"), player.get("url")) for name, player in voters)
    terms = [Term(1, vote.voter) for vote in votes]
    if rest := row["total"] - len(votes):
        terms.append(Term(rest, "other effects"))
    return Wagon(row["target"], row["total"], votes, tuple(terms))
