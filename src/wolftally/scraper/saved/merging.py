"""Merging saved pages into one list of posts, with what was edited or deleted between the saves."""

from collections.abc import Sequence
from datetime import timedelta
from itertools import pairwise

from ...data.posts import Post
from ...data.saves import Save
from ...parsers.copies.merging import WHOLE_THREAD, Stretch, ThreadCopy, merge_copies
from ...parsers.engines.engine import Engine
from ...parsers.pages.threads import as_players_see
from .seams import Seam, unbroken_runs

_DISORDER = timedelta(hours=2)  # the most that a change of the clocks can put posts out of order


def merge_saves(oldest_first: Sequence[Save], seams: Sequence[Seam], engine: Engine) -> list[Post]:
    """Return every post once.

    A post is marked as deleted if a later save, or a seam between two saves, shows nothing where it stood.
    """
    stretches = [_stretches(save, engine) for save in oldest_first]
    for seam in seams:
        stretches[seam.rank].append(Stretch(seam.left, seam.right))
    copies = [
        ThreadCopy(save.posts, save.at, shown) for save, shown in zip(oldest_first, stretches, strict=True)
    ]
    return merge_copies(copies, _ids_in_order(oldest_first), renumber=True)


def without_hidden(posts: list[Post], saves: Sequence[Save], engine: Engine) -> tuple[list[Post], list[Post]]:
    """Return two lists, numbered as players see them: all the posts, and the posts that players ever saw."""
    if not any(save.hidden for save in saves):
        return posts, posts
    hidden_now = {post.id: post.id in save.hidden for save in saves for post in save.posts}
    once_seen = {post.id for save in saves for post in save.posts if post.id not in save.hidden}
    standing = [post for post in posts if not post.deleted]
    hidden = {post for post, is_hidden in hidden_now.items() if is_hidden}
    shown = as_players_see(standing, hidden, engine, {post for save in saves for post in save.numbered})
    numbered = merge_copies([ThreadCopy(posts), ThreadCopy(shown, shows_whole=WHOLE_THREAD)])
    return numbered, [post for post in numbered if post.id in once_seen]


def _stretches(save: Save, engine: Engine) -> list[Stretch]:
    """Return the parts of the thread that the save shows whole."""
    # Of a Discourse topic, only the answer with the first post says which other posts there are.
    if not engine.posts and (save.posts[0].number != 1 or save.listed):
        return []
    runs = unbroken_runs(save, engine)
    return [
        Stretch(
            None if run is runs[0] and save.number == 1 else run[0].id,
            None if run is runs[-1] and not save.more else run[-1].id,
        )
        for run in runs
    ]


def _ids_in_order(saves: Sequence[Save]) -> list[str]:
    """Return the posts' ids in the thread's order. That is normally by id, as deletions change numbers.

    Where a moderator has moved posts in, the ids are out of order, and the posts' numbers decide.
    """
    latest = {post.id: post for save in saves for post in save.posts}
    by_id = sorted(latest, key=int)
    times = [time for post_id in by_id if (time := latest[post_id].time)]
    ids_rise_on_pages = all(int(a.id) < int(b.id) for save in saves for a, b in pairwise(save.posts))
    if ids_rise_on_pages and all(a <= b + _DISORDER for a, b in pairwise(times)):
        return by_id
    return sorted(by_id, key=lambda post_id: latest[post_id].number)
