"""Merging copies of a thread into one list of posts, with what was edited or deleted between them."""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from heapq import heappop, heappush

from msgspec import Struct
from msgspec.structs import replace

from ...data.id_recovery import with_stored_ids
from ...data.posts import Post, Revision
from .revisions import revise

_SLACK = timedelta(minutes=1)  # some pages leave the seconds out of a post's time


class Stretch(Struct, frozen=True):
    """The part of a thread between two posts, given by their ids. None is the thread's start or its end."""

    after: str | None = None
    before: str | None = None


WHOLE_THREAD = (Stretch(),)


class ThreadCopy(Struct, frozen=True):
    """What one reading saw of a thread."""

    posts: Sequence[Post]
    seen: datetime | None = None
    # The stretches in which the thread had no posts but `posts`. Their ends may be posts of other copies.
    shows_whole: Sequence[Stretch] = ()


def merge_copies(
    oldest_first: Sequence[ThreadCopy], order: Sequence[str] | None = None, *, renumber: bool = False
) -> list[Post]:
    """Return every post once, in its latest version and with its earlier texts. A post is known by its id.

    A post is marked as deleted if a later copy lacks it and shows its place whole. Copies that don't overlap,
    such as single pages, can't show where their posts belong, so they need the `order` of all the ids.
    With `renumber`, no two standing posts share a number, even if that shifts all the later numbers.
    """
    merged: dict[str, Post] = {}
    last_seen: dict[str, int] = {}
    for rank, copy in enumerate(oldest_first):
        for post in copy.posts:
            older = merged.setdefault(post.id, post)
            if older != post:
                merged[post.id] = _joined(older, post, oldest_first[last_seen[post.id]].seen)
            last_seen[post.id] = rank
    order = _order_shown(oldest_first) if order is None else order
    posts = [merged[post_id] for post_id in order]
    for place, (post, rank) in enumerate(zip(posts, _last_shown_whole(oldest_first, order), strict=True)):
        if last_seen[post.id] < rank and not post.deleted:
            posts[place] = replace(post, deleted=True, last_seen=oldest_first[last_seen[post.id]].seen)
    return _with_deleted_fitted(list(_with_rising_numbers(posts, step=1 if renumber else 0)))


def merge_into_stored(stored: ThreadCopy, posts: list[Post], *, newer: bool) -> list[Post]:
    """Merge posts that may have come from another source than the stored copy, and may lack the forum's ids.

    Unless they are known to be `newer`, they say nothing of the stored posts before and after them.
    """
    fresh = with_stored_ids(stored.posts, posts)
    copy = ThreadCopy(fresh, shows_whole=WHOLE_THREAD) if newer else _copy_of_unknown_age(fresh, stored.posts)
    return merge_copies([stored, copy])


def _copy_of_unknown_age(fresh: list[Post], stored: Sequence[Post]) -> ThreadCopy:
    """Return a copy that can be merged as the newest without undoing what the stored posts know better."""
    known, present = {post.id: post for post in stored}, {post.id for post in fresh}
    places = {post.id: place for place, post in enumerate(stored)}
    head = stored[: places.get(fresh[0].id, 0)]
    tail = stored[places.get(fresh[-1].id, len(stored)) :]
    before = [post for post in head if post.id not in present and not post.deleted]
    after = [post for post in tail if post.id not in present and not post.deleted]
    # If the copy's first post has moved up into the numbers of the posts before it, those posts are gone.
    starts_later = bool(before) and before[-1].number < fresh[0].number
    posts = [_completed(post, known[post.id], bool(after)) if post.id in known else post for post in fresh]
    stretch = Stretch(fresh[0].id if starts_later else None, fresh[-1].id)
    return ThreadCopy(posts, shows_whole=[stretch])


def _completed(post: Post, stored: Post, copy_ends_sooner: bool) -> Post:
    """Fill in a post from its stored version, as its copy may be older, or lack a zone or links."""
    if copy_ends_sooner:
        post = replace(post, number=stored.number, deleted=stored.deleted, last_seen=stored.last_seen)
    if post.html != stored.html and post.html in stored.texts and len(post.earlier) < len(stored.earlier):
        return replace(stored, number=post.number)
    if stored.time and not post.time:
        post = replace(post, time=stored.time, between=stored.between, local_time=None)
    if stored.edited and not post.edited:
        post = replace(post, edited=True, edited_at=stored.edited_at)
    return replace(post, url=post.url or stored.url)


