"""Finds the vote words in a line that may be commands, judging by the words before each.

Any words may lead up to a command. The patterns list only the few words that deny a command, hedge it, or
make it someone else's.
"""

import re
from bisect import bisect_left

from msgspec import Struct
from msgspec.structs import replace

from ...data.speech import Certainty
from ..markup.styled_lines import LETTER, StyledLine
from ..negation import NEGATION
from .vocabulary import Vocabulary, lower_case

REACH = 120  # characters on either side of a keyword that can affect its meaning
_SHORT_LEAD = 5  # words

_COLON = re.compile(r"\s*[:：]")
_CLAUSE_BREAK = re.compile(r"[.!?;:,|/&>→–—(]|\s-|-\s")
_NEGATION = rf"{NEGATION}|non?|stop"
PRETENCE = "pretend|fake|pseudo|mock|joke|imaginary|mental|spiritual|virtual|hypothetical"
# Just before the keyword, these words make it a noun, a pretence or a thing not done.
_NOT_A_COMMAND = re.compile(
    rf"""\b(?: {_NEGATION} | {PRETENCE} | would | should | you | his | her | their | your | that | this | the
    | a | first | last | previous | is | are | was | were
    | \w+['’]s(?<!let.s) | (?:intent|intend|about|ready|willing|how|refuse)[ ]to )[\s-]*$""",
    re.I | re.X,
)
_ASKS_FOR_IT = re.compile(r"\b(?:must|please|pl[sz]|(?:some|every)(?:one|body))\s*$", re.I)
_MAY_END_A_REMARK = re.compile(r"\b(?:no|you|that|this|first)\s*$", re.I)  # as in "oh no" and "I believe you"
_DENIAL = re.compile(rf"\b(?:{_NEGATION})(?: think.*|\s*)$", re.I)
_NOT_THE_AUTHORS = re.compile(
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
QUOTATION_MARKS = ('"', "“", "'", "‘", "«")


class Keyword(Struct, frozen=True, gc=False):
    """A vote word at a position in a line."""

    verb: str  # "vote", "unvote", "absent", or "talk" for a word such as "lynch"
    start: int
    end: int
    bold: bool
    colon: bool  # a colon follows the word
    lead: str = ""  # the words before it, such as "I'll"; after a lead, a vote needs a name
    certainty: Certainty = "sure"


def find_commands(line: StyledLine, vocabulary: Vocabulary) -> list[Keyword]:
    """Return the keywords in the line that may be commands, in order."""
    commands: list[Keyword] = []
    for word in vocabulary.keywords.finditer(lower_case(line.text)):
        start, end = word.span()
        bold, previous = line.marks[end - 1] == "b", commands[-1] if commands else None
        if word.lastgroup == "talk" and (not bold or (previous and previous.verb != "unvote")):
            continue
        if not _is_whole_word(line, start, end):
            continue
        if previous and _is_in_name(line, previous, end, vocabulary):
            continue
        keyword = Keyword(word.lastgroup or "", start, end, bold, bool(_COLON.match(line.text, end)))
        if start == 0:
            commands.append(keyword)
        elif command := _as_command(line, keyword, previous):
            commands.append(command)
    return commands


def _is_whole_word(line: StyledLine, start: int, end: int) -> bool:
    """Whether the keyword is a word by itself.

    A tag may stand in for a space: `so<b>Vote</b>Rudd` has the word, but `de<b>vote</b>d` does not.
    """
    text = line.text
    if start and text[start - 1].isalnum() and not _is_seam(line, start):
        return False
    after = text[end : end + 3]
    if after[:1].isalnum():
        return _is_seam(line, end) and after[0].isupper() and after[1:2].isalnum()
    return not after.startswith(("'s", "’s"))


def _is_seam(line: StyledLine, at: int) -> bool:
    """Whether a span starts at this position, as one does after a tag."""
    index = bisect_left(line.seams, at)
    return line.seams[index : index + 1] == [at]


def _is_in_name(line: StyledLine, previous: Keyword, end: int, vocabulary: Vocabulary) -> bool:
    """Whether the word that ends at `end` belongs to the name that follows `previous`: "Vote Swing Vote"."""
    if end - previous.end > REACH or _COLON.match(line.text, end):
        return False
    stop = line.bold_end(end, end + REACH) if previous.bold else end + REACH
    name = line.text[previous.end : end] + _CLAUSE_BREAK.split(line.text[end:stop], 1)[0]
    return vocabulary.has_player(name) or vocabulary.has_player(name.strip().removeprefix("for "))


def _as_command(line: StyledLine, keyword: Keyword, previous: Keyword | None) -> Keyword | None:
    """Return the keyword as the words before it qualify it, or None if they show that it is no command."""
    lead_start = max(0, keyword.start - REACH)
    before = lead = line.text[lead_start : keyword.start]
    if not LETTER.search(before):
        return keyword
    if before.endswith(QUOTATION_MARKS):
        return None
    if keyword.bold:  # only words in the same run of bold lead up to a bold keyword
        lead_start = max(lead_start, line.marks.rfind(" ", lead_start, keyword.start) + 1)
        lead = line.text[lead_start : keyword.start]
    if not LETTER.search(lead):
        return _judge_start_of_bold(line, keyword, before)
    if keyword.verb == "absent":
        return keyword if _OWN_ABSENCE.fullmatch(_last_clause(lead)) else None
    if previous and previous.end >= lead_start and _is_next_command(line, previous, keyword):
        return keyword
    if keyword.bold and keyword.colon and keyword.verb != "talk":
        return None if _NOT_A_COMMAND.search(lead) else keyword
    if keyword.bold or _is_unbolded_command(line, keyword, lead):
        return _judge_by_lead(keyword, lead)
    return None


def _judge_start_of_bold(line: StyledLine, keyword: Keyword, before: str) -> Keyword | None:
    """Judge a keyword that starts a run of bold after plain words. Return None if it is no command.

    A keyword that is bold by itself may be only a stressed word.
    """
    if not before.rstrip()[-1:].isalpha() or (keyword.colon and keyword.verb != "talk"):
        return keyword
    if keyword.verb == "absent":
        return keyword if _OWN_ABSENCE.fullmatch(_last_clause(before)) else None
    end = line.bold_end(keyword.end, keyword.end + REACH)
    if keyword.verb == "talk":
        return _judge_by_lead(keyword, before)
    if not LETTER.search(line.text, keyword.end, end):
        found = _judge_by_lead(keyword, before)
        # Few players would stress the word "unvote" unless they meant it.
        if keyword.verb != "unvote":
            return found
        if found:
            return replace(found, certainty="likely" if found.certainty == "possible" else "sure")
        is_a_noun = _NOT_A_COMMAND.search(before) and not _MAY_END_A_REMARK.search(before)
        is_asked_for = _ASKS_FOR_IT.search(before) or "?" in line.text[keyword.end : keyword.end + REACH]
        return None if is_a_noun or is_asked_for else replace(keyword, certainty="possible")
    if _NOT_A_COMMAND.search(before) and "?" in line.text[keyword.end : end + 2]:
        return replace(keyword, certainty="possible")
    return replace(keyword, certainty="likely") if _DENIAL.search(before) else keyword


def _judge_by_lead(keyword: Keyword, lead: str) -> Keyword | None:
    """Return the keyword with its lead and its certainty set, or None if the lead makes it mere talk."""
    sentence, clause = re.split("[.!?]", lead)[-1], _last_clause(lead).strip()
    if not LETTER.search(clause):
        return None if _ADVICE.search(sentence) else keyword
    from_i = _FROM_THE_LAST_I.match(clause)
    own_lead = from_i[1] if from_i else clause
    if (
        _NOT_A_COMMAND.search(own_lead)
        or _NOT_THE_AUTHORS.search(own_lead)
        or (not from_i and _ADVICE.search(sentence))
    ):
        return None
    if _HEDGE.search(own_lead) or CONDITION.search(sentence):
        return replace(keyword, lead=own_lead, certainty="possible")
    is_direct = len(own_lead.split()) <= _SHORT_LEAD and not _DENIAL.search(clause)
    return replace(keyword, lead=own_lead, certainty="sure" if is_direct else "likely")


def _is_unbolded_command(line: StyledLine, keyword: Keyword, lead: str) -> bool:
    """Whether a keyword without bold is set out as a command.

    It must have a colon, start a sentence, or be the second word of its line.
    """
    words = _last_clause(lead).split()
    if keyword.colon:
        return len(words) < 2
    starts_sentence = not words and line.text[keyword.start].isupper() and lead.rstrip()[-1] in ".!?"
    return starts_sentence or (lead.endswith(" ") and lead.strip().isalpha())


def _last_clause(lead: str) -> str:
    return _CLAUSE_BREAK.split(lead)[-1]


def _is_next_command(line: StyledLine, previous: Keyword, keyword: Keyword) -> bool:
    """Whether the keyword starts a second command with no punctuation before it: "unvote Rudd vote Tench"."""
    between = line.text[previous.end : keyword.start]
    if not LETTER.search(between):
        return True
    if previous.verb != "unvote" and not _is_seam(line, keyword.start):
        return False
    return len(between.split()) <= 5 and not _NOT_A_COMMAND.search(between) and not between.endswith(" to ")
