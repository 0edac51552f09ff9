"""Checking a read against the forum's own count of posts, and finding those that it put on no page."""

from collections.abc import Sequence
from itertools import pairwise

from ..errors import ThreadError
from ..parsers.pages.entries import Page
from .paging import Forum


def shortfall(pages: Sequence[Page], earlier: int = 0) -> int:
    """How many posts the forum counts that are neither on these pages nor among the `earlier` ones."""
    counted = {entry.id for page in pages for entry in page.entries if not entry.uncounted}
    return max(0, (pages[-1].total or 0) - earlier - len(counted))


def has_queued_post(pages: Sequence[Page]) -> bool:
    """Whether a post of the reader's own awaits approval. The forum shows it, and doesn't count it."""
    return any(entry.uncounted for page in pages for entry in page.entries)


def make_whole(forum: Forum, pages: Sequence[Page]) -> None:
    """`pages` are all of the thread's. Posts that fell between them are added, or the read is refused."""
    queued = has_queued_post(pages)
    if queued:
        if shortfall(pages):
            _bridge_the_middle(forum, pages)
        for before, page in pairwise(pages):
            page.offset = (before.offset or 0) + len(before.entries)
    if lacking := shortfall(pages):
        total = pages[-1].total or 0
        advice = (
            "A post of this account awaits approval, which hides another. Have it approved."
            if queued
            else "If the account that reads it ignores anyone, stop ignoring them. Or try again later."
        )
        raise ThreadError(f"{forum.url} has {total:,} posts, but shows only {total - lacking:,}. {advice}")


def _bridge_the_middle(forum: Forum, pages: Sequence[Page]) -> None:
    """phpBB counts its way to early pages from the start, and to late ones from the end.

    The reader's own unapproved posts are shown and not counted, so as many others are left out where the two
    meet. The last page that is counted from the start, and the first from the end, reach across that.
    """
    middle = (pages[-1].total or 0) // 2
    for offset in (middle, middle + 1):
        bridge = forum.fetch_from(offset) if shortfall(pages) else None
        homes = {entry.id: page for page in pages for entry in page.entries}
        for before, entry in pairwise(bridge.entries if bridge else ()):
            if entry.id not in homes and before.id in homes:
                page = homes[entry.id] = homes[before.id]
                page.entries.insert(page.ids.index(before.id) + 1, entry)
