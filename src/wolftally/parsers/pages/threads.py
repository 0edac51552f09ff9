"""Turning pages as they were read into posts, with their numbers, times and links settled."""

from collections.abc import Sequence, Set
from datetime import tzinfo

from msgspec.structs import replace

from ...data.posts import Post
from ...errors import ThreadError
from ..dates.times import clocks_of, read_moments
from ..engines.engine import Engine
from .entries import Page


def posts_by_page(pages: Sequence[Page], zone: tzinfo | None, orders: list[str]) -> list[list[Post]]:
    """Return the posts of each page. `orders` are the possible orders of day, month and year.

    The pages must be in the thread's order, as the times on one page can settle the times on the next.
    """
    clocks = clocks_of(pages, orders, zone)
    timed = [(e.time, clock) for page, clock in zip(pages, clocks, strict=True) for e in page.entries]
    moments = iter(read_moments(timed))
    per_page = max((page.per_page or len(page.entries) for page in pages), default=0)
    address = next((page.address for page in pages if page.address), None)
    return [
        [
            Post(
                number=number,
                author=entry.author,
                html=entry.html,
                id=entry.id,
                time=moment.time,
                edited=entry.edited,
                edited_at=clock.edit_time(entry.edited_at),
                url=address.post(entry.id, number) if address else None,
                local_time=moment.local_time,
                between=moment.between,
            )
            for entry, number, moment in zip(page.entries, _numbers(page, per_page), moments, strict=False)
        ]
        for page, clock in zip(pages, clocks, strict=True)
    ]


def as_players_see(
    posts: list[Post], hidden: Set[str], engine: Engine, numbered: Set[str] = frozenset()
) -> list[Post]:
    """Return the posts whose ids are not `hidden`, renumbered to close any gaps that hidden posts leave.

    The hidden posts in `numbered` keep their numbers, as the players see placeholders for them.
    """
    if not hidden:
        return posts
    seen = []
    number = posts[0].number - 1  # the forum's number for the last visible post
    skipped = 0  # hidden posts since that post
    freed = 0  # numbers that hidden posts have taken up so far
    for post in posts:
        if post.id in hidden:
            skipped += post.id not in numbered
            continue
        if not engine.hides_numbers:
            freed += min(skipped, max(post.number - number - 1, 0))
        number, skipped = post.number, 0
        seen.append(replace(post, number=number - freed))
    return seen


def _numbers(page: Page, per_page: int) -> list[int]:
    """Return the number of each post on the page. A post that shows none is numbered from its neighbours."""
    if page.engine.can_reverse:
        _refuse_newest_first(page)
    shown = ((index, entry.number) for index, entry in enumerate(page.entries) if entry.number is not None)
    if first := next(shown, None):
        index, first_number = first
        if index == 1 and page.number > 1:  # an article's opening post heads every page
            return [1, *_numbers(replace(page, entries=page.entries[1:]), per_page)]
        number = first_number - index - 1
    else:
        _refuse_newest_first(page)
        number = (page.number - 1) * per_page if page.offset is None else page.offset
    numbers = []
    for entry in page.entries:
        number = number + 1 if entry.number is None else entry.number
        numbers.append(number)
    return numbers


def _refuse_newest_first(page: Page) -> None:
    ids = [int(post_id) for post_id in page.ids]
    if len(ids) > (1 if page.engine.can_reverse else 2) and ids == sorted(ids, reverse=True):
        raise ThreadError(
            "The forum shows the newest post first. Choose oldest first in your settings there, and read "
            "the thread again."
        )
