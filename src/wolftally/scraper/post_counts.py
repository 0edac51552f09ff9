"""Checking a read against the forum's own count of posts, and finding posts that fell between pages."""

from collections.abc import Sequence
from itertools import pairwise

from ..errors import ThreadError
from ..parsers.pages.entries import Page
from .paging import Forum


def shortfall(pages: Sequence[Page], earlier: int = 0) -> int:
    """Return how many posts the forum counts that were not read.

    `earlier` is the number of posts that are known to come before these pages.
    """
    counted = {entry.id for page in pages for entry in page.entries if not entry.uncounted}
    return max(0, (pages[-1].total or 0) - earlier - len(counted))


def has_queued_post(pages: Sequence[Page]) -> bool:
    """Whether a post by the signed-in account awaits approval. The forum shows it, but doesn't count it."""
    return any(entry.uncounted for page in pages for entry in page.entries)


def fill_missing_posts(forum: Forum, pages: Sequence[Page]) -> None:
    """Add any posts that fell between `pages`, or raise `ThreadError` if posts are still missing.

    `pages` must be all of the thread's pages. They are changed in place.
    """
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
    """Fetch the posts that phpBB leaves out in the middle of a thread, and insert them into `pages`.

    phpBB counts its way to early pages from the start, and to late pages from the end. The reader's own
    unapproved posts are shown but not counted, so as many other posts are left out where the two halves meet.
    The last page that can be counted from the start, and the first from the end, reach across that gap.
    """
    middle = (pages[-1].total or 0) // 2
    for offset in (middle, middle + 1):
        bridge = forum.fetch_from(offset) if shortfall(pages) else None
        if not bridge:
            continue
        page_of = {entry.id: page for page in pages for entry in page.entries}
        for before, entry in pairwise(bridge.entries):
            if entry.id not in page_of and before.id in page_of:
                page = page_of[entry.id] = page_of[before.id]
                page.entries.insert(page.ids.index(before.id) + 1, entry)
