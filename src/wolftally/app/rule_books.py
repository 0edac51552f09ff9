"""Finds a rule set, shipped or a GM's own, and lays the house settings over it."""

import os
from pathlib import Path
from typing import Any

from ..data.gamefile.conversion import fill, plain_keys
from ..data.gamefile.files import read_table
from ..data.gamefile.keys import Key, suggestion
from ..data.rulefiles.checks import check_rules
from ..data.rulefiles.layers import BASE, SHIPPED, Table, over, shipped
from ..data.rulefiles.naming import slug
from ..data.ruleset import RuleSet


def built_in() -> list[str]:
    return sorted(SHIPPED)


def load_rules(name: str, house: Any, folder: Path, key: Key) -> RuleSet:
    """The rule set called `name`, or in that file under `folder`, with the `house` settings over it."""
    return _checked(over(_settings(name, folder, key / "rules", ()), house, key / "house"), key / "house")


def _settings(name: str, folder: Path, asked: Key, seen: tuple[Path, ...]) -> Table:
    if slug(name) in SHIPPED:
        return shipped(slug(name))
    path = folder / os.path.expanduser(name)  # noqa: PTH111
    if not (name.lower().endswith(".toml") or path.is_file()):
        asked.fail(f'no rule set is called "{name}". {suggestion(name, SHIPPED)}')
    if path.resolve() in seen:
        asked.fail(f'"{name}" extends itself.')
    key = Key(str(path))
    table = {"name": path.stem} | plain_keys(read_table(path), key)
    base = fill(str, table.pop("extends", BASE), key / "extends")
    settings = over(_settings(base, path.parent, key / "extends", (*seen, path.resolve())), table, key)
    _checked(settings, key)
    return settings


def _checked(settings: Table, key: Key) -> RuleSet:
    rules = fill(RuleSet, settings, key)
    check_rules(rules, key)
    return rules
