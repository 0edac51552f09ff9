"""Which of the vote words in a line may be commands, to judge by the words before them.

Any words may lead up to a command. Only the few that deny it, hedge it or give it to another are listed.
"""

import re
from bisect import bisect_left

from msgspec import Struct
from msgspec.structs import replace

from ...data.speech import Certainty
from ..markup.styled_lines import LETTER, StyledLine
from ..negation import NEGATION
from .vocabulary import Vocabulary, lower_case

REACH = 120  # characters on either side of a keyword that can bear on it
_SHORT_LEAD = 5  # words

_COLON = re.compile(r"\s*[:：]")
_CLAUSE = re.compile(r"[.!?;:,|/&>→–—(]|\s-|-\s")
_NEGATION = rf"{NEGATION}|non?|stop"
# Just before the keyword, these make it a noun, a pretence or a thing not done.
_UNMEANT = re.compile(
    rf"""\b(?: {_NEGATION} | pretend | fake | pseudo | mock | joke | imaginary | mental | spiritual | virtual
    | hypothetical | would | should | you | his | her | their | your | that | this | the | a | first | last
    | previous | is | are | was | were
    | \w+['’]s(?<!let.s) | (?:intent|intend|about|ready|willing|how|refuse)[ ]to )[\s-]*$""",
    re.I | re.X,
)
_DENIAL = re.compile(rf"\b(?:{_NEGATION})(?: think.*|\s*)$", re.I)
_DISOWNED = re.compile(
    rf"\b(?:{_NEGATION}|you|he|she|they|who|why|how|please|people|(?:some|every|any)(?:one|body))\b", re.I
)
_HEDGE = re.compile(r"\b(?:we|us|let['’]?s|might|may|could|would|i['’]d|want|rather|prefer|tempted)\b", re.I)
CONDITION = re.compile(r"\b(?:if|unless|whether|when|tomorrow|later)\b", re.I)
_ADVICE = re.compile(
    r"\b(?:if|unless|when|whether|why|should|please|everyone|everybody|guys|people|said|says|wrote)\b", re.I
)
_FROM_THE_LAST_I = re.compile(r".*(\bi\b.*)", re.I | re.S)
_OWN_ABSENCE = re.compile(
    r"""[\W_]*(?:(?: i | i['’]?m | i['’]ll | am | will | shall | may | might | have | need | be | going
    | gonna | to | go | on | declar\w+ | announc\w+ | request\w* | claim\w* | tak\w+ | an? | my | leave | of
    | hereby | myself | also | now | still | officially | probably | mostly | mod | gm | so | and | but
    | sorry )\W+)*""",
    re.I | re.X,
)
_QUOTATION_MARKS = ('"', "“", "'", "‘", "«")


class Keyword(Struct, frozen=True, gc=False):
    verb: str  # "vote", "unvote", "absent", or "talk" for a word such as "lynch"
    start: int
    end: int
    bold: bool
    colon: bool
    lead: str = ""  # the words that lead up to it; with any, it takes a name to make a vote
    certainty: Certainty = "sure"


def find_commands(line: StyledLine, vocabulary: Vocabulary) -> list[Keyword]:
    commands: list[Keyword] = []
    for word in vocabulary.keywords.finditer(lower_case(line.text)):
        start, end = word.span()
        bold, previous = line.marks[end - 1] == "b", commands[-1] if commands else None
        if word.lastgroup == "talk" and (not bold or (previous and previous.verb != "unvote")):
            continue
        if not _is_whole_word(line, start, end) or (
            previous and _is_in_name(line, previous, end, vocabulary)
        ):
            continue
        keyword = Keyword(word.lastgroup or "", start, end, bold, bool(_COLON.match(line.text, end)))
        if found := _as_command(line, keyword, previous) if start else keyword:
            commands.append(found)
    return commands


def _is_whole_word(line: StyledLine, start: int, end: int) -> bool:
    """A tag may stand in for the space: `so<b>Vote</b>Rudd`, but not `de<b>vote</b>d`."""
    text = line.text
    if start and text[start - 1].isalnum() and not _is_seam(line, start):
        return False
    after = text[end : end + 3]
    if after[:1].isalnum():
        return _is_seam(line, end) and after[0].isupper() and after[1:2].isalnum()
    return not after.startswith(("'s", "’s"))


def _is_seam(line: StyledLine, at: int) -> bool:
    index = bisect_left(line.seams, at)
    return line.seams[index : index + 1] == [at]


