"""Whether two copies of a post say the same, and what to keep where they don't."""

from datetime import datetime

from msgspec.structs import replace

from ..data.posts import Post, Revision


def fingerprint(html: str) -> str:
    """Equal for two bodies that differ only in markup that varies between fetches."""
    return " ".join(html.split())


def revise(older: Post, newer: Post, seen: datetime | None = None) -> Post:
    """The newer copy, with the older one's text among its revisions. `seen` is when that was read."""
    earlier = older.earlier
    if older.html != newer.html and fingerprint(older.html) != fingerprint(newer.html):
        earlier += (Revision(older.html, seen),)
    known = {revision.html for revision in earlier}
    earlier += tuple(revision for revision in newer.earlier if revision.html not in known)
    numbers = dict.fromkeys((*older.former_numbers, older.number, *newer.former_numbers))
    former_numbers = tuple(number for number in numbers if number != newer.number)
    return replace(newer, earlier=earlier, former_numbers=former_numbers)
