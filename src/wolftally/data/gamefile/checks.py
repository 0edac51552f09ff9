"""Everything about a game file that can be checked without the thread."""

import re
from collections.abc import Collection
from typing import Any

from ... import limits
from ..game import DayFacts, Game, GameFile, NightFacts
from ..live import Live
from ..names import name_key
from ..ruleset import RuleSet
from ..setups import read_setup
from ..times import read_zone
from .conversion import plain_keys
from .keys import Key, suggestion

_TOP_KEYS = ("rules", "house", *GameFile.__struct_encode_fields__)
_DAY_KEYS = ("house", *DayFacts.__struct_encode_fields__)
_KEYS_BY_PLACE = {
    "above the first [section]": _TOP_KEYS,
    "under [house]": RuleSet.__struct_encode_fields__,
    "under a day, such as [day.2]": _DAY_KEYS,
    "under a night, such as [night.1]": NightFacts.__struct_encode_fields__,
    "under [live]": Live.__struct_encode_fields__,
}


def check_layout(table: dict[str, Any], key: Key) -> dict[str, Any]:
    """Refuse unknown and misplaced keys, and return the table with its keys in lower case."""
    table = plain_keys(table, key)
    _check_misplaced_keys(table, key)
    for name in table:
        if numbered := re.fullmatch(r"(day|night)[ _]?(\d+)", name):
            (key / name).fail(f"unknown key. Write it with a dot: [{numbered[1]}.{numbered[2]}].")
        if name not in _TOP_KEYS:
            (key / name).fail(f"unknown key. {suggestion(name, _TOP_KEYS)}")
    for name in ("thread", "rules", "cookies"):
        # In TOML, the \t and \n of "C:\temp\new" are a tab and a new line.
        if isinstance(typed := table.get(name), str) and re.search("[\0-\x1f]", typed.strip()):
            (key / name).fail("write a path with / in place of \\.")
    return table


def check_values(game: Game, key: Key) -> None:
    _check_people(game, key)
    read_setup(game.setup, game.rules, key / "setup")
    for number, facts in game.day.items():
        _check_day(facts, key / "day" / number)
    try:
        read_zone(game.forum_timezone or "UTC")
    except ValueError as error:
        (key / "forum_timezone").fail(f"{error}.")


def _check_misplaced_keys(table: dict[str, Any], key: Key) -> None:
    """Refuse a key that stands in the wrong section, and say where it belongs.

    This is an easy slip: a line that is added at the end of the file lands in whichever section is last.
    """
    _check_section(table, _TOP_KEYS, key)
    _check_section(table.get("house"), RuleSet.__struct_encode_fields__, key / "house")
    _check_section(table.get("live"), Live.__struct_encode_fields__, key / "live")
    for name, own in (("day", _DAY_KEYS), ("night", NightFacts.__struct_encode_fields__)):
        for number, section in _table_or_empty(table.get(name)).items():
            if str(number).isdecimal():
                where = key / name / number
                _check_section(section, own, where)
                house = plain_keys(_table_or_empty(section), where).get("house")
                _check_section(house, RuleSet.__struct_encode_fields__, where / "house")
    _check_section(table.get("setup"), ("packs",), key / "setup")
    for name in ("aliases", "accounts", "roles", "packs", "bonds"):
        # The keys here are names, and a player may be called anything, so only the value shows that a key is
        # misplaced.
        entries = _table_or_empty(table.get(name))
        suspects = {typed: value for typed, value in entries.items() if not _is_text(value)}
        _check_section(suspects, (), key / name)


def _table_or_empty(section: Any) -> dict[str, Any]:
    return section if isinstance(section, dict) else {}


def _is_text(value: Any) -> bool:
    """Whether the value could be a name or a list of names. A name may be typed as a bare number."""
    items = value if isinstance(value, list) else [value]
    return all(type(item) in (str, int) for item in items)


def _check_section(section: Any, own: Collection[str], key: Key) -> None:
    """Refuse any key of the section that is not among `own`, but belongs elsewhere in the file."""
    for name in plain_keys(_table_or_empty(section), key):
        if name not in own and (homes := [home for home, names in _KEYS_BY_PLACE.items() if name in names]):
            (key / name).fail(f"unknown key here. Move it {', or '.join(homes)}.")


def _check_people(game: Game, key: Key) -> None:
    if max(len(game.players), len(game.subs)) > limits.PLAYERS:
        (key / "players").fail(f"should list at most {limits.PLAYERS} players, and no more subs than that.")
    gms = {name_key(name) for name in game.gm}
    seen = set()
    for name in game.players:
        if not (account := name_key(name)):
            (key / "players").fail("a name is empty.")
        if account in seen:
            (key / "players").fail(f'"{name}" is listed twice.')
        if account in gms:
            (key / "players").fail(f'"{name}" is also the gm, whose posts hold no votes. Remove one.')
        seen.add(account)


def _check_day(facts: DayFacts, key: Key) -> None:
    for index, ruling in enumerate(facts.rulings):
        if [ruling.vote is not None, ruling.unvote, ruling.ignore].count(True) != 1:
            where = (key / "rulings").item(index)
            where.fail('needs exactly one of: vote = "Name", unvote = true, ignore = true.')
        if ruling.about and not ruling.ignore:
            (key / "rulings").item(index).fail("about goes only with ignore = true.")
