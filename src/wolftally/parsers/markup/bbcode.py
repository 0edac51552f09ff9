"""BBCode that is still text: a forum failed to render it, or it is in a draft."""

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
    | (?<=\[) (?P<cut_short>quote) =  # a link inside the tag can part it from its bracket
    | (?<=\[) / (?P<closes>{_NAMES}) \]
    | (?: (?<!/)[/\\] | (?<=/)(?=\w+\]) )  # a bad end
      (?P<mistyped> b | v | (?:un)?vote | quote ) \b [\]}})>]?
    )""",
    re.I | re.X,
)
_MISTYPED_START = re.compile(r"[\[{|(<]b[\]})>]?|\bb\]", re.I)
_ESCAPED_BRACKET = re.compile(r"&(?:lt;/|#0*(?:91|93|123)\b|#x0*(?:5[bd]|7b)\b|l[sb])", re.I)
_FIGURE = re.compile(r"\[(?:[LE]-)?\d+\]")  # tallies are full of these
_NEW_ROW = re.compile(r"\[(?:\*|/?(?:tr|li|br|hr|list|[uo]l|area|table)(?:=[^\[\]]{0,200})?)\]", re.I)
_CELL = re.compile(r"\[(/?)t[dh](?:=[^\[\]]{0,200})?\]", re.I)
_HIDING = frozenset({"quote", "code", "s", "strike"})
_VOTE_TAGS = {"v": "Vote: ", "vote": "Vote: ", "uv": "Unvote: ", "unvote": "Unvote: "}


def may_hold_bbcode(html: str) -> bool:
    """A quick test of the raw HTML, where a bracket may be written as an entity."""
    square = ("[" in html or "]" in html) and any(map(_FIGURE.sub("", html).__contains__, "[]"))
    bracket = square or "{" in html or ("(" in html and "(/" in html)
    if not (bracket or ("|" in html and "|/" in html) or ("&" in html and _ESCAPED_BRACKET.search(html))):
        return False
    return bool(_TAG.search(without_tags(html)))


def render_bbcode(lines: list[list[Span]]) -> list[list[Span]]:
    """Bold and vote tags take effect. Quotes, code and struck-out text go. Other tags vanish."""
    texts = [span.text for line in lines for span in line if any(mark in span.text for mark in "[]{/")]
    if not any(map(_TAG.search, texts)):
        return lines
    renderer = _Renderer(Counter(_name(t) for text in texts for t in _TAG.finditer(text) if _is_end(t)))
    for line in lines:
        renderer.add(line)
    return [line for line in renderer.lines if line]


def render_draft(source: str) -> list[list[Span]]:
    """The same for a draft. It is all its author's own, even if a quote or a code box frames it."""
    source = _TAG.sub(lambda tag: "" if _name(tag) in ("quote", "code") else tag[0], source)
    return render_bbcode([[Span(line)] for line in source.splitlines()])


def split_rows(line: list[Span]) -> list[list[Span]]:
    """A line for each item of a list or row of a table, with a bar after each cell."""
    rows: list[list[Span]] = [[]]
    for span in line:
        first, *rest = _NEW_ROW.split(_CELL.sub(lambda cell: " | " if cell[1] else "", span.text))
        rows[-1].append(replace(span, text=first))
        rows += ([replace(span, text=text)] for text in rest)
    return rows


def _name(tag: re.Match[str]) -> str:
    return (tag["opens"] or tag["cut_short"] or tag["closes"] or tag["mistyped"]).lower()


def _is_end(tag: re.Match[str]) -> bool:
    return bool(tag["closes"] or tag["mistyped"])


class _Renderer:
    def __init__(self, ends: Counter[str]) -> None:
        self.lines: list[list[Span]] = []
        self._ends_ahead = ends
        self._hiding: Counter[str] = Counter()
        self._bold = False
        self._on_quoted_line = self._after_endless_quote = False
        self._after_quote = 0  # the first line that no quote is known to reach

    def add(self, line: list[Span]) -> None:
        self.lines.append([])
        for span in line:
            at = 0
            for tag in _TAG.finditer(span.text):
                self._write(span, span.text[at : tag.start()])
                at, name = tag.end(), _name(tag)
                if _is_end(tag):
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
        self._bold = self._bold and self._ends_ahead["b"] > 0  # if never closed, it stops with its line

    def _write(self, span: Span, text: str) -> None:
        if text and not self._on_quoted_line and not self._hiding.total():
            bold = span.bold or (self._bold and not self._after_endless_quote)
            covered = self._after_endless_quote and (span.bold or self._bold)
            self.lines[-1].append(replace(span, text=text, bold=bold, covered=covered))

    def _open(self, name: str) -> None:
        if name == "b" or name in _VOTE_TAGS:
            self._bold = True
        elif name in _HIDING and self._ends_ahead[name] > self._hiding[name]:
            self._hiding[name] += 1
        elif name == "quote":
            # A quote that never ends hides only its first line, since the player's own vote may follow.
            self._on_quoted_line = self._after_endless_quote = True

    def _close(self, name: str) -> None:
        self._ends_ahead[name] -= 1
        if name == "b" and not self._bold:
            self._bold_from_lost_start()
        elif name == "b" or name in _VOTE_TAGS:
            self._bold = False
        elif self._hiding[name]:
            self._hiding[name] -= 1
            self._bold = False
        elif name == "quote" and any(span.text.strip() for span in self.lines[-1]):
            # This quote has no start, so the text before it may be quoted.
            for line in self.lines[self._after_quote :]:
                line[:] = [replace(span, bold=False, covered=span.bold or span.covered) for span in line]
            self.lines.append([])
        if name == "quote":
            self._after_quote = len(self.lines) - 1

    def _bold_from_lost_start(self) -> None:
        """For an end tag with no start: the bold runs from a mistyped tag, or else from the line's start."""
        line, restored = self.lines[-1], list[Span]()
        while line and not line[-1].bold:
            span = line.pop()
            *before, text = _MISTYPED_START.split(span.text)
            restored.append(replace(span, text=text, bold=True, covered=self._after_endless_quote))
            if before:
                line.append(replace(span, text="".join(before)))
                break
        line += reversed(restored)
