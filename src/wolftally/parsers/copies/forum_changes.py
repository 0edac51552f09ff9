"""Undoing the changes that a forum makes to posts, so that they don't pass for edits by the author.

The store keeps the texts as they were served, and the forum's changes are undone afresh at each count.
"""

import re
from collections.abc import Sequence, Set
from datetime import datetime, timedelta
from functools import reduce

from msgspec.structs import replace

from ...data.posts import FLAGGED, Gap, Post, Revision, Thread
from .revisions import fingerprint, revise

_BEFORE_HR = re.compile(r"(?=<hr\b)")
_MINUTE = timedelta(minutes=1)  # MyBB shows no seconds


def as_written(thread: Thread, grew_last: Set[tuple[str, int]] = frozenset()) -> Thread:
    """Return the thread as its authors wrote it, with merged posts split and flagged posts' texts restored.

    `grew_last` has the id and revision index of each post that ended the thread at one read, and had changed
    by the next.
    """
    if thread.engine is None:  # an export names no engine, and may hold flagged posts
        return _unflagged(thread)
    from ..engines.known import ENGINES

    engine = ENGINES[thread.engine]
    if engine.merges_posts:
        return replace(thread, posts=_unmerged(thread, grew_last))
    return _unflagged(thread) if engine.hides_flagged_posts else thread


def _unflagged(thread: Thread) -> Thread:
    """Replace the placeholders of posts that flags have hidden.

    A hidden post whose text is known is treated as deleted. Any other may hold a vote, so it becomes a gap.
    """
    posts, gaps = list(thread.posts), list(thread.gaps)
    for place, post in enumerate(posts):
        if post.html != FLAGGED and not post.earlier:
            continue
        known = tuple(revision for revision in post.earlier if revision.html != FLAGGED)
        if post.html != FLAGGED:
            restored_unchanged = len(known) < len(post.earlier) and known and known[-1].html == post.html
            posts[place] = replace(post, earlier=known[:-1] if restored_unchanged else known)
        elif known:
            posts[place] = replace(post, html=known[-1].html, earlier=known[:-1], deleted=True)
        elif not post.deleted:
            advice = (
                f"Post {post.number} by {post.author} is hidden by flags, and may hold a vote. "
                "Ask the forum's staff to restore it, or to say what it holds."
            )
            gaps.append(Gap(post.number - 1, post.number + 1, advice, author=post.author))
    return replace(thread, posts=posts, gaps=tuple(gaps))


def _unmerged(thread: Thread, grew_last: Set[tuple[str, int]]) -> list[Post]:
    """Return the posts with each merged post split into its parts.

    MyBB adds a member's second post in a row to the first, after a horizontal rule.
    """
    posts: list[Post] = []
    following = None  # the next post that still stands
    for post in reversed(thread.posts):
        posts += reversed(_parts(post, following, thread.read_at, grew_last)) if post.earlier else [post]
        following = following if post.deleted else post
    return posts[::-1]


def _parts(
    post: Post, following: Post | None, read_at: datetime | None, grew_last: Set[tuple[str, int]]
) -> list[Post]:
    """Return the posts that the forum merged into this post, or the post alone if it merged none."""
    texts = [*post.earlier, Revision(post.html, read_at, post.edited)]
    pieces = [_BEFORE_HR.split(text.html) for text in texts]
    added_in = [0]  # for each part, the index of the revision that first shows it
    for step in range(1, len(texts)):
        old, new = pieces[step - 1], pieces[step]
        if len(old) == len(new):
            continue
        appended = len(new) > len(old) and fingerprint("".join(new[: len(old)])) == fingerprint("".join(old))
        if appended and _came_last(post, texts, step, following, (post.id, step - 1) in grew_last):
            added_in.append(step)
        elif len(added_in) > 1:
            return [post]  # the parts can no longer be told apart
    if len(added_in) == 1:
        return [post]
    cuts = [0, *(len(pieces[step - 1]) for step in added_in[1:]), len(pieces[-1])]
    parts = []
    for nth, added in enumerate(added_in):
        # Before the first merge, all of the text is the first part's.
        ends = (cuts[nth + 1] if step >= added_in[1] else None for step in range(added, len(texts)))
        versions = ["".join(each[cuts[nth] : end]) for each, end in zip(pieces[added:], ends, strict=True)]
        part = _with_versions(post, versions, had_edit_note=nth == 0 and texts[0].edited)
        if nth:
            url = post.url and post.url.replace("#", f"&part={nth + 1}#", 1)
            part = _timed(replace(part, id=f"{post.id}.{nth + 1}", url=url), post, texts, added, following)
        parts.append(part)
    return parts


def _with_versions(post: Post, versions: list[str], *, had_edit_note: bool) -> Post:
    """Return the post with these texts as its history, oldest first.

    It counts as edited only if the texts differ, or if it had an edit note before any merge.
    """
    part = reduce(revise, (replace(post, html=html, earlier=(), edited=had_edit_note) for html in versions))
    return replace(
        part, edited=had_edit_note or bool(part.earlier), edited_at=post.edited_at if part.earlier else None
    )


def _came_last(
    post: Post, texts: Sequence[Revision], step: int, following: Post | None, was_last: bool
) -> bool:
    """Whether the revision at `step` can have been made while the post was the thread's last.

    The forum merges only into the last post, so the same text added to any other post is an edit.
    """
    if not following or not following.time:
        return was_last or not following
    next_post_by = following.time + _MINUTE
    old_text_seen = texts[step - 1].seen
    upper_bounds = [*(text.seen for text in texts[step:-1]), post.edited_at]
    changed_by = min(filter(None, upper_bounds), default=None)
    seen_while_last = was_last or bool(old_text_seen and old_text_seen < next_post_by)
    return seen_while_last and (changed_by is None or changed_by < next_post_by)


def _timed(part: Post, post: Post, texts: Sequence[Revision], added: int, following: Post | None) -> Post:
    """Return a later part of a merged post, with the span of time in which it was added.

    The part came after the last read that lacked it, and no later than the edit note, the next post and the
    next read. `added` is the index in `texts` of the revision that first shows it.
    """
    if not post.time:
        return part
    first = max(texts[added - 1].seen or post.time, post.time)
    shown = [
        time
        for time in (post.edited_at, following.time if following else None)
        if time and time + _MINUTE > first
    ]
    ends = [texts[added].seen, *(time + _MINUTE - timedelta(seconds=1) for time in shown)]
    last = max(min(filter(None, ends), default=first), first)
    # The edit note gives the time of the latest change only.
    noted = post.edited_at if added == len(texts) - 1 and post.edited_at in shown else None
    return replace(part, time=min(max(noted or first, first), last), between=(first, last))
