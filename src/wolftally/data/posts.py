"""A thread and its posts. These and the game file are the only facts that a count rests on."""

import re
from datetime import datetime
from zlib import crc32

from msgspec import Struct

# Stands for the text of a Discourse post that flags have hidden. The forum lets no player write this class.
FLAGGED = '<p class="wolftally-flagged">The forum has hidden this post.</p>'


class Revision(Struct, frozen=True, gc=False):
    """A text that a post held before its present one."""

    html: str
    seen: datetime | None = None
    edited: bool = False  # whether the post already bore an edit note then


class Post(Struct, frozen=True, gc=False):
    number: int
    author: str
    html: str
    id: str = ""  # the forum's own id; where a source has no ids, the post's number
    time: datetime | None = None  # UTC; None where no zone is known
    edited: bool = False
    edited_at: datetime | None = None
    url: str | None = None
    # The time as the page shows it, kept only where no zone is known.
    local_time: datetime | None = None
    # The first and last instant that the post can be from, where `time` is not exact to the minute.
    between: tuple[datetime, datetime] | None = None
    earlier: tuple[Revision, ...] = ()  # the texts that the post held before, oldest first
    deleted: bool = False  # seen once, and gone from the forum since
    last_seen: datetime | None = None  # of a deleted post: when it was last known to be there

    @property
    def note(self) -> str:
        """A label that sets this post apart from another post with the same number."""
        return "deleted" if self.deleted else "added later" if "." in self.id else ""

    @property
    def forum_id(self) -> str:
        """The id without a part number. The later parts of a merged post have ids such as "5012.2"."""
        return self.id.partition(".")[0]

    @property
    def ref(self) -> dict[str, object]:
        """The keys by which an entry of the game file names this post."""
        return {"post": self.number, "id": self.id}

    @property
    def digest(self) -> str:
        """A short hash of the post's words and tags, without the attributes, which saving a page alters."""
        plain = re.sub(r"(?<=<\w)(\w*)[^<>]*|\s+", r"\1", self.html)
        return f"{crc32(plain.encode(errors='replace')):08x}"

    @property
    def texts(self) -> list[str]:
        """Every body that the post is known to have had, oldest first."""
        return [*(revision.html for revision in self.earlier), self.html]


class SavedPage(Struct, frozen=True):
    """The newest save of one of a thread's pages."""

    number: int
    url: str | None
    first: int  # the numbers of its first and last post
    last: int
    pages: int  # how many pages the thread had by then
    read_at: datetime | None  # when the page was loaded, as far as that is known


class PageToSave(Struct, frozen=True):
    number: int
    url: str | None
    why: str  # a sentence for the user


class Gap(Struct, frozen=True):
    """A stretch of the thread that this copy may not show as it stood at the end of its day."""

    after: int  # the number of the last post before the gap
    before: int  # the number of the first post after the gap
    advice: str  # what may be missing, and which pages to save again
    pages: tuple[int, ...] = ()  # the numbers of those pages
    author: str | None = None  # whose post is missing, if that is known


class Thread(Struct, frozen=True):
    """Posts in the forum's order. Numbers never fall, and only a deleted or merged post shares its number."""

    posts: list[Post]
    title: str = ""
    url: str | None = None
    engine: str | None = None
    read_at: datetime | None = None  # when the forum was last read, where that is known
    gaps: tuple[Gap, ...] = ()
    pages: tuple[SavedPage, ...] = ()  # empty unless the thread was read from saved pages
    dated_by_file: bool = False  # `read_at` is only a file's date, which copying can have made later
    unseen_deletion: tuple[int, ...] = ()  # one of these saved pages has lost a post since it was saved
    has_a_shorter_save: bool = False  # a save lacks the last post: it is misdated, or that post was deleted
