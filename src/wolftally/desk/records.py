"""The game file's entries about players, days and nights, each put in words and ready to be removed."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from ..data.edits import Edit
from ..data.gamefile.conversion import plain_key
from ..data.gamefile.mentions import mentions
from ..data.gamefile.writing import toml_value
from ..data.names import as_words
from ..errors import WolftallyError
from .current import gm_zone, in_gm_zone
from .forms import short_id
from .session.held_game import HeldGame
from .session.undo import WHOLE_LISTS

_SENTENCES = {
    "opens": "The day opens at post {}",
    "closes": "The day closes after post {}",
    "dusk": "The night is called in post {}",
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
    "note": "Your note: {}",
    "story": "Your story: {}",
    "released": "The result may be given out",
    "resets": "All votes are cleared at post {}",
    "no_order": "No order came: {}",
    "hunting": "It is the turn of the pack {}",
}
_ORDER_PHRASES = {
    "on": " on {}",
    "other": " and {}",
    "instead_of": " instead of {}",
    "amount": " ({})",
    "text": ', "{}"',
    "post": " as of post {}",
    "to": ", and your draw picked {}",
}
SECRET_KINDS = (
    "orders",
    "standing",
    "standing_ends",
    "passes",
    "house",  # a house rule can change a role's power
    "hunting",
    "no_order",
    "dead",
    "revived",
    "survived",
    "silenced",
)


class Record(Struct, frozen=True):
    """One entry of the game file, which the desk lists and the GM can remove."""

    path: tuple[str, ...]  # the keys that lead to the entry, as the file spells them
    index: int | None  # the entry's place in its list, or None if it is the key's whole value
    value: Any
    words: str

    @property
    def kind(self) -> str:
        return plain_key(self.path[-1] if self.day is not None else self.path[0])

    @property
    def day(self) -> int | None:
        """The number of the day or night that the record is filed under, if any."""
        return int(self.path[1]) if len(self.path) == 3 else None

    @property
    def by_night(self) -> bool:
        return plain_key(self.path[0]) == "night"

    @property
    def secret(self) -> bool:
        return self.kind in SECRET_KINDS

    @property
    def id(self) -> str:
        """A name for the record in requests, which stays the same when other records come and go."""
        return short_id(self.path, self.value)

    @property
    def removal(self) -> Edit:
        return Edit("remove", self.path, None if self.index is None else self.value)


def records(game: HeldGame) -> list[Record]:
    """Return the game file's substitutes, aliases, accounts, and entries for each day and night."""
    return game.once(
        ("records", gm_zone()), lambda: [_renumbered(game, record) for record in _records(game.table)]
    )


def _renumbered(game: HeldGame, record: Record) -> Record:
    """Return the record with its post's present number in its words, as a deletion may have changed it."""
    path = tuple(int(part) if part.isdecimal() else plain_key(part) for part in record.path)
    number = game.once("post numbers", lambda: _post_numbers(game)).get((path, record.index))
    if number is None:
        return record
    entry = record.value if isinstance(record.value, dict) else {}
    return replace(record, words=in_words(record.kind, entry | {"post": number}))


def _post_numbers(game: HeldGame) -> dict[object, int]:
    """Return the present number of each post that the game file mentions, by the entry's path and index."""
    try:
        return {(each.path, each.index): each.number for each in mentions(game.replay().facts.game)}
    except WolftallyError:  # records are listed even if the game can't be counted
        return {}


def _records(table: dict[str, Any]) -> Iterator[Record]:
    for name, section in table.items():
        if plain_key(name) in ("subs", "prods"):
            yield from _records_of_key((name,), plain_key(name), section)
        elif plain_key(name) in ("aliases", "accounts"):
            for player, names in section.items():
                yield from _records_of_key((name, player), plain_key(name), names)
        elif plain_key(name) in ("day", "night"):
            for number, keys in section.items():
                for key, value in keys.items():
                    yield from _records_of_key((name, number, key), plain_key(key), value)


def _records_of_key(path: tuple[str, ...], kind: str, value: Any) -> Iterator[Record]:
    is_list_of_entries = kind not in (
        *WHOLE_LISTS,
        "opens",
        "closes",
        "dusk",
        "deadline",
        "released",
        "note",
        "story",
        "house",
    )
    for index, item in enumerate(value if is_list_of_entries and isinstance(value, list) else [value]):
        yield Record(path, index if is_list_of_entries else None, item, in_words(kind, item, path[-1]))


def in_words(kind: str, value: Any, player: str = "") -> str:
    """Return a sentence for an entry of the game file.

    `kind` is the entry's key, and `value` is that key's value or one item of it. `player` is the owner of an
    alias or an account.
    """
    if isinstance(value, dict):
        return _entry_in_words(kind, {plain_key(key): each for key, each in value.items()})
    if kind == "aliases":
        return f'{player} is also called "{value}"'
    if kind == "accounts":
        return f"{value} posts for {player}"
    if isinstance(value, datetime):
        value = in_gm_zone(value)
    if isinstance(value, list):
        value = ", ".join(map(str, value)) or "nobody"
    if value is False:
        return "The result is held back"
    return _SENTENCES.get(kind, f"{kind}: {{}}").format(value)


def _entry_in_words(kind: str, entry: dict[str, Any]) -> str:
    if kind in ("opens", "closes", "dusk", "resets"):
        return _SENTENCES[kind].format(entry["post"])
    if kind == "subs":
        return f"{entry['in']} replaces {entry['out']}" + _phrase(entry, "post", " from post {}")
    if kind == "standing_ends":
        return f"{entry['by']}'s standing order to {as_words(str(entry['use']))} ends"
    if kind == "prods":
        when = entry["at"]
        return f"{entry['player']} was prodded on {in_gm_zone(when) if isinstance(when, datetime) else when}"
    if kind == "passes":
        return f"{entry['by']} gives no {as_words(str(entry['use']))} order"
    if kind == "house":
        return f"From this day on: {', '.join(_settings_in_words(entry)) or 'no change of rules'}"
    if kind == "deaths":
        return f"{entry['player']} dies at post {entry['post']}"
    if kind == "rulings":
        return f"Post {entry['post']} {_verdict_in_words(entry)}" + _phrase(entry, "by", ", by {}")
    if kind == "standing":
        return f"{_order_in_words(entry)}, every night"
    return _order_in_words(entry)


def _verdict_in_words(ruling: dict[str, Any]) -> str:
    if "about" in ruling:
        return f"tells of no {ruling['about']}"
    if "vote" in ruling:
        return f"is a vote for {ruling['vote']}"
    return "is an unvote" if ruling.get("unvote") else "is void"


def _order_in_words(order: dict[str, Any]) -> str:
    details = "".join(_phrase(order, key, template) for key, template in _ORDER_PHRASES.items())
    rolls = {True: ", and your roll succeeded", False: ", and your roll failed", None: ""}
    roll = rolls.get(order.get("success"), "")
    return f"{order['by']}: {as_words(str(order['use']))}{details}{roll}"


def _phrase(entry: dict[str, Any], key: str, template: str) -> str:
    """Return the template filled with the key's value, or "" if the entry lacks that key."""
    return template.format(entry[key]) if key in entry else ""


def _settings_in_words(settings: dict[str, Any]) -> Iterator[str]:
    for name, value in settings.items():
        words = name.replace("_", " ")
        if isinstance(value, dict):
            yield from (f"{words} {inner}" for inner in _settings_in_words(value))
        else:
            yield f"{words} = {toml_value(value)}"
