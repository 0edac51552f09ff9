"""A post's own words as plain lines with the bold marked: the text that commands are read from."""

import re
from bisect import bisect_left, bisect_right

from msgspec import Struct

from ...data.names import visible
from .bbcode import may_hold_bbcode, render_bbcode
from .body import Span, own_lines

_SMALLEST_LEGIBLE = 6  # px
LETTER = re.compile(r"[^\W_]")
_INVISIBLE_AFTER_VOTE = re.compile(r"(?<=vote)[\u200b-\u200f\u2060\u2800\u3164\ufeff]+(?=\w\w)", re.I)


class StyledLine(Struct, frozen=True, gc=False):
    """One line of text, with the style of each of its characters."""

    text: str
    marks: str  # for each character of `text`: "b" if it is bold, else " "
    seams: list[int]  # the position in `text` at which each span starts
    spans: list[Span]
    amended: bool  # part of the line was struck out, and is left out of `text`

    def bold_end(self, at: int, limit: int) -> int:
        """Return the first position from `at` on that is not bold, or else `limit`."""
        end = self.marks.find(" ", at, limit)
        return limit if end < 0 else end

    def is_hidden(self, start: int, end: int) -> bool:
        """Whether any word between the two positions is hidden, or too small to read."""
        return any(
            span.hidden or (span.size or _SMALLEST_LEGIBLE) < _SMALLEST_LEGIBLE
            for span in self._spans(start, end)
            if LETTER.search(span.text)
        )

    def _spans(self, start: int, end: int) -> list[Span]:
        return self.spans[max(0, bisect_right(self.seams, start) - 1) : bisect_left(self.seams, end)]

    def smallest_size(self, start: int, end: int) -> float | None:
        sizes = [span.size for span in self._spans(start, end) if span.size and span.text.strip()]
        return min(sizes) if sizes else None


def spoken_lines(html: str) -> list[list[Span]]:
    """Return the author's own lines, with any BBCode that the forum failed to render applied."""
    lines = own_lines(html)
    return render_bbcode(lines) if may_hold_bbcode(html) else lines


def as_line(spans: list[Span]) -> StyledLine:
    """Join spans into one line, leaving out struck-out text.

    Two bold runs with only spaces or punctuation between them are marked as one run.
    """
    kept = [span for span in spans if not span.struck]
    texts, marks, seams = [], [], []
    length = marked = 0
    after_bold = False
    for span in kept:
        text = span.text if span.text.isascii() else visible(_INVISIBLE_AFTER_VOTE.sub(" ", span.text))
        texts.append(text)
        seams.append(length)
        length += len(text)
        if span.bold or not after_bold or LETTER.search(text):
            marks.append(("b" if span.bold else " ") * (length - marked))
            marked, after_bold = length, span.bold
    return StyledLine("".join(texts), "".join(marks).ljust(length), seams, kept, len(kept) < len(spans))
