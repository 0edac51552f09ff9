"""Template filters that make strangers' posts and wolftally's messages fit to show on a page."""

import re
from functools import lru_cache
from typing import Any

import nh3
from lxml import etree
from markupsafe import Markup

from ..errors import GameFileError, WolftallyError, ZoneNeeded, without_advice
from ..parsers.markup.elements import is_bold, is_foreign, is_hidden, is_struck, parse_body
from ..reports.document import printable
from .forms import sentence

_ALLOWED_TAGS = {"b", "i", "em", "u", "s", "p", "div", "br", "hr", "blockquote", "mark", "ul", "ol", "li"}
_ALLOWED_TAGS |= {"table", "tr", "td", "th", "sub", "sup"}
_DROPPED_WITH_CONTENT = {
    "script",
    "style",
    "noscript",
    "template",
    "iframe",
    "svg",
    "button",
    "select",
    "textarea",
}


@lru_cache(maxsize=256)
def cleaned(html: str) -> Markup:
    """Return a post's HTML with nothing that runs, loads or links.

    Text that the count takes as bold, struck or hidden is shown as such.
    """
    body = parse_body(html)
    for element in list(body.iterdescendants()):
        if element.tag == "img":
            element.text = element.get("alt") or "[picture]"
            element.tag = "i"
        elif element.tag not in _DROPPED_WITH_CONTENT:
            _show_meaning(element)
    markup = etree.tostring(body, encoding="unicode", method="html")
    return Markup(
        nh3.clean(
            markup, tags=_ALLOWED_TAGS, clean_content_tags=_DROPPED_WITH_CONTENT, attributes={"*": set()}
        )
    )


def _show_meaning(element: etree._Element) -> None:
    """Wrap the element's content in plain tags, which still show its meaning once attributes are removed."""
    tags = _tags_for_meaning(element)
    if re.fullmatch(r"h\d", element.tag):
        element.tag = "div"
    elif tags and element.tag not in ("p", "div", "li", "td"):
        element.tag = "span"
    for tag in reversed(tags):
        inner = etree.Element(tag)
        inner.text, element.text = element.text, None
        inner.extend(list(element))
        element.append(inner)


def _tags_for_meaning(element: etree._Element) -> list[str]:
    """Return the tags that show the element as quoted, hidden, struck or bold, outermost first."""
    tags = []
    if is_foreign(element):
        tags.append("i" if element.tag in ("code", "cite") else "blockquote")
    if is_hidden(element):
        tags.append("mark")
    if is_struck(element):
        tags.append("s")
    if is_bold(element) or element.tag in ("h1", "h2", "h3", "h4"):
        tags.append("b")
    return tags


def problem(error: Exception) -> str:
    """Return an error's message as the desk shows it."""
    if isinstance(error, GameFileError):
        where = f" (In the game file: {error.key}.)" if error.key else ""
        return sentence(without_advice(error.problem)) + where
    return without_advice(str(error))


def as_shown(value: Any) -> Any:
    """Blank out a template value's unprintable characters, so that no text can reorder the page around it.

    Markup is a subclass of str, and is left alone because it has been cleaned already.
    """
    return "\n".join(map(printable, value.split("\n"))) if type(value) is str else value


def is_about_the_zone(error: WolftallyError | None) -> bool:
    """Whether the GM can mend this error by choosing the forum's time zone."""
    # A poll passes on only an error's words, whose advice names the key.
    return isinstance(error, ZoneNeeded) or "forum_timezone" in str(error)
