"""Reads the lines that wolftally wrote for the GM: the opening of a day, and who may not take part."""

import re
from collections.abc import Sequence
from itertools import pairwise

from ...data.results.update import SIGNATURE, SILENCED_LABEL
from ..tallies.listing import Directory, PlainLine

_OPENS_A_DAY = re.compile(r"Day \d+ begins")
_LISTS_THE_LIVING = re.compile(r"Alive \(\d+\):")


def is_our_opening(lines: Sequence[PlainLine]) -> bool:
    """Whether the post opens a day and lists the living in the very words of wolftally's update."""
    return any(
        _OPENS_A_DAY.fullmatch(one) and _LISTS_THE_LIVING.match(other)
        for one, other in pairwise(_texts(lines))
    )


def read_silenced(lines: Sequence[PlainLine], directory: Directory) -> list[str] | None:
    """Return the names, or None if the post is no such update. An update names everyone who is silenced."""
    texts = _texts(lines)
    start = next((place for place, text in enumerate(texts) if _OPENS_A_DAY.fullmatch(text)), None)
    if start is None:
        return None
    names = named_as_silenced(lines[start:], directory)
    return names if names or any(SIGNATURE in text for text in texts[:start]) else None


def named_as_silenced(lines: Sequence[PlainLine], directory: Directory) -> list[str]:
    """Return the names on the first line that says who may not take part."""
    line = next((text for text in _texts(lines) if text.startswith(f"{SILENCED_LABEL}:")), "")
    return [part.text for part in directory.split(line.partition(":")[2]) if part.kind == "name"]


def _texts(lines: Sequence[PlainLine]) -> list[str]:
    return [line.text.strip("*# ") for line in lines]
