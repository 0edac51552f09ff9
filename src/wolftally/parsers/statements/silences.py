"""Who may not take part today, as the update that wolftally wrote for the GM has it."""

import re
from collections.abc import Sequence

from ...data.results.update import SIGNATURE, SILENCED_LABEL
from ..tallies.listing import Directory, PlainLine

_OPENS_A_DAY = re.compile(r"Day \d+ begins")


def read_silenced(lines: Sequence[PlainLine], directory: Directory) -> list[str] | None:
    """Return the names, or None if the post is no such update. An update names everyone who is silenced."""
    texts = [line.text.strip("*# ") for line in lines]
    start = next((place for place, text in enumerate(texts) if _OPENS_A_DAY.fullmatch(text)), None)
    if start is None:
        return None
    for text in texts[start:]:
        if text.startswith(f"{SILENCED_LABEL}:"):
            return [part.text for part in directory.split(text.partition(":")[2]) if part.kind == "name"]
    return [] if any(SIGNATURE in text for text in texts[:start]) else None
