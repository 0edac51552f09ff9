"""When a day ends, as the GM tells it."""

import re
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta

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
    r"dead ?line|end|clos|exten|until|more |extra|postpon|last|eod|prolong|you (?:have|get|all|now)"
)
_ABOUT_THE_DEADLINE = re.compile(
    rf"""\b(?: dead[ ]?line | eod\b | end[ ]of[ ](?:the[ ])?day
      | (?: days? (?:[ ]\w+)? | voting | votes | today ) [ ] (?:will[ ]|now[ ]){{0,2}}
        (?: ends? | closes? | runs?[ ]until | lasts?[ ]until |
      (?:is|has[ ]been|be)[ ](?:extend|prolong)\w+ )\b
      | (?:extend|prolong)\w* [ ] (?:the[ ]day|today|day|voting) | extension
      | you [ ] (?:all[ ]|now[ ])? (?:have|get) [ ] (?: until | {AMOUNT} [ ] (?:more|extra|\d) ) )""",
    re.I | re.X,
)
_ABOUT_SOMETHING_ELSE = re.compile(
    rf"""\b(?: nights? (?:[ ]{CARDINAL}|[ ]phase|[ ]actions?)? (?:['’]s)? [ ] (?:deadline|ends?|will)
      | sign-?ups?
      | (?:for|of)[ ](?:the[ ])?night | orders | actions | confirm\w* | prod\w* | v/?la
      | if | unless | would | could | might | may[ ](?!\d)(?:be|ask|get) | request\w* | asks? | no | not
      | never
      | last[ ]deadline | was[ ]at )\b | n['’]t\b | \?""",
    re.I | re.X,
)
_MOVES = re.compile(
    r"""extend | extension | prolong | postpon | push | delay | moved | changed | new[ ]dead | now | more
      | extra
    | frozen | suspend | paused | lifted | (?P<earlier> shorten | earlier | brought[ ]forward )""",
    re.I | re.X,
)
_MOVES_BY = re.compile(
    r"extend|extension|prolong|postpon|push|delay|more|extra|shorten|earlier|forward", re.I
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


def read_deadlines(
    lines: Sequence[Text], posted: datetime, forum_zone: str | None, *, in_set_up: bool
) -> Iterator[DeadlineNotice]:
    """In the posts that set the game up, a time with no date is the deadline of every day."""
    for line in lines:
        if _ABOUT_THE_DEADLINE.search(line.text):
            for sentence in re.split(r"(?<=[.!;])(?<![ap]\.m\.) (?=[A-Z][a-z ])", line.text):
                meant = len(sentence) < _LONGEST_SENTENCE and not _ABOUT_SOMETHING_ELSE.search(sentence)
                about = meant and _ABOUT_THE_DEADLINE.search(sentence)
                if about and (notice := _notice(sentence, posted, forum_zone, in_set_up)):
                    yield notice


def read_day_length(lines: Sequence[Text]) -> int | None:
    if not (said := next(filter(None, (_DAY_LENGTH.search(line.text) for line in lines)), None)):
        return None
    days = int(said[1]) if said[2].lower() == "days" else -(-int(said[1]) // 24)
    return days if 1 <= days <= 365 else None


def _notice(
    sentence: str, posted: datetime, forum_zone: str | None, in_set_up: bool
) -> DeadlineNotice | None:
    named, moves = _NAMED_DAY.search(sentence), _MOVES.search(sentence)
    day = number(named[1]) if named else None
    # In "moved from 20:00 to 22:00", only the second time is news.
    words = re.sub(r"\bfrom\b(?! now).*\b(?=to\b|until\b)|\b(?:instead of|rather than)\b.*", "", sentence)
    dated = any(pattern.search(words) for pattern in (DATE_IN_SENTENCE, NUMERIC_DATE, DAY_WORD))
    clock, zoned = find_daily(words, forum_zone), bool(find_daily(words, None))
    if clock and (_DAILY.search(sentence) or (in_set_up and not dated and not named and not moves)):
        return DeadlineNotice(sentence, daily=clock)
    if moment := find_moment(words, posted, forum_zone):
        return DeadlineNotice(sentence, moment, day=day, moves=bool(moves), zoned=zoned)
    lengths = list(_LENGTH.finditer(_NAMED_DAY.sub("", words)))
    length = sum((number(said["amount"]) * _UNITS[said["unit"][0].lower()] for said in lengths), timedelta())
    if length and _MOVES_BY.search(sentence) and not lengths[0]["in"]:
        earlier = re.search("shorten|earlier|forward", sentence, re.I)
        return DeadlineNotice(sentence, shift=-length if earlier else length, day=day, moves=True)
    if clock and not dated:
        return DeadlineNotice(
            sentence, read_daily(clock).after(posted), day=day, moves=bool(moves), dated=False, zoned=zoned
        )
    if length and lengths[0]["in"]:
        return DeadlineNotice(sentence, posted + length, day=day, rough=True)
    changed = moves and moves[0].lower() not in ("now", "more", "extra")
    if not in_set_up and (changed or (moves and (dated or TIME_IN_SENTENCE.search(words)))):
        return DeadlineNotice(sentence, day=day, moves=True)
    return None
