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

_TOP = ("rules", "house", *GameFile.__struct_encode_fields__)
_DAY = ("house", *DayFacts.__struct_encode_fields__)
_HOMES = {
    "above the first [section]": _TOP,
    "under [house]": RuleSet.__struct_encode_fields__,
    "under a day, such as [day.2]": _DAY,
    "under a night, such as [night.1]": NightFacts.__struct_encode_fields__,
    "under [live]": Live.__struct_encode_fields__,
}


def check_layout(table: dict[str, Any], key: Key) -> dict[str, Any]:
    """Refuses unknown and misplaced keys. Returns the table with its keys in lower case."""
    table = plain_keys(table, key)
    _check_places(table, key)
    for name in table:
        if numbered := re.fullmatch(r"(day|night)[ _]?(\d+)", name):
            (key / name).fail(f"unknown key. Write it with a dot: [{numbered[1]}.{numbered[2]}].")
        if name not in _TOP:
            (key / name).fail(f"unknown key. {suggestion(name, _TOP)}")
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


def _check_places(table: dict[str, Any], key: Key) -> None:
    """A line that is added at the end of the file lands in whichever section comes last."""
    _check_section(table, _TOP, key)
    _check_section(table.get("house"), RuleSet.__struct_encode_fields__, key / "house")
    _check_section(table.get("live"), Live.__struct_encode_fields__, key / "live")
    for name, own in (("day", _DAY), ("night", NightFacts.__struct_encode_fields__)):
        for number, section in _entries(table.get(name)).items():
            if str(number).isdecimal():
                where = key / name / number
                _check_section(section, own, where)
                house = plain_keys(_entries(section), where).get("house")
                _check_section(house, RuleSet.__struct_encode_fields__, where / "house")
    _check_section(table.get("setup"), ("packs",), key / "setup")
    for name in ("aliases", "accounts", "roles", "packs", "bonds"):
        # The keys here are names, and a player may be called anything. Only the value gives a stray away.
        entries = _entries(table.get(name))
        _check_section({k: value for k, value in entries.items() if not _is_text(value)}, (), key / name)


def _entries(section: Any) -> dict[str, Any]:
    return section if isinstance(section, dict) else {}


def _is_text(value: Any) -> bool:
    return all(type(item) in (str, int) for item in (value if isinstance(value, list) else [value]))


def _check_section(section: Any, own: Collection[str], key: Key) -> None:
    for name in plain_keys(_entries(section), key):
        if name not in own and (homes := [home for home, names in _HOMES.items() if name in names]):
            (key / name).fail(f"unknown key here. Move it {', or '.join(homes)}.")


def _check_people(game: Game, key: Key) -> None:
    if not 0 < len(game.players) <= limits.PLAYERS or len(game.subs) > limits.PLAYERS:
        (key / "players").fail(f"should list from 1 to {limits.PLAYERS} players, and no more subs than that.")
    gms = {name_key(name) for name in game.gm}
    seen = set()
    for name in game.players:
        if not (spelt := name_key(name)):
            (key / "players").fail("a name is empty.")
        if spelt in seen:
            (key / "players").fail(f'"{name}" is listed twice.')
        if spelt in gms:
            (key / "players").fail(f'"{name}" is also the gm, whose posts hold no votes. Remove one.')
        seen.add(spelt)


def _check_day(facts: DayFacts, key: Key) -> None:
    for index, ruling in enumerate(facts.rulings):
        if [ruling.vote is not None, ruling.unvote, ruling.ignore].count(True) != 1:
            where = (key / "rulings").item(index)
            where.fail('needs exactly one of: vote = "Name", unvote = true, ignore = true.')
        if ruling.about and not ruling.ignore:
            (key / "rulings").item(index).fail("about goes only with ignore = true.")
