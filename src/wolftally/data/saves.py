"""A page of a thread as it was saved at one time. A store keeps every save, as files get saved over."""

from datetime import datetime

from msgspec import Struct

from .posts import Post


class Save(Struct, frozen=True, kw_only=True):
    """One save of one page. It is stored as JSON, so give a new field a default, and rename no field."""

    digest: str  # of the file's bytes
    number: int  # of the page
    last: int  # the highest page number that the page shows
    posts: list[Post]
    listed: tuple[str, ...] = ()  # ids of posts that the page says are elsewhere
    hidden: tuple[str, ...] = ()  # ids of the page's posts that players don't see
    numbered: tuple[str, ...] = ()  # ids of the hidden posts for which players see a numbered placeholder
    uncounted: tuple[str, ...] = ()  # ids of the hidden posts that the forum's count of posts leaves out
    total: int | None = None  # the forum's count of the thread's posts
    at: datetime  # the best guess at when the page was loaded, by which saves are put in order
    read_at: datetime | None  # when the page was loaded, if that is sure enough to close a day by
    by_clock: bool  # the page itself says when it was loaded, so the file's date doesn't matter
    reading: int = 0  # which reading of the folder first found this save, counting from 1
    files: dict[str, int] = {}  # each file that holds this save now, with the file's date in nanoseconds

    @property
    def more(self) -> bool:
        """Whether the thread had pages after this one."""
        return self.last > self.number

    @property
    def own_posts(self) -> list[Post]:
        """The page's posts, without the opening post that a question thread repeats on every page."""
        return [post for post in self.posts if post.number > 1 or self.number == 1] or self.posts

    @property
    def newest(self) -> int:
        """The highest post id on the page. Forums give out ids in rising order."""
        return max(int(post.id) for post in self.posts)
