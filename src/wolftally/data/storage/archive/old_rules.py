"""Brings a rule set that an earlier release archived up to date."""

from typing import Any

# Release 0.1.0 knew these in every rule set.
_OLD_SPELLINGS = {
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
    "sentry": "build-sentry",
    "dispenser": "build-dispenser",
    "teleporter": "build-teleporter",
    "advanced-base-sentry": "build-sentry",
    "advanced-base-dispenser": "build-dispenser",
    "advanced-base-teleporter": "build-teleporter",
}


def upgraded(settings: dict[str, Any]) -> dict[str, Any]:
    """A setting that the archive lacks gets the value by which that release behaved."""
    return {"spellings": _OLD_SPELLINGS, "final_totals": "true"} | settings
