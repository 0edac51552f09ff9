"""Reading a thread's pages as they stood at one moment, while players post and delete."""

from collections.abc import Callable, Mapping
from datetime import UTC, datetime

from msgspec import Struct

from ..data.posts import Post, Thread
from ..errors import ThreadError
from ..parsers.pages.entries import Page
from ..parsers.pages.walls import NoSuchThread
from .paging import Forum
from .post_counts import fill_missing_posts, has_queued_post
from .progress import page_progress

_MOST_TRIES = 6
UNCOUNTED = "?"  # in a `listing`, marks a post that the forum shows but does not count


class FetchedPage(Struct, frozen=True):
    """A page, and a time no later than when the forum served it."""

    page: Page
    at: datetime


def clock() -> datetime:
    return datetime.now(UTC)


def fetch_page(forum: Forum, number: int) -> FetchedPage:
    """Fetch a page. Its time is the earlier of our clock and the forum's, so that no day closes too soon."""
    asked = clock()
    try:
        page = forum.fetch(number)
    except NoSuchThread:
        # Deletions can take the last page away, and not every forum serves another page in its place.
        if number == 1:
            raise
        page = forum.fetch(1)
    return FetchedPage(page, min(asked, page.fetched or asked))


def listing(page: Page) -> str:
    """Return a summary of the page's posts, such as "501#1 502#2! ", that changes if a deletion shifts them.

    It gives each post's id and number, and a mark if the post is hidden or uncounted.
    """
    items = []
    for entry in page.entries:
        hidden_mark = "!" if entry.hidden else ""
        items.append(f"{entry.id}#{entry.number or ''}{UNCOUNTED if entry.uncounted else hidden_mark} ")
    return "".join(items)


def ids_in(listed: str) -> list[str]:
    """Return the ids of the posts in a `listing`."""
    return [item.partition("#")[0] for item in listed.split()]


def read_whole(forum: Forum) -> Thread:
    pages, at = read_back(forum, 1, {})
    fill_missing_posts(forum, pages)
    return Thread(forum.posts(pages), forum.title, forum.url, forum.engine, at)


def read_from_end(
    forum: Forum, is_enough: Callable[[list[Post], list[Post]], bool]
) -> tuple[list[Post], Thread]:
    """Return the first page's posts, and a thread that holds only as many of the last pages as are wanted.

    Pages are read backwards until `is_enough` is true. It is given the first page's posts, and the posts of
    the earliest page read so far.
    """
    first = fetch_page(forum, 1)
    head = forum.posts([first.page])

    def is_start(page: Page) -> bool:
        return is_enough(head, forum.posts([page]))

    look = fetch_page(forum, first.page.last) if first.page.more else first
    pages, at = read_back(forum, look.page.number, {}, look, is_start)
    if has_queued_post(pages):
        return head, read_whole(forum)  # a queued post hides another, which only a whole read finds
    if pages[0].number == 1:
        fill_missing_posts(forum, pages)
    return head, Thread(forum.posts(pages), forum.title, forum.url, forum.engine, at)


def read_back(
    forum: Forum,
    last: int,
    known: Mapping[int, str],
    look: FetchedPage | None = None,
    far_enough: Callable[[Page], bool] | None = None,
) -> tuple[list[Page], datetime]:
    """Read the thread backwards from its end. Return the pages in order, and the moment that they show.

    `known` has the `listing` of each page from an earlier read. Reading stops at the latest known page that
    has not shifted, at a page that is `far_enough`, or at the first page. `last` is the number that the last
    page is thought to have, and `look` is that page if it has been fetched already.

    A deletion in mid-read slides a post from one page to another, so that neither page shows it. But it moves
    the last page's posts too, so that page is read before the others, and again after them until it has held
    still.
    """
    pages: list[Page] = []
    for _ in range(_MOST_TRIES):
        end = _find_end(forum, last, look or fetch_page(forum, last))
        look = None
        previous_end = {page.number: listing(page) for page in pages[-1:]}
        if end and (walked := _walk_back(forum, end.page, {**known, **previous_end}, far_enough)):
            pages = [page for page in pages if page.number < walked[0].number] + walked
            if len(walked) == 1:
                return pages, end.at
        last = end.page.number if end else last
    raise ThreadError(
        f"The pages of {forum.url} do not fit together: posts keep being deleted, or the forum does not "
        "give the page that is asked for. Try again, or use saved pages."
    )


def _find_end(forum: Forum, asked: int, look: FetchedPage) -> FetchedPage | None:
    """Return the last page, starting from `look`, which the forum served for the page number `asked`.

    Return None if the forum then serves another page than the one that it named as the last.
    """
    if look.page.number != asked:  # the thread has shrunk, or the size of a page has changed
        look = fetch_page(forum, 1)
    while look.page.more:
        asked = look.page.last
        look = fetch_page(forum, asked)
        if look.page.number != asked:
            return None
    return look


def _walk_back(
    forum: Forum, end: Page, known: Mapping[int, str], far_enough: Callable[[Page], bool] | None
) -> list[Page] | None:
    """Return the pages from where reading can stop up to `end`, or None if they don't fit together."""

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
            # An earlier page that claims to be the last is an old copy, from before it was full.
            if page.number != number or not page.more or (page.entries and seen.issuperset(page.ids)):
                return None
            pages.append(page)
            seen.update(page.ids)
            advance(len(pages), max(len(pages), end.number - max(known, default=1) + 1))
    return pages[::-1]
