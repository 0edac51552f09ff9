"""Renders the list of rule sets, and one rule set's settings, roles and orders."""

from collections.abc import Iterable, Iterator

from msgspec import to_builtins
from msgspec.structs import asdict

from ..data.gamefile.writing import toml_line, toml_value
from ..data.ruleset import RuleSet
from .document import Document, Line, Piece, bold, faint, sections

_HIDDEN_ABILITY_KEYS = ("phase", "words", "notice", "announce")


def rule_set_list(rule_sets: Iterable[RuleSet]) -> Document:
    return [[bold(rules.name.ljust(14)), rules.title] for rules in rule_sets]


def rule_set_settings(rules: RuleSet) -> Document:
    settings = asdict(rules)
    for name in ("name", "title", "teams", "abilities", "roles", "spellings", "answers"):
        del settings[name]
    document: Document = [[Piece(f"{rules.name}: {rules.title}", "title")], []]
    document.append([faint("Settings. A game file changes any of them under [house].")])
    document += [[line] for setting in settings.items() for line in toml_line(*setting).splitlines()]
    return document + sections(
        ("Roles", _role_lines(rules)),
        ("Day orders", _order_lines(rules, "day")),
        ("Night orders", _order_lines(rules, "night")),
    )


def _role_lines(rules: RuleSet) -> Iterator[Line]:
    for name, role in rules.roles.items():
        yield [bold(name), f" ({rules.role_title(name)}, {role.kind}) {role.description}".rstrip()]


def _order_lines(rules: RuleSet, phase: str) -> Iterator[Line]:
    for use, ability in rules.abilities.items():
        if ability.phase == phase:
            keys = {
                key: value for key, value in to_builtins(ability).items() if key not in _HIDDEN_ABILITY_KEYS
            }
            yield [bold(use), f" = {toml_value(keys)}"]
