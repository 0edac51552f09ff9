"""A game file and its rule set as the archive keeps them: as JSON, in every version that was archived."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

import msgspec
from msgspec.structs import replace
from sqlite_utils import Database

from ...game import DayFacts, Game
from ...live import Live
from ...names import name_key
from ...results.tally import Tally
from ...roster import Roster
from .json_columns import as_text, from_text
from .old_rules import upgraded
from .results import RecordedDay

# Any key that is not named here is a secret.
_PUBLIC = (
    "thread", "gm", "players", "title", "finished", "subs", "forum_timezone", "date_order", "aliases",
    "accounts", "rules", "own_deadline", "later_rules", "has_all_days", "command_posts", "layout",
    "templates", "prods",
)  # fmt: skip
# The public keys of [day.N]: for a day that has yet to open, for the open day, and for a closed day.
_PUBLIC_AHEAD = ("opens", "closes", "deadline")
_PUBLIC_DAY = (*_PUBLIC_AHEAD, "dead", "deaths", "revived", "silenced", "absent", "resets", "rulings", "note")
_PUBLIC_AT_CLOSE = (*_PUBLIC_DAY, "pardoned", "autolynched", "lynched", "also_dead", "released")


def portable(game: Game, url: str | None) -> Game:
    """Return the game without the paths, cookies and keys of the GM's own computer and accounts."""
    return replace(game, thread=url or "", cookies=None, live=Live(), file="")


def secrets_of(game: Game) -> dict[str, Any]:
    """Return the secret keys of a `portable` game, with their values."""
    table = _table(game)
    secrets = {key: value for key, value in table.items() if key not in (*_PUBLIC, "day")}
    for number, facts in table.get("day", {}).items():
        secrets |= {f"day.{number}.{key}": facts[key] for key in facts.keys() - {*_PUBLIC_AT_CLOSE}}
    return secrets


def public_part(game: Game, tallies: Sequence[Tally], roster: Roster, last_post: int) -> Game:
    """Return the game without its secrets.

    Whatever the GM has typed ahead of the thread, such as tonight's dead, is left out too.
    """
    today = tallies[-1].day if tallies else -1
    last_closed = today - 1 if tallies and tallies[-1].status == "open" else today
    days = {}
    for number, facts in game.day.items():
        keys: tuple[str, ...]
        if number <= last_closed:
            keys = _PUBLIC_AT_CLOSE
        elif number == today:
            keys = _PUBLIC_DAY
        else:
            keys = _PUBLIC_AHEAD
        public = DayFacts(**{key: getattr(facts, key) for key in keys})
        public = replace(public, deaths=tuple(death for death in public.deaths if death.post <= last_post))
        if public != DayFacts():
            days[number] = public
    future_subs = {name_key(name) for name, since in roster.joined.items() if since > last_post}
    return replace(
        Game(**{key: getattr(game, key) for key in _PUBLIC}, day=days),
        later_rules={day: rules for day, rules in game.later_rules.items() if day <= today},
        subs=tuple(sub for sub in game.subs if name_key(sub.newcomer) not in future_subs),
        aliases={name: more for name, more in game.aliases.items() if name_key(name) not in future_subs},
        accounts={name: more for name, more in game.accounts.items() if name_key(name) not in future_subs},
    )


def with_outcome(
    facts: DayFacts, tally: Tally | RecordedDay, roster: Roster, died_by_day: set[str]
) -> DayFacts:
    """Return the day's facts with its outcome spelt out, so that a recount without secrets follows it."""
    present = {roster.seat_named(name, tally.through_post) for name in tally.living} | died_by_day
    dead = tuple(roster.occupant(seat, tally.opens - 1) for seat in roster.seats if seat not in present)
    facts = replace(facts, dead=dead, revived=tally.living, silenced=tally.silenced)
    if tally.status != "final":
        return facts
    spared = tuple(name for name in tally.living if name not in tally.autolynched)
    return replace(facts, lynched=tally.lynched, autolynched=tally.autolynched, pardoned=spared)


def save_game_file(db: Database, game_id: int, game: Game, now: datetime) -> None:
    """Save the game file as a new version, unless it is the same as the latest version."""
    table = _table(game)
    rules = as_text(table.pop("rules"))
    version, *latest = _latest_version(db, game_id) or (0,)
    if latest != [as_text(table), rules]:
        row = game_id, version + 1, now.isoformat(), bool(secrets_of(game)), as_text(table), rules
        db.execute("INSERT INTO game_files VALUES (?, ?, ?, ?, ?, ?)", row)


def load_game_file(db: Database, game_id: int) -> Game:
    _, game, rules = _latest_version(db, game_id) or (0, "", "")
    settings = upgraded(from_text(rules, dict))
    table = from_text(game, dict)
    for facts in table.get("day", {}).values():
        with_post_refs(facts)
    return from_text(as_text(table | {"rules": settings}), Game)


def with_post_refs(facts: dict[str, Any]) -> dict[str, Any]:
    """Bring a day's facts up to date: formats 1 and 2 gave `opens`, `closes` and `resets` as numbers."""

    def ref(value: Any) -> Any:
        return {"post": value} if isinstance(value, int) else value

    facts |= {key: ref(facts[key]) for key in ("opens", "closes") if key in facts}
    facts["resets"] = [ref(value) for value in facts.get("resets", ())]
    return facts


def ever_held_secrets(db: Database, game_id: int) -> bool:
    return db.table("game_files").count_where("game_id = ? AND holds_secrets", [game_id]) > 0


def _table(game: Game) -> dict[str, Any]:
    return {key: value for key, value in msgspec.to_builtins(game).items() if key != "live"}


def _latest_version(db: Database, game_id: int) -> tuple[int, str, str] | None:
    query = "SELECT version, game, rules FROM game_files WHERE game_id = ? ORDER BY version DESC"
    row: tuple[int, str, str] | None = db.execute(query, [game_id]).fetchone()
    return row
