"""Recognising a thread's URL, and building the URLs of its pages and posts."""

import re
from collections.abc import Iterable

from msgspec import Struct

from ..engines.engine import Engine, Route

_LONGEST_URL = 2_000


class Address(Struct, frozen=True):
    route: Route
    id: str
    thread: str  # the URL of its first page
    parts: dict[str, str]  # what the route's templates are filled from

    @property
    def by_offset(self) -> bool:
        """Whether a page's URL gives the count of earlier posts, rather than the page's number."""
        return "{offset}" in self.route.page

    @property
    def host(self) -> str:
        return self.thread.partition("//")[2].partition("/")[0].lower().removeprefix("www.")

    def page(self, number: int, per_page: int = 0) -> str:
        if number == 1:
            return self.thread
        return self.route.page.format(page=number, offset=(number - 1) * per_page, **self.parts)

    def post(self, post: str, number: int) -> str:
        return self.route.post.format(post=post, number=number, **self.parts)


def find_address(engine: Engine, urls: Iterable[str]) -> Address | None:
    """Return the address of the URLs' thread, by the engine's best route that fits any of them."""
    short = [url for url in urls if len(url) < _LONGEST_URL]
    for route in engine.routes:
        for url in short:
            if match := re.match(route.pattern, url):
                thread = route.thread.format(**match.groupdict())
                join = "&" if "?" in thread else "?"
                return Address(
                    route, match["id"], thread, match.groupdict() | {"thread": thread, "join": join}
                )
    return None
