"""Strangers' posts and the program's messages, made fit for a page."""

import re
from functools import lru_cache
from typing import Any

import nh3
from lxml import etree
from markupsafe import Markup

from ..errors import GameFileError
from ..parsers.markup.elements import is_bold, is_foreign, is_hidden, is_struck, parse_body
from ..reports.document import printable
from .forms import sentence

_TAGS = {"b", "i", "em", "u", "s", "p", "div", "br", "hr", "blockquote", "mark", "ul", "ol", "li"}
_TAGS |= {"table", "tr", "td", "th", "sub", "sup"}
_SILENT = {"script", "style", "noscript", "template", "iframe", "svg", "button", "select", "textarea"}
# Advice on what to type in a terminal, which the desk gives as buttons.
_FOR_THE_TERMINAL = re.compile(
    r"""\ (?: If\ the\ thread\ is\ for\ members,\ run | Open\ the\ thread\ in\ your\ browser,\ save
            | Save\ every\ page\ of\ the\ thread | Wait\ for\ the\ game\ to\ start
            | If\ the\ game\ gets\ a\ thread | Add\ a\ section\ \[ | Check\ \[
            | See\ count\ -- | Break\ it\ with\ lynched | For\ one,\ set\ deadline
            | Set\ forum_timezone\ in | Check\ gm\ in\ the\ game\ file ) .*""",
    re.X,
)


@lru_cache(maxsize=256)
def cleaned(html: str) -> Markup:
    """A post with nothing that runs, loads or links. What counts as bold, struck or hidden shows so."""
    body = parse_body(html)
    for element in list(body.iterdescendants()):
        if element.tag == "img":
            element.text = element.get("alt") or "[picture]"
            element.tag = "i"
        elif element.tag not in _SILENT:
            _show_meaning(element)
    markup = etree.tostring(body, encoding="unicode", method="html")
    return Markup(nh3.clean(markup, tags=_TAGS, clean_content_tags=_SILENT, attributes={"*": set()}))


def _show_meaning(element: etree._Element) -> None:
    inline = element.tag in ("code", "cite")
    tags = ["i" if inline else "blockquote"] * is_foreign(element)
    tags += ["mark"] * is_hidden(element) + ["s"] * is_struck(element)
    tags += ["b"] * (is_bold(element) or element.tag in ("h1", "h2", "h3", "h4"))
    if element.tag not in ("p", "div", "li", "td"):
        element.tag = "div" if re.fullmatch(r"h\d", element.tag) else "span" if tags else element.tag
    for tag in reversed(tags):
        inner = etree.Element(tag)
        inner.text, element.text = element.text, None
        inner.extend(list(element))
        element.append(inner)


def plain(message: str) -> str:
    return _FOR_THE_TERMINAL.sub("", message)


def problem(error: Exception) -> str:
    if isinstance(error, GameFileError):
        where = f" (In the game file: {error.key}.)" if error.key else ""
        return plain(sentence(error.problem)) + where
    return plain(str(error))


def words(name: str) -> str:
    return name.replace("-", " ").replace("_", " ")


def capital(words: str) -> str:
    return words[:1].upper() + words[1:]


def as_shown(value: Any) -> Any:
    """No text can reorder the page around it. Markup is a kind of str, and has been cleaned already."""
    return "\n".join(map(printable, value.split("\n"))) if type(value) is str else value
