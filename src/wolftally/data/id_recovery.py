"""Finding the stored ids of the posts in a copy that lacks the forum's ids."""

from collections.abc import Sequence

from msgspec.structs import replace

from .posts import Post


def with_stored_ids(stored: Sequence[Post], fresh: list[Post]) -> list[Post]:
    """A copy without the forum's ids goes by post numbers, which shift when a post is deleted."""
    known = {post.id: post for post in stored}
    shared = [(known[post.id], post) for post in fresh if post.id in known]
    if not stored or (shared and all(a.author == b.author or a.html == b.html for a, b in shared)):
        return fresh
    if has_forum_ids(stored) and has_forum_ids(fresh) and shared:
        return fresh
    from rapidfuzz.distance import Levenshtein  # slow to load, and a poll doesn't need it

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
