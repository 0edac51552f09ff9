"""Joining a copy of a thread to the stored one, where the copy may be older, partial or without ids."""

from collections.abc import Callable, Sequence

from msgspec.structs import replace
from rapidfuzz.distance import Levenshtein

from ..posts import Post
from .posts import merge_posts


def join_copy(
    stored: list[Post], copy: list[Post], revise: Callable[[Post, Post], Post], *, newer: bool
) -> list[Post]:
    """Unless the copy is known to be `newer`, it says nothing of the posts before and after it."""
    fresh = with_stored_ids(stored, copy)
    if newer:
        return merge_posts(stored, fresh, revise)
    places, present = {post.id: place for place, post in enumerate(stored)}, {post.id for post in fresh}
    ends = stored[: places.get(fresh[0].id, 0)], stored[places.get(fresh[-1].id, len(stored)) :]
    before, after = ([post for post in end if post.id not in present and not post.deleted] for end in ends)
    if before and before[-1].number >= fresh[0].number:  # the first posts are gone, and the rest moved up
        before = []
    known = {post.id: post for post in stored}
    fresh = [_completed(post, known[post.id], bool(after)) if post.id in known else post for post in fresh]
    return merge_posts(stored, [*before, *fresh, *after], revise)


def with_stored_ids(stored: Sequence[Post], fresh: list[Post]) -> list[Post]:
    """A copy without the forum's ids goes by post numbers, which shift when a post is deleted."""
    known = {post.id: post for post in stored}
    shared = [(known[post.id], post) for post in fresh if post.id in known]
    if not stored or (shared and all(a.author == b.author or a.html == b.html for a, b in shared)):
        return fresh
    if has_forum_ids(stored) and has_forum_ids(fresh) and shared:
        return fresh
    ids: dict[int, str] = {}
    texts = ([(post.author, post.html) for post in posts] for posts in (stored, fresh))
    for block in Levenshtein.opcodes(*texts):
        places = range(block.dest_start, block.dest_end)
        for old, place in zip(stored[block.src_start : block.src_end], places, strict=False):
            if old.author == fresh[place].author or old.html == fresh[place].html:
                ids[place] = old.id
    taken = {*known}
    for place, post in enumerate(fresh):
        if place not in ids:
            ids[place] = post.id
            while ids[place] in taken:
                ids[place] += "+"
            taken.add(ids[place])
    return [replace(post, id=ids[place]) for place, post in enumerate(fresh)]


def has_forum_ids(posts: Sequence[Post]) -> bool:
    """A post that came without an id has its number as one, so the first post is enough to tell."""
    return any(post.id != str(post.number) and not post.deleted for post in posts[:1])


def _completed(post: Post, known: Post, ends_sooner: bool) -> Post:
    """The post with what the stored one knows better: the copy may be older, or lack a zone or a link."""
    if ends_sooner:
        post = replace(post, number=known.number, deleted=known.deleted)
    if post.html != known.html and post.html in known.texts and len(post.earlier) < len(known.earlier):
        return replace(known, number=post.number)
    if known.time and not post.time:
        post = replace(post, time=known.time, between=known.between, local_time=None)
    if known.edited and not post.edited:
        post = replace(post, edited=True, edited_at=known.edited_at)
    return replace(post, url=post.url or known.url)
