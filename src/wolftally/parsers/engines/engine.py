"""The description of a forum engine (where its pages keep things, how its URLs look), and XPath helpers."""

import re
from functools import cache
from typing import Any, Literal

from lxml import etree
from msgspec import Struct

# Alternatives, best first. Each is XPath, in which `[.name]` tests for a class and `[#name]`
# for an id that is `name` followed by digits.
Paths = tuple[str, ...]
HAS_DIGIT = "[translate(.,'0123456789','')!=.]"


class Route(Struct, frozen=True):
    """One spelling of a thread's URLs. The templates are filled from the pattern's groups."""

    pattern: str  # matches any URL of the thread, and has at least the group `id`
    thread: str
    page: str  # may use {thread}, {page} and {offset}
    post: str  # may use {thread}, {post} and {number}
    distinctive: bool = False  # the URL alone tells the engine, so it is tidied before the first request


class Engine(Struct, frozen=True, kw_only=True):
    """Where one kind of forum software keeps each thing on its pages, and how it behaves."""

    name: str
    routes: tuple[Route, ...]

    # Paths within the page.
    posts: Paths = ()
    title: Paths = ()
    own_links: Paths = ()  # links to the thread itself, besides the canonical link
    page: Paths = ()  # the number of this page
    pager: Paths = ()  # the pager's labels, which include the last page's number
    per_page: Paths = ()
    total: Paths = ()  # the count of the thread's posts
    total_leaves_out: int = 0  # 1 where `total` counts replies, and so omits the opening post
    offset: str = ""  # the pattern for the count of earlier posts in a URL, where URLs give that count
    zone: Paths = ()  # the footer's statement of the time zone
    clock: Paths = ()  # the forum's present date and time, as text
    made: Paths = ()  # the second at which the page was made, as a stamp or its forms' token gives it
    odd_view: Paths = ()  # a sign that the account's own settings have reordered the posts, or left some out
    plain_view: str = ""  # what to add to a page's query to overrule such settings

    # The text that starts a post's panel about its author, and the text that starts whatever follows the
    # panel. Panels can be most of a page, so they are cut out before parsing where the post names its author
    # in `data-author`.
    author_panel: tuple[str, str] | None = None

    # Paths within a post.
    id: Paths = ("@id",)
    body: Paths = ()
    author: Paths = ()
    number: Paths = ()
    stamp: Paths = ()  # the time, as ISO 8601 with an offset, or as seconds or milliseconds since 1970
    date: Paths = ()  # the time as displayed
    edit: Paths = ()  # the edit note
    hidden: Paths = ()  # a sign that the post is deleted or unapproved, so that only some readers see it
    hidden_words: tuple[str, ...] = ()  # a page with none of these words needs no search for hidden posts
    keeps_number: Paths = ()  # a sign that players see a numbered placeholder for a hidden post
    uncounted: Paths = ()  # a sign that a hidden post is left out of `total`

    # Paths within a post's body.
    not_body: str = ""  # the forum's additions, to be cut out
    quotes: str = ""  # quotes and their labels, where no tag or class marks them

    post_format: Literal["bbcode", "markdown"] = "bbcode"  # what its members write their posts in
    merges_posts: bool = False  # adds a member's second post in a row to the first
    hides_flagged_posts: bool = False  # shows a placeholder for a post that members have flagged
    has_topic_api: bool = False  # serves a thread as Discourse's JSON, which tells cheaply if it has changed
    counts_from: int = 1  # the number that the engine gives the opening post
    hides_numbers: bool = False  # a deleted post leaves a gap in the numbers
    can_reverse: bool = False  # an account can have the newest post first, and no URL overrules that
    one_offset: bool = False  # shows every time at the offset in force when the page is read


@cache
def xpath(path: str) -> etree.XPath:
    """Compile a path, expanding the `[.name]` and `[#name]` shorthands that `Paths` allows."""
    # The plain `contains` comes first because it turns most elements down at a tenth of the cost.
    path = re.sub(
        r"\[\.([A-Za-z][\w-]*)\]",
        r"[contains(@class,'\1') and contains(concat(' ',normalize-space(@class),' '),' \1 ')]",
        path,
    )
    path = re.sub(r"\[#([\w-]+)\]", r"[starts-with(@id,'\1') and substring-after(@id,'\1')>=0]", path)
    # libxml2 reads `//x[...]` as two steps, and gathers every node for the first.
    return etree.XPath(re.sub(r"//(?!@)", "/descendant::", path), smart_strings=False, regexp=False)


def find_all(root: etree._Element, path: str) -> list[Any]:
    found: Any = xpath(path)(root)
    return found if isinstance(found, list) else [found] if found else []


def find(root: etree._Element, paths: Paths) -> list[Any]:
    """Return the elements or strings found by the first path that finds any."""
    for path in paths:
        if found := find_all(root, path):
            return found
    return []


def text_of(node: etree._Element | str) -> str:
    if not isinstance(node, str):
        node = etree.tostring(node, method="text", encoding="unicode", with_tail=False)
    return " ".join(node.split())


def find_text(root: etree._Element, paths: Paths) -> str:
    """Return the first text that any of the paths finds, with its spaces tidied, or "" if there is none."""
    for path in paths:
        for node in find_all(root, path):
            if text := text_of(node):
                return text
    return ""
