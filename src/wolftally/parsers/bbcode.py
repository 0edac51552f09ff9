"""BBCode that a forum failed to render and left in a post as text."""

import re
from collections import Counter

from msgspec.structs import replace

from .body import Span

_TAG = re.compile(
    r"\[(?P<opens>quote(?=[= \]])|(?:[biusv]|uv|(?:un)?vote|strike|code|colou?r|size|font|center|spoiler"
    r"|url|user)"
    r"(?=[=\]]))(?:[= ](?P<value>(?:[^\[\]]|\[[^\[\]]{0,20}\]){0,200}))?\]"
    r"|\[(?P<cut_short>quote)="  # a link inside the tag can part it from its bracket
    r"|\[/(?P<closes>[biusv]|uv|(?:un)?vote|quote|strike|code|colou?r|size|font|center|spoiler|url|user)\]"
    # Closing tags as hurried fingers type them.
    r"|(?:[\[{|][/\\]|/(?=\w+\]))(?P<mistyped>b|v|(?:un)?vote|quote)\b[\]}]?",
    re.I,
)
_HIDING = frozenset({"quote", "code", "s", "strike"})
_VOTE_TAGS = {"v": "Vote: ", "vote": "Vote: ", "uv": "Unvote: ", "unvote": "Unvote: "}


def render_bbcode(lines: list[list[Span]]) -> list[list[Span]]:
    """Bold and vote tags take effect. Quotes, code and struck-out text go. Other tags vanish."""
    texts = [
        span.text
        for line in lines
        for span in line
        if "[" in span.text or "]" in span.text or "{" in span.text
    ]
    if not any(map(_TAG.search, texts)):
        return lines
    renderer = _Renderer(Counter(_name(t) for text in texts for t in _TAG.finditer(text) if _is_end(t)))
    for line in lines:
        renderer.add(line)
    return [line for line in renderer.lines if line]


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
                elif name in ("b", "quote") or self._ends_ahead[name] > 0:
                    self._open(name)
                else:
                    self._write(span, tag[0])  # more likely a clan's tag: "[S] Rudd"
            self._write(span, span.text[at:])
        self._on_quoted_line = False
        self._bold = self._bold and self._ends_ahead["b"] > 0  # if never closed, it stops with its line

    def _write(self, span: Span, text: str) -> None:
        if text and not self._on_quoted_line and not self._hiding.total():
            bold = span.bold or (self._bold and not self._after_endless_quote)
            self.lines[-1].append(replace(span, text=text, bold=bold))

    def _open(self, name: str) -> None:
        if name == "b" or name in _VOTE_TAGS:
            self._bold = True
        elif name in _HIDING and self._ends_ahead[name] > self._hiding[name]:
            self._hiding[name] += 1
        elif name == "quote":
            # With no end, only its first line is surely quoted. Players' own votes mostly come later.
            self._on_quoted_line = self._after_endless_quote = True

    def _close(self, name: str) -> None:
        self._ends_ahead[name] -= 1
        if name == "b" or name in _VOTE_TAGS:
            self._bold = False
        elif self._hiding[name]:
            self._hiding[name] -= 1
            self._bold = False
        elif name == "quote" and any(span.text.strip() for span in self.lines[-1]):
            # Its start is lost, so what stands before it may be quoted: worth a flag, not a vote.
            for line in self.lines[self._after_quote :]:
                line[:] = [replace(span, bold=False) for span in line]
            self.lines.append([])
        if name == "quote":
            self._after_quote = len(self.lines) - 1
