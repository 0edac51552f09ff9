"""Keeping the store's copy of a thread in step with its source: a forum, or saved pages."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from functools import cached_property

from ...data.game import Game
from ...data.posts import Post, Thread
from ...data.storage.database import transaction
from ...data.storage.posts import load_posts, save_posts
from ...data.storage.store import GAME_ID, Pin, Store, StoredThread
from ...data.thread_identity import ThreadIdentity, same_thread
from ...errors import StoreError
from ...parsers.copies.forum_changes import as_written
from .post_numbers import pin_commands, pin_mentions
from .stores import store_path

START = 0  # the post number to read from, to read the whole thread
_GREW = "grew "  # starts the keys in the store's state that `grew_last` reads


class Mirror(AbstractContextManager["Mirror"]):
    """The store's copy of a thread, and the means to bring it up to date.

    A read is stored in one transaction, after its last page: all of it, or nothing.
    """

    def __init__(self, game: Game, store: Store) -> None:
        self.game, self.store, self.copy = game, store, store.copy()
        self.read_whole = False  # whether the latest read took in every page
        self.resumes = False  # whether a read can start where the last one ended

    def __exit__(self, *_: object) -> None:
        pass

    @cached_property
    def posts(self) -> list[Post]:
        return load_posts(self.store.db, GAME_ID)

    @property
    def thread(self) -> Thread:
        assert self.copy
        return stored_thread(self.copy, self.posts)

    @abstractmethod
    def is_unchanged(self) -> bool:
        """Whether a quick look finds nothing new."""

    @abstractmethod
    def read(self, since: int | None) -> StoredThread:
        """Read all that is new or has moved, and every page from that of post number `since` on.

        `since` must be early enough to take in every day that has not been read since it closed.
        """

    @contextmanager
    def _storing(self, copy: StoredThread, posts: list[Post]) -> Iterator[None]:
        """Store a read. What the caller writes within the block is part of the same transaction."""
        grew = self._changed_while_last(posts)
        known = grew_last(self.store) | grew
        before, after = (as_written(stored_thread(copy, each), known).posts for each in (self.posts, posts))
        pins = pin_mentions(self.game, self.store.rows(Pin), before, after)
        pins += list(pin_commands(pins, before, after))
        with transaction(self.store.db):
            self.store.remove(Pin)
            self.store.save(copy, *pins)
            save_posts(self.store.db, GAME_ID, posts, self.posts)
            self.store.remember("state", {f"{_GREW}{post} {revision}": "" for post, revision in grew})
            yield
        self.copy, self.posts = copy, posts

    def _changes_after(self, posts: list[Post]) -> int:
        """Return how many reads will have found something new, once `posts` are stored."""
        if not self.copy:
            return 0
        return self.copy.changes + 1 if posts != self.posts else self.copy.changes

    def _changed_while_last(self, posts: list[Post]) -> set[tuple[str, int]]:
        """Return the id and revision of the previous read's last post, if that post has changed since."""
        last = next((post for post in reversed(self.posts) if not post.deleted), None)
        now = next((post for post in reversed(posts) if last and post.id == last.id), None)
        return {(last.id, len(last.earlier))} if last and now and now.earlier != last.earlier else set()

    def _refuse_other_thread(self, fresh: Sequence[Post], url: str, where: str) -> None:
        """Raise unless the fresh posts show that this is the stored thread.

        The posts decide, because a thread's id and its forum's engine can change when the forum moves.
        """
        if not self.copy:
            return
        stored = ThreadIdentity(url=self.copy.url, posts=self.posts)
        if not same_thread(stored, ThreadIdentity(url=url, posts=fresh)):
            raise StoreError(
                f"{store_path(self.game)} holds the posts of {self.copy.url or self.copy.source}, and "
                f"{where} now shows another thread. Check thread in the game file. For a new game, move that "
                "store away, or name another as store under [live]."
            )


def grew_last(store: Store) -> set[tuple[str, int]]:
    """Return the id and revision of each post that ended the thread at one read, and changed by the next.

    `as_written` uses these to tell a merged post from an edited one where the posts have no times.
    """
    keys = (key.removeprefix(_GREW).split() for key in store.recall("state") if key.startswith(_GREW))
    return {(post, int(revision)) for post, revision in keys}


def stored_thread(copy: StoredThread, posts: list[Post]) -> Thread:
    return Thread(posts, copy.title, copy.url or None, copy.engine, copy.read_at)
