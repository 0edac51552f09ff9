"""Tells the web pages that wolftally wrote from a forum's pages or the user's own."""

import re
from pathlib import Path

_GENERATOR = re.compile(rb'<meta name="generator" content="wolftally (report|site)">')
_HEAD_BYTES = 300


def written_as(page: Path) -> str | None:
    """Return "report" or "site" for a page that wolftally wrote as such, and None for any other file."""
    try:
        with page.open("rb") as file:
            found = _GENERATOR.search(file.read(_HEAD_BYTES))
    except OSError:
        return None
    return found[1].decode() if found else None
