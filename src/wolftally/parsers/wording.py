"""A post's own words as plain lines, with what is bold marked: the text that commands are read from."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from .body import Span, own_lines

_BBCODE = re.compile(
    r"\[(/?)(b|i|u|s|strike|quote|code|colou?r|size|font|center|spoiler|url|user|v|vote|uv|unvote)"
    r"(?:[= ][^\[\]]{0,200})?\]|(\[[/\\]|/|\{/)(b|v|vote|unvote)\b(?:\]|(?<=\[/b)|(?<=\[\\b))",
    re.I,
)
_HIDING = ("quote", "code", "s", "strike")
_VOTE_TAGS = {"v": "Vote: ", "vote": "Vote: ", "uv": "Unvote: ", "unvote": "Unvote: "}
# Blank glyphs that Unicode doesn't class as format characters.
_BLANKS = frozenset("\u034f\u115f\u1160\u2800\u3164\uffa0" + "".join(map(chr, range(0xFE00, 0xFE10))))
_LETTER = re.compile(r"[^\W_]")


class Line(Struct, frozen=True, gc=False):
    spans: list[Span]
    text: str
    marks: str  # for each character of `text`: "b" if it is bold, else " "

    def bold_run(self, at: int) -> tuple[int, int]:
        """The start and end of the bold run that holds the character `at`."""
        end = self.marks.find(" ", at)
        return self.marks.rfind(" ", 0, at) + 1, len(self.text) if end < 0 else end

    def smallest_size(self, start: int, end: int) -> float | None:
        sizes, at = [], 0
        for span in self.spans:
            if span.size and span.text[max(0, start - at) : max(0, end - at)].strip():
                sizes.append(span.size)
            at += len(span.text)
        return min(sizes, default=None)


def visible(text: str) -> str:
    """The text without the characters that take no room on a screen."""
    if text.isascii():
        return text
    return "".join(c for c in text if c not in _BLANKS and unicodedata.category(c) != "Cf")


def spoken_lines(html: str) -> list[list[Span]]:
    """`own_lines`, with BBCode that failed to render taken as it was meant."""
    lines = own_lines(html)
    if ("[" in html or "&#" in html) and any(_BBCODE.search(span.text) for line in lines for span in line):
        return list(_render(lines))
    return lines


def as_line(spans: list[Span]) -> Line:
    """Struck-out text is left out, and bold that only spaces or punctuation split is one run."""
    kept = [s if s.text.isascii() else replace(s, text=visible(s.text)) for s in spans if not s.struck]
    marks: list[str] = []
    gap = None  # the length of what follows the last bold, while it has no letter
    for span in kept:
        if span.bold:
            marks.append("b" * (len(span.text) + (gap or 0)))
            gap = 0
        elif gap is not None and not _LETTER.search(span.text):
            gap += len(span.text)
        else:
            marks.append(" " * (len(span.text) + (gap or 0)))
            gap = None
    return Line(kept, "".join([span.text for span in kept]), "".join(marks) + " " * (gap or 0))


def _render(lines: list[list[Span]]) -> Iterator[list[Span]]:
    tags = [tag for line in lines for span in line for tag in _BBCODE.finditer(span.text)]
    ends_ahead = Counter((tag[2] or tag[4]).lower() for tag in tags if tag[1] or tag[3])
    hiding: Counter[str] = Counter()
    bold = False
    for line in lines:
        rendered = []
        for span in line:
            at = 0
            for tag in [*_BBCODE.finditer(span.text), None]:
                text = span.text[at : tag.start() if tag else None]
                if text and not hiding.total():
                    rendered.append(replace(span, text=text, bold=span.bold or bold))
                if not tag:
                    break
                at = tag.end()
                name, closes = (tag[2] or tag[4]).lower(), bool(tag[1] or tag[3])
                ends_ahead[name] -= closes
                if name in _HIDING:
                    if closes:
                        hiding[name] = max(0, hiding[name] - 1)
                    elif ends_ahead[name] > hiding[name]:
                        hiding[name] += 1
                elif name == "b" or name in _VOTE_TAGS:
                    bold = not closes
                    if name in _VOTE_TAGS and bold and not hiding.total():
                        rendered.append(replace(span, text=_VOTE_TAGS[name], bold=True))
        # Bold that is never closed stops with its line.
        bold = bold and ends_ahead["b"] > 0
        if rendered:
            yield rendered
