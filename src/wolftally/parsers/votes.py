"""The votes, unvotes and declared absences in a post."""

import re
from collections.abc import Container, Iterable, Iterator
from typing import Literal

from msgspec.structs import replace

from ..data.names import name_key
from ..data.speech import Call
from .body import Span, without_quotes, without_unclosed
from .keywords import LEAD_IN, REACH, Keyword, find_commands, is_emphasis
from .prefilter import may_hold_a_call, may_hold_a_keyword
from .wording import LETTER, Line, as_line, spoken_lines

# What stands between a keyword and the name. A dash or star that clings to the name is part of it.
_JOINT = re.compile(
    r"(?:\s+(?:for|to (?:lynch|eliminate|execute|hang))\b)?"
    r"(?:[\s:：;,.!>–—→/&|…@]|(?<!\s)[-_~*=+]|[-_~*=+]++(?!\w))*+",
    re.I,
)

# What follows "vote" where it is a noun or advice, and no name.
_ABOUT_THE_COUNT = re.compile(
    r"(?:an? )?(?:count(?:s|er)?|tally|tallies|totals?|analysis|history|records?|summary|list|log|patterns?"
    r"|hopping|parking|switch\w*|changes?|manipulation|weight|power|rules?|format|results?|tags?)\b",
    re.I,
)
# A player may be called Count Orlok or Power Ranger, but not Count Please.
_TITLED_NAME = re.compile(
    r"(?:count |\w+ (?-i:(?=[A-Z])))"
    r"(?!(?:please|pl[sz]|plox|day|as|for|is|was|now|update|error|one|two|three|request|any\w+|time|here|soon"
    r"|mod|gm|thanks|wrong|check|again|below|above|so|\w+ed|\w+ing|[ivx]+)\b)[^\W\d]+(?: \w+)?[.!]*",
    re.I,
)
_PROSE = re.compile(
    r"(?:is|isn['’]t|was|are|were|has|had|will (?:be|stay|come|follow)|should|would|does|did|stays?|stands?"
    r"|remains?|still|unchanged|on|of|in|with|or|and|if|when|because|early|wisely|carefully|now|today|later"
    r"|tomorrow|soon|already|people|accordingly|him|her|them|me|it|this|who|whoever|whomever|someone|somebody"
    r"|anyone|how|what|as|at|by|from|before|after|here|between|to|please|yourself)(?![\w'’=-])|#\d",
    re.I,
)
_CAPITALISED_NAME = re.compile(r"[A-Z][a-z]+(?: [A-Z]\w+){1,2}[.!]*|[A-Z]{2,3}")
_MOTION = re.compile(
    r"(?:(?:yes|no|to|for|on|against|an?|the|longer|shorter|\d+\w*|hours?|days?)\W+){0,6}"
    r"(?:deadline(?! (?!exten)(?-i:[A-Z]))|extension|extend|mod-?kill|mass ?claim|rule change|shorten"
    r"|postpone|end (?:the )?day|more time)\b",
    re.I,
)
_RARE_FORM = re.compile(
    r"(?:(?:i['’]?m |i am )?voting:? (?:for )?|my vote goes to |vote(?=\w\w))@?(.+?)[.!]*", re.I
)
_MOVED = re.compile(r"\b(?:chang|switch|mov)\w* (?:my )?$", re.I)
_PLEA = re.compile(r"\?|[\"”]|\b(?:please|pl[sz]|with me|people|yourself|now|instead|is)\b", re.I)
_AT_ANOTHER = re.compile(r"(?:me|yourself|is|was|if)\b(?![=\d_])")
_NOT_AWAY = re.compile(
    r"\W*(?:(?:is |has )?(?:over|ended|cancel\w*|noted)|players?|list|minded|voters?)\b|[^.!]*\?", re.I
)
_ROW_LABEL = re.compile(
    rf"\W*+(?!(?:{'|'.join(LEAD_IN)}|actually|wait|no|oops|sorry)\b)"
    r"\S+(?: \S+){0,2} ?(?::|->|→|[-–—])\s*",
    re.I,
)
_ROW_TOTAL = re.compile(r"[(\[]\d+(?: votes?)?[)\]]|[:–—-] ?(?<!L-)\d+(?: votes?)?\s*(?:$|[(:])", re.I)


def read_calls(html: str, names: Container[str] = ()) -> tuple[Call, ...]:
    """The post's commands, in order. "Vote Early" is prose, unless his name key is among `names`."""
    html = without_quotes(html)
    if not may_hold_a_call(html):
        return ()
    calls = _read(spoken_lines(html), names)
    if not calls and (opened := without_unclosed(html)):
        # Nobody can tell where that quote was to end, so its commands get a flag and don't count.
        return tuple(
            replace(call, bold=False) for call in _read(spoken_lines(opened), names) if call.verb != "absent"
        )
    return calls


def has_struck_vote(html: str) -> bool:
    lines = spoken_lines(html)
    restored = [[replace(s, struck=False) for s in line] for line in lines if any(s.struck for s in line)]
    return any(call.bold and call.verb != "absent" for call in _read(restored, ()))


def _read(lines: list[list[Span]], names: Container[str]) -> tuple[Call, ...]:
    found: list[tuple[Call, bool]] = []
    for index, spans in enumerate(lines):
        text = spans[0].text if len(spans) == 1 else "".join([s.text for s in spans if not s.struck])
        if len(text) > 2 and may_hold_a_keyword(text):
            found += _read_line(as_line(spans), lines[index + 1 : index + 4], names)
    if len(found) == 1:
        return (found[0][0],)
    # One vote with a name before it or a number after it is a vote. Several are a tally.
    tally = sum(in_row for _, in_row in found) > 1
    calls = [call for call, in_row in found if not (tally and in_row)]
    if any(call.verb == "vote" and call.name and call.bold for call in calls):
        return tuple(call for call in calls if call.name or call.verb != "vote")  # a stray, empty vote tag
    return tuple(calls)


