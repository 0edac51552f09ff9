"""Keeping to the forum's post numbers, though only some pages are saved again after a deletion.

A deletion lowers the numbers of all later posts. Pages that were saved before it still show the old numbers.
"""

from collections.abc import Container, Sequence

from msgspec.structs import replace

from ...data.posts import Post
from ...data.saves import Save
from ...parsers.copies.merging import ThreadCopy, merge_copies


def without_skips(posts: list[Post], oldest_first: Sequence[Save], breaks: Container[int]) -> list[Post]:
    """Lower the old numbers that follow a newer save, so that they run on from it.

    `breaks` has the place of each post after which another may be missing, and where a skip is kept.
    """
    last_seen = {post.id: rank for rank, save in enumerate(oldest_first) for post in save.posts}
    renumbered, skipped = [], 0
    previous: Post | None = None  # the last standing post, if no break has come since
    for place, post in enumerate(posts):
        if not post.deleted:
            if previous and last_seen[previous.id] > last_seen[post.id]:
                skipped += post.number - previous.number - 1
            previous = post
        renumbered.append(replace(post, number=post.number - skipped) if skipped else post)
        previous = None if place in breaks else previous
    if not skipped:
        return posts
    return merge_copies([ThreadCopy(renumbered)])  # this fits the deleted posts between the new numbers


def pages_with_an_unseen_deletion(posts: Sequence[Post], oldest_first: Sequence[Save]) -> range:
    """Return the pages among which a post has been deleted since they were saved, if a later page shows that.

    The sign is a page that has lower numbers than the posts before it add up to. A page that has been saved
    since, and has the right numbers, clears itself and every page before it.
    """
    numbers = {post.id: post.number for post in posts if not post.deleted}
    newest = {save.number: (rank, save) for rank, save in enumerate(oldest_first)}
    too_low = {
        number: rank
        for number, (rank, save) in newest.items()
        if any(post.number < numbers.get(post.id, 0) for post in save.own_posts)
    }
    if not too_low:
        return range(0)
    first = min(too_low)

    def not_cleared(since: int) -> range:
        cleared = (number for number, (rank, _) in newest.items() if number < first and rank > since)
        return range(max(cleared, default=min(newest) - 1) + 1, first)

    # If every page has been cleared since the first sign, a second post has been deleted meanwhile.
    return not_cleared(min(too_low.values())) or not_cleared(too_low[first])
