"""The whole thread that a set of saves makes, or the pages that it lacks."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from pathlib import Path

from ... import limits
from ...data.posts import Gap, PageToSave, Post, SavedPage, Thread
from ...data.saves import Save
from ...errors import PagesLacking, ThreadError
from ..access import Access
from .folder import SAVE_ALL, Folder
from .merging import merge_saves, without_hidden
from .order import oldest_first
from .seams import Seam, sound_seams


def read_saved(path: Path, access: Access, whole: bool) -> Thread:
    folder = Folder(path)
    return join_saves(folder, folder.saves(access), whole=whole or path.is_dir())


def read_last_saved(path: Path, access: Access) -> tuple[list[Post], Thread]:
    """The posts of the first page if it is saved, and the unbroken run of pages that ends the thread."""
    folder = Folder(path)
    saves = folder.saves(access)
    numbers, first = {save.number for save in saves}, max(save.last for save in saves)
    while first - 1 in numbers and first in numbers:
        first -= 1
    head = next((save.posts for save in saves if save.number == 1), [])
    run = [save for save in saves if save.number >= first] or saves
    return head, join_saves(folder, run, first=first)


def join_saves(folder: Folder, saves: Sequence[Save], *, whole: bool = True, first: int = 1) -> Thread:
    """`first` is the page from which none may be lacking."""
    saves = oldest_first(saves, folder.engine)
    if whole:
        _refuse_holes(folder, saves, first)
    seams = list(sound_seams(saves, folder.engine))
    posts = merge_saves(saves, seams, folder.engine) if whole else saves[0].posts
    # A Discourse topic lists its posts only in the answer that holds the first.
    ends = [s for s in saves if not s.more and (folder.engine.posts or s.posts[0].number == 1)]
    end = ends[-1] if ends else None
    if whole and end and first == 1:
        _refuse_queued(folder, posts, saves, end)
    posts, seen = without_hidden(posts, saves, folder.engine)
    return Thread(
        seen,
        folder.title,
        folder.address.thread if folder.address else None,
        folder.engine.name,
        # With no date to go by, no deadline later than the last post is known to have passed.
        (end.read_at or end.posts[-1].time) if end else None,
        tuple(_gaps(posts, saves, seams)) if whole and folder.engine.posts else (),
        tuple(_pages(folder, posts, saves, end)),
        dated_by_file=bool(end and not end.by_clock),
    )


def named_pages(numbers: Iterable[int]) -> str:
    """As in "page 2" and "pages 2-4, 7"."""
    held = set(numbers)
    firsts = sorted(number for number in held if number - 1 not in held)
    lasts = sorted(number for number in held if number + 1 not in held)
    ranges = (str(a) if a == b else f"{a}-{b}" for a, b in zip(firsts, lasts, strict=True))
    return f"{'page' if len(held) == 1 else 'pages'} {', '.join(ranges)}"


def _pages(folder: Folder, posts: list[Post], saves: Sequence[Save], end: Save | None) -> Iterator[SavedPage]:
    numbers = {post.id: post.number for post in posts}
    for number, save in sorted({save.number: save for save in saves}.items()):
        if not end or number <= end.number:  # deletions can have taken the later ones away
            first, last = save.own_posts[0], save.posts[-1]
            url = folder.page_url(number)
            yield SavedPage(number, url, numbers[first.id], numbers[last.id], save.last, save.read_at)


def _gaps(posts: list[Post], saves: Sequence[Save], seams: Sequence[Seam]) -> Iterator[Gap]:
    """Each two neighbours that no save and no sound seam shows with nothing between them."""
    places = {post.id: place for place, post in enumerate(posts)}
    reach = [0] * len(posts)
    spans = [(save.own_posts[0].id, save.posts[-1].id) for save in saves]
    for left, right in (*spans, *((seam.left, seam.right) for seam in seams)):
        reach[places[left]] = max(reach[places[left]], places[right])
    page_of = {post.id: save.number for save in saves for post in save.posts}
    # The thread's end was seen after any deleted posts that follow it.
    reached, end = 0, max((place for place, post in enumerate(posts) if not post.deleted), default=0)
    for place, (left_post, right_post) in enumerate(pairwise(posts)):
        reached = max(reached, reach[place])
        if reached <= place < end:
            page = page_of[right_post.id]
            pages = tuple(range(max(1, min(page_of[left_post.id], page - 1)), page + 1))
            advice = (
                f"A post may be missing between posts {left_post.number} and {right_post.number}: a deletion "
                f"moved posts to another page between two saves. Save {named_pages(pages)} again."
            )
            yield Gap(left_post.number, right_post.number, advice, pages)


def _refuse_queued(folder: Folder, posts: list[Post], saves: Sequence[Save], end: Save) -> None:
    newest = {save.number: save for save in saves}
    uncounted = {post for save in newest.values() for post in save.uncounted}
    if uncounted and sum(not post.deleted and post.id not in uncounted for post in posts) < (end.total or 0):
        why = "It was saved while a post of yours awaited approval."
        raise PagesLacking(
            f"The pages in {folder.path} lack a post: the forum leaves one out while a post of yours awaits "
            "approval. Save them all again when it is approved, or while you are signed out.",
            [PageToSave(number, folder.page_url(number), why) for number in range(1, end.number + 1)],
        )


def _refuse_holes(folder: Folder, saves: Sequence[Save], first: int) -> None:
    path, hides_numbers = folder.path, folder.engine.hides_numbers
    held = {post.id for save in saves for post in save.posts}
    if lacking := {post for save in saves for post in save.listed} - held:
        raise ThreadError(
            f"{path} lacks {len(lacking):,} of the topic's posts. Give the topic's URL instead."
        )
    last = max(save.last for save in saves)
    if last > limits.PAGES:
        raise ThreadError(f"The thread in {path} has {last:,} pages, and the limit is {limits.PAGES:,}.")
    newest = {save.number: save for save in saves}
    lacked = [
        PageToSave(number, folder.page_url(number), "It has not been saved.")
        for number in range(first, last + 1)
        if number not in newest
    ]
    problems = (
        [f"{path} lacks {named_pages(p.number for p in lacked)} of {last}. {SAVE_ALL}"] if lacked else []
    )
    if lacked and last in newest:
        problems.append("To count the latest day from its own pages alone, use count --today.")
    reached = 0
    for save in sorted(saves, key=lambda save: (save.number, save.own_posts[0].number)):
        shown, before = sorted(post.number for post in save.own_posts), newest.get(save.number - 1)
        follows = before or save.number == 1  # where the page before is lacking, that has been said
        if (
            follows
            and shown[0] > reached + 1
            and not (hides_numbers and (before.more if before else reached))
        ):
            number, why = max(save.number - 1, 1), "may have grown since it was saved"
            lacked.append(PageToSave(number, folder.page_url(number), f"It {why}."))
            problems.append(
                f"Posts {reached + 1} to {shown[0] - 1} are on none of the pages in {path}. "
                f"Save page {number} again: it {why}."
            )
        if not hides_numbers and shown[-1] - shown[0] >= 2 * len(shown) + 2:
            raise ThreadError(
                f"{next(iter(save.files), path)} shows only some of posts {shown[0]} to {shown[-1]}. Save "
                "the thread's ordinary pages, without a filter or reader mode."
            )
        reached = max(reached, shown[-1])
    if lacked:
        raise PagesLacking("\n".join(problems), sorted(lacked, key=lambda page: page.number))
