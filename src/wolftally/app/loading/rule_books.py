"""Finds a rule set, shipped or a GM's own, and lays the house settings over it."""

import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from ...data.game import LaterRules
from ...data.gamefile.conversion import fill, plain_keys
from ...data.gamefile.files import read_table
from ...data.gamefile.keys import Key, suggestion
from ...data.names import name_key
from ...data.rulefiles.checks import check_rules
from ...data.rulefiles.layers import BASE, SHIPPED, Table, lay_over, shipped
from ...data.rulefiles.naming import slug
from ...data.ruleset import RuleSet
from ...errors import WolftallyError


def shipped_rule_sets() -> list[str]:
    return sorted(SHIPPED)


def load_rules(name: str, house: Any, folder: Path, key: Key) -> RuleSet:
    """Return the rule set called `name`, or kept in that file under `folder`, with `house` laid over it."""
    return _checked(_with_house(name, house, folder, key), key / "house")


def load_later_rules(
    name: str, house: Any, day_houses: Mapping[int, Table], folder: Path, key: Key
) -> dict[int, LaterRules]:
    """Return the rules in force from each day that has a [day.N.house]. Each builds on the days before."""
    if not day_houses:
        return {}
    later = {}
    settings = _with_house(name, house, folder, key)
    for day, changes in sorted(day_houses.items()):
        where = key / "day" / day / "house"
        if "night" in changes:
            (where / "night").fail("a game can't change to another book's roles in mid-game.")
        by_player = {
            setting: _by_player(settings.get(setting, {}), changes[setting], where / setting)
            for setting in ("weights", "needs")
            if setting in changes
        }
        settings = lay_over(settings, changes | by_player, where)
        later[day] = LaterRules(_checked(settings, where), own_deadline="deadline" in changes)
    return later


def own_rule_files(game_table: Table, game_file: Path) -> list[Path]:
    """Return the file of the game's own rule set, if it has one, and every file that the rule set extends."""
    files: list[Path] = []
    with suppress(WolftallyError, OSError, ValueError):  # loading the rules will say what is wrong
        name, folder = str(plain_keys(game_table, Key("")).get("rules", BASE)).strip(), game_file.parent
        while slug(name) not in SHIPPED and (path := _path_of(name, folder).resolve()) not in files:
            files.append(path)
            name, folder = str(plain_keys(read_table(path), Key("")).get("extends", BASE)), path.parent
    return files


def _with_house(name: str, house: Any, folder: Path, key: Key) -> Table:
    return lay_over(_settings(name, folder, key / "rules", ()), house, key / "house")


def _by_player(before: Table, changes: Any, key: Key) -> Table:
    """Return a setting's numbers by player with `changes` made. The other players keep their numbers."""
    changed = fill(dict[str, int], changes, key)
    names = set(map(name_key, changed))
    return {name: value for name, value in before.items() if name_key(name) not in names} | changed


def _path_of(name: str, folder: Path) -> Path:
    return folder / os.path.expanduser(name)  # noqa: PTH111


def _settings(name: str, folder: Path, named_at: Key, seen: tuple[Path, ...]) -> Table:
    """Return a rule set's settings, laid over those of the rule sets that it extends.

    `named_at` is the key to blame for a bad name, and `seen` has the files that led here.
    """
    if slug(name) in SHIPPED:
        return shipped(slug(name))
    path = _path_of(name, folder)
    if not (name.lower().endswith(".toml") or path.is_file()):
        named_at.fail(f'no rule set is called "{name}". {suggestion(name, SHIPPED)}')
    if path.resolve() in seen:
        named_at.fail(f'"{name}" extends itself.')
    key = Key(str(path))
    table = {"name": path.stem} | plain_keys(read_table(path), key)
    base = fill(str, table.pop("extends", BASE), key / "extends")
    settings = lay_over(_settings(base, path.parent, key / "extends", (*seen, path.resolve())), table, key)
    _checked(settings, key)
    return settings


def _checked(settings: Table, key: Key) -> RuleSet:
    rules = fill(RuleSet, settings, key)
    check_rules(rules, key)
    return rules
