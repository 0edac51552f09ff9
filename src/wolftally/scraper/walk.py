"""Reading a thread's pages as they stood at one moment, while players post and delete."""

from collections.abc import Callable, Mapping
from datetime import UTC, datetime

from msgspec import Struct

from ..data.posts import Post, Thread
from ..errors import ThreadError
from ..parsers.pages.entries import Page
from ..parsers.pages.walls import NoSuchThread
from .paging import Forum
from .post_counts import has_queued_post, make_whole
from .progress import page_progress

_MOST_TRIES = 6
UNCOUNTED = "?"  # in a listing


class Look(Struct, frozen=True):
    """A page, and a time no later than when the forum served it."""

    page: Page
    at: datetime


def clock() -> datetime:
    return datetime.now(UTC)


def look_at(forum: Forum, number: int) -> Look:
    """Fetch a page. Its time is the earlier of our clock and the forum's, so that no day closes too soon."""
    asked = clock()
    try:
        page = forum.fetch(number)
    except NoSuchThread:
        # Deletions can take the last page away, and not every forum gives another in its place.
        if number == 1:
            raise
        page = forum.fetch(1)
    return Look(page, min(asked, page.fetched or asked))


def listing(page: Page) -> str:
    """Each post's id and number, which change when a deletion shifts the page, and whether it is hidden."""
    marks = (UNCOUNTED if entry.uncounted else "!" * entry.hidden for entry in page.entries)
    return "".join(f"{e.id}#{e.number or ''}{mark} " for e, mark in zip(page.entries, marks, strict=True))


def ids_in(listed: str) -> list[str]:
    """The posts of a `listing`."""
    return [item.partition("#")[0] for item in listed.split()]


def read_whole(forum: Forum) -> Thread:
    pages, at = read_back(forum, 1, {})
    make_whole(forum, pages)
    return Thread(forum.posts(pages), forum.title, forum.url, forum.engine, at)


def read_from_end(
    forum: Forum, is_enough: Callable[[list[Post], list[Post]], bool]
) -> tuple[list[Post], Thread]:
    """The posts of the first page, and the thread's last pages, as far back as they are wanted.

    `is_enough` is given the first page's posts, and those of the earliest page read so far.
    """
    first = look_at(forum, 1)
    head = forum.posts([first.page])

    def is_start(page: Page) -> bool:
        return is_enough(head, forum.posts([page]))

    look = look_at(forum, first.page.last) if first.page.more else first
    pages, at = read_back(forum, look.page.number, {}, look, is_start)
    if has_queued_post(pages):
        return head, read_whole(forum)  # a queued post hides another, which only the whole thread shows
    if pages[0].number == 1:
        make_whole(forum, pages)
    return head, Thread(forum.posts(pages), forum.title, forum.url, forum.engine, at)


def read_back(
    forum: Forum,
    last: int,
    known: Mapping[int, str],
    look: Look | None = None,
    far_enough: Callable[[Page], bool] | None = None,
) -> tuple[list[Page], datetime]:
    """The pages from the latest `known` one that has not shifted (or the first) to the end, as they
    stood at the moment returned. `last` is where the end is thought to be, and `look` that page if at hand.

    A deletion slides a post from one page to another, and neither shows it. But it moves the last page's
    posts too, so that page is read before the others, and again after them until it has held still.
    """
    pages: list[Page] = []
    for _ in range(_MOST_TRIES):
        end, look = _find_end(forum, last, look or look_at(forum, last)), None
        held = {page.number: listing(page) for page in pages[-1:]}
        if end and (walked := _walk_back(forum, end.page, {**known, **held}, far_enough)):
            pages = [page for page in pages if page.number < walked[0].number] + walked
            if len(walked) == 1:
                return pages, end.at
        last = end.page.number if end else last
    raise ThreadError(
        f"The pages of {forum.url} do not fit together: posts keep being deleted, or the forum does not "
        "give the page that is asked for. Try again, or use saved pages."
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


def _walk_back(
    forum: Forum, end: Page, known: Mapping[int, str], far_enough: Callable[[Page], bool] | None
) -> list[Page] | None:
    def is_start(page: Page) -> bool:
        before = known.get(page.number)
        held_still = bool(before and listing(page).startswith(before))
        return page.number == 1 or held_still or bool(far_enough and far_enough(page))

    if is_start(end):
        return [end]
    pages, seen = [end], set(end.ids)
    with page_progress() as advance:
        while not is_start(pages[-1]):
            number = pages[-1].number - 1
            page = forum.fetch(number)
            # One that takes itself for the last is an old copy, from before it was full.
            if page.number != number or not page.more or (page.entries and seen.issuperset(page.ids)):
                return None
            pages.append(page)
            seen.update(page.ids)
            advance(len(pages), max(len(pages), end.number - max(known, default=1) + 1))
    return pages[::-1]
