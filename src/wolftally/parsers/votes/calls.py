"""The votes, unvotes and declared absences in a post."""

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
_LINES_TO_THE_NAME = 3
_LONGEST_NAME_ALONE = 80  # characters of HTML
_HEADING = re.compile(r"(<h([1-6])\b[^<>]*>)(.{0,500}?)(?=</h\2>)", re.I | re.S)
_ALL_BOLD = re.compile(r"\s*(?:<p>)?<(b|strong)\b[^<>]*>([^<>?]+)</\1>(?:</p>)?\s*")


def read_calls(html: str, vocabulary: Vocabulary | None = None) -> tuple[Call, ...]:
    """The post's commands, in order. A post past the parser's limits gives one that is unreadable.

    Forms that are votes only with a player's name, such as "Lynch Rudd", need the game's `vocabulary`.
    """
    vocabulary = vocabulary or _common_words()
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
        if not found and (opened := without_unclosed(parts[-1])):
            # Nobody can tell where that quote was to end.
            covered = _taken_together(list(_read_html(opened, vocabulary)))
            return tuple(replace(call, certainty="possible") for call in covered if call.verb != "absent")
    except ThreadError:
        return (_UNREADABLE,)
    return (found[0].call,) if len(found) == 1 else _taken_together(found)


def _name_alone(html: str, vocabulary: Vocabulary) -> tuple[Call, ...]:
    """A post that is nothing but a player's name in bold may be meant as a vote, in any game."""
    said = _ALL_BOLD.fullmatch(html)
    if not said or not vocabulary.has_player(name := unescape(said[2]).strip()):
        return ()
    return (Call("vote", name, name, certainty="possible"),)


def has_struck_vote(html: str, vocabulary: Vocabulary) -> bool:
    try:
        lines = spoken_lines(html)
    except ThreadError:  # `read_calls` has found that it has no vote word, struck out or not
        return False
    restored = [[replace(s, struck=False) for s in line] for line in lines if any(s.struck for s in line)]
    return any(call.bold and call.verb != "absent" for call in _taken_together(_read(restored, vocabulary)))


@cache
def _common_words() -> Vocabulary:
    return Vocabulary()


@lru_cache(maxsize=4096)  # the players on a wagon tend to write the same line
def _read_html(html: str, vocabulary: Vocabulary) -> tuple[FoundCall, ...]:
    return tuple(_read(spoken_lines(html), vocabulary))


def _read(lines: list[list[Span]], vocabulary: Vocabulary) -> list[FoundCall]:
    found: list[FoundCall] = []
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
    return found


def _taken_together(found: list[FoundCall]) -> tuple[Call, ...]:
    # One vote with a name before it or a number after it is a vote. Several are a tally.
    if sum([each.in_row for each in found]) > 1:
        found = [each for each in found if not each.in_row]
    if any(_is_vote(each) and not each.unusual for each in found):
        # That also makes an empty vote tag a stray one.
        found = [each for each in found if each.call.verb != "vote" or (each.call.name and not each.unusual)]
    elif len({each.call.name for each in found if each.unusual}) > 1:  # more likely a list of suspects
        return tuple(
            replace(each.call, certainty="possible") if each.unusual else each.call for each in found
        )
    return tuple([each.call for each in found])


def _is_vote(found: FoundCall) -> bool:
    call = found.call
    return call.verb == "vote" and bool(call.name) and call.bold and call.certainty != "possible"
