"""Parses a post's HTML into lines of styled text, keeping only the author's own words."""

import re
from collections.abc import Iterator
from functools import lru_cache
from html import unescape
from itertools import groupby
from typing import NamedTuple

from lxml import etree
from msgspec import Struct
from msgspec.structs import replace

from ... import limits
from ...errors import ThreadError
from . import elements


class Span(Struct, frozen=True, gc=False):
    """A stretch of text in one style."""

    text: str = ""
    bold: bool = False
    struck: bool = False
    heading: bool = False
    size: float | None = None  # in px, where the post sets a size
    hidden: bool = False
    covered: bool = False  # the text was written in bold, but may lie inside a broken quote


class _ElementEffect(NamedTuple):
    foreign: bool  # the element's text is not the author's own
    breaks: bool  # the element stands on lines of its own
    style: Span | None  # None if the element sets no style


# Tags that end the document, or that turn the rest of it into raw text if they are never closed.
_RAW_TEXT = "script|style|textarea|title|iframe|xmp|noembed|noframes|plaintext"
_SWALLOWING_TAG = re.compile(rf"</(?:body|html)\b[^<>]*>|<!--(?!>)|<({_RAW_TEXT})\b[^<>]*>", re.I)
_HIDING_TAG = re.compile(r"<(/?)(blockquote|pre|code|s|strike|del)\b[^<>]*>", re.I)
_TAG = re.compile(r"</?[a-zA-Z!][^<>]*>")
_ONE_ELEMENT = re.compile(
    r"""(?P<start> <(?P<tag>span|div|b|strong) (?:[ ][\w-]+="[^"<>]*")* > )
    (?P<text> (?![ ]*<) [ -%'-;=-~]{1,200} ) </(?P=tag)>  # plain ASCII, with no tag or entity""",
    re.X,
)
_ONLY_TEXT = re.compile(r"(?![ ])[ -%'-;=-~]+")
_PLAIN = Span()
_ADVICE = "Have the post shortened on the forum, or correct it in the saved copy."


def own_lines(html: str) -> list[list[Span]]:
    """Return the lines that a reader sees, without quotes, code and the forum's labels."""
    # Most vote lines are a single element, and differ only in their text, so the element's style is cached.
    if simple := _ONE_ELEMENT.fullmatch(html):
        return [[replace(span, text=simple["text"])] for span in _style_of(simple["tag"], simple["start"])]
    return [[Span(html)]] if _ONLY_TEXT.fullmatch(html) else _parsed_lines(html)


@lru_cache(maxsize=256)
def _style_of(tag: str, start: str) -> list[Span]:
    """Return a list of the one span that the element gives its text. The list is empty for a quote."""
    return [span for line in _parsed_lines(f"{start}x</{tag}>") for span in line]


def _parsed_lines(html: str) -> list[list[Span]]:
    lines: list[list[Span]] = [[]]
    _walk(_parse(html), _PLAIN, lines)
    if len(html) > limits.BOLD_RUN and any(len(run) > limits.BOLD_RUN for run in _bold_runs(lines)):
        raise ThreadError(f"It has a bold run of more than {limits.BOLD_RUN:,} characters. {_ADVICE}")
    return [line for line in lines if line]


def bold_runs(html: str) -> list[str]:
    """Return each unbroken run of bold text in the author's own words, with its spaces tidied."""
    return list(filter(None, (" ".join(run.split()) for run in _bold_runs(own_lines(html)))))


def _bold_runs(lines: list[list[Span]]) -> Iterator[str]:
    runs = (run for line in lines for run in groupby(line, lambda span: span.bold))
    return ("".join(span.text for span in spans) for bold, spans in runs if bold)


def without_quotes(html: str) -> str:
    """Return the body with a line break in place of each quote, which makes it quicker to parse.

    The author's own words stay the same. Quotes that don't pair up are left for the parser to sort out.
    """
    if "<blockquote" not in html:
        return html
    *pieces, last = html.split("blockquote")
    outside, depth = [], 0
    for piece in pieces:  # if the word was a tag's name, the piece ends with "<" or "</"
        if piece[-1:] == "<" and depth < limits.NESTING:
            if not depth:
                outside.append(piece)
            depth += 1
        elif depth and piece[-2:] == "</":
            depth -= 1
        else:
            return html
    return html if depth else "br".join([*outside, last])


