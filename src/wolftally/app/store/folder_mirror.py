"""The store's copy of a thread of saved pages.

Every save is kept until the GM sets it aside, so saving over a file loses nothing.
"""

from datetime import UTC, datetime

import msgspec
from msgspec.structs import replace

from ...data.game import Game
from ...data.posts import Post, Thread
from ...data.saves import Save
from ...data.storage.posts import remove_posts, save_posts
from ...data.storage.store import GAME_ID, KeptSave, Store, StoredThread
from ...parsers.copies.merging import ThreadCopy, merge_into_stored
from ...scraper.access import Access
from ...scraper.saved.folder import Folder
from ...scraper.saved.thread import join_saves
from ...scraper.source import file_errors
from ..loading.paths import beside
from .mirror import Mirror

_LONG_AGO = datetime(1970, 1, 1, tzinfo=UTC)


class FolderMirror(Mirror):
    """Mirrors a folder of saved pages. Files cost no requests, so every read takes in the whole folder."""

    def __init__(self, game: Game, access: Access, store: Store) -> None:
        super().__init__(game, store)
        self._access, self._saved = access, Thread([])

    @property
    def thread(self) -> Thread:
        return replace(self._saved, posts=self.posts)

    def is_unchanged(self) -> bool:
        return False

    def read(self, since: int | None) -> StoredThread:
        path, old = beside(self.game, self.game.thread), self.copy
        rows = self.store.rows(KeptSave)
        with file_errors(path):
            folder = Folder(path)
            set_aside = folder.set_aside()
        earlier = [msgspec.json.decode(row.save, type=Save) for row in rows]
        saves = folder.saves(self._access, [save for save in earlier if save.digest not in set_aside])
        url = folder.address.thread if folder.address else ""
        if not (old and url and old.url == url):
            in_files = [post for save in saves if save.files for post in save.posts]
            self._refuse_other_thread(in_files, url, str(path))
        thread = join_saves(folder, saves)
        # The store can also hold what polls of the forum saw, before or after these saves.
        taken_out = [save.digest for save in earlier if save.digest in set_aside]
        held = _as_now_saved(self.posts, join_saves(folder, earlier), thread) if taken_out else self.posts
        stored = ThreadCopy(held, old.read_at if old else None)
        posts = merge_into_stored(stored, thread.posts, newer=False)
        read_at = thread.read_at or _LONG_AGO
        copy = StoredThread(
            source=self.game.thread,
            settings="",  # so that the forum is read from its start, if the game goes back to its address
            url=url,
            title=thread.title,
            engine=thread.engine,
            per_page=None,
            date_order=None,
            last_page=thread.pages[-1].number,
            last_page_digest="",
            changes=self._changes_after(posts),
            read_at=read_at,
            checked_at=read_at,
            checked_through=posts[-1].id,
        )
        kept = [KeptSave(save.digest, msgspec.json.encode(save).decode()) for save in saves]
        with self._storing(copy, posts):
            self.store.save(*(set(kept) - set(rows)))
            if taken_out:
                self._forget(taken_out, posts)
        self._saved, self.read_whole = thread, True
        return copy

    def _forget(self, digests: list[str], posts: list[Post]) -> None:
        """Remove these saves from the store, with every post and revision that `posts` no longer has."""
        for digest in digests:
            self.store.remove(KeptSave, "digest = ?", digest)
        remove_posts(self.store.db, GAME_ID)
        save_posts(self.store.db, GAME_ID, posts, ())


def _as_now_saved(stored: list[Post], before: Thread, now: Thread) -> list[Post]:
    """Return the stored posts as they would be if the pages that were taken out had never been saved.

    A post that differs from what the saves made of it `before` was also seen by a poll, so it is kept.
    """
    was, remaining = ({post.id: post for post in thread.posts} for thread in (before, now))

    def is_from_saves(post: Post) -> bool:
        saved = was.get(post.id)
        return bool(saved and _history(saved) == _history(post))

    undone = (remaining.get(post.id) if is_from_saves(post) else post for post in stored)
    return [post for post in undone if post]


def _history(post: Post) -> tuple[str, int, bool]:
    return post.html, len(post.earlier), post.deleted