def _joined(older: Post, newer: Post, older_seen: datetime | None) -> Post:
    """Return the newer version of a post, with the older version's texts and the closer of their times."""
    post = revise(older, newer, older_seen)
    if newer.edited and not older.edited and not post.earlier:
        # The edit left the words alone. Without this revision, only the edit note would remain.
        post = replace(post, earlier=(Revision(older.html),))
    # "5 hours ago" is vaguer than the "2 minutes ago" that the same post once showed.
    if post.between and older.time:
        first, last = older.between or (older.time, older.time)
        start, end = post.between
        if start <= last and first <= end and last - first < end - start:
            return replace(post, time=older.time, between=older.between)
    return post


def _order_shown(oldest_first: Sequence[ThreadCopy]) -> list[str]:
    """Return the ids in the newest copy's order. A post that it lacks stays behind the post it followed."""
    order: list[str] = []
    for copy in oldest_first:
        shown = dict.fromkeys(post.id for post in copy.posts)
        lacking: dict[str | None, list[str]] = {}  # by the id that they follow; None is the thread's start
        last_shown = None
        for post_id in order:
            if post_id in shown:
                last_shown = post_id
            else:
                lacking.setdefault(last_shown, []).append(post_id)
        order = lacking.get(None, [])
        for post_id in shown:
            order += post_id, *lacking.get(post_id, ())
    return order


def _last_shown_whole(oldest_first: Sequence[ThreadCopy], order: Sequence[str]) -> Iterator[int]:
    """Yield for each post the rank of the newest copy that shows its place whole, or 0 if no copy does.

    The thread is swept once, as each page that was saved while it was the last has a stretch to the end.
    """
    places = {post_id: place for place, post_id in enumerate(order)}
    starting: dict[int, list[tuple[int, int]]] = {}
    for rank, copy in enumerate(oldest_first):
        for stretch in copy.shows_whole:
            start = 0 if stretch.after is None else places[stretch.after] + 1
            end = len(order) if stretch.before is None else places[stretch.before]
            starting.setdefault(start, []).append((-rank, end))
    begun = [(0, len(order))]  # a heap of stretches, with the newest on top
    for place in range(len(order)):
        for entry in starting.get(place, ()):
            heappush(begun, entry)
        while begun[0][1] <= place:
            heappop(begun)
        yield -begun[0][0]


def _with_rising_numbers(posts: list[Post], step: int) -> Iterator[Post]:
    """Number each standing post at least `step` above the last, as copies disagree after a deletion."""
    number = -1
    for post in posts:
        if not post.deleted:
            number = max(post.number, number + step)
        yield post if post.deleted or post.number == number else replace(post, number=number)


def _with_deleted_fitted(posts: list[Post]) -> list[Post]:
    """Fit each deleted post between the post before it and the next post that still stands."""
    fitted = list(posts)
    following = 0  # the place of the next standing post
    for place, post in enumerate(posts):
        if post.deleted:
            if following <= place:
                standing = (later for later in range(place, len(posts)) if not posts[later].deleted)
                following = next(standing, len(posts))
            after = posts[following] if following < len(posts) else None
            fitted[place] = _fitted(post, fitted[place - 1] if place else None, after)
    return fitted


def _fitted(post: Post, before: Post | None, after: Post | None) -> Post:
    """Return a deleted post with its number and time kept between its neighbours'.

    Neither can be read from the forum again.
    """
    number = min(post.number, after.number) if after else post.number
    post = replace(post, number=max(number, before.number) if before else number)
    if before and after and before.time and after.time and before.time <= after.time:
        # The forum's zone may have changed since the post was read.
        if not post.time or not before.time - _SLACK <= post.time <= after.time + _SLACK:
            return replace(post, time=before.time, between=(before.time, after.time), local_time=None)
    elif before and before.time and not post.time:
        return replace(post, time=before.time, local_time=None)
    return post
