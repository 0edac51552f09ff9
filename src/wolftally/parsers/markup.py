"""What an element of a post's body means, on any engine.

Posts can come from JSON Lines with no engine named, so one table serves them all.
"""

import re

from lxml.etree import _Element

_FOREIGN_TAGS = frozenset({"blockquote", "pre", "code", "script", "style", "button", "noscript", "cite"})
_FOREIGN_CLASSES = frozenset({"bbCodeBlock--quote", "bbCodeBlock--code", "bbCodeBlock--unfurl", "quotetitle"})
_BOLD_CLASSES = frozenset({"noboldsig", "bbvote"})
_BOLD_STYLE = re.compile(r"font-weight\s*:\s*(?:bold|[6-9]00)", re.I)
_BLOCK_TAGS = frozenset(
    {"div", "p", "li", "tr", "br", "hr", "blockquote", "pre", "fieldset", "legend", "summary", "aside"}
    | {"h1", "h2", "h3", "h4", "h5", "h6"}
)
_INLINE_STYLE = re.compile(r"display\s*:\s*inline", re.I)
_FONT_SIZE = re.compile(r"font-size\s*:\s*(\d+(?:\.\d+)?)\s*(px|pt|%|r?em)", re.I)
NORMAL_SIZE = 15.0
_PIXELS = {"px": 1.0, "pt": 4 / 3, "%": NORMAL_SIZE / 100, "em": NORMAL_SIZE, "rem": NORMAL_SIZE}


def is_foreign(element: _Element) -> bool:
    """Whether it holds words that are not the author's own: a quote, code, a label, a preview."""
    return element.tag in _FOREIGN_TAGS or not _FOREIGN_CLASSES.isdisjoint(element.get("class", "").split())


def is_bold(element: _Element) -> bool:
    return (
        element.tag in ("b", "strong")
        or not _BOLD_CLASSES.isdisjoint(element.get("class", "").split())
        or bool(_BOLD_STYLE.search(element.get("style", "")))
    )


def is_struck(element: _Element) -> bool:
    return element.tag in ("s", "strike", "del") or "line-through" in element.get("style", "")


def is_heading(element: _Element) -> bool:
    return element.tag in ("h1", "h2", "h3", "h4", "h5", "h6")


def breaks_line(element: _Element) -> bool:
    return element.tag in _BLOCK_TAGS and not _INLINE_STYLE.search(element.get("style", ""))


def font_size(element: _Element) -> float | None:
    size = _FONT_SIZE.search(element.get("style", ""))
    return float(size[1]) * _PIXELS[size[2].lower()] if size else None
