"""Parsing a page's HTML into a tree, and making sure that none of the page was lost on the way."""

import re

from lxml import etree

from ... import limits
from ...errors import ThreadError

_PARSER = etree.HTMLParser(encoding="utf-8", huge_tree=True, collect_ids=False)
# A stray </body> or </html> inside a post would end the document there.
_END_TAG = re.compile(r"</(?:body|html)\s*>", re.I)
_NAMED_POST = re.compile(r'<article[^<>]*\sdata-author="[^"]')
# A tag that is added at the page's end. If it comes out of the parser, then so did everything before it.
END_MARK = "wolftally-end"


def parse_document(text: str, where: str) -> etree._Element:
    """Return the page's tree, or raise `ThreadError` if the parser did not reach the end of the page."""
    *parts, rest = _END_TAG.split(text.replace("\0", ""))
    mark = f"<{END_MARK}></{END_MARK}>"
    marked = "".join(parts) + (mark + rest + mark if parts else rest + mark)
    root = etree.fromstring(marked.encode("utf-8", "replace"), _PARSER)
    if root is None or next(root.iter(END_MARK), None) is None:
        raise ThreadError(
            f"{where} can't be read to its end: it is cut short, leaves a comment or tag open, or nests "
            f"tags more than {limits.PAGE_NESTING:,} deep. Save the page again, or have the post corrected."
        )
    return root


def without_panels(text: str, start: str, end: str) -> str:
    """Return the page without its panels about authors, each of which runs from `start` up to `end`.

    A panel is cut out only from the head of a post that names its author in `data-author`.
    """
    kept, done = [], 0
    while (at := text.find(start, done)) >= 0 and (until := text.find(end, at)) >= 0:
        head = text.rfind("<article", done, at)
        can_cut = head >= 0 and _NAMED_POST.match(text, head, at) and text.find("bbWrapper", head, until) < 0
        kept.append(text[done : at if can_cut else until])
        done = until
    return "".join((*kept, text[done:]))


def is_cut_short(text: str, last_post: etree._Element) -> bool:
    """Whether the page stops at or inside its last post, as an interrupted download does."""
    if _END_TAG.search(text, max(0, len(text) - 2_000)) or _END_TAG.search(text):
        return False
    return not last_post.xpath("following::text()[normalize-space()][1]")


def hidden_markup(body: etree._Element) -> list[etree._Element]:
    """Return trees of the markup that comments, scripts and the like hold as mere text.

    An element that lacks its end tag can swallow later posts in this way.
    """
    holders = body.iter(etree.Comment, "script", "style", "textarea", "title", "iframe", "xmp", "noembed")
    texts = [text for holder in holders if "</" in (text := holder.text or "")]
    return [etree.fromstring(f"<body>{text}".encode(), _PARSER) for text in texts]