def _read_line(line: Line, below: list[list[Span]], names: Container[str]) -> Iterator[tuple[Call, bool]]:
    """Each command, and whether it is laid out like a row of a tally."""
    keywords = find_commands(line)
    if not keywords and (call := _in_rare_form(line, names)):
        yield call, False
    for index, keyword in enumerate(keywords, 1):
        last = index == len(keywords)
        limit = min(len(line.text) if last else keywords[index].start, keyword.end + REACH)
        end = line.bold_end(keyword.end, limit) if keyword.bold else limit
        words = _words(line, keyword, end)
        if keyword.bold and (not words or keyword.verb == "absent") and is_emphasis(line, keyword):
            continue
        if keyword.verb == "vote":
            if not words and not line.text.startswith(",", end):
                end = limit  # the bold stops before the name
                words = _words(line, keyword, end)
            if (words or last) and (call := _vote(line, keyword, end, words, below, names)):
                yield call, index == 1 and _is_row(line, keyword, limit)
        elif keyword.verb == "unvote":
            if _is_unvote(line, keyword, name := _tidy(words)):
                yield _call("unvote", name, line, keyword, end), False
        elif keyword.bold and not _NOT_AWAY.match(line.text, keyword.end, limit):
            yield _call("absent", _tidy(line.text[keyword.end : limit]), line, keyword, end), False


def _in_rare_form(line: Line, names: Container[str]) -> Call | None:
    """Wording that is mostly prose makes a vote only as a whole bold line with a player's full name."""
    text = line.text.strip()
    if not (form := len(text) < REACH and _RARE_FORM.fullmatch(text)) or name_key(form[1]) not in names:
        return None
    start = line.text.index(text)
    if line.bold_end(start, start + len(text)) < start + len(text):
        return None
    end = start + len(text)
    return Call(
        "vote", form[1], _tidy(text), True, line.smallest_size(start, end), line.is_hidden(start, end)
    )


def _words(line: Line, keyword: Keyword, end: int) -> str:
    joint = _JOINT.match(line.text, keyword.end, end)
    return line.text[joint.end() if joint else keyword.end : end]


def _vote(
    line: Line, keyword: Keyword, end: int, words: str, below: list[list[Span]], names: Container[str]
) -> Call | None:
    call = _call("vote", _tidy(words), line, keyword, end)
    if not call.name and keyword.bold:
        call = _with_name_below(call, map(as_line, below))
    elif call.name[:3].lower() == "to " and _MOVED.search(
        line.text, max(0, keyword.start - 20), keyword.start
    ):
        call = replace(call, name=call.name[3:])
    if not call.name:
        # A blank vote, or a picture for a name, is still an attempt that the GM should see.
        blank = keyword.colon and keyword.bold and line.marks[keyword.end] == "b"
        return call if blank and not line.amended else None
    prose = _MOTION.match(call.name) or (not keyword.colon and _is_prose(call.name))
    if prose and name_key(call.name.rstrip(".!")) not in names:
        return None
    return call if keyword.bold or _is_plainly_meant(keyword, call.name) else None


def _with_name_below(call: Call, lines: Iterable[Line]) -> Call:
    for line in lines:
        if letter := LETTER.search(line.text):
            if line.marks[letter.start()] != "b" or find_commands(line):
                break
            end = line.bold_end(letter.start(), REACH)
            name = _tidy(line.text[:end])
            size = min(filter(None, (call.size, line.smallest_size(0, end))), default=None)
            return replace(
                call,
                name=name,
                text=f"{call.text} {name}",
                size=size,
                hidden=call.hidden or line.is_hidden(0, end),
            )
    return call


def _is_prose(name: str) -> bool:
    if _ABOUT_THE_COUNT.match(name):
        return not _TITLED_NAME.fullmatch(name)
    return bool(_PROSE.match(name)) and not _CAPITALISED_NAME.fullmatch(name)


def _is_plainly_meant(keyword: Keyword, name: str) -> bool:
    """Unbolded, "Vote Rudd" is an attempt, and "Vote Rudd with me, please" is a plea."""
    clause = re.split(r"[,.!(]", name, maxsplit=1)[0]
    return keyword.colon or (len(clause.split()) <= 3 and not _PLEA.search(name[: len(clause) + 9]))


def _is_unvote(line: Line, keyword: Keyword, name: str) -> bool:
    if not name:
        return True
    if _MOTION.match(name) or (not keyword.colon and (name.endswith("?") or _AT_ANOTHER.match(name))):
        return False
    if _PLEA.match(name) and line.text[max(0, keyword.start - 2) : keyword.start] == ", ":
        return False  # "Rudd, unvote please"
    return keyword.bold or _is_plainly_meant(keyword, name)


def _is_row(line: Line, keyword: Keyword, limit: int) -> bool:
    labelled = 0 < keyword.start < REACH and _ROW_LABEL.fullmatch(line.text, 0, keyword.start)
    return bool(labelled or _ROW_TOTAL.search(line.text, keyword.end + 2, limit))


def _call(
    verb: Literal["vote", "unvote", "absent"], name: str, line: Line, keyword: Keyword, end: int
) -> Call:
    text, hidden = _tidy(line.text[keyword.start : end]), line.is_hidden(keyword.start, end)
    return Call(verb, name, text, keyword.bold, line.smallest_size(keyword.start, end), hidden)


def _tidy(text: str) -> str:
    """The text on one line, without what joined it to the next command."""
    return " ".join(text.split()).removesuffix(" and").removesuffix(" -").rstrip(" ,;:/&|–—")
