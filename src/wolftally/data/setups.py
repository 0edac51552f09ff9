"""Reads the game file's [setup] section, which says how many of each role to deal."""

from collections.abc import Mapping

from msgspec import Struct

from .. import limits
from .gamefile.keys import Key
from .modifiers import Modifier
from .rulefiles.naming import slug
from .ruleset import RuleSet
from .typed_roles import read_roles


class SetupLine(Struct, frozen=True):
    """One line of [setup]: `count` players each get all of `roles` and `modifiers`."""

    roles: tuple[str, ...]
    count: int
    key: Key
    modifiers: tuple[Modifier, ...] = ()


class Setup(Struct, frozen=True):
    lines: tuple[SetupLine, ...]
    packs: int = 0
    claimed: int = 0  # apprentices who start with a master


def read_setup(table: Mapping[str, int], rules: RuleSet, key: Key) -> Setup:
    lines: dict[frozenset[object], SetupLine] = {}
    settings = {}
    for typed, count in table.items():
        if not 0 <= count <= limits.PLAYERS:
            (key / typed).fail(f"should be a number from 0 to {limits.PLAYERS}.")
        if slug(typed) in ("packs", "claimed") and slug(typed) not in rules.roles:
            settings[slug(typed)] = count
            continue
        roles, modifiers = read_roles(typed.split("+"), rules, key / typed)
        if (kind := frozenset((*roles, *modifiers))) in lines:
            (key / typed).fail("this role stands twice, under two names. Keep one.")
        lines[kind] = SetupLine(roles, count, key / typed, modifiers)
    return Setup(tuple(lines.values()), **settings)
