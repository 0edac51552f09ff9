"""Finding a thread's address on a live forum, and fetching its pages one at a time."""

import re
from collections.abc import Sequence
from contextlib import AbstractContextManager
from datetime import datetime, timedelta
from operator import attrgetter
from urllib.parse import urlsplit

from .. import limits
from ..data.posts import Post
from ..errors import ThreadError
from ..parsers.dates.displayed import ORDERS
from ..parsers.dates.times import Clock, possible_orders
from ..parsers.engines import discourse
from ..parsers.engines.engine import Engine
from ..parsers.engines.known import ENGINES
from ..parsers.pages.addresses import Address, find_address
from ..parsers.pages.entries import Page
from ..parsers.pages.reader import read_page
from ..parsers.pages.threads import as_players_see, posts_by_page
from ..parsers.pages.walls import is_discourse
from .access import Access
from .session import HttpResponse, Session, shown_url
from .topics import TopicPages

_HEAD_LENGTH = 20_000  # Discourse names itself within this many characters
_CLOCK_SLACK = timedelta(seconds=90)  # a displayed clock leaves out the seconds


class Forum(AbstractContextManager["Forum"]):
    """Fetches the pages of one thread, on any forum engine.

    `url` may be the address of any of its pages or posts. After a fetch, `url`, `engine`, `per_page` and
    `date_order` hold what was learnt. Given back to a later `Forum`, they make each `fetch` a single request
    (two on Discourse, past the first page).
    """

    def __init__(
        self,
        url: str,
        access: Access,
        engine: str | None = None,
        per_page: int | None = None,
        date_order: str | None = None,
    ) -> None:
        self.session = Session(url.strip(), access)
        self.url = shown_url(url.strip())
        self.engine = engine
        self.per_page = per_page
        self.date_order = access.date_order or date_order
        self.title = ""
        self._zone, self.is_signed_in = access.zone, bool(access.cookies)
        self._address = find_address(ENGINES[engine], [self.url]) if engine in ENGINES else None
        self._topic: TopicPages | None = None

    def __exit__(self, *_: object) -> None:
        self.session.close()

    @property
    def thread_id(self) -> str | None:
        return self._address.id if self._address else None

    def fetch(self, number: int) -> Page:
        """Return page `number`, or the page that the forum serves instead: check its `number` and `more`.

        Past the end, most forums serve the last page, and MyBB the first.
        """
        if not self._address or (self._address.by_offset and number > 1 and not self.per_page):
            first = self._discover()
            if number == 1 or not first.more:
                return first
        assert self._address
        if self.engine and ENGINES[self.engine].has_topic_api:
            self._topic = self._topic or TopicPages(self.session, self._address)
            return self._learn_from(self._topic.fetch(number))
        page = self._read(self._get(self._address.page(number, self.per_page or 0)))
        if page.key and page.key != self._address.id:
            raise ThreadError(
                f"Page {number} of {self.url} leads to another thread. If it has moved, give its new address."
            )
        page.address = self._address
        if self.per_page and page.number != number and not page.more:
            page.per_page, page.offset = self.per_page, None  # the URL's offset lies past the end
        return self._learn_from(page)

    def posts(self, pages: Sequence[Page]) -> list[Post]:
        """Return the posts on these pages, each once.

        Pass the pages together, as the dates on one page can settle the dates on another.
        """
        pages = sorted(pages, key=attrgetter("number"))
        orders = possible_orders(pages, self.date_order, self._zone)
        if len(orders) == 1:
            self.date_order = orders[0]
        for page in pages:
            page.per_page = page.per_page or self.per_page
        by_id = {post.id: post for posts in posts_by_page(pages, self._zone, orders) for post in posts}
        hidden = {entry.id for page in pages for entry in page.entries if entry.hidden}
        numbered = {entry.id for page in pages for entry in page.entries if entry.keeps_number}
        return as_players_see(
            sorted(by_id.values(), key=attrgetter("number")), hidden, pages[0].engine, numbered
        )

    def time_on(self, page: Page) -> datetime | None:
        """Return the time of the first entry on another of the forum's pages, such as a private message."""
        orders = possible_orders([page], self.date_order, None)
        # The zone that this very page states comes first, as its entry is recent.
        return posts_by_page([page], page.footer.zone or self._zone, orders)[0][0].time

    def fetch_from(self, offset: int) -> Page | None:
        """Return a page that starts after `offset` posts, or None if the engine can't start one anywhere."""
        if not self._address or not self._address.by_offset:
            return None
        return self._read(self._get(self._address.route.page.format(offset=offset, **self._address.parts)))

    def _discover(self) -> Page:
        """Find the engine and the thread's own address, and return its first page."""
        address, engine = _distinctive_address(self.url)
        if engine is not discourse.ENGINE:
            asked = address.thread if address else self.url
            answer = self._get(asked)
            if not is_discourse(answer.text[:_HEAD_LENGTH]):
                return self._first_page(self._read(answer), asked, answer.url)
            address = find_address(discourse.ENGINE, [answer.url])
        if not address:
            raise ThreadError(
                f"{self.url} is on a Discourse forum, but is not a topic. Give the topic's address."
            )
        self._address, self.url, self.engine = address, address.thread, discourse.ENGINE.name
        return self.fetch(1)

    def _first_page(self, page: Page, asked: str, reached: str) -> Page:
        """Take the thread's address from any of its pages, and return its first page."""
        self.engine = page.engine.name
        if page.address and not self.session.is_home(page.address.thread):
            # A forum can name another of its hosts as the canonical host.
            origin = "{0.scheme}://{0.netloc}".format(urlsplit(reached))
            page.address = find_address(page.engine, [re.sub(r"^\w+://[^/]*", origin, page.address.thread)])
        # A board can redirect to a pretty address, from which the other pages' addresses can't be made.
        plain = find_address(page.engine, [asked])
        best_route = page.engine.routes[0]
        has_best_route = page.address and page.address.route is best_route
        if plain and plain.route is best_route and not has_best_route and page.key in ("", plain.id):
            page.address = plain
        if not page.address:
            if page.last > 1:
                raise ThreadError(
                    f"wolftally can't tell the addresses of the other pages of {self.url}. Save each page "
                    "from your browser into one folder, and give that folder as the thread."
                )
            return self._learn_from(page)
        self._address, self.url = page.address, page.address.thread
        # Any address but the thread's own may carry a filter or a sort order, so its page is not used.
        if page.number == 1 and self.url in (asked, shown_url(reached)):
            return self._learn_from(page)
        return self.fetch(1)

    def _get(self, url: str) -> HttpResponse:
        """Fetch a page of the thread as a guest would see it laid out, whatever the account's settings."""
        engines = [ENGINES[self.engine]] if self.engine else ENGINES.values()
        fitting = (each for each in engines if each.plain_view and find_address(each, [url]))
        if self.is_signed_in and (engine := next(fitting, None)):
            url = f"{url.partition('#')[0]}{'&' if '?' in url else '?'}{engine.plain_view}"
        return self.session.get(url)

    def _read(self, answer: HttpResponse) -> Page:
        page = read_page(answer.text, shown_url(answer.url), answer.url, ENGINES.get(self.engine or ""))
        page.fetched = min(answer.date, page.fetched or answer.date)
        if page.footer.clock:
            shown = Clock(page, [self.date_order] if self.date_order else list(ORDERS), self._zone).shown_now
            if shown and shown < page.fetched - _CLOCK_SLACK:  # served from a cache that doesn't say so
                page.fetched = shown
        return page

    def _learn_from(self, page: Page) -> Page:
        """Remember the thread's page size and title from this page, and return the page."""
        if page.last > limits.PAGES:
            raise ThreadError(f"{self.url} has {page.last:,} pages, and the limit is {limits.PAGES:,}.")
        if page.more:
            self.per_page = page.per_page or self.per_page
        if page.number == 1 or not self.title:
            self.title = page.title
        return page


def _distinctive_address(url: str) -> tuple[Address | None, Engine | None]:
    """Return the thread's address and engine, if the URL alone tells which engine it is."""
    for engine in ENGINES.values():
        address = find_address(engine, [url])
        if address and address.route.distinctive:
            return address, engine
    return None, None
