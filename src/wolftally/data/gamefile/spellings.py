"""Other ways in which a GM may type a role or an order."""

from collections.abc import Container

from msgspec.structs import replace

from ..game import Order
from ..ruleset import Phase, RuleSet

_BUILDINGS = ("sentry", "dispenser", "teleporter")
_ALSO = {
    "wolf": "werewolf",
    "blue": "blu",
    "distil": "distill",
    "paralyse": "paralyze",
    "scrutinise": "scrutinize",
    "stickybomb-launcher": "stickybomb",
    "the-sydney-sleeper": "sydney-sleeper",
    "medigun": "medi-gun",
    "übercharge": "ubercharge",
    "über-canteen": "uber-canteen",
    "uber-charge": "ubercharge",
    "crit": "crit-canteen",
    "airblast": "air-blast",
    "disguise": "disguise-kit",
    "sapper": "electro-sapper",
    "spy-check": "check",
    "base": "advanced-base",
    "build": "advanced-base",
}


def spelt(typed: str, known: Container[str]) -> str:
    name = "-".join(typed.lower().replace("_", " ").split())
    return name if name in known else _ALSO.get(name, name)


def respelt(order: Order, phase: Phase, rules: RuleSet) -> Order:
    """By day a building's name lets a guest use it; by night it builds one."""
    use = spelt(order.use, rules.abilities)
    building = (order.on or "").lower() if use == "advanced-base" else use
    if phase == "night" and building in _BUILDINGS and f"build-{building}" in rules.abilities:
        return replace(order, use=f"build-{building}", on=None)
    return order