def _is_in_name(line: StyledLine, previous: Keyword, end: int, vocabulary: Vocabulary) -> bool:
    """Whether the word that ends at `end` belongs to the name that follows `previous`: "Vote Swing Vote"."""
    if end - previous.end > REACH or _COLON.match(line.text, end):
        return False
    stop = line.bold_end(end, end + REACH) if previous.bold else end + REACH
    name = line.text[previous.end : end] + _CLAUSE.split(line.text[end:stop], 1)[0]
    return vocabulary.has_player(name) or vocabulary.has_player(name.strip().removeprefix("for "))


def _as_command(line: StyledLine, keyword: Keyword, previous: Keyword | None) -> Keyword | None:
    floor = max(0, keyword.start - REACH)
    before = lead = line.text[floor : keyword.start]
    if not LETTER.search(before):
        return keyword
    if before.endswith(_QUOTATION_MARKS):
        return None
    if keyword.bold:
        floor = max(floor, line.marks.rfind(" ", floor, keyword.start) + 1)
        lead = line.text[floor : keyword.start]
    if not LETTER.search(lead):
        return _after_plain_words(line, keyword, before)
    if keyword.verb == "absent":
        return keyword if _OWN_ABSENCE.fullmatch(_clause(lead)) else None
    if previous and previous.end >= floor and _follows_on(line, previous, keyword):
        return keyword
    if keyword.bold and keyword.colon and keyword.verb != "talk":
        return None if _UNMEANT.search(lead) else keyword
    return _after_lead(keyword, lead) if keyword.bold or _is_plain_lead(line, keyword, lead) else None


def _after_plain_words(line: StyledLine, keyword: Keyword, before: str) -> Keyword | None:
    """For a keyword at which the bold starts. Bold by itself, it may be only a stressed word."""
    if not before.rstrip()[-1:].isalpha() or (keyword.colon and keyword.verb != "talk"):
        return keyword
    if keyword.verb == "absent":
        return keyword if _OWN_ABSENCE.fullmatch(_clause(before)) else None
    end = line.bold_end(keyword.end, keyword.end + REACH)
    if keyword.verb == "talk":
        return _after_lead(keyword, before)
    if not LETTER.search(line.text, keyword.end, end):
        found = _after_lead(keyword, before)
        # Few would stress the word "unvote" unless they meant it.
        if found and keyword.verb == "unvote":
            return replace(found, certainty="likely" if found.certainty == "possible" else "sure")
        return found
    if _UNMEANT.search(before) and "?" in line.text[keyword.end : end + 2]:
        return replace(keyword, certainty="possible")
    return replace(keyword, certainty="likely") if _DENIAL.search(before) else keyword


def _after_lead(keyword: Keyword, lead: str) -> Keyword | None:
    sentence, clause = re.split("[.!?]", lead)[-1], _clause(lead).strip()
    if not LETTER.search(clause):
        return None if _ADVICE.search(sentence) else keyword
    own = mine[1] if (mine := _FROM_THE_LAST_I.match(clause)) else clause
    if _UNMEANT.search(own) or _DISOWNED.search(own) or (not mine and _ADVICE.search(sentence)):
        return None
    if _HEDGE.search(own) or CONDITION.search(sentence):
        return replace(keyword, lead=own, certainty="possible")
    plain = len(own.split()) <= _SHORT_LEAD and not _DENIAL.search(clause)
    return replace(keyword, lead=own, certainty="sure" if plain else "likely")


def _is_plain_lead(line: StyledLine, keyword: Keyword, lead: str) -> bool:
    """Without bold, a command has a colon, starts a sentence, or is the second word of its line."""
    words = _clause(lead).split()
    if keyword.colon:
        return len(words) < 2
    starts_sentence = not words and line.text[keyword.start].isupper() and lead.rstrip()[-1] in ".!?"
    return starts_sentence or (lead.endswith(" ") and lead.strip().isalpha())


def _clause(lead: str) -> str:
    return _CLAUSE.split(lead)[-1]


def _follows_on(line: StyledLine, previous: Keyword, keyword: Keyword) -> bool:
    """Whether it is the next command with no punctuation before it: "unvote Rudd vote Tench"."""
    between = line.text[previous.end : keyword.start]
    if not LETTER.search(between):
        return True
    apart = previous.verb == "unvote" or _is_seam(line, keyword.start)
    return (
        apart and len(between.split()) <= 5 and not _UNMEANT.search(between) and not between.endswith(" to ")
    )
