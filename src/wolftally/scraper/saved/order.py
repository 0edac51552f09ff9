"""Putting saved pages in order of age. Files' dates can lie, so what the pages hold outweighs them."""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from itertools import pairwise
from operator import itemgetter

from msgspec.structs import replace

from ...data.posts import Post
from ...data.saves import Save
from ...parsers.engines.engine import Engine

_NEVER = datetime.min.replace(tzinfo=UTC)
SAME_BATCH = timedelta(seconds=2)  # files this close in date were copied or unpacked together


def oldest_first(saves: Sequence[Save], engine: Engine) -> list[Save]:
    """Return the saves from oldest to newest.

    If a save shows an earlier state of the thread than a save with an earlier date, then its own date is
    wrong. It goes before the save that proves this, and loses that date.
    """
    places: list[tuple[int, bool, Save]] = []  # sorted by rank, with a misdated save first within a rank
    newest: dict[int, Save] = {}  # the newest save of each page that the thread still has
    by_page: dict[int, list[tuple[int, Save]]] = {}
    last = 0  # how many pages the thread has, by the newest save whose date is believed
    for rank, save in enumerate(_by_date(saves)):
        # A save of the last page also says that there are no later pages.
        pages = [save.number] if save.more else [number for number in newest if number >= save.number]
        signs = {number: _compare(save, newest[number], last, engine) for number in pages if number in newest}
        is_misdated = min(signs.values(), default=0) < 0 and max(signs.values()) <= 0
        if is_misdated:
            rivals = (pair for number in signs for pair in by_page[number])
            later_saves = (pair for pair in rivals if _compare(save, pair[1], last, engine) < 0)
            rank, other = min(later_saves, key=itemgetter(0))
            save = replace(save, at=min(save.at, other.at), read_at=save.read_at if save.by_clock else None)
        else:
            for number in signs:
                del newest[number]
            newest[save.number], last = save, save.last
        places.append((rank, not is_misdated, save))
        by_page.setdefault(save.number, []).append((rank, save))
    return [save for *_, save in sorted(places, key=lambda place: (*place[:2], _progress(place[2])))]


def slots(save: Save, engine: Engine) -> dict[int, int]:
    """Return the post id in each place on the page.

    A deletion moves later posts, which have higher ids, up into those places.
    """
    if engine.hides_numbers:
        return {place: int(post.id) for place, post in enumerate(save.posts)}
    return {post.number: int(post.id) for post in reversed(save.posts)}


def _by_date(saves: Sequence[Save]) -> list[Save]:
    """Sort the saves by date. Saves with almost the same date go by reading, and then by their content."""
    by_date = sorted(saves, key=lambda save: save.at)
    slack = timedelta() if all(save.by_clock for save in saves) else SAME_BATCH
    batches = [[by_date[0]]]
    for before, save in pairwise(by_date):
        if save.at - before.at > slack:
            batches.append([])
        batches[-1].append(save)
    return [save for batch in batches for save in sorted(batch, key=lambda s: (s.reading, _progress(s)))]


def _progress(save: Save) -> tuple[int, int, int, int]:
    """Return a sort key for how far the thread had come when the page was saved."""
    edits = sum(post.edited for post in save.posts)
    return save.last, save.newest, edits, min(save.files.values(), default=0)


def _compare(save: Save, other: Save, last: int, engine: Engine) -> int:
    """Return 1 if `save` shows a later state of the thread than `other`, -1 if an earlier, and 0 if unsure.

    `other` is a save of the same page or of a later page. The thread is now believed to have `last` pages.
    """
    if (save.by_clock and other.by_clock) or not engine.posts:
        return 0
    same_page = save.number == other.number
    if save.newest > other.newest:
        return 1
    if same_page:
        theirs = slots(other, engine)
        moves = [ours - theirs[slot] for slot, ours in slots(save, engine).items() if slot in theirs]
        if max(moves, default=0) > 0:
            return 1
        if any(moves):  # with the same last post or with more pages, a deleted post has been restored
            return -1 if save.newest < other.newest and save.last <= other.last else 0
    copies = {post.id: post for post in other.posts}
    both = [(post, copies[post.id]) for post in save.posts if post.id in copies]
    if any(ours.number < copy.number or _edit_state(ours) > _edit_state(copy) for ours, copy in both):
        return 1
    # A save that ends sooner may instead have had its last posts deleted. The next new post will show that.
    has_fewer_pages = same_page and save.last < min(other.last, last)
    ends_sooner = has_fewer_pages or (not save.more and save.newest < other.newest)
    return -1 if ends_sooner or any(_edit_state(ours) < _edit_state(copy) for ours, copy in both) else 0


def _edit_state(post: Post) -> tuple[bool, datetime]:
    return post.edited, post.edited_at or _NEVER
