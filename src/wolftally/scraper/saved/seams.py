"""Whether one saved page follows straight on from another.

A deletion pulls the first post of each later page back onto the page before. If that page was saved before
the deletion, and the next one after it, the post is on neither, and the numbers show no gap.
"""

from collections.abc import Iterator, Sequence
from datetime import timedelta
from itertools import pairwise

from msgspec import Struct

from ...data.posts import Post
from ...data.saves import Save
from ...parsers.engines.engine import Engine
from .order import slots

_SITTING = timedelta(minutes=5)  # pages saved this close together are taken to show one moment


class Seam(Struct, frozen=True):
    """A join between two saved pages, where nothing stood between the posts with ids `left` and `right`.

    `rank` is the place in time of the older of the two saves.
    """

    left: str
    right: str
    rank: int


class _Shift(Struct, frozen=True):
    """Between the saves of these two ranks, a post was deleted on this page or an earlier one."""

    before: int
    after: int
    page: int
    on_the_page: bool  # the page's first post stayed, so the deletion was on no earlier page


def unbroken_runs(save: Save, engine: Engine) -> list[list[Post]]:
    """Return the page's own posts, cut wherever their numbers skip.

    XenForo's quick reply adds only the three newest posts to the open page, however many are new.
    """
    runs = [save.own_posts[:1]]
    for before, post in pairwise(save.own_posts):
        if post.number > before.number + 1 and not engine.hides_numbers:
            runs.append([])
        runs[-1].append(post)
    return runs


def sound_seams(oldest_first: Sequence[Save], engine: Engine) -> Iterator[Seam]:
    """Yield a seam for each two saves of neighbouring pages that no post is thought to have slid between."""
    by_page: dict[int, list[tuple[int, Save]]] = {}
    for rank, save in enumerate(oldest_first):
        by_page.setdefault(save.number, []).append((rank, save))
    shifts = [shift for saves in by_page.values() for shift in _shifts(saves, engine)]
    for number, saves in by_page.items():
        relevant = [shift for shift in shifts if not shift.on_the_page or shift.page <= number]
        for rank, left in saves:
            if engine.hides_numbers and not left.more:
                continue  # the page may have grown since, and the numbers can't tell
            for next_rank, right in by_page.get(number + 1, ()):
                first = right.own_posts[0]
                numbers_meet = engine.hides_numbers or first.number <= left.posts[-1].number + 1
                if numbers_meet and not _deletion_between(oldest_first, rank, next_rank, relevant):
                    yield Seam(left.posts[-1].id, first.id, min(rank, next_rank))


def _deletion_between(
    oldest_first: Sequence[Save], left_rank: int, right_rank: int, shifts: Sequence[_Shift]
) -> bool:
    """Whether a deletion may have come after the save of the left page and before the save of the right."""
    if left_rank >= right_rank:
        return False
    left, right = oldest_first[left_rank], oldest_first[right_rank]
    overlapping = (shift for shift in shifts if shift.before < right_rank and left_rank < shift.after)
    if right.at - left.at > _SITTING:
        return any(overlapping)
    # Within one sitting, only a deletion that certainly came between the two saves counts.
    return any(
        _no_later(left, oldest_first[shift.before]) and shift.after <= right_rank for shift in overlapping
    )


def _no_later(save: Save, other: Save) -> bool:
    return save.reading <= other.reading and save.at <= other.at


def _shifts(saves: list[tuple[int, Save]], engine: Engine) -> Iterator[_Shift]:
    """Yield a shift wherever the posts moved between two successive saves of one page."""
    for (before, older), (after, newer) in pairwise(saves):
        old, new = slots(older, engine), slots(newer, engine)
        moved = [new[slot] != old[slot] for slot in sorted(old.keys() & new.keys())]
        if any(moved):
            yield _Shift(before, after, newer.number, on_the_page=not moved[0])
