"""The store's copy of a thread on a forum, read with as few requests as will do."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime, timedelta

from msgspec.structs import replace

from ...data.game import Game
from ...data.posts import Post
from ...data.storage.store import PageMark, Store, StoredThread, digest
from ...errors import ThreadError
from ...parsers.copies.merging import WHOLE_THREAD, ThreadCopy, merge_copies
from ...parsers.engines.known import ENGINES
from ...parsers.pages.entries import Page
from ...scraper.access import Access
from ...scraper.paging import Forum
from ...scraper.post_counts import fill_missing_posts, has_queued_post, shortfall
from ...scraper.session import shown_url
from ...scraper.walk import UNCOUNTED, FetchedPage, fetch_page, ids_in, listing, read_back
from .last_page import page_digest, topic_unchanged_at
from .mirror import START, Mirror

# By default, a thread may lose half its posts between two reads, within these bounds.
_FEW_DELETIONS, _MANY_DELETIONS = 10, 100
_CLOCKS_APART = timedelta(seconds=5)  # a forum can have several servers


class ForumMirror(Mirror):
    def __init__(self, game: Game, access: Access, store: Store) -> None:
        super().__init__(game, store)
        copy = self.copy
        self._source = shown_url(game.thread)
        self._settings = _settings_digest(game, access)
        self._look: FetchedPage | None = None  # the last page from `is_unchanged`, for `read` to reuse
        self.resumes = bool(copy and copy.settings == self._settings)
        if copy and self.resumes:
            url = _with_password(copy.url, game.thread)
            self.forum = Forum(url, access, copy.engine, copy.per_page, copy.date_order)
        else:
            self.forum = Forum(game.thread, access)

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.forum.session.close()

    def hand_over(self, game: Game, access: Access) -> None:
        """Mark the stored posts as read for a game whose names were taken from those very posts."""
        assert self.copy
        self.store.save(
            replace(self.copy, source=shown_url(game.thread), settings=_settings_digest(game, access))
        )

    def is_unchanged(self) -> bool:
        """Whether the last page is as it was. This usually takes one request, and loads no stored post."""
        if not self.copy or not self.resumes:
            return False
        last, at = self.copy.last_page, None
        if last > 1 and self.copy.engine in ENGINES and ENGINES[self.copy.engine].has_topic_api:
            at = topic_unchanged_at(self.forum, self.store.rows(PageMark, number=last)[0])
        if not at:
            self._look = fetch_page(self.forum, last)
            if page_digest(self._look.page) != self.copy.last_page_digest:
                return False
            at = self._look.at
        self.copy = replace(self.copy, read_at=max(at, self.copy.read_at))
        self.store.save(self.copy)
        return True

    def read(self, since: int | None) -> StoredThread:
        marks = self._usable_marks(since)
        look, self._look = self._look, None
        last = self.copy.last_page if self.copy and self.resumes else 1
        pages, at = read_back(self.forum, last, _pages_to_stop_at(marks, since), look)
        self.read_whole = pages[0].number == 1
        if self.read_whole:
            fill_missing_posts(self.forum, pages)
            return self._store_read(pages, self.forum.posts(pages), 0, at, checked=True)
        earlier = sum(len(ids_in(mark.posts)) for mark in marks if mark.number < pages[0].number)
        if shortfall(pages, earlier) or has_queued_post(pages):
            return self.read(START)
        if not (fitted := self._fit_to_stored(pages)):
            return self.read(START)
        fresh, start = fitted
        return self._store_read(pages, fresh, start, at, checked=since is not None)

    def _usable_marks(self, since: int | None) -> list[PageMark]:
        """Return what each page held at the last read, or nothing if the whole thread must be read."""
        if not self.resumes or since == START:
            return []
        marks = self.store.rows(PageMark)
        # The forum's pages don't fit together while it shows posts that it doesn't count.
        return [] if any(UNCOUNTED in mark.posts for mark in marks) else marks

    def _fit_to_stored(self, pages: list[Page]) -> tuple[list[Post], int] | None:
        """Return the posts of the thread's last pages, and the position of the first among the stored posts.

        Return None if they don't fit on to the stored posts, or if an author has changed their name.
        """
        places = {post.id: place for place, post in enumerate(self.posts)}
        fresh: list[Post] = []
        with suppress(ThreadError):  # it can take the other pages to tell days from months
            # Some boards repeat the opening post at the top of every page.
            fresh = [post for post in self.forum.posts(pages) if places.get(post.id) != 0]
        authors = {post.id: post.author for post in self.posts}
        renamed = any(authors.get(post.id, post.author) != post.author for post in fresh)
        start = places.get(fresh[0].id) if fresh else None
        if renamed or start is None or any(places.get(post.id, start) < start for post in fresh):
            return None
        # The first of these pages has not shifted, so its posts keep their stored numbers. A moderator is
        # shown higher numbers, which also count earlier hidden posts.
        if (extra := fresh[0].number - self.posts[start].number) > 0:
            fresh = [replace(post, number=post.number - extra) for post in fresh]
        return fresh, start

    def _store_read(
        self, pages: list[Page], fresh: list[Post], start: int, at: datetime, checked: bool
    ) -> StoredThread:
        """Store a read, in which `fresh` takes the place of the stored posts from position `start` on.

        `checked` says that the read took in every day that had not been read since it closed.
        """
        old, stored, forum = self.copy, self.posts, self.forum
        if not fresh:
            raise ThreadError(f"{forum.url} shows no posts. Check the address.")
        if not start:
            self._refuse_other_thread(fresh, forum.url, forum.url)
        replaced = ThreadCopy(stored[start:], old.read_at if old else None)
        posts = stored[:start] + merge_copies([replaced, ThreadCopy(fresh, at, WHOLE_THREAD)])
        if old and at < old.read_at - _CLOCKS_APART and posts[-1].deleted and posts != stored:
            raise ThreadError(
                f"{forum.url} gave an older copy than the store has, from a cache. Try again soon."
            )
        self._refuse_mass_deletion(posts)
        copy = StoredThread(
            source=self._source,
            settings=self._settings,
            url=forum.url,
            title=old.title if old and start else forum.title,
            engine=forum.engine,
            per_page=forum.per_page,
            date_order=forum.date_order,
            last_page=pages[-1].number,
            last_page_digest=page_digest(pages[-1]),
            changes=self._changes_after(posts),
            read_at=at,
            checked_at=old.checked_at if old and not checked else at,
            checked_through=old.checked_through if old and not checked else posts[-1].id,
        )
        numbers = {post.id: post.number for post in fresh}
        marks = [
            PageMark(page.number, listing(page), max((numbers.get(key, 0) for key in page.ids), default=0))
            for page in pages
        ]
        with self._storing(copy, posts):
            self.store.remove(PageMark, "number >= ?", pages[0].number)
            self.store.save(*marks)
        self.resumes = True
        return copy

    def _refuse_mass_deletion(self, posts: Sequence[Post]) -> None:
        had, has = (sum(not post.deleted for post in copy) for copy in (self.posts, posts))
        allowed = self.game.live.max_deletions
        if allowed is None:
            allowed = min(max(had // 2, _FEW_DELETIONS), _MANY_DELETIONS)
        if had - has > allowed:
            raise ThreadError(
                f"{self.forum.url} shows {has:,} posts, and had {had:,}. Nothing was stored: the forum may "
                f"be hiding some. If they really were deleted, put max_deletions = {had - has} under [live] "
                "in the game file for one run."
            )


def _settings_digest(game: Game, access: Access) -> str:
    # New names in the game file may follow a change of name on the forum, which shows on old pages too.
    return digest(shown_url(game.thread), str(access.zone), access.date_order, game.gm, game.players)


def _pages_to_stop_at(marks: Sequence[PageMark], since: int | None) -> dict[int, str]:
    """Return the listing of each page at which a backward read may stop: none after that of post `since`."""
    latest = None
    if since is not None:
        latest = next((mark.number for mark in marks if mark.last_post >= since), None)
    return {mark.number: mark.posts for mark in marks if latest is None or mark.number <= latest}


def _with_password(url: str, typed: str) -> str:
    """Return the stored URL with the name and password of the game file's address, which are never stored."""
    login = re.match(r"\w+://([^/?#]*@)", typed)
    return url.replace("://", f"://{login[1]}", 1) if login else url
