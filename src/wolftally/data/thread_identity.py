"""Whether two copies are of the same thread."""

from collections.abc import Sequence

from msgspec import Struct

from .posts import Post


class ThreadIdentity(Struct, frozen=True, kw_only=True):
    """What is known of a copy's thread. A field is empty if it is unknown or can't be trusted."""

    engine: str = ""
    id: str = ""  # the forum's own id for the thread
    url: str = ""
    title: str = ""
    posts: Sequence[Post] = ()  # under the ids that the forum gave them

    @property
    def host(self) -> str:
        return self.url.partition("//")[2].partition("/")[0].lower().removeprefix("www.")


def same_thread(one: ThreadIdentity, other: ThreadIdentity) -> bool | None:
    """Return whether two copies are of one thread, or None if nothing says. Stronger signs come first."""
    if _differ(one.engine, other.engine) or _differ(one.id, other.id):
        return False
    # Two forums can give their threads the same id. But a forum can also have several names, or move.
    if _match(one.id, other.id) and not _differ(one.host, other.host):
        return True
    known = {post.id: post for post in one.posts}
    if pairs := [(known[post.id], post) for post in other.posts if post.id in known]:
        return _are_same_posts(pairs, one, other)
    if _match(one.title, other.title):
        return True
    if _match(one.url, other.url):
        # Copies with no post in common may be two parts of a thread, or the address may have been reused.
        return None if one.posts and other.posts else True
    return False if _differ(one.url, other.url) else None


def _are_same_posts(pairs: list[tuple[Post, Post]], one: ThreadIdentity, other: ThreadIdentity) -> bool:
    """Whether the pairs of posts that share an id are really the same posts.

    Two forums can give posts the same ids, so the more the addresses differ, the more must agree.
    """
    same_authors = sum(old.author == new.author for old, new in pairs)
    any_same_text = any(not set(old.texts).isdisjoint(new.texts) for old, new in pairs)
    if _match(one.url, other.url):
        return same_authors > 0 or any_same_text
    return same_authors * 2 > len(pairs) and (any_same_text or not _differ(one.host, other.host))


def _match(one: str, other: str) -> bool:
    """Whether both values are known, and equal."""
    return bool(one) and one == other


def _differ(one: str, other: str) -> bool:
    """Whether both values are known, and unequal."""
    return bool(one and other) and one != other
