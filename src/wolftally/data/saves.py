"""One saving of one page. A store keeps them all, as the GM can save over the file."""

from datetime import datetime

from msgspec import Struct

from .posts import Post


class Save(Struct, frozen=True, kw_only=True):
    """A store holds it as JSON, so a new field needs a default, and no field is renamed."""

    digest: str  # of the file's bytes
    number: int
    last: int  # the highest page that it knows of
    posts: list[Post]
    listed: tuple[str, ...] = ()  # ids of posts that the page says are elsewhere
    hidden: tuple[str, ...] = ()  # ids of those of its posts that players don't see
    uncounted: tuple[str, ...] = ()  # the same, where the forum's count of posts leaves them out
    total: int | None = None  # that count
    at: datetime  # the best guess at when it was loaded, by which saves are put in order
    read_at: datetime | None  # the same, where it is good enough to close a day by
    by_clock: bool  # the page itself says when, so the file's date doesn't matter
    reading: int = 0  # it first turned up in this reading of the folder
    files: dict[str, int] = {}  # each file that holds it now, and that file's date in nanoseconds

    @property
    def more(self) -> bool:
        return self.last > self.number

    @property
    def own_posts(self) -> list[Post]:
        """A thread of questions and answers repeats its opening post on every page."""
        return [post for post in self.posts if post.number > 1 or self.number == 1] or self.posts

    @property
    def newest(self) -> int:
        """The highest id on it. Forums give out ids in rising order."""
        return max(int(post.id) for post in self.posts)
