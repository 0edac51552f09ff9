"""Telling whether two copies of a post say the same, and keeping the older text where they don't."""

from datetime import datetime
from hashlib import sha256

from msgspec.structs import replace

from ...data.posts import Post, Revision
from ..pages.session_ids import without_sessions


def fingerprint(html: str) -> str:
    """Return a hash of a post's body that ignores the markup that varies between fetches."""
    # A thread in JSON Lines seldom needs these modules, and they are slow to load.
    from lxml import etree

    from ..markup import elements

    walk = etree.iterwalk(elements.parse_body(without_sessions(html)), events=("start", "end"))
    # The words, with a control character wherever something that could make or unmake a vote begins or ends.
    parts = []
    for event, element in walk:
        if elements.is_changing(element):
            if event == "start":
                walk.skip_subtree()
        else:
            tests = (
                elements.is_foreign,
                elements.is_bold,
                elements.is_struck,
                elements.is_heading,
                elements.is_hidden,
            )
            parts += [chr(mark) for mark, test in enumerate(tests, 1) if test(element)]
            parts.append("\7" * elements.breaks_line(element))
            if size := elements.font_size(element):
                parts.append(f"\6{size:g}\6")
            if event == "start":
                parts.append(element.text or "")
        if event == "end":
            parts.append(element.tail or "")
    lines = (" ".join(line.split()) for line in "".join(parts).replace("\u200b", "").split("\7"))
    return sha256("\n".join(filter(None, lines)).encode()).hexdigest()


def revise(older: Post, newer: Post, seen: datetime | None = None) -> Post:
    """Return the newer copy of a post, with the older text among its revisions if the two differ.

    `seen` is when the older copy was read.
    """
    earlier = older.earlier
    if older.html != newer.html and fingerprint(older.html) != fingerprint(newer.html):
        earlier += (Revision(older.html, seen, older.edited),)
    known = {revision.html for revision in earlier}
    earlier += tuple(revision for revision in newer.earlier if revision.html not in known)
    return replace(newer, earlier=earlier)
