"""A post's own words as plain lines with the bold marked: the text that commands are read from."""

import re
from bisect import bisect_left, bisect_right

from msgspec import Struct

from ...data.names import visible
from .bbcode import may_hold_bbcode, render_bbcode
from .body import Span, own_lines

_LEGIBLE = 6  # px
LETTER = re.compile(r"[^\W_]")
_AFTER_VOTE = re.compile(r"(?<=vote)[\u200b-\u200f\u2060\u2800\u3164\ufeff]+(?=\w\w)", re.I)


class StyledLine(Struct, frozen=True, gc=False):
    text: str
    marks: str  # for each character of `text`: "b" if it is bold, else " "
    seams: list[int]  # where each span starts
    spans: list[Span]
    amended: bool  # some of it was struck out

    def bold_end(self, at: int, limit: int) -> int:
        """Where the bold that goes on at `at` stops, or else `limit`."""
        end = self.marks.find(" ", at, limit)
        return limit if end < 0 else end

    def is_hidden(self, start: int, end: int) -> bool:
        """Whether a reader would miss any of these words."""
        return any(
            span.hidden or (span.size or _LEGIBLE) < _LEGIBLE
            for span in self._spans(start, end)
            if LETTER.search(span.text)
        )

    def _spans(self, start: int, end: int) -> list[Span]:
        return self.spans[max(0, bisect_right(self.seams, start) - 1) : bisect_left(self.seams, end)]

    def smallest_size(self, start: int, end: int) -> float | None:
        sizes = [span.size for span in self._spans(start, end) if span.size and span.text.strip()]
        return min(sizes) if sizes else None


def spoken_lines(html: str) -> list[list[Span]]:
    """`own_lines`, with BBCode that failed to render taken as it was meant."""
    lines = own_lines(html)
    return render_bbcode(lines) if may_hold_bbcode(html) else lines


def as_line(spans: list[Span]) -> StyledLine:
    """Struck-out text is left out, and bold that only spaces or punctuation split is one run."""
    kept = [span for span in spans if not span.struck]
    texts, marks, seams = [], [], []
    length = marked = 0
    after_bold = False
    for span in kept:
        text = span.text if span.text.isascii() else visible(_AFTER_VOTE.sub(" ", span.text))
        texts.append(text)
        seams.append(length)
        length += len(text)
        if span.bold or not after_bold or LETTER.search(text):
            marks.append(("b" if span.bold else " ") * (length - marked))
            marked, after_bold = length, span.bold
    return StyledLine("".join(texts), "".join(marks).ljust(length), seams, kept, len(kept) < len(spans))
