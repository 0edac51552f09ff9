"""Working out which thread a page belongs to, and which of the thread's pages it is."""

import re
from urllib.parse import unquote, urljoin

from lxml import etree

from ..engines.engine import Engine, find, find_all, find_text, text_of
from .addresses import Address, find_address
from .entries import Page

_CANONICAL = "//link[@rel='canonical']/@href | //meta[@property='og:url']/@content"
_ROOT = "//link[@rel='alternate'][contains(@href,'syndication.php') or contains(@href,'external.php')]/@href"
_SAVED_FROM = re.compile(r"(?:saved from url=\(\d+\)|\burl: )(https?://\S+)")
_PAGE_IN_URL = re.compile(r"(?:[/?&]page[-=/]?|-page-)(\d{1,6})(?!\d)")
_NUMBER = re.compile(r"\d{1,3}(?:[,. '’]\d{3})+(?!\d)|\d{1,9}")
_LONGEST_TOTAL = 40  # characters in which to find the count of posts, with the words before it
_LARGEST_PAGE = 100  # the most posts that a page is taken to hold, where it does not say
_UNKNOWN_SITE = "http://saved.invalid/"  # the base for links where a saved page names no site


def first_number(text: str) -> int | None:
    """Return the first whole number in the text, however its thousands are set off."""
    found = _NUMBER.search(text)
    return int(re.sub(r"\D", "", found[0])) if found else None


def locate(page: Page, frame: etree._Element, url: str | None, head: str) -> None:
    """Fill in the page's address and place from what surrounds its posts. `head` is how its HTML starts."""
    engine = page.engine
    source = [url] if url else _SAVED_FROM.findall(head)[:1]
    canonical = find_all(frame, _CANONICAL)
    bases = [*find_all(frame, "//base/@href"), *source, *canonical, *find_all(frame, _ROOT)]
    base = next((base for base in bases if base.startswith(("http://", "https://"))), _UNKNOWN_SITE)
    canonical = [_absolute(base, link) for link in canonical]
    stated = list(canonical)  # the URLs that the page gives for its own thread
    address = find_address(engine, source + stated)
    if engine.offset or not address or address.route is not engine.routes[0]:
        stated += [_absolute(base, link) for path in engine.own_links for link in find_all(frame, path)[:3]]
        address = find_address(engine, source + stated)
    page.key = address.id if address else ""
    page.address = address if address and not address.thread.startswith(_UNKNOWN_SITE) else None

    links = _page_links(frame, engine, base, address)
    shown_number = first_number(find_text(frame, engine.page))
    # Where there is no pager, a request past the end may have been answered with the only page.
    own_urls = stated + source if shown_number or links or not url else canonical
    offset = next(filter(None, (_offset(engine, link) for link in own_urls)), 0)
    page.per_page = first_number(find_text(frame, engine.per_page)) or _per_page_in_links(engine, links)
    if offset:
        page.number = shown_number or offset // (page.per_page or offset) + 1
    else:
        named = (_PAGE_IN_URL.search(link) for link in own_urls if link in source + canonical)
        page.number = shown_number or next((int(found[1]) for found in named if found), 1) or 1
    labels = [_highest_number(text_of(node)) for node in find(frame, engine.pager)]
    page.last = max([page.number + _has_next(frame, engine, base, address), *labels, *links])
    _count_earlier_posts(page, offset)
    if not page.more:
        page.total = _stated_total(page, frame)


def _stated_total(page: Page, frame: etree._Element) -> int | None:
    """Return the forum's own count of the thread's posts, if the page gives a believable count."""
    total = first_number(find_text(frame, page.engine.total)[:_LONGEST_TOTAL])
    if total is None:
        return None
    total += page.engine.total_leaves_out
    # A theme can put another number there, and a real count never runs past the last page.
    return total if total <= page.last * (page.per_page or _LARGEST_PAGE) else None


def _count_earlier_posts(page: Page, offset: int) -> None:
    """Fill in the page's `per_page` and `offset` where possible. `offset` comes from its URL, or is 0."""
    earlier_pages = page.number - 1
    if not page.per_page and earlier_pages and offset and not offset % earlier_pages:
        page.per_page = offset // earlier_pages
    if not page.per_page and page.more:
        page.per_page = len(page.entries)
    if page.per_page and offset and offset // page.per_page == earlier_pages:
        page.offset = offset  # a hand-made link can start part of the way through the usual page
    elif page.per_page or not earlier_pages:
        page.offset = earlier_pages * (page.per_page or 0)


def _absolute(base: str, link: str) -> str:
    try:
        # Mirroring tools turn the query into part of a file's name.
        return urljoin(base, unquote(link) if ".php%3F" in link else link.strip())
    except ValueError:
        return ""


def _in_thread(engine: Engine, url: str, address: Address | None) -> bool:
    other = find_address(engine, [url])
    return bool(address and other and other.id == address.id)


def _page_links(frame: etree._Element, engine: Engine, base: str, address: Address | None) -> dict[int, str]:
    """Return the links within the thread that are labelled with a page's number: the pager, in any theme."""
    links = {}
    for anchor in find_all(frame, "//a[number()>1 and number()<1000000][@href]"):
        number = first_number(text_of(anchor))
        if number and number not in links:
            url = _absolute(base, anchor.get("href"))
            named = _PAGE_IN_URL.search(url)
            leads_there = _offset(engine, url) or (named and int(named[1]) == number)
            if leads_there and _in_thread(engine, url, address):
                links[number] = url
    return links


def _has_next(frame: etree._Element, engine: Engine, base: str, address: Address | None) -> bool:
    """Whether the page links to a next page.

    Some engines call the next thread "next" too, so the link must name a page of this thread.
    """
    for link in find_all(frame, "//link[@rel='next']/@href | //a[@rel='next']/@href"):
        url = _absolute(base, link)
        paged = _PAGE_IN_URL.search(url) or _offset(engine, url)
        if paged and "prev_next" not in url and _in_thread(engine, url, address):
            return True
    return bool(find_all(frame, "//a[.pageNav-jump--next]"))


def _highest_number(label: str) -> int:
    return max((first_number(found) or 0 for found in _NUMBER.findall(label)), default=0)


def _offset(engine: Engine, url: str) -> int:
    """Return the count of earlier posts that the URL gives, or 0 if it gives none."""
    found = re.search(engine.offset, url) if engine.offset else None
    return int(found[1][:9]) if found else 0


def _per_page_in_links(engine: Engine, links: dict[int, str]) -> int | None:
    steps = (_offset(engine, url) // (number - 1) for number, url in links.items() if number > 1)
    return next((step for step in steps if step), None)
