"""Renders BBCode that is still raw text, because a forum failed to render it or it is in a draft."""

import re
from collections import Counter

from msgspec.structs import replace

from .body import Span, without_tags

_NAMES = r"""[biusv] | uv | (?:un)?vote | quote | code | strike | colou?r | size | font | highlight | su[bp]
    | cent(?:er|re) | left | right | indent | h\d? | heading | spoiler | url | user | mention | post | goto"""
_TAG = re.compile(
    rf"""[\[{{|(</] (?:  # taking the first character alone lets the regex engine skip ahead
      (?<=\[) (?P<opens> quote(?=[ ]) | (?:{_NAMES})(?=[=\]]) )
        (?: [= ] (?P<value> (?: [^\[\]] | \[[^\[\]]{{0,20}}\] ){{0,2000}} ) )? \]
    | (?<=\[) (?P<cut_short>quote) =  # a link inside the tag can cut off its closing bracket
    | (?<=\[) / (?P<closes>{_NAMES}) \]
    | (?: (?<!/)[/\\] | (?<=/)(?=\w+\]) )  # a mistyped end tag
      (?P<mistyped> b | v | (?:un)?vote | quote ) \b [\]}})>]?
    )""",
    re.I | re.X,
)
_MISTYPED_START = re.compile(r"[\[{|(<]b[\]})>]?|\bb\]", re.I)
_ESCAPED_BRACKET = re.compile(r"&(?:lt;/|#0*(?:91|93|123)\b|#x0*(?:5[bd]|7b)\b|l[sb])", re.I)
_BRACKETED_NUMBER = re.compile(r"\[(?:[LE]-)?\d+\]")  # "[3]" or "[L-2]", which tallies are full of
_NEW_ROW = re.compile(r"\[(?:\*|/?(?:tr|li|br|hr|list|[uo]l|area|table)(?:=[^\[\]]{0,200})?)\]", re.I)
_CELL = re.compile(r"\[(/?)t[dh](?:=[^\[\]]{0,200})?\]", re.I)
_HIDING_TAGS = frozenset({"quote", "code", "s", "strike"})
_VOTE_TAGS = {"v": "Vote: ", "vote": "Vote: ", "uv": "Unvote: ", "unvote": "Unvote: "}


def may_hold_bbcode(html: str) -> bool:
    """Whether the HTML may hold BBCode. The test is quick, and allows for brackets written as entities."""
    has_bracket = (
        (("[" in html or "]" in html) and any(map(_BRACKETED_NUMBER.sub("", html).__contains__, "[]")))
        or "{" in html  # this and the next two are slips for a square bracket
        or ("(" in html and "(/" in html)
        or ("|" in html and "|/" in html)
        or ("&" in html and _ESCAPED_BRACKET.search(html))
    )
    if not has_bracket:
        return False
    return bool(_TAG.search(without_tags(html)))


def render_bbcode(lines: list[list[Span]]) -> list[list[Span]]:
    """Return the lines with their BBCode applied.

    Bold and vote tags take effect. Quotes, code and struck-out text are removed. Other tags are dropped, and
    their text is kept.
    """
    texts = [span.text for line in lines for span in line if any(mark in span.text for mark in "[]{/")]
    if not any(map(_TAG.search, texts)):
        return lines
    end_tags = Counter(_tag_name(tag) for text in texts for tag in _TAG.finditer(text) if _is_end_tag(tag))
    renderer = _Renderer(end_tags)
    for line in lines:
        renderer.add(line)
    return [line for line in renderer.lines if line]


def render_draft(source: str) -> list[list[Span]]:
    """Render a draft's BBCode. Text in a quote or a code box is kept, as all of a draft is its author's."""
    source = _TAG.sub(lambda tag: "" if _tag_name(tag) in ("quote", "code") else tag[0], source)
    return render_bbcode([[Span(line)] for line in source.splitlines()])


