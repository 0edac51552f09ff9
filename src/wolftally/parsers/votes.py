"""The votes, unvotes and declared absences in a post."""

import re
from collections.abc import Iterator
from html import unescape

from ..data.speech import Call
from .wording import Line, as_line, spoken_lines, visible

_SHOWN = 120  # characters of a command that are kept

_HINT = re.compile(r"v(?:ote(?![sdr]\b)|toe|oet|[/\\.-]?la\b|\])|abs[e]nt")
_BROKEN_WORD = re.compile(r"(?:v(?:[ot/][ot]?)?|ab?s?e?n?)(?:<(?!br)|&|[^\0-\x7f])")
_TAG = re.compile(r"<[^<>]*>")

_KEYWORD = re.compile(
    r"(?<![^\W_])(?:(?P<unvote>un[- ]?(?:vote|vtoe|voet)|unovte|uvnote|unvot)|(?P<vote>(?:re-?)?vote|vtoe"
    r"|voet)"
    r"|(?P<absent>absent|v ?[/\\] ?la|vla))(?![^\W_]|['’]s)",
    re.I,
)
_COLON = re.compile(r"\s*[:：]")
_LETTER = re.compile(r"[^\W_]")
_SEPARATORS = " \t\r\n\xa0:：;,.!=>-–—→*#/&+|~"
_FILLER = r"(?:ok(?:ay)?|so|and|then|now|well|fine|also|anyway|therefore|thus|idk|ebwop|edit|i|hereby)"
# What may stand before a keyword in its clause.
_OPENING = re.compile(rf"(?:^|[.!?;:,|/&>–—-])[\W_]*(?:{_FILLER}\W+){{0,3}}$", re.I)
_UNMEANT = re.compile(
    r"\b(?:pretend|fake|pseudo|mock|joke|imaginary|mental|spiritual|virtual|hypothetical|non?|not|never"
    r"|would|wo?n['’]?t"
    r"|don['’]?t|didn['’]?t|can['’]?t|to|his|her|their|your|that|this|the|a|first|last|previous"
    r"|\w+['’]s)[\s-]*$",
    re.I,
)
_CONDITION = re.compile(
    r"\b(?:if|unless|when|whether|why|should|please|everyone|everybody|guys|people)\b[^.!?]*$", re.I
)
_COUNT = re.compile(
    r"(?:counts?|counter|tally|tallies|totals?)\b(?!\s+(?!(?:please|pl[sz]|day|as|for|is|was|now|update"
    r"|error|one|two|three"
    r"|needed|request\w*|any\w+|time|here|soon|mod|gm|thanks|wrong|check|again"
    r"|[ivx]+)\b)[^\W\d]+(?: \w+)?[.!]*$)",
    re.I,
)
_PROSE = re.compile(
    r"(?:is|was|are|were|has|had|will be|should|would|does|did|stays?|stands?|remains?|still|unchanged|on"
    r"|of|in|with|or|and|if"
    r"|when|because|early|wisely|carefully|now|today|tomorrow|later|soon|already|people|accordingly"
    r"|analysis|history|record"
    r"|records|summary|list|log|patterns?|hopping|switch\w*|changes?|manipulation|weight|power|rules?"
    r"|format|results?|tags?"
    r"|him|her|them|me|it|who|whoever|whomever|how|what|as|at|by|from|before|after"
    r"|here)(?![\w'’])(?![ ]?[^\W\d]*[\d_])",
    re.I,
)
_MOTION = re.compile(
    r"(?:(?:yes|no|to|for|on|against|an?|the|\d+\w*|hours?|days?)\W+)*"
    r"(?:deadline|extension|extend|mod-?kill|prod|mass ?claim|rule change|shorten|postpone"
    r"|end (?:the )?day)\b",
    re.I,
)
_FOR = re.compile(r"(?:for|to (?:lynch|eliminate|execute|hang))\b[\s:]*(?=\S)", re.I)
_LINK_WORD = re.compile(r"\s+(?:and|then|and then)$", re.I)
_AWAY = re.compile(
    r"(?:^|[.!?;:,|/&–—-])[\W_]*(?:(?:i|i['’]?m|i['’]ll|am|will|be|going|go|on|declar\w+|myself|also|now"
    r"|still|mod|gm)\W+)*$",
    re.I,
)
_NOT_AWAY = re.compile(
    r"\W*(?:over|ended|ends? now|is over|cancel\w*|noted|players?|list|minded|voters?)\b|[^.!]*\?", re.I
)
_CREDIT = re.compile(r"[^\W_][^.!?]{0,40}(?::|->|→|[-–—])\s*$")
_TOTAL = re.compile(
    r"[(\[]\d+(?: votes?)?[)\]]\s*[:–—-]?\s*\w|[:–—-]\s*\d+\b(?:\s*votes?)?\s*(?:$|[(:])", re.I
)


def read_calls(html: str) -> tuple[Call, ...]:
    """The post's commands, in order."""
    if not _may_hold_a_call(html):
        return ()
    lines = spoken_lines(html)
    found: list[tuple[Call, bool]] = []
    for index, spans in enumerate(lines):
        text = spans[0].text if len(spans) == 1 else "".join([span.text for span in spans])
        if _HINT.search(visible(text).lower()) or (len(spans) > 1 and any(span.struck for span in spans)):
            following = (as_line(later) for later in lines[index + 1 : index + 4])
            found += _read_line(as_line(spans), following)
    # One vote with a name before it or a number after it is a vote. Several are a tally.
    tally = sum(listed for _, listed in found) > 1
    return tuple([call for call, listed in found if not (tally and listed)])


def _may_hold_a_call(html: str) -> bool:
    lower = html.lower()
    if _HINT.search(lower):
        return True
    return bool(_BROKEN_WORD.search(lower) and _HINT.search(visible(unescape(_TAG.sub("", html))).lower()))


