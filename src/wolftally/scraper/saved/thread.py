"""Joining the pages saved in a folder into one thread."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from ...data.posts import Post, SavedPage, Thread
from ...data.saves import Save
from ..access import Access
from .folder import Folder
from .lacking import gaps_at, possible_breaks, refuse_holes, refuse_queued
from .merging import merge_saves, without_hidden
from .numbering import pages_with_an_unseen_deletion, without_skips
from .order import SAME_BATCH, oldest_first
from .seams import sound_seams


def read_saved(path: Path, access: Access, whole: bool) -> Thread:
    folder = Folder(path)
    return join_saves(folder, folder.saves(access), whole=whole or path.is_dir())


def read_last_saved(path: Path, access: Access) -> tuple[list[Post], Thread]:
    """Return the first page's posts if it is saved, and a thread of the unbroken run of pages at the end."""
    folder = Folder(path)
    saves = folder.saves(access)
    numbers = {save.number for save in saves}
    first = max(save.last for save in saves)
    while first - 1 in numbers and first in numbers:
        first -= 1
    head = next((save.posts for save in saves if save.number == 1), [])
    run = [save for save in saves if save.number >= first] or saves
    return head, join_saves(folder, run, first=first)


def join_saves(folder: Folder, saves: Sequence[Save], *, whole: bool = True, first: int = 1) -> Thread:
    """Return the thread that the saves make, or raise `ThreadError` if it lacks a page from `first` on.

    `whole=False` lets a single saved page stand alone.
    """
    engine, as_dated = folder.engine, saves
    saves = oldest_first(as_dated, engine)
    if whole:
        refuse_holes(folder, saves, first, latest=max(as_dated, key=lambda save: (save.at, save.last)))
    seams = list(sound_seams(saves, engine))
    posts = merge_saves(saves, seams, engine) if whole else saves[0].posts
    # A Discourse topic lists its posts only in the answer that holds the first post.
    ends = [s for s in saves if not s.more and (engine.posts or s.posts[0].number == 1)]
    end = ends[-1] if ends else None
    if whole and end and first == 1:
        refuse_queued(folder, posts, saves, end)
    breaks = list(possible_breaks(posts, saves, seams, engine)) if whole and engine.posts else []
    unseen_deletion = range(0)
    # Some forums never renumber, and a moderator's pages number the hidden posts in a way of their own.
    if whole and not engine.hides_numbers and not any(save.hidden for save in saves):
        posts = without_skips(posts, saves, set(breaks))
        unseen_deletion = pages_with_an_unseen_deletion(posts, saves)
    posts, seen = without_hidden(posts, saves, engine)
    return Thread(
        seen,
        folder.title,
        folder.address.thread if folder.address else None,
        engine.name,
        # With no date to go by, no deadline later than the last post is known to have passed.
        (end.read_at or end.posts[-1].time) if end else None,
        tuple(gaps_at(breaks, posts, saves, engine)),
        tuple(_pages(folder, posts, saves, end)),
        dated_by_file=bool(end and not end.by_clock),
        unseen_deletion=tuple(unseen_deletion),
        has_a_shorter_save=bool(end and any(_ends_sooner_but_later(save, end) for save in as_dated)),
    )


def _ends_sooner_but_later(save: Save, end: Save) -> bool:
    """Whether the save lacks the thread's last post, though it is dated after `end`, which has that post."""
    return not save.more and save.newest < end.newest and save.at > end.at + SAME_BATCH


def _pages(folder: Folder, posts: list[Post], saves: Sequence[Save], end: Save | None) -> Iterator[SavedPage]:
    """Yield a summary of the newest save of each page."""
    numbers = {post.id: post.number for post in posts}
    for number, save in sorted({save.number: save for save in saves}.items()):
        if not end or number <= end.number:  # deletions can have taken the later pages away
            first, last = save.own_posts[0], save.posts[-1]
            url = folder.page_url(number)
            yield SavedPage(number, url, numbers[first.id], numbers[last.id], save.last, save.read_at)
