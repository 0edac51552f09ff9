"""What an HTML element in a post's body means, on any forum engine.

Posts can come from JSON Lines with no engine named, so one table serves every engine. An element is judged by
its tag, `class`, `style` and `size` alone, which lets the answers be cached.
"""

import re

from lxml.etree import HTMLParser, _Element, fromstring

from ...data.speech import NORMAL_SIZE

# Without huge_tree, libxml2 stops at a long text or at 256 levels and returns what it has.
PARSER = HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
_FOREIGN_TAGS = frozenset(
    {"blockquote", "cite", "pre", "code", "script", "style", "noscript", "template"}
    | {"button", "select", "textarea", "iframe", "svg", "summary"}
)
_QUOTE_CLASSES = {
    *("quote", "bbCodeBlock--quote", "bbCodeQuote", "bbcode_quote", "ipsQuote", "quoteheader", "quotetitle"),
}
_CODE_CLASSES = {
    *("code", "bbCodeBlock--code", "bbCodeCode", "bbCodePHP", "bbCodeHtml", "bbcode_description"),
    *("codebox", "codeblock", "codetitle", "codecontent", "codeheader"),
}
_LABEL_CLASSES = {
    *("bbCodeSpoiler-button", "bbCodeSpoilerButton", "ipsSpoiler_header"),
    *("spoiler_header", "spoilerheader", "spoilertitle", "sp-head"),
}
_PREVIEW_CLASSES = {"bbCodeBlock--unfurl", "onebox", "link-preview", "ipsRichEmbed", "attachbox", "poll"}
_SIGNATURE_CLASSES = {"signature", "message-signature", "post-signature", "tapatalkSignatur", "ipsEdited"}
# Elements that differ from one fetch to the next: dates on quotes, timers, embeds, counters of clicks.
_CHANGING_TAGS = frozenset(
    {"cite", "time", "script", "style", "noscript", "iframe", "svg", "button", "video"}
)
_CHANGING_CLASSES = frozenset(
    {"quoteheader", "topslice_quote", "ipsQuote_citation", "bbCodeBlock-title", "bbCodeBlock-expandLink"}
    | {"countdown", "timeago", "DateTime", "discourse-local-date", "bbMediaWrapper", "twitter-tweet"}
    | {"ipsEmbeddedOther", "badge", "inline-attachment", "attachment", "lightbox-wrapper"}
    | _PREVIEW_CLASSES
    | _SIGNATURE_CLASSES
)
_FOREIGN_CLASSES = frozenset(
    _QUOTE_CLASSES | _CODE_CLASSES | _LABEL_CLASSES | _PREVIEW_CLASSES | _SIGNATURE_CLASSES
)
_BOLD_CLASSES = frozenset({"noboldsig", "bbvote", "mycode_b", "text-strong", "bbcode-b", "bbc_bold"})
_STRUCK_CLASSES = frozenset({"mycode_s", "bbcode-s", "bbc_strike", "text-strike"})
_BOLD_STYLE = re.compile(r"font-weight\s*:\s*(?:bold|[6-9]00)", re.I)
_HEADING_TAGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
_BLOCK_TAGS = _HEADING_TAGS.union(
    {"div", "p", "li", "tr", "br", "hr", "blockquote", "pre", "fieldset", "legend", "summary", "aside"},
    {"ul", "ol", "dt", "dd", "table", "center", "details", "figure"},
)
_HIDING_CLASS = re.compile(r"spoiler|\bsp-body\b", re.I)
_HIDING_STYLE = re.compile(
    r"""display\s*:\s*none | visibility\s*:\s*(?:hidden|collapse) | opacity\s*:\s*(?:0|0?\.0\d*)(?![.\d])
    | (?<![\w-])color\s*:\s* (?: transparent | \#(?:[\da-f]{3}0|[\da-f]{6}0[\da-f])\b
        | (?:rgb|hsl)a?\( (?: (?:[^,()]{1,20},){3} | [^/()]{1,40}/ ) \s*(?:0%?|0?\.0\d*)\s* \) )""",
    re.I | re.X,
)
_INLINE_STYLE = re.compile(r"display\s*:\s*inline", re.I)
_FONT_SIZE = re.compile(r"font-size\s*:\s*(?:(\d{1,6}(?:\.\d+)?)\s*(px|pt|%|r?em)|([a-z-]+))", re.I)

_PIXELS = {"px": 1.0, "pt": 4 / 3, "%": NORMAL_SIZE / 100, "em": NORMAL_SIZE, "rem": NORMAL_SIZE}
_NAMED_SIZES = {
    **{"xx-small": 9.0, "x-small": 10.0, "small": 13.0, "smaller": 13.0, "medium": NORMAL_SIZE},
    **{"large": 18.0, "larger": 18.0, "x-large": 24.0, "xx-large": 32.0, "xxx-large": 48.0},
}
_FONT_STEPS = (10.0, 13.0, NORMAL_SIZE, 18.0, 24.0, 32.0, 48.0)  # <font size="1"> to 7


def parse_body(html: str) -> _Element:
    return fromstring(b"<body>" + html.replace("\0", "").encode("utf-8", "replace"), PARSER)


def is_foreign(element: _Element) -> bool:
    """Whether the element holds words that are not the author's own: a quote, code, a label, a preview."""
    classes = element.get("class", "").split()
    if not _FOREIGN_CLASSES.isdisjoint(classes) or element.tag in _FOREIGN_TAGS:
        return True
    # vBulletin 3 quotes in a cell with an inset border, and no class of its own.
    return element.tag == "td" and "alt2" in classes and "inset" in element.get("style", "")


def is_changing(element: _Element) -> bool:
    """Whether the element's content can change without the post having been edited."""
    return element.tag in _CHANGING_TAGS or not _CHANGING_CLASSES.isdisjoint(element.get("class", "").split())


def is_bold(element: _Element) -> bool:
    return (
        element.tag in ("b", "strong")
        or not _BOLD_CLASSES.isdisjoint(element.get("class", "").split())
        or bool(_BOLD_STYLE.search(element.get("style", "")))
    )


def is_struck(element: _Element) -> bool:
    return (
        element.tag in ("s", "strike", "del")
        or "line-through" in element.get("style", "").lower()
        or not _STRUCK_CLASSES.isdisjoint(element.get("class", "").split())
    )


def is_hidden(element: _Element) -> bool:
    """Whether the element is invisible, or shows only after a click.

    White text counts as visible, because many forums are dark.
    """
    return (
        element.tag == "details"
        or bool(_HIDING_CLASS.search(element.get("class", "")))
        or bool(_HIDING_STYLE.search(element.get("style", "")))
    )


def is_heading(element: _Element) -> bool:
    return element.tag in _HEADING_TAGS


def breaks_line(element: _Element) -> bool:
    return element.tag in _BLOCK_TAGS and not _INLINE_STYLE.search(element.get("style", ""))


def font_size(element: _Element) -> float | None:
    """Return the font size in pixels, or None if the element sets no size."""
    if size := _FONT_SIZE.search(element.get("style", "")):
        amount, unit, size_name = size.groups()
        if amount:
            return max(1.0, float(amount) * _PIXELS[unit.lower()])
        return _NAMED_SIZES.get(size_name.lower())
    if element.tag == "font" and (step := re.fullmatch(r"([-+]?)(\d\d?)", element.get("size", "").strip())):
        number = int(step[0]) + (3 if step[1] else 0)  # a size with a sign is relative to size 3
        return _FONT_STEPS[min(max(number, 1), 7) - 1]
    return None
