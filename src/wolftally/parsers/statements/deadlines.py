"""When a day ends, as the GM tells it."""

import re
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta

from msgspec.structs import replace

from ...data.statements import DeadlineNotice
from ...data.times import (
    DATE_IN_SENTENCE,
    DAY_WORD,
    NUMERIC_DATE,
    TIME_IN_SENTENCE,
    find_daily,
    find_moment,
    read_daily,
)
from ..numbers import AMOUNT, CARDINAL, number
from ..tallies.listing import Text

_LONGEST_SENTENCE = 300
MAY_TELL_OF_A_DEADLINE = re.compile(
    r"dead ?line|end|clos|exten|until|more |extra|postpon|last|paus|another|eod|prolong"
    r"|you (?:have|get|all|now)"
)
_ABOUT_THE_DEADLINE = re.compile(
    rf"""\b(?: dead[ ]?line | eod\b | end[ ]of[ ](?:the[ ])?day
      | (?: days? (?:[ ]\w+)? | voting | votes | today ) [ ] (?:will[ ]|now[ ]){{0,2}}
        (?: ends? | closes? | runs?[ ]until | lasts?[ ]until |
      (?:is|has[ ]been|be)[ ](?:extend|prolong)\w+ )\b
      | (?:extend|prolong)\w* [ ] (?:the[ ]day|today|day|voting) | extension
      | (?:game|day|clock) [ ] (?:is|has[ ]been) [ ] (?:paused|frozen|on[ ]hold)
      | day [ ]\w+[ ] (?:will[ ])? lasts? | day [ ] (?:\w+[ ])? extended
      | you [ ] (?:all[ ]|now[ ])? (?:have|get) [ ]
        (?: until | another | {AMOUNT} [ ] (?:more|extra|\d) ) )""",
    re.I | re.X,
)
_LENGTH = re.compile(
    rf"(?P<in>\bin[ ](?:about[ ])?)? (?P<amount>{AMOUNT}) (?:[ ](?:more|extra|of))? [ -]? "
    r"(?P<unit>minutes?|mins?|hours?|hrs?|h|days?|weeks?)\b",
    re.I | re.X,
)
_UNITS = {"m": timedelta(minutes=1), "h": timedelta(hours=1), "d": timedelta(days=1), "w": timedelta(weeks=1)}
_DAILY = re.compile(
    r"\b(?:daily|nightly|(?:every|each) (?:day|night|evening)|deadlines|days end|from now on)\b", re.I
)
_NAMED_DAY = re.compile(rf"\b(?:day ?|d)({CARDINAL})\b(?![:.]\d)", re.I)
_DAY_LENGTH = re.compile(
    r"\bdays?(?: phases?)? (?:will )?(?:lasts?|are|is|be) (\d{1,3}) ?(hours|h\b|days)", re.I
)


