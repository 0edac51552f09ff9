"""Changes that a forum makes to a post, which are no edit by its author.

The store keeps the texts as they were served, and these are worked out from them at each count.
"""

import re
from collections.abc import Sequence, Set
from datetime import datetime, timedelta
from functools import reduce

from msgspec.structs import replace

from ...data.posts import FLAGGED, Gap, Post, Revision, Thread
from .revisions import fingerprint, revise

_RULE = re.compile(r"(?=<hr\b)")
_MINUTE = timedelta(minutes=1)  # MyBB shows no seconds


def as_written(thread: Thread, grew_last: Set[tuple[str, int]] = frozenset()) -> Thread:
    """`grew_last` has each post's id and revision that was still the thread's last when it was seen."""
    if thread.engine is None:  # an export names no engine, and may hold flagged posts
        return _unflagged(thread)
    from ..engines.known import ENGINES

    engine = ENGINES[thread.engine]
    if engine.merges_posts:
        return replace(thread, posts=_unmerged(thread, grew_last))
    return _unflagged(thread) if engine.hides_flagged_posts else thread


def _unflagged(thread: Thread) -> Thread:
    """A hidden post whose text is known is as good as deleted. Any other may hold a vote."""
    posts, gaps = list(thread.posts), list(thread.gaps)
    for place, post in enumerate(posts):
        if post.html != FLAGGED and not post.earlier:
            continue
        known = tuple(revision for revision in post.earlier if revision.html != FLAGGED)
        if post.html != FLAGGED:
            again = len(known) < len(post.earlier) and known and known[-1].html == post.html
            posts[place] = replace(post, earlier=known[:-1] if again else known)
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
    """MyBB adds a member's second post in a row to the first, after a rule. Each becomes a post again."""
    posts: list[Post] = []
    following = None
    for post in reversed(thread.posts):
        posts += reversed(_parts(post, following, thread.read_at, grew_last)) if post.earlier else [post]
        following = following if post.deleted else post
    return posts[::-1]


def _parts(
    post: Post, following: Post | None, read_at: datetime | None, grew_last: Set[tuple[str, int]]
) -> list[Post]:
    texts = [*post.earlier, Revision(post.html, read_at, post.edited)]
    pieces = [_RULE.split(text.html) for text in texts]
    births = [0]  # the revision in which each part first shows
    for step in range(1, len(texts)):
        old, new = pieces[step - 1], pieces[step]
        if len(old) == len(new):
            continue
        appended = len(new) > len(old) and fingerprint("".join(new[: len(old)])) == fingerprint("".join(old))
        if appended and _came_last(post, texts, step, following, (post.id, step - 1) in grew_last):
            births.append(step)
        elif len(births) > 1:
            return [post]  # the parts can no longer be told apart
    if len(births) == 1:
        return [post]
    cuts = [0, *(len(pieces[step - 1]) for step in births[1:]), len(pieces[-1])]
    parts = []
    for nth, born in enumerate(births):
        # Before the first merge, all of the text is the first part's.
        ends = (cuts[nth + 1] if step >= births[1] else None for step in range(born, len(texts)))
        own = ["".join(each[cuts[nth] : end]) for each, end in zip(pieces[born:], ends, strict=True)]
        noted = not nth and texts[0].edited
        part = reduce(revise, (replace(post, html=html, earlier=(), edited=noted) for html in own))
        part = replace(
            part, edited=noted or bool(part.earlier), edited_at=post.edited_at if part.earlier else None
        )
        if nth:
            url = post.url and post.url.replace("#", f"&part={nth + 1}#", 1)
            part = _timed(replace(part, id=f"{post.id}.{nth + 1}", url=url), post, texts, born, following)
        parts.append(part)
    return parts


def _came_last(
    post: Post, texts: Sequence[Revision], step: int, following: Post | None, was_last: bool
) -> bool:
    """The forum merges only into the thread's last post. The same text added to any other is an edit."""
    if not following or not following.time:
        return was_last or not following
    answered, before = following.time + _MINUTE, texts[step - 1].seen
    signs = [*(text.seen for text in texts[step:-1]), post.edited_at]
    by = min(filter(None, signs), default=None)
    return (was_last or bool(before and before < answered)) and (by is None or by < answered)


def _timed(part: Post, post: Post, texts: Sequence[Revision], born: int, following: Post | None) -> Post:
    """It came after the last read that lacked it, and by the edit note, the next post and the next read."""
    if not post.time:
        return part
    first = max(texts[born - 1].seen or post.time, post.time)
    shown = [
        time
        for time in (post.edited_at, following.time if following else None)
        if time and time + _MINUTE > first
    ]
    ends = [texts[born].seen, *(time + _MINUTE - timedelta(seconds=1) for time in shown)]
    last = max(min(filter(None, ends), default=first), first)
    # The note dates the latest change alone.
    noted = post.edited_at if born == len(texts) - 1 and post.edited_at in shown else None
    return replace(part, time=min(max(noted or first, first), last), between=(first, last))
