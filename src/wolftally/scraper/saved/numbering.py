"""Keeping to the forum's post numbers, though only some pages are saved again after a deletion.

A deletion lowers the numbers of all later posts. Pages that were saved before it still show the old numbers.
"""

from collections.abc import Container, Sequence

from msgspec.structs import replace

from ...data.posts import Post
from ...data.saves import Save
from ...parsers.copies.merging import ThreadCopy, merge_copies


def without_skips(posts: list[Post], breaks: Container[int]) -> list[Post]:
    """Number each standing post one above the last, unless a post may be missing between the two.

    `breaks` has the place of each post after which another may be missing.
    """
    renumbered, skipped = [], 0
    previous: Post | None = None  # the last standing post, if no break has come since
    for place, post in enumerate(posts):
        if not post.deleted:
            skipped += post.number - previous.number - 1 if previous else 0
            previous = post
        renumbered.append(replace(post, number=post.number - skipped) if skipped else post)
        previous = None if place in breaks else previous
    if not skipped:
        return posts
    return merge_copies([ThreadCopy(renumbered)])  # this fits the deleted posts between the new numbers


def pages_with_an_unseen_deletion(posts: Sequence[Post], oldest_first: Sequence[Save]) -> range:
    """Return the pages among which a post has been deleted since they were saved, if a later page shows that.

    The sign is a page that has lower numbers than the posts before it add up to. A page that was saved after
    that page, and has the right numbers, clears itself and every page before it.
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
    cleared = (number for number, (rank, _) in newest.items() if number < first and rank > too_low[first])
    return range(max(cleared, default=min(newest) - 1) + 1, first)
