"""What the game file says of the players, days and nights: each entry in words, and its removal."""

from collections.abc import Iterator
from datetime import UTC, datetime
from hashlib import sha256
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from ..data.edits import Edit
from ..data.gamefile.conversion import plain_key
from ..data.gamefile.mentions import mentions
from ..data.gamefile.writing import toml_value
from ..errors import WolftallyError
from .session.held_game import HeldGame

_SENTENCES = {
    "opens": "The day opens at post {}",
    "closes": "The day closes after post {}",
    "deadline": "The deadline is {}",
    "dead": "{} died before the day opened",
    "revived": "{} is back in the game",
    "survived": "{} lived through the last day and night",
    "silenced": "{} may not vote",
    "absent": "{} is absent",
    "pardoned": "{} is spared the autolynch",
    "autolynched": "{} is removed from the game",
    "lynched": "Your last word on the result: {}",
    "also_dead": "{} fell at the close",
    "released": "The result may be given out",
    "resets": "All votes are cleared at post {}",
    "no_order": "No order came: {}",
    "hunting": "It is the turn of the pack {}",
}
_ORDER = {
    "on": " on {}",
    "instead_of": " instead of {}",
    "amount": " ({})",
    "text": ', "{}"',
    "post": " as of post {}",
    "to": ", and your draw picked {}",
}
WHOLE_LISTS = ("lynched",)  # such a list is one decision, even when it is empty
SECRET_KINDS = (
    "orders",
    "standing",
    "standing_ends",
    "house",  # it can change a power
    "hunting",
    "no_order",
    "dead",
    "revived",
    "survived",
    "silenced",
)


class Record(Struct, frozen=True):
    path: tuple[str, ...]  # as the file spells it
    index: int | None  # its place, in a list
    value: Any
    words: str

    @property
    def kind(self) -> str:
        return plain_key(self.path[-1] if self.day is not None else self.path[0])

    @property
    def day(self) -> int | None:
        """Or its night."""
        return int(self.path[1]) if len(self.path) == 3 else None

    @property
    def by_night(self) -> bool:
        return plain_key(self.path[0]) == "night"

    @property
    def secret(self) -> bool:
        return self.kind in SECRET_KINDS

    @property
    def id(self) -> str:
        """It stays the same when other records come and go."""
        return sha256(repr((self.path, self.value)).encode(errors="replace")).hexdigest()[:16]

    @property
    def removal(self) -> Edit:
        return Edit("remove", self.path, None if self.index is None else self.value)


def records(game: HeldGame) -> list[Record]:
    return game.once("records", lambda: [_renumbered(game, record) for record in _records(game.table)])


def _renumbered(game: HeldGame, record: Record) -> Record:
    """Return the record with its post's present number in its words, as a deletion may have changed it."""
    path = tuple(int(part) if part.isdecimal() else plain_key(part) for part in record.path)
    number = game.once("post numbers", lambda: _post_numbers(game)).get((path, record.index))
    if number is None:
        return record
    entry = record.value if isinstance(record.value, dict) else {}
    return replace(record, words=in_words(record.kind, entry | {"post": number}))


def _post_numbers(game: HeldGame) -> dict[object, int]:
    try:
        return {(each.path, each.index): each.number for each in mentions(game.replay().facts.game)}
    except WolftallyError:  # a game that can't be counted has its records listed too
        return {}


def _records(table: dict[str, Any]) -> Iterator[Record]:
    for name, section in table.items():
        if plain_key(name) == "subs":
            yield from _each((name,), "subs", section)
        elif plain_key(name) in ("aliases", "accounts"):
            for player, names in section.items():
                yield from _each((name, player), plain_key(name), names)
        elif plain_key(name) in ("day", "night"):
            for number, keys in section.items():
                for key, value in keys.items():
                    yield from _each((name, number, key), plain_key(key), value)


def _each(path: tuple[str, ...], kind: str, value: Any) -> Iterator[Record]:
    listed = kind not in (*WHOLE_LISTS, "opens", "closes", "deadline", "released", "house")
    for index, item in enumerate(value if listed and isinstance(value, list) else [value]):
        yield Record(path, index if listed else None, item, in_words(kind, item, path[-1]))


def in_words(kind: str, value: Any, player: str = "") -> str:
    """`kind` is the key of the game file, and `value` its value or one item of it."""
    if isinstance(value, dict):
        return _entry_in_words(kind, {plain_key(key): each for key, each in value.items()})
    if kind in ("aliases", "accounts"):
        return f'{player} is also called "{value}"' if kind == "aliases" else f"{value} posts for {player}"
    if isinstance(value, datetime):
        value = f"{value.astimezone(UTC):%a %d %b %Y, %H:%M} UTC"
    if isinstance(value, list):
        value = ", ".join(map(str, value)) or "nobody"
    if value is False:
        return "The result is held back"
    return _SENTENCES.get(kind, f"{kind}: {{}}").format(value)


def _entry_in_words(kind: str, entry: dict[str, Any]) -> str:
    def part(words: str, key: str) -> str:
        return words.format(entry[key]) if key in entry else ""

    if kind in ("opens", "closes", "resets"):
        return _SENTENCES[kind].format(entry["post"])
    if kind == "subs":
        return f"{entry['in']} replaces {entry['out']}" + part(" from post {}", "post")
    if kind == "standing_ends":
        return f"{entry['by']}'s standing order to {str(entry['use']).replace('-', ' ')} ends"
    if kind == "house":
        return f"From this day on: {', '.join(_settings_in_words(entry)) or 'no change of rules'}"
    if kind == "deaths":
        return f"{entry['player']} dies at post {entry['post']}"
    if kind == "rulings":
        verdict = part("is a vote for {}", "vote") or ("is an unvote" if entry.get("unvote") else "is void")
        verdict = part("tells of no {}", "about") or verdict
        return f"Post {entry['post']} {verdict}" + part(", by {}", "by")
    roll = {True: ", and your roll succeeded", False: ", and your roll failed", None: ""}
    order = f"{entry['by']}: {str(entry['use']).replace('-', ' ')}" + "".join(
        part(words, key) for key, words in _ORDER.items()
    )
    return order + roll.get(entry.get("success"), "") + ", every night" * (kind == "standing")


def _settings_in_words(settings: dict[str, Any]) -> Iterator[str]:
    for name, value in settings.items():
        words = name.replace("_", " ")
        if isinstance(value, dict):
            yield from (f"{words} {inner}" for inner in _settings_in_words(value))
        else:
            yield f"{words} = {toml_value(value)}"
