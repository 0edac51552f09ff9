"""A thread and its posts: with the game file, the only facts."""

from datetime import datetime

from msgspec import Struct

# Stands for the text of a Discourse post that flags have hidden. The forum lets no player write this class.
FLAGGED = '<p class="wolftally-flagged">The forum has hidden this post.</p>'


class Revision(Struct, frozen=True, gc=False):
    """A text that a post held before its present one."""

    html: str
    seen: datetime | None = None
    edited: bool = False  # whether it already bore an edit note


class Post(Struct, frozen=True, gc=False):
    number: int
    author: str
    html: str
    id: str = ""  # the forum's own; a source with none uses the number
    time: datetime | None = None  # UTC; None where no zone is known
    edited: bool = False
    edited_at: datetime | None = None
    url: str | None = None
    # The time as the page shows it, kept only where no zone is known.
    local_time: datetime | None = None
    # The first and last instant that the post can be from, where `time` is not exact to the minute.
    between: tuple[datetime, datetime] | None = None
    earlier: tuple[Revision, ...] = ()  # oldest first
    deleted: bool = False  # seen once, and gone from the forum since
    last_seen: datetime | None = None  # of a deleted post: when it was last known to be there

    @property
    def note(self) -> str:
        """What sets it apart from another post with the same number."""
        return "deleted" if self.deleted else "added later" if "." in self.id else ""

    @property
    def forum_id(self) -> str:
        """The id without the part's number, which the later parts of a merged post have: "5012.2"."""
        return self.id.partition(".")[0]

    @property
    def ref(self) -> dict[str, object]:
        """The keys by which an entry of the game file names this post."""
        return {"post": self.number, "id": self.id}

    @property
    def texts(self) -> list[str]:
        """Every body that it is known to have had, oldest first."""
        return [*(revision.html for revision in self.earlier), self.html]


class SavedPage(Struct, frozen=True):
    """The newest save of one of a thread's pages."""

    number: int
    url: str | None
    first: int  # the numbers of its first and last post
    last: int
    pages: int  # how many the thread had by then
    read_at: datetime | None  # when it was loaded, as far as that is known


class PageToSave(Struct, frozen=True):
    number: int
    url: str | None
    why: str  # a sentence


class Gap(Struct, frozen=True):
    """A stretch of the thread that this copy may not show as it stood at the end of its day."""

    after: int  # the last post before it
    before: int  # the first post after it
    advice: str  # what may be missing, and which pages to save again
    pages: tuple[int, ...] = ()  # the numbers of those pages
    author: str | None = None  # where it is known whose post is missing


class Thread(Struct, frozen=True):
    """Posts in the forum's order. Numbers never fall; only a deleted or merged post may share one."""

    posts: list[Post]
    title: str = ""
    url: str | None = None
    engine: str | None = None
    read_at: datetime | None = None  # when the forum was last read, where that is known
    gaps: tuple[Gap, ...] = ()
    pages: tuple[SavedPage, ...] = ()  # where it was read from saved pages
    dated_by_file: bool = False  # `read_at` is only a file's date, which copying can have made later