def _read_line(line: Line, following: Iterator[Line]) -> Iterator[tuple[Call, bool]]:
    """Each command, and whether it is laid out like a row of a tally."""
    keywords: list[re.Match[str]] = []
    for keyword in _KEYWORD.finditer(line.text):
        if _commands(line, keyword, keywords[-1] if keywords else None):
            keywords.append(keyword)
    for index, keyword in enumerate(keywords, 1):
        last = index == len(keywords)
        limit = len(line.text) if last else keywords[index].start()
        if call := _read_command(line, keyword, limit, following if last else None):
            start = keyword.start()
            listed = (
                call.verb == "vote"
                and index == 1
                and bool(
                    _CREDIT.fullmatch(line.text[:start].lstrip(" \n#(["))
                    or _TOTAL.search(line.text, start, start + _SHOWN)
                )
            )
            yield call, listed


def _is_bold(line: Line, keyword: re.Match[str]) -> bool:
    return line.marks[keyword.end() - 1] == "b"


def _commands(line: Line, keyword: re.Match[str], previous: re.Match[str] | None) -> bool:
    """Whether the keyword stands where a command would, and not inside a sentence."""
    start, bold = keyword.start(), _is_bold(line, keyword)
    floor = max(0, start - _SHOWN)
    run_start = line.marks.rfind(" ", floor, start) + 1 if bold else 0
    lead = line.text[max(floor, run_start) : start]
    if not _LETTER.search(lead):
        return not lead.endswith(('"', "“", "'", "‘"))
    if keyword["absent"]:
        return bold and bool(_AWAY.search(lead))
    if lead.endswith(('"', "“", "'", "‘")):
        return False
    colon = bool(_COLON.match(line.text, keyword.end()))
    if previous and previous.end() >= start - len(lead):
        between = line.text[previous.end() : start]
        if not _LETTER.search(between) or (
            previous["unvote"] and len(between.split()) <= 5 and not _UNMEANT.search(between)
        ):
            return True
    if not bold:
        return colon and bool(_OPENING.search(lead)) and not _CONDITION.search(lead)
    if colon:
        return not _UNMEANT.search(lead) or bool(_OPENING.search(lead))
    return (bool(_OPENING.search(lead)) and not lead.endswith("-") and not _CONDITION.search(lead)) or (
        bool(previous) and _starts_span(line, start) and not _UNMEANT.search(lead)
    )


def _starts_span(line: Line, at: int) -> bool:
    for span in line.spans:
        if at <= 0:
            break
        at -= len(span.text)
    return at == 0


def _read_command(
    line: Line, keyword: re.Match[str], limit: int, following: Iterator[Line] | None
) -> Call | None:
    start, after, bold = keyword.start(), keyword.end(), _is_bold(line, keyword)
    limit = min(limit, after + 2 * _SHOWN)
    plain = line.marks.find(" ", after, limit) if bold else -1
    end = limit if plain < 0 else plain
    colon = bool(_COLON.match(line.text, after))
    name = line.text[after:end].lstrip(_SEPARATORS)
    before = line.text[max(0, start - _SHOWN) : start].rstrip()
    # One bold word in a plain sentence is emphasis: "why did you <b>vote</b> him?"
    emphasis = (
        bold and not colon and not name and before[-1:].isalpha() and line.marks[len(before) - 1] != "b"
    )

    if keyword["absent"]:
        if not bold or _NOT_AWAY.match(line.text, after, limit) or (emphasis and not _AWAY.search(before)):
            return None
        return Call("absent", "", _tidy(line.text[start:end]), True, line.smallest_size(start, end))
    if emphasis and (keyword["vote"] or _UNMEANT.search(before)):
        return None
    if keyword["vote"]:
        if not name or line.text[end - 1 : end + 1].isalnum():
            end = limit  # the bold stops before the name does
            name = line.text[after:end].lstrip(_SEPARATORS)
        if not name and following is None:
            return None  # "Vote: unvote"
        if (
            not name
            and bold
            and following
            and line.marks[after - 1 :].count(" ") <= line.text[after:].count(" ")
        ):
            name = _name_below(following)
            return _vote(name, colon, f"{line.text[start:]} {name}", True, line.smallest_size(start, end))
        return _vote(name, colon, line.text[start:end], bold, line.smallest_size(start, end))
    name = _tidy(name)
    if not colon and (_MOTION.match(name) or name.endswith("?") or (not bold and len(name.split()) > 3)):
        return None
    return Call("unvote", name, _tidy(line.text[start:end]), bold, line.smallest_size(start, end))


def _name_below(following: Iterator[Line]) -> str:
    for line in following:
        if letter := _LETTER.search(line.text):
            if line.marks[letter.start()] != "b" or _KEYWORD.match(line.text, letter.start()):
                break
            return line.text[: line.bold_run(letter.start())[1]]
    return ""


def _vote(name: str, colon: bool, text: str, bold: bool, size: float | None) -> Call | None:
    name = _tidy(name)
    if _MOTION.match(name) or not (colon or name):
        return None
    if preposition := _FOR.match(name):
        name = name[preposition.end() :]
    if not colon and (_COUNT.match(name) or _PROSE.match(name)):
        return None
    if not bold and (
        not name or "?" in name or (not colon and len(re.split(r"[,.!(]", name)[0].split()) > 3)
    ):
        return None
    return Call("vote", name, _tidy(text), bold, size)


def _tidy(text: str) -> str:
    return _LINK_WORD.sub("", " ".join(text[: 2 * _SHOWN].split())[:_SHOWN].rstrip(" ,;:/&|–—")).removesuffix(
        " -"
    )
