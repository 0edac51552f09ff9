"""Finds the archived game that a thread belongs to.

The posts decide, because files move, addresses change and names repeat.
"""

from collections.abc import Iterator, Sequence
from datetime import timedelta

from sqlite_utils import Database

from ...facts import Facts
from ...id_recovery import has_forum_ids, with_stored_ids
from ...posts import Post
from ...thread_identity import ThreadIdentity, same_thread
from ..posts import load_posts
from .game_files import load_game_file
from .games import GameEntry, entries

_PROBES = 12  # how many posts are looked up from the start, and how many from the rest
_MOST, _HALF = 0.75, 0.5  # shares of the shorter copy's posts
_BEYOND_CHANCE = 20  # no two games have this many posts alike
_ZONES_APART = timedelta(hours=26)  # the most that a wrong time zone can shift a post's time


def find_game(db: Database, facts: Facts, origin: str, inferred: bool) -> tuple[GameEntry, list[Post]] | None:
    """Return the archived game that these facts are another reading of, with its stored posts."""
    thread = facts.thread
    sharing = set(_games_sharing_posts(db, thread.posts))
    for entry in sorted(entries(db), key=lambda entry: entry.origin != origin):
        same_place = (origin and entry.origin == origin) or (thread.url and entry.url == thread.url)
        if same_place or entry.id in sharing:
            stored = load_posts(db, entry.id)
            if _is_game(db, entry, stored, facts, origin, inferred):
                return entry, stored
    return None


def _games_sharing_posts(db: Database, posts: Sequence[Post]) -> Iterator[int]:
    """Yield the id of each game that holds one of the first posts, or one of a sample of the rest."""
    for post in (*posts[:_PROBES], *posts[_PROBES :: len(posts) // _PROBES + 1]):
        query = "SELECT game_id FROM posts WHERE author = ? AND html = ?"
        yield from (game_id for (game_id,) in db.execute(query, [post.author, post.html]))


def _is_game(
    db: Database, entry: GameEntry, stored: list[Post], facts: Facts, origin: str, inferred: bool
) -> bool:
    """Return whether the facts are of this game. Where `same_thread` can't say, the posts' texts decide."""
    known = {post.id: post for post in stored}
    fresh = with_stored_ids(stored, facts.thread.posts)
    pairs = [(known[post.id], post) for post in fresh if post.id in known]
    by_same_author = [(old, new) for old, new in pairs if old.author == new.author]
    alike = sum(_alike(old, new) for old, new in by_same_author)
    shorter_length = min(sum(not post.deleted for post in posts) for posts in (stored, fresh))
    if alike >= _BEYOND_CHANCE and alike > _MOST * shorter_length:
        return True  # even if the thread has moved to a forum that gave its posts new ids
    same = same_thread(_identity(entry.url, stored), _identity(facts.thread.url, facts.thread.posts))
    if same is not None:
        return same and bool(by_same_author)
    if origin and entry.origin == origin:
        # The same file may by now hold the next game, so most of it must still be there.
        return len(by_same_author) >= _MOST * shorter_length and alike >= _HALF * shorter_length
    if alike < shorter_length:
        return False
    # A GM may open every game with the same few posts, so the game files must agree too.
    old, new = load_game_file(db, entry.id), facts.game
    retitled = bool(old.title and new.title and old.title != new.title)
    return inferred or entry.inferred or (set(old.players) == set(new.players) and not retitled)


def _identity(url: str | None, posts: list[Post]) -> ThreadIdentity:
    """Return a copy's identity, with its posts only if their ids can be trusted.

    The ids in a copy with no address may be made up, and two games can then have the same ids.
    """
    return ThreadIdentity(url=url or "", posts=posts if url and has_forum_ids(posts) else ())


def _alike(old: Post, new: Post) -> bool:
    """Whether two posts by one author can be the same post: they share a text, or it was edited since."""
    if old.time and new.time and abs(old.time - new.time) > _ZONES_APART:
        return False
    return not set(old.texts).isdisjoint(new.texts) or (new.edited and not old.edited)