def split_rows(line: list[Span]) -> list[list[Span]]:
    """Split a line at each item of a BBCode list or row of a table, and put a bar after each cell."""
    rows: list[list[Span]] = [[]]
    for span in line:
        first, *rest = _NEW_ROW.split(_CELL.sub(lambda cell: " | " if cell[1] else "", span.text))
        rows[-1].append(replace(span, text=first))
        rows += ([replace(span, text=text)] for text in rest)
    return rows


def _tag_name(tag: re.Match[str]) -> str:
    return (tag["opens"] or tag["cut_short"] or tag["closes"] or tag["mistyped"]).lower()


def _is_end_tag(tag: re.Match[str]) -> bool:
    return bool(tag["closes"] or tag["mistyped"])


class _Renderer:
    """Applies BBCode tags line by line, and makes the best of tags that don't pair up."""

    def __init__(self, ends: Counter[str]) -> None:
        self.lines: list[list[Span]] = []
        self._ends_ahead = ends  # how many end tags of each name are still to come
        self._open_hiding_tags: Counter[str] = Counter()
        self._bold = False
        self._on_quoted_line = self._after_endless_quote = False
        self._first_line_after_quote = 0  # the first line that no quote is known to reach

    def add(self, line: list[Span]) -> None:
        self.lines.append([])
        for span in line:
            at = 0
            for tag in _TAG.finditer(span.text):
                self._write(span, span.text[at : tag.start()])
                at, name = tag.end(), _tag_name(tag)
                if _is_end_tag(tag):
                    self._close(name)
                elif name in _VOTE_TAGS:
                    self._open(name)
                    self._write(span, _VOTE_TAGS[name] + (tag["value"] or ""))
                elif name in ("b", "quote") or tag["value"] or self._ends_ahead[name] > 0:
                    self._open(name)
                else:
                    self._write(span, tag[0])  # more likely a clan's tag: "[S] Rudd"
            self._write(span, span.text[at:])
        self._on_quoted_line = False
        self._bold = self._bold and self._ends_ahead["b"] > 0  # unclosed bold stops with its line

    def _write(self, span: Span, text: str) -> None:
        if text and not self._on_quoted_line and not self._open_hiding_tags.total():
            bold = span.bold or (self._bold and not self._after_endless_quote)
            covered = self._after_endless_quote and (span.bold or self._bold)
            self.lines[-1].append(replace(span, text=text, bold=bold, covered=covered))

    def _open(self, name: str) -> None:
        if name == "b" or name in _VOTE_TAGS:
            self._bold = True
        elif name in _HIDING_TAGS and self._ends_ahead[name] > self._open_hiding_tags[name]:
            self._open_hiding_tags[name] += 1
        elif name == "quote":
            # A quote that never ends hides only its first line, since the player's own vote may follow.
            self._on_quoted_line = self._after_endless_quote = True

    def _close(self, name: str) -> None:
        self._ends_ahead[name] -= 1
        if name == "b" and not self._bold:
            self._bold_from_lost_start()
        elif name == "b" or name in _VOTE_TAGS:
            self._bold = False
        elif self._open_hiding_tags[name]:
            self._open_hiding_tags[name] -= 1
            self._bold = False
        elif name == "quote" and any(span.text.strip() for span in self.lines[-1]):
            # This quote has no start, so the text before it may be quoted.
            for line in self.lines[self._first_line_after_quote :]:
                line[:] = [replace(span, bold=False, covered=span.bold or span.covered) for span in line]
            self.lines.append([])
        if name == "quote":
            self._first_line_after_quote = len(self.lines) - 1

    def _bold_from_lost_start(self) -> None:
        """Handle a [/b] with no start: the bold runs from a mistyped [b], or else from the line's start."""
        line, restored = self.lines[-1], list[Span]()
        while line and not line[-1].bold:
            span = line.pop()
            *before, text = _MISTYPED_START.split(span.text)
            restored.append(replace(span, text=text, bold=True, covered=self._after_endless_quote))
            if before:
                line.append(replace(span, text="".join(before)))
                break
        line += reversed(restored)
