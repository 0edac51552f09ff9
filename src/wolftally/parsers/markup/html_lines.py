"""Cuts a post's HTML into lines without parsing it, so that only the few lines that matter need be parsed."""

import re

_DEPTH = 5  # how many levels of nested elements are followed to their end tags
_ATTRIBUTES = r"""(?: \s (?: [^<>"']++ | "[^<>"]*+" | '[^<>']*+' )*+ )? /?>"""
_BREAK = r"<br[ ]?/?>"
_TEXT = rf"[^<]++ | <(?:img|hr|input) {_ATTRIBUTES}"


def _element_pattern(depth: int) -> str:
    inner = f"| {_element_pattern(depth - 1)}" if depth > 1 else ""
    return rf"""<(?!br\b) (?P<tag{depth}>[a-z]\w*+) {_ATTRIBUTES}
        (?> {_TEXT} | {_BREAK} {inner} )* </(?P=tag{depth})>"""


_LINE = re.compile(
    rf"""(?:{_BREAK})*+ ( (?> {_TEXT} | {_element_pattern(_DEPTH)}
    | (?!{_BREAK}) .+  # from a tag that is not seen to close, the rest stays in one piece
    )* )""",
    re.X | re.S,
)


def separate_lines(html: str) -> list[str]:
    """Split the HTML at each line break that is outside every element, so each part can be parsed alone."""
    return [found[0] for found in _LINE.findall(html) if found[0]]