def without_tags(html: str) -> str:
    """Return a rough and quick copy of the text, in which no tag breaks a line."""
    return unescape(_TAG.sub("", html))


def without_unclosed(html: str) -> str | None:
    """Return the body without the quote, code and strike tags that never close, or None if all close."""
    unclosed: dict[str, list[re.Match[str]]] = {}
    for tag in _HIDING_TAG.finditer(html):
        opened = unclosed.setdefault(tag[2].lower(), [])
        if not tag[1]:
            opened.append(tag)
        elif opened:
            opened.pop()
    starts = {tag.start() for opened in unclosed.values() for tag in opened}
    return _HIDING_TAG.sub(lambda tag: "<br>" if tag.start() in starts else tag[0], html) if starts else None


def _parse(html: str) -> etree._Element:
    if _SWALLOWING_TAG.search(html):
        html = _without_swallowing_tags(html)
    root = elements.parse_body(html)
    if html.count("<") > limits.NESTING:
        _refuse_deep_nesting(root)
    return root


def _without_swallowing_tags(html: str) -> str:
    """Return the HTML without the tags that would make the parser lose the rest of the post."""
    lower = html.lower()
    last_end: dict[str, int] = {}

    def keep_if_closed(tag: re.Match[str]) -> str:
        if tag[0].startswith("</") or (tag[1] or "").lower() == "plaintext":
            return ""
        end = f"</{tag[1].lower()}" if tag[1] else "-->"
        if end not in last_end:
            last_end[end] = lower.rfind(end)
        return tag[0] if last_end[end] > tag.start() else ""

    return _SWALLOWING_TAG.sub(keep_if_closed, html)


def _refuse_deep_nesting(root: etree._Element) -> None:
    level = list(root)
    for _ in range(limits.NESTING + 1):
        level = [child for element in level for child in element]
        if not level:
            return
    raise ThreadError(
        f"Its tags are nested more than {limits.NESTING} deep, so it can't be read in full. {_ADVICE}"
    )


def _walk(parent: etree._Element, style: Span, lines: list[list[Span]]) -> None:
    """Append the text inside `parent` to `lines`, leaving out what is not the author's own."""
    if text := parent.text:
        lines[-1].append(Span(text, style.bold, style.struck, style.heading, style.size, style.hidden))
    for child in parent:
        tag = child.tag
        if tag == "br":
            lines.append([])
        else:
            foreign, breaks, own_style = _effect_of(
                tag, child.get("class"), child.get("style"), child.get("size")
            )
            if breaks:
                lines.append([])
            if not foreign:
                _walk(child, _combined_style(style, own_style) if own_style else style, lines)
            if breaks:
                lines.append([])
        if text := child.tail:
            lines[-1].append(Span(text, style.bold, style.struck, style.heading, style.size, style.hidden))


def _combined_style(outer: Span, own: Span) -> Span:
    if outer is _PLAIN:
        return own
    return Span(
        "",
        outer.bold or own.bold,
        outer.struck or own.struck,
        outer.heading or own.heading,
        own.size or outer.size,
        outer.hidden or own.hidden,
    )


@lru_cache(maxsize=4096)
def _effect_of(tag: str, classes: str | None, style: str | None, size: str | None) -> _ElementEffect:
    """Return what an element does to its text. Cached, as a thread repeats the same few elements."""
    attributes = {"class": classes, "style": style, "size": size}
    element = elements.PARSER.makeelement(
        tag if tag.isalnum() else "span",
        {
            name: " ".join("".join(filter(str.isprintable, word)) for word in value.split())
            for name, value in attributes.items()
            if value
        },
    )
    own_style = Span(
        "",
        elements.is_bold(element),
        elements.is_struck(element),
        elements.is_heading(element),
        elements.font_size(element),
        elements.is_hidden(element),
    )
    return _ElementEffect(
        elements.is_foreign(element),
        elements.breaks_line(element),
        None if own_style == _PLAIN else own_style,
    )
