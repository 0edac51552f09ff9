"""Reads the game file's [setup] section, which says how many of each role to deal."""

from collections.abc import Mapping

from msgspec import Struct

from .. import limits
from .gamefile.keys import Key, suggestion
from .rulefiles.naming import find_name, slug
from .ruleset import RuleSet


class SetupLine(Struct, frozen=True):
    """One line of [setup]: `count` players each get all of `roles`."""

    roles: tuple[str, ...]
    count: int
    key: Key


class Setup(Struct, frozen=True):
    lines: tuple[SetupLine, ...]
    packs: int = 0
    claimed: int = 0  # apprentices who start with a master


def read_setup(table: Mapping[str, int], rules: RuleSet, key: Key) -> Setup:
    titles = {name: (role.title, *role.names) for name, role in rules.roles.items()}

    def role_named(typed: str, key: Key) -> str:
        # GMs write plurals here. `find_name` drops a final "s", but that doesn't undo "wolves" or "men".
        forms = typed, typed.lower().replace("wolves", "wolf").replace("men", "man")
        found = next(filter(None, (find_name(form, titles, rules.spellings) for form in forms)), None)
        return found or key.fail(
            f'the rule set {rules.name} has no role "{typed}". {suggestion(typed, titles)}'
        )

    lines: dict[frozenset[str], SetupLine] = {}
    settings = {}
    for typed, count in table.items():
        if not 0 <= count <= limits.PLAYERS:
            (key / typed).fail(f"should be a number from 0 to {limits.PLAYERS}.")
        if slug(typed) in ("packs", "claimed") and slug(typed) not in titles:
            settings[slug(typed)] = count
            continue
        roles = tuple(dict.fromkeys(role_named(part.strip(), key / typed) for part in typed.split("+")))
        if frozenset(roles) in lines:
            (key / typed).fail("this role stands twice, under two names. Keep one.")
        lines[frozenset(roles)] = SetupLine(roles, count, key / typed)
    return Setup(tuple(lines.values()), **settings)
