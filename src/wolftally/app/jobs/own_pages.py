"""Telling the pages that wolftally wrote from a forum's or the user's."""

import re
from pathlib import Path

_GENERATOR = re.compile(rb'<meta name="generator" content="wolftally (report|site)">')
_HEAD_BYTES = 300


def written_as(page: Path) -> str | None:
    """Whether the page was written as a "report" or as part of a "site". None for any other file."""
    try:
        with page.open("rb") as file:
            found = _GENERATOR.search(file.read(_HEAD_BYTES))
    except OSError:
        return None
    return found[1].decode() if found else None