def read_day_length(lines: Sequence[Text]) -> int | None:
    if not (said := next(filter(None, (_DAY_LENGTH.search(line.text) for line in lines)), None)):
        return None
    days = int(said[1]) if said[2].lower() == "days" else -(-int(said[1]) // 24)
    return days if 1 <= days <= 365 else None


_OF_THE_NIGHT = re.compile(
    rf"""\b(?: nights? (?:[ ]{CARDINAL}|[ ]phase)? (?:['’]s)? [ ] (?:deadline|ends?|will)
      | (?:for|of)[ ](?:the[ ])?night | sign-?ups? | confirm\w* | prod\w* | v/?la
      | last[ ]deadline | was[ ]at )\b""",
    re.I | re.X,
)
_OF_ORDERS = re.compile(r"\b(?:orders|actions)\b", re.I)
_CONDITION = re.compile(r"\b(?:if|unless|want|anyone)\b|\?", re.I)
_DENIAL = re.compile(
    r"""\b(?: would | could | might | may[ ](?:be|ask|get) | request(?:s|ing)? | asks? | asked | not | never
    | no(?![ ]deadline[ ](?:today|tonight)) | unchanged | as[ ]usual )\b | n['’]t\b""",
    re.I | re.X,
)
_MOVES = re.compile(
    r"""\b(?: extend | extension | prolong | postpon | push | delay | moved | changed | new[ ]dead | frozen
    | suspend | paused | on[ ]hold | lifted | shorten | earlier | brought[ ]forward | no[ ]deadline
    | another )
    | (?<!gmt)(?<!utc)(?<!gmt[ ])(?<!utc[ ])\+[ ]?\d | (?P<maybe> \b(?:now|more|extra)\b )""",
    re.I | re.X,
)
_MOVES_BY = re.compile(
    r"exten|prolong|postpon|push|delay|more|extra|another|shorten|earlier|forward|\+", re.I
)
_TAKEN_BACK = re.compile(r"\bextension\b.{0,20}\b(?:cancel|withdrawn|revoked|is off)", re.I)


def read_deadlines(
    lines: Sequence[Text], posted: datetime, forum_zone: str | None, *, in_set_up: bool
) -> Iterator[DeadlineNotice]:
    """In the posts that set the game up, a time with no date is the deadline of every day."""
    for line in lines:
        if _ABOUT_THE_DEADLINE.search(line.text):
            for sentence in re.split(r"(?<=[.!;])(?<![ap]\.m\.) (?=[A-Z][a-z ])", line.text):
                notice = _is_meant(sentence) and _notice(sentence, posted, forum_zone, in_set_up, line.bold)
                if notice:
                    yield notice


def _is_meant(sentence: str) -> bool:
    """A denial counts only in the clause that speaks of the deadline: "I can't post, so it is extended"."""
    clauses = (
        re.split(r",|\b(?:so|because|but|since)\b", sentence) if len(sentence) < _LONGEST_SENTENCE else []
    )
    clause = next((clause for clause in clauses if _ABOUT_THE_DEADLINE.search(clause)), None)
    if not clause or _CONDITION.search(sentence) or _OF_THE_NIGHT.search(sentence):
        return False
    return not _DENIAL.search(clause) and not (_OF_ORDERS.search(clause) and "vot" not in clause.lower())


def _notice(
    sentence: str, posted: datetime, forum_zone: str | None, in_set_up: bool, bold: bool
) -> DeadlineNotice | None:
    named, moves = _NAMED_DAY.search(sentence), list(_MOVES.finditer(sentence))
    notice = DeadlineNotice(sentence, day=number(named[1]) if named else None, moves=bool(moves))
    if _TAKEN_BACK.search(sentence):
        return replace(notice, taken_back=True)
    # In "moved from 20:00 to 22:00", only the second time is news.
    words = re.sub(r"\bfrom\b(?! now).*\b(?=to\b|until\b)|\b(?:instead of|rather than)\b.*", "", sentence)
    dated = any(pattern.search(words) for pattern in (DATE_IN_SENTENCE, NUMERIC_DATE, DAY_WORD))
    clock, zoned = find_daily(words, forum_zone), bool(find_daily(words, None))
    if clock and (_DAILY.search(sentence) or (in_set_up and not dated and not named and not moves)):
        return DeadlineNotice(sentence, daily=clock)
    if moment := find_moment(words, posted, forum_zone):
        return replace(notice, moment=moment, zoned=zoned)
    spelt_out = re.sub(r"(?i)\b(?:an? )?half(?: an)?[ -]hour", "30 minutes", _NAMED_DAY.sub("", words))
    lengths = list(_LENGTH.finditer(spelt_out))
    length = sum((number(said["amount"]) * _UNITS[said["unit"][0].lower()] for said in lengths), timedelta())
    if length and moves and _MOVES_BY.search(sentence) and not lengths[0]["in"]:
        return replace(
            notice, shift=-length if re.search("shorten|earlier|forward", sentence, re.I) else length
        )
    if clock and not dated:
        return replace(notice, moment=read_daily(clock).after(posted), dated=False, zoned=zoned)
    if length and lengths[0]["in"]:
        return replace(notice, moment=posted + length, rough=True, moves=False)
    # What is left could not be read. It is kept if it may give the deadline another time.
    timed = dated or TIME_IN_SENTENCE.search(words)
    changed = any(not word["maybe"] or timed for word in moves)
    lasts = bold and length and re.search(r"\blasts?\b", sentence)
    return replace(notice, moves=True) if (changed or lasts) and not in_set_up else None
