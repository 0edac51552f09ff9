"""Finding the stored ids of the posts in a copy that lacks the forum's ids."""

from collections.abc import Sequence

from msgspec.structs import replace

from .posts import Post


def with_stored_ids(stored: Sequence[Post], fresh: list[Post]) -> list[Post]:
    """Return the fresh posts, each under the id that the same post has among the stored posts.

    A copy without the forum's ids uses post numbers as ids, and those shift when a post is deleted.
    """
    stored_by_id = {post.id: post for post in stored}
    pairs = [(stored_by_id[post.id], post) for post in fresh if post.id in stored_by_id]
    if not stored or (pairs and all(old.author == new.author or old.html == new.html for old, new in pairs)):
        return fresh
    if has_forum_ids(stored) and has_forum_ids(fresh) and pairs:
        return fresh
    ids = _aligned_ids(stored, fresh)
    # A new post keeps its own id, with as many "+" as it takes to differ from every other id.
    taken = set(stored_by_id)
    for place, post in enumerate(fresh):
        if place not in ids:
            ids[place] = post.id
            while ids[place] in taken:
                ids[place] += "+"
            taken.add(ids[place])
    return [replace(post, id=ids[place]) for place, post in enumerate(fresh)]


def _aligned_ids(stored: Sequence[Post], fresh: list[Post]) -> dict[int, str]:
    """Line the two copies up as a diff would, and return the stored id for each matched place in `fresh`."""
    from rapidfuzz.distance import Levenshtein  # slow to load, and a poll doesn't need it

    ids: dict[int, str] = {}
    texts = ([(post.author, post.html) for post in posts] for posts in (stored, fresh))
    for block in Levenshtein.opcodes(*texts):
        places = range(block.dest_start, block.dest_end)
        for old, place in zip(stored[block.src_start : block.src_end], places, strict=False):
            if old.author == fresh[place].author or old.html == fresh[place].html:
                ids[place] = old.id
    return ids


def has_forum_ids(posts: Sequence[Post]) -> bool:
    """Whether the posts have the forum's own ids.

    A post that came without an id has its number as its id, so the first post is enough to tell.
    """
    return any(post.id != str(post.number) and not post.deleted for post in posts[:1])
