"""Brings a rule set that an earlier release archived up to date."""

from typing import Any

from msgspec import to_builtins
from msgspec.structs import asdict

from ...book import Ability
from ...gamefile.conversion import fill
from ...gamefile.keys import Key
from ...rulefiles.layers import BASE, LIMITS, SHIPPED, borrowed, over, shipped
from ...ruleset import RuleSet


def upgraded(settings: dict[str, Any]) -> dict[str, Any]:
    """Release 0.1.0 stored only the names of roles and the limits of orders. Their book has the rest."""
    if not isinstance(settings.get("roles"), list):
        return settings
    key, night = Key("the archive's rule set"), str(settings.get("night"))
    book = shipped(night if night in SHIPPED else BASE)
    defaults = {name: value for name, value in asdict(Ability("night")).items() if name in LIMITS}
    abilities, roles = {}, list(settings["roles"])
    for use, stored in fill(dict[str, dict[str, Any]], settings.get("abilities", {}), key).items():
        abilities[use] = defaults | stored
        roles += fill(tuple[str, ...], stored.get("roles", ()), key)
        if use not in book["abilities"] and not (stored.get("phase") == "day" and borrowed(use, {})):
            abilities[use]["effect"] = "manual"  # that release took such an order, and did nothing
    rules = over(book, {"roles": roles, "abilities": abilities}, key)
    # That release knew every book's spellings in every rule set, and took any set-up.
    spellings = {word: name for each in sorted(SHIPPED) for word, name in shipped(each)["spellings"].items()}
    then = {"spellings": spellings, "final_totals": "true", "publish": "at-close", "loose_setup": True}
    stored = {name: value for name, value in settings.items() if name not in ("roles", "abilities")}
    return dict(to_builtins(fill(RuleSet, rules | then | stored, key)))
