"""One list of posts from all the saves, with what was edited or deleted between them."""

from collections.abc import Sequence
from datetime import timedelta
from itertools import pairwise

from msgspec.structs import replace

from ...data.posts import Post
from ...data.saves import Save
from ...parsers.engines.engine import Engine
from ...parsers.pages.threads import as_players_see
from ...parsers.revisions import revise
from .seams import Seam

_DISORDER = timedelta(hours=2)  # the most that a change of the clocks can put posts out of order


def merge_saves(oldest_first: Sequence[Save], seams: Sequence[Seam], engine: Engine) -> list[Post]:
    """A post was deleted if a later save, or a seam between two, shows nothing where it stood."""
    kept: dict[str, Post] = {}
    last_seen: dict[str, int] = {}
    for rank, save in enumerate(oldest_first):
        for post in save.posts:
            known = kept.get(post.id)
            kept[post.id] = revise(known, post, oldest_first[last_seen[post.id]].at) if known else post
            last_seen[post.id] = rank
    posts = _in_order(list(kept.values()), oldest_first)
    places = {post.id: place for place, post in enumerate(posts)}
    shown = [(places[seam.left], places[seam.right], seam.rank) for seam in seams]
    for rank, save in enumerate(oldest_first):
        # Of a Discourse topic, only the answer with the first post says which others there are.
        if engine.posts or (save.posts[0].number == 1 and not save.listed):
            start = -1 if save.number == 1 else places[save.own_posts[0].id]
            shown.append((start, places[save.posts[-1].id] if save.more else len(posts), rank))
    for start, end, rank in shown:
        for place in range(start + 1, end):
            if last_seen[posts[place].id] < rank:
                posts[place] = replace(posts[place], deleted=True)
    return _renumber(posts)


def without_hidden(posts: list[Post], saves: Sequence[Save], engine: Engine) -> tuple[list[Post], list[Post]]:
    """All the posts under the numbers that players see, and those of them that players have seen."""
    if not any(save.hidden for save in saves):
        return posts, posts
    from ...data.storage.posts import merge_posts

    hidden_now = {post.id: post.id in save.hidden for save in saves for post in save.posts}
    once_seen = {post.id for save in saves for post in save.posts if post.id not in save.hidden}
    standing = [post for post in posts if not post.deleted]
    shown = as_players_see(standing, {post for post, hidden in hidden_now.items() if hidden}, engine)
    numbered = merge_posts(posts, shown, lambda _, newer: newer)
    return numbered, [post for post in numbered if post.id in once_seen]


def _in_order(posts: list[Post], saves: Sequence[Save]) -> list[Post]:
    """By id, as deletions change numbers. Where a moderator has moved posts in, the ids are out of order."""
    by_id = sorted(posts, key=lambda post: int(post.id))
    times = [time for post in by_id if (time := post.time)]
    on_pages = all(int(a.id) < int(b.id) for save in saves for a, b in pairwise(save.posts))
    if on_pages and all(a <= b + _DISORDER for a, b in pairwise(times)):
        return by_id
    return sorted(by_id, key=lambda post: post.number)


def _renumber(posts: list[Post]) -> list[Post]:
    """Make the numbers rise, as pages saved before and after a deletion disagree on them."""
    numbered: list[Post] = []
    live = -1
    for post in posts:
        if not post.deleted:
            number = live = max(post.number, live + 1)
        elif numbered:
            number = max(min(max(post.number, live), live + 1), numbered[-1].number)
        else:
            number = 1
        numbered.append(replace(post, number=number))
    return numbered
