"""Rule sets, listed and shown."""

from collections.abc import Iterable

from msgspec.structs import asdict

from ..data.gamefile.writing import toml_line
from ..data.ruleset import RuleSet
from .document import Document, Piece, bold, faint


def rule_set_list(rule_sets: Iterable[RuleSet]) -> Document:
    return [[bold(rules.name.ljust(14)), rules.title] for rules in rule_sets]


def rule_set_settings(rules: RuleSet) -> Document:
    settings = asdict(rules)
    for name in ("name", "title", "abilities", "roles", "spellings"):
        del settings[name]
    document: Document = [[Piece(f"{rules.name}: {rules.title}", "title")], []]
    document.append([faint("Settings. A game file changes any of them under [house].")])
    document += [[toml_line(name, value)] for name, value in settings.items()]
    document.append([])
    for label, names in (
        ("Roles", rules.roles),
        ("Day orders", [use for use, ability in rules.abilities.items() if ability.phase == "day"]),
        ("Night orders", [use for use, ability in rules.abilities.items() if ability.phase == "night"]),
    ):
        document.append([bold(f"{label}:"), " ", ", ".join(names) or "none"])
    return document
