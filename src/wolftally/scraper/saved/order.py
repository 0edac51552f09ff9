"""Which of two saves is the older. Files' dates can lie, so what the pages hold outweighs them."""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from itertools import pairwise
from operator import itemgetter

from msgspec.structs import replace

from ...data.posts import Post
from ...data.saves import Save
from ...parsers.engines.engine import Engine

_NEVER = datetime.min.replace(tzinfo=UTC)
_SAME_BATCH = timedelta(seconds=2)  # files this close in date were copied or unpacked together


def oldest_first(saves: Sequence[Save], engine: Engine) -> list[Save]:
    """A save whose posts are older than its date goes before the save that proves it, and loses that date."""
    places: list[tuple[int, bool, Save]] = []
    newest: dict[int, tuple[int, Save]] = {}  # of each page that the thread still has
    by_page: dict[int, list[tuple[int, Save]]] = {}
    for rank, save in enumerate(_by_date(saves)):
        pages = [save.number] if save.more else [number for number in newest if number >= save.number]
        signs = {number: _compare(save, newest[number][1], engine) for number in pages if number in newest}
        behind = min(signs.values(), default=0) < 0 and max(signs.values()) <= 0
        if behind:
            near = (pair for number in signs for pair in by_page[number])
            rank, other = min(
                (pair for pair in near if _compare(save, pair[1], engine) < 0), key=itemgetter(0)
            )
            save = replace(save, at=min(save.at, other.at), read_at=save.read_at if save.by_clock else None)
        else:
            for number in signs:
                del newest[number]
            newest[save.number] = rank, save
        places.append((rank, not behind, save))
        by_page.setdefault(save.number, []).append((rank, save))
    return [save for *_, save in sorted(places, key=lambda place: (*place[:2], _progress(place[2])))]


def slots(save: Save, engine: Engine) -> dict[int, int]:
    """The id in each place on the page. A deletion moves later posts, with higher ids, up into them."""
    if engine.hides_numbers:
        return {place: int(post.id) for place, post in enumerate(save.posts)}
    return {post.number: int(post.id) for post in reversed(save.posts)}


def _by_date(saves: Sequence[Save]) -> list[Save]:
    by_date = sorted(saves, key=lambda save: save.at)
    slack = timedelta() if all(save.by_clock for save in saves) else _SAME_BATCH
    batches = [[by_date[0]]]
    for before, save in pairwise(by_date):
        if save.at - before.at > slack:
            batches.append([])
        batches[-1].append(save)
    return [save for batch in batches for save in sorted(batch, key=lambda s: (s.reading, _progress(s)))]


def _progress(save: Save) -> tuple[int, int, int, int]:
    """How far the thread had come when the page was saved."""
    edits = sum(post.edited for post in save.posts)
    return save.last, save.newest, edits, min(save.files.values(), default=0)


def _compare(save: Save, other: Save, engine: Engine) -> int:
    """1 if it shows a later thread than `other`, -1 if an earlier one, and 0 if that can't be told.

    `other` is of the same page or a later one.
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
        if any(moves):  # with the same last post, a deleted one has been restored
            return -1 if save.newest < other.newest else 0
    copies = {post.id: post for post in other.posts}
    both = [(post, copies[post.id]) for post in save.posts if post.id in copies]
    if any(ours.number < copy.number or _edits(ours) > _edits(copy) for ours, copy in both):
        return 1
    # The last posts may have been deleted instead. The first post after them will show that.
    ends_sooner = (not save.more and save.newest < other.newest) or (same_page and save.last < other.last)
    return -1 if ends_sooner or any(_edits(ours) < _edits(copy) for ours, copy in both) else 0


def _edits(post: Post) -> tuple[bool, datetime]:
    return post.edited, post.edited_at or _NEVER
