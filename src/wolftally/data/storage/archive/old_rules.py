"""Brings a rule set that an earlier release archived up to date."""

from collections.abc import Iterator
from typing import Any

from msgspec import to_builtins
from msgspec.structs import asdict

from ...book import Ability
from ...gamefile.conversion import fill
from ...gamefile.keys import Key
from ...rulefiles.layers import BASE, LIMITS, SHIPPED, Table, lay_over, shipped, shipped_day_ability
from ...ruleset import RuleSet


def upgraded(settings: dict[str, Any]) -> dict[str, Any]:
    """Return an archived rule set in today's form.

    Release 0.1.0 stored only the names of roles and the limits of orders. The shipped book has the rest.
    """
    if not isinstance(settings.get("roles"), list):
        return settings
    key, night = Key("the archive's rule set"), str(settings.get("night"))
    book = shipped(night if night in SHIPPED else BASE)
    defaults = {name: value for name, value in asdict(Ability("night")).items() if name in LIMITS}
    abilities, roles = {}, list(settings["roles"])
    for use, stored in fill(dict[str, dict[str, Any]], settings.get("abilities", {}), key).items():
        abilities[use] = defaults | stored
        roles += fill(tuple[str, ...], stored.get("roles", ()), key)
        if use not in book["abilities"] and not (
            stored.get("phase") == "day" and shipped_day_ability(use, {})
        ):
            abilities[use]["effect"] = "manual"  # that release took such an order, and did nothing
    renamed = {new: {"counts_as": old} for new, old in _renamed_roles(book, roles, abilities)}
    rules = lay_over(lay_over(book, {"roles": renamed}, key), {"roles": roles, "abilities": abilities}, key)
    # That release knew every book's spellings in every rule set, and took any set-up.
    spellings = {word: name for each in sorted(SHIPPED) for word, name in shipped(each)["spellings"].items()}
    old_behaviour = {
        "spellings": spellings,
        "final_totals": "true",
        "publish": "at-close",
        "loose_setup": True,
    }
    stored = {name: value for name, value in settings.items() if name not in ("roles", "abilities")}
    return dict(to_builtins(fill(RuleSet, rules | old_behaviour | stored, key)))


def _renamed_roles(book: Table, roles: list[str], abilities: Table) -> Iterator[tuple[str, str]]:
    """Yield each role that the book lacks, with the book's role whose order it took over or shares."""
    for use, ability in book["abilities"].items():
        for new in abilities.get(use, {}).get("roles", ()):
            replaced = (old for old in ability.get("roles", ()) if ability.get("shared") or old not in roles)
            if new not in book["roles"] and (old := next(replaced, None)):
                yield new, old
