"""The list of forum engines. A page belongs to the first engine that finds posts on it."""

from . import (
    discourse,
    invision,
    mybb,
    nodebb,
    phpbb3,
    smf,
    vbulletin3,
    vbulletin4,
    vbulletin5,
    xenforo1,
    xenforo2,
)
from .engine import Engine

_MODULES = (xenforo2, xenforo1, invision, nodebb, vbulletin5, vbulletin4, vbulletin3, mybb, phpbb3, smf)
ENGINES: dict[str, Engine] = {module.ENGINE.name: module.ENGINE for module in (*_MODULES, discourse)}


def post_format(engine: str | None) -> str:
    """Return the format that a forum takes posts in. BBCode is the likeliest where the engine is unknown."""
    return ENGINES[engine].post_format if engine in ENGINES else "bbcode"
