"""Reading the end of a thread, back to a page that the store knows."""

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from datetime import UTC, datetime

from msgspec import Struct

from ..data.store import PageMark, digest
from ..errors import ThreadError
from ..parsers.engines.discourse import read_topic
from ..parsers.entries import Page
from ..parsers.revisions import fingerprint
from ..scraper.paging import Forum
from ..scraper.progress import page_progress
from ..scraper.topics import PER_PAGE, api_headers

_PASSES = 4


class Look(Struct, frozen=True):
    """A page, and a moment by which the forum had not yet served it."""

    page: Page
    at: datetime


def clock() -> datetime:
    return datetime.now(UTC)


def look_at(forum: Forum, number: int) -> Look:
    """The forum's clock stamps the posts. Where it is behind ours, a day is still open until it says not."""
    asked = clock()
    try:
        page = forum.fetch(number)
    except ThreadError as error:
        # Deletions can take the last page away, and not every forum gives another in its place.
        if number == 1 or "no such thread" not in str(error):
            raise
        page = forum.fetch(1)
    return Look(page, min(asked, page.fetched or asked))


def topic_unchanged_at(forum: Forum, last: PageMark) -> datetime | None:
    """A Discourse topic lists its posts' ids, which takes one request where its last page takes two."""
    asked, url = clock(), f"{forum.url}.json"
    answer = forum.session.get(url, {"Accept": "application/json", **api_headers(forum.session)})
    with suppress(ThreadError):  # a full read will explain it
        ids = read_topic(answer.text, url).post_stream.stream[(last.number - 1) * PER_PAGE :]
        if list(map(str, ids)) == re.findall(r"(\S+)#", last.posts):
            return min(asked, answer.date)
    return None


def listing(page: Page) -> str:
    return "".join(f"{entry.id}#{entry.number or ''} " for entry in page.entries)


def page_digest(page: Page) -> str:
    said = [(entry.author, entry.edited, fingerprint(entry.html)) for entry in page.entries]
    return digest(page.number, page.more, listing(page), said)


def read_back(
    forum: Forum, last: int, known: Mapping[int, str], look: Look | None = None
) -> tuple[list[Page], datetime]:
    """The pages from the latest `known` one that has not shifted (or the first) to the end, as they
    stood at the moment returned. `last` is where the end is thought to be, and `look` that page if at hand.
    """
    for _ in range(_PASSES):
        end = _find_end(forum, last, look or look_at(forum, last))
        if end and (pages := _walk_back(forum, end.page, known)):
            return pages, end.at
        look = None
    raise ThreadError(
        f"The pages of {forum.url} moved each time that they were read, or the forum does not give the page "
        "that is asked for. Nothing was stored. Try again."
    )


def _find_end(forum: Forum, asked: int, look: Look) -> Look | None:
    if look.page.number != asked:  # the thread has shrunk, or the size of a page has changed
        look = look_at(forum, 1)
    while look.page.more:
        asked = look.page.last
        look = look_at(forum, asked)
        if look.page.number != asked:
            return None
    return look


def _walk_back(forum: Forum, end: Page, known: Mapping[int, str]) -> list[Page] | None:
    def is_start(page: Page) -> bool:
        before = known.get(page.number)
        return page.number == 1 or bool(before and listing(page).startswith(before))

    if is_start(end):
        return [end]
    with page_progress() as advance:
        pages = _earlier_pages(forum, end, is_start, advance, max(known, default=1))
    # Any post that came or went meanwhile, on whichever page, has moved those of the last.
    if pages and listing(forum.fetch(end.number)).startswith(listing(end)):
        return pages
    return None


def _earlier_pages(
    forum: Forum, end: Page, is_start: Callable[[Page], bool], advance: Callable[[int, int], None], goal: int
) -> list[Page] | None:
    pages, seen = [end], set(end.ids)
    while not is_start(pages[-1]):
        number = pages[-1].number - 1
        page = forum.fetch(number)
        if page.number != number or (page.entries and seen.issuperset(page.ids)):
            return None
        pages.append(page)
        seen.update(page.ids)
        advance(len(pages), max(len(pages), end.number - goal + 1))
    return pages[::-1]
