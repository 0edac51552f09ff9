"""Rule sets, listed and shown."""

from collections.abc import Iterable

from msgspec import to_builtins
from msgspec.structs import asdict

from ..data.gamefile.writing import toml_line, toml_value
from ..data.ruleset import RuleSet
from .document import Document, Piece, bold, faint

_UNSHOWN = ("phase", "words", "notice", "announce")


def rule_set_list(rule_sets: Iterable[RuleSet]) -> Document:
    return [[bold(rules.name.ljust(14)), rules.title] for rules in rule_sets]


def rule_set_settings(rules: RuleSet) -> Document:
    settings = asdict(rules)
    for name in ("name", "title", "teams", "abilities", "roles", "spellings", "answers"):
        del settings[name]
    document: Document = [[Piece(f"{rules.name}: {rules.title}", "title")], []]
    document.append([faint("Settings. A game file changes any of them under [house].")])
    document += [[line] for setting in settings.items() for line in toml_line(*setting).splitlines()]
    document += [[], [Piece("Roles", "title")]] if rules.roles else []
    for name, role in rules.roles.items():
        document.append([bold(name), f" ({rules.role_title(name)}, {role.kind}) {role.description}".rstrip()])
    for phase in ("day", "night"):
        abilities = {use: ability for use, ability in rules.abilities.items() if ability.phase == phase}
        document += [[], [Piece(f"{phase.title()} orders", "title")]] if abilities else []
        for use, ability in abilities.items():
            keys = {name: value for name, value in to_builtins(ability).items() if name not in _UNSHOWN}
            document.append([bold(use), f" = {toml_value(keys)}"])
    return document
