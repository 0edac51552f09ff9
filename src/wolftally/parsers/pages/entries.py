"""A page and its posts as first read. Dates and numbers are settled later, along with the other pages'."""

from datetime import datetime, tzinfo

from msgspec import Struct

from ..dates.displayed import DisplayedTime
from ..engines.engine import Engine
from .addresses import Address


class RawPost(Struct, gc=False, kw_only=True):
    id: str
    number: int | None
    author: str
    html: str
    time: datetime | DisplayedTime | None
    edited: bool
    edited_at: datetime | DisplayedTime | None
    hidden: bool = False  # deleted or unapproved: this reader sees it, and the players don't
    keeps_number: bool = False  # hidden, but the players see a numbered placeholder
    uncounted: bool = False  # hidden, and left out of the count that the forum makes its pages by


class Footer(Struct, frozen=True):
    """What a page says of the forum's clock."""

    zone: tzinfo | None = None
    offset_only: bool = False  # the zone is only today's offset, so older posts may be an hour out
    now: datetime | None = None  # the instant at which the page was made
    clock: DisplayedTime | None = None  # the forum's present time, as the page displays it


class Page(Struct, kw_only=True):
    engine: Engine
    entries: list[RawPost]
    address: Address | None = None
    key: str = ""  # the thread's id, where the page gives it
    title: str = ""
    number: int = 1
    last: int = 1  # the highest page number that this page knows of
    per_page: int | None = None
    offset: int | None = None  # how many posts come before this page
    total: int | None = None  # the forum's own count of the thread's posts, on the last page
    listed: tuple[str, ...] = ()  # ids of posts that the page says are elsewhere
    footer: Footer = Footer()
    # The dates outside the posts, which can show the order of day and month.
    other_dates: tuple[DisplayedTime, ...] = ()
    fetched: datetime | None = None  # when the forum served it, where that is known
    file_date: datetime | None = None  # of a saved page; copying the file can have made it later

    @property
    def more(self) -> bool:
        """Whether the thread has pages after this page."""
        return self.last > self.number

    @property
    def ids(self) -> list[str]:
        return [entry.id for entry in self.entries]
