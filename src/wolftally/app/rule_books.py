"""Finds a rule set, shipped or a GM's own, and lays the house settings over it."""

import os
from pathlib import Path
from typing import Any

from ..counters import books
from ..data.gamefile.conversion import fill, plain_keys
from ..data.gamefile.files import read_table
from ..data.gamefile.keys import Key, suggestion
from ..data.ruleset import RuleSet

_SHIPPED = {path.stem: path for path in Path(books.__file__).parent.glob("*/*.toml")}
_BASE = "plurality"


def built_in() -> list[str]:
    return sorted(_SHIPPED)


def load_rules(name: str, house: Any, folder: Path, key: Key) -> RuleSet:
    """The rule set called `name`, or in that file under `folder`, with the `house` settings over it."""
    return _checked(_over(_settings(name, folder, key / "rules", ()), house, key / "house"), key / "house")


def _settings(name: str, folder: Path, asked: Key, seen: tuple[Path, ...]) -> dict[str, Any]:
    plain = name.strip().lower().replace(" ", "-").replace("_", "-")
    own = plain not in built_in()
    path = folder / os.path.expanduser(name) if own else _SHIPPED[plain]  # noqa: PTH111
    if own and not (name.lower().endswith(".toml") or path.is_file()):
        asked.fail(f'no rule set is called "{name}". {suggestion(name, built_in())}')
    if path.resolve() in seen:
        asked.fail(f'"{name}" extends itself.')
    key = Key(str(path))
    table = {"name": path.stem} | plain_keys(read_table(path), key)
    if plain == _BASE:
        return table
    base = fill(str, table.pop("extends", _BASE), key / "extends")
    settings = _over(_settings(base, path.parent, key / "extends", (*seen, path.resolve())), table, key)
    if own:
        _checked(settings, key)
    return settings


def _over(base: dict[str, Any], table: Any, key: Key) -> dict[str, Any]:
    """Each setting replaces the base's, except that abilities and spellings are merged key by key."""
    changes = plain_keys(table, key)
    abilities = dict(base["abilities"])
    for name, limits in plain_keys(changes.get("abilities", {}), key / "abilities").items():
        use = name.replace("_", "-")
        abilities[use] = abilities.get(use, {}) | plain_keys(limits, key / "abilities" / use)
    if changes.get("deadline") is False:
        changes["deadline"] = "none"
    spellings = base["spellings"] | fill(dict[str, str], changes.get("spellings", {}), key / "spellings")
    return base | changes | {"abilities": abilities, "spellings": spellings}


def _checked(settings: dict[str, Any], key: Key) -> RuleSet:
    rules = fill(RuleSet, settings, key)
    try:
        _ = rules.daily_deadline
    except ValueError as error:
        (key / "deadline").fail(f"{error}.")
    if not 1 <= rules.day_length <= 365:
        (key / "day_length").fail("should be from 1 to 365.")
    for name in ("penalty_at", "autolynch_at", "min_font_size"):
        if getattr(rules, name) < 0:
            (key / name).fail("can't be below 0, which turns it off.")
    return rules
