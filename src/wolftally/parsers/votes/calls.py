"""Reads the votes, unvotes and declared absences in one post."""

import re
from functools import cache, lru_cache
from html import unescape

from msgspec.structs import replace

from ...data.speech import Call
from ...errors import ThreadError
from ..markup.body import Span, without_quotes, without_unclosed
from ..markup.styled_lines import as_line, spoken_lines
from .prefilter import line_may_hold_a_call, worth_reading
from .vocabulary import Vocabulary
from .vote_lines import FoundCall, read_line

_UNREADABLE = Call("vote", text="(too large to read)", certainty="unreadable")
_LINES_TO_THE_NAME = 3  # how far below its keyword a vote's name may stand
_LONGEST_NAME_ALONE = 80  # characters of HTML
_HEADING = re.compile(r"(<h([1-6])\b[^<>]*>)(.{0,500}?)(?=</h\2>)", re.I | re.S)
_ALL_BOLD = re.compile(r"\s*(?:<p>)?<(b|strong)\b[^<>]*>([^<>?]+)</\1>(?:</p>)?\s*")


def read_calls(html: str, vocabulary: Vocabulary | None = None) -> tuple[Call, ...]:
    """Return the post's calls, in order. A post past the parser's limits gives one unreadable call.

    Forms that are votes only with a player's name, such as "Lynch Rudd", need the game's `vocabulary`.
    """
    vocabulary = vocabulary or _default_vocabulary()
    if vocabulary.vote_style == "bold":
        return _calls_in(html, vocabulary)
    calls = _calls_in(_HEADING.sub(r"\1<b>\3</b>", html), vocabulary)
    if vocabulary.vote_style == "heading":
        return calls
    return tuple(call if call.verb == "absent" else replace(call, bold=True) for call in calls)


def _calls_in(html: str, vocabulary: Vocabulary) -> tuple[Call, ...]:
    parts = worth_reading(without_quotes(html), vocabulary)
    if not parts:
        return _name_alone(html, vocabulary) if len(html) < _LONGEST_NAME_ALONE else ()
    try:
        found = [each for part in parts for each in _read_html(part, vocabulary)]
        if not found and (unquoted := without_unclosed(parts[-1])):
            # Nobody can tell where an unclosed quote was meant to end, so a call inside it is only possible.
            covered = _taken_together(list(_read_html(unquoted, vocabulary)))
            return tuple(replace(call, certainty="possible") for call in covered if call.verb != "absent")
    except ThreadError:
        return (_UNREADABLE,)
    return (found[0].call,) if len(found) == 1 else _taken_together(found)


def _name_alone(html: str, vocabulary: Vocabulary) -> tuple[Call, ...]:
    """Return a possible vote if the post is nothing but a player's name in bold, in any game."""
    bold = _ALL_BOLD.fullmatch(html)
    if not bold or not vocabulary.has_player(name := unescape(bold[2]).strip()):
        return ()
    return (Call("vote", name, name, certainty="possible"),)


def has_struck_vote(html: str, vocabulary: Vocabulary) -> bool:
    """Whether a line with struck-out text would hold a bold vote or unvote if that text were restored."""
    try:
        lines = spoken_lines(html)
    except ThreadError:  # `read_calls` has found that the post has no vote word, struck out or not
        return False
    amended = (line for line in lines if any(span.struck for span in line))
    restored = [[replace(span, struck=False) for span in line] for line in amended]
    calls = _taken_together(_read_lines(restored, vocabulary))
    return any(call.bold and call.verb != "absent" for call in calls)


@cache
def _default_vocabulary() -> Vocabulary:
    return Vocabulary()


@lru_cache(maxsize=4096)  # the players on a wagon tend to write the same line
def _read_html(html: str, vocabulary: Vocabulary) -> tuple[FoundCall, ...]:
    return tuple(_read_lines(spoken_lines(html), vocabulary))


def _read_lines(lines: list[list[Span]], vocabulary: Vocabulary) -> list[FoundCall]:
    found: list[FoundCall] = []
    for index, spans in enumerate(lines, 1):
        if not line_may_hold_a_call(spans, vocabulary):
            continue
        below = map(as_line, lines[index : index + _LINES_TO_THE_NAME])
        if any(span.covered for span in spans):
            restored = [replace(span, bold=span.bold or span.covered) for span in spans]
            # A vote after a quote that has lost its end is often the player's own, unless they voted above.
            likely = all(span.bold for span in spans if span.covered) and not any(map(_is_vote, found))
            for each in read_line(as_line(restored), below, vocabulary):
                certainty = "likely" if likely and each.call.certainty != "possible" else "possible"
                if each.call.verb != "absent":
                    found.append(replace(each, call=replace(each.call, certainty=certainty)))
        else:
            found += read_line(as_line(spans), below, vocabulary)
    return found


def _taken_together(found: list[FoundCall]) -> tuple[Call, ...]:
    """Return a post's calls, after dropping or doubting those that its other calls speak against."""
    # One vote with a name before it or a number after it is a vote. Several such votes are a tally.
    if sum([each.in_row for each in found]) > 1:
        found = [each for each in found if not each.in_row]
    if any(_is_vote(each) and not each.unusual for each in found):
        # An ordinary vote outranks the unusual forms, and shows that an empty vote tag is a stray.
        found = [each for each in found if each.call.verb != "vote" or (each.call.name and not each.unusual)]
    elif len({each.call.name for each in found if each.unusual}) > 1:  # more likely a list of suspects
        return tuple(
            replace(each.call, certainty="possible") if each.unusual else each.call for each in found
        )
    return tuple([each.call for each in found])


def _is_vote(found: FoundCall) -> bool:
    """Whether the call is a bold vote with a name, and is more than just possible."""
    call = found.call
    return call.verb == "vote" and bool(call.name) and call.bold and call.certainty != "possible"
