"""The votes, unvotes and declared absences in a post."""

from functools import cache

from msgspec.structs import replace

from ..data.speech import Call
from ..errors import ThreadError
from .body import Span, without_quotes, without_unclosed
from .prefilter import line_may_hold_a_call, may_hold_a_call
from .vocabulary import Vocabulary
from .vote_lines import Found, read_line
from .wording import as_line, spoken_lines

_UNREADABLE = Call("vote", text="(too large to read)", certainty="unreadable")
_LINES_TO_THE_NAME = 3


def read_calls(html: str, vocabulary: Vocabulary | None = None) -> tuple[Call, ...]:
    """The post's commands, in order. A post past the parser's limits gives one that is unreadable.

    Forms that are votes only with a player's name, such as "Lynch Rudd", need the game's `vocabulary`.
    """
    vocabulary = vocabulary or _common_words()
    html = without_quotes(html)
    if not may_hold_a_call(html, vocabulary):
        return ()
    try:
        calls = _read(spoken_lines(html), vocabulary)
        if not calls and (opened := without_unclosed(html)):
            # Nobody can tell where that quote was to end.
            covered = _read(spoken_lines(opened), vocabulary)
            return tuple(replace(call, certainty="possible") for call in covered if call.verb != "absent")
    except ThreadError:
        return (_UNREADABLE,)
    return calls


def has_struck_vote(html: str, vocabulary: Vocabulary) -> bool:
    try:
        lines = spoken_lines(html)
    except ThreadError:  # `read_calls` has found that it has no vote word, struck out or not
        return False
    restored = [[replace(s, struck=False) for s in line] for line in lines if any(s.struck for s in line)]
    return any(call.bold and call.verb != "absent" for call in _read(restored, vocabulary))


@cache
def _common_words() -> Vocabulary:
    return Vocabulary()


def _read(lines: list[list[Span]], vocabulary: Vocabulary) -> tuple[Call, ...]:
    found: list[Found] = []
    for index, spans in enumerate(lines, 1):
        if not line_may_hold_a_call(spans, vocabulary):
            continue
        below = map(as_line, lines[index : index + _LINES_TO_THE_NAME])
        if any(span.covered for span in spans):
            restored = [replace(span, bold=span.bold or span.covered) for span in spans]
            # A player's own vote often follows a quote that has lost its end, unless he has voted already.
            likely = all(span.bold for span in spans if span.covered) and not any(map(_is_vote, found))
            for each in read_line(as_line(restored), below, vocabulary):
                certainty = "likely" if likely and each.call.certainty != "possible" else "possible"
                if each.call.verb != "absent":
                    found.append(replace(each, call=replace(each.call, certainty=certainty)))
        else:
            found += read_line(as_line(spans), below, vocabulary)
    return tuple([each.call for each in (found if len(found) < 2 else _taken_together(found))])


def _taken_together(found: list[Found]) -> list[Found]:
    # One vote with a name before it or a number after it is a vote. Several are a tally.
    if sum(each.in_row for each in found) > 1:
        found = [each for each in found if not each.in_row]
    if any(_is_vote(each) and not each.unusual for each in found):
        # That also makes an empty vote tag a stray one.
        return [each for each in found if each.call.verb != "vote" or (each.call.name and not each.unusual)]
    if len({each.call.name for each in found if each.unusual}) > 1:  # more likely a list of suspects
        return [
            replace(each, call=replace(each.call, certainty="possible")) if each.unusual else each
            for each in found
        ]
    return found


def _is_vote(found: Found) -> bool:
    call = found.call
    return call.verb == "vote" and bool(call.name) and call.bold and call.certainty != "possible"
