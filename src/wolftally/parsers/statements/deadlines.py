"""What a GM's line may say of when the day ends.

A set form is a subject such as "The deadline is", followed by a time and nothing else. Any other line that
holds a time, a length of time or a word for an extension is a hint, whatever else it says.
"""

import re
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime, timedelta

from msgspec.structs import replace

from ...data.statements import DeadlineNotice
from ...data.times import (
    DATE_IN_SENTENCE,
    DATES,
    DAY_WORD,
    LENGTH_UNITS,
    TIME_IN_SENTENCE,
    find_daily,
    find_moment,
    names_another_date,
    read_daily,
)
from ..markup.styled_lines import LETTER
from ..numbers import AMOUNT, CARDINAL, number
from ..tallies.listing import PlainLine
from .sentences import is_courtesy

_LONGEST_SENTENCE = 300
_EXTENDS = r"exten[ds] | prolong | postpon | paus(?:e|ing) | frozen | on[ ]hold | no[ ]deadline"
MAY_TELL_OF_A_DEADLINE = re.compile(
    rf"""\d[:.h][0-5]\d | \d[ ]?(?:[ap]\.?m|h|min)\b | noon | midnight | hours? | hrs | minute | mins
    | dead[ ]?line | (?:more|extra|another|\d)[ ]day | week | tomorrow | {_EXTENDS}
    | \b(?:ends?|closes?|until|till)[ ](?:on[ ])?(?:mon|tues|wednes|thurs|fri|satur|sun)day""",
    re.X,
)
_THE_DAY = rf"(?: (?:the[ ])? days? (?:[ ]?{CARDINAL})? | d\d\d? | voting | votes | today )"
_THE_DEADLINE = rf"""(?:
    (?: (?:the|today['’]s|new|daily|voting|lynch|day[ ]?{CARDINAL}(?:['’]s)?) [ ] ){{0,3}}
    (?: dead[ ]?lines? | eod | end[ ]of[ ](?:the[ ])?day (?:[ ]{CARDINAL})? )
    (?: [ ]for[ ] (?:today|day[ ]?{CARDINAL}) )? )"""
_SUBJECT = re.compile(
    rf"""\W* (?: (?:correction|update|reminder|note) [ ]?:[ ] )? (?: from[ ]now[ ]on ,?[ ] )?
    (?: {_THE_DEADLINE}
      | {_THE_DAY} [ ] (?:will[ ]|now[ ]){{0,2}} (?: ends? | closes? | (?:runs?|lasts?)[ ]until )
      | {_THE_DAY} [ ] (?:is|has[ ]been) [ ] extended (?=[ ](?:to|until)\b)
      | you [ ] (?:all[ ]|now[ ])? have[ ]until )\b""",
    re.I | re.X,
)
# A reason or a greeting before a set form leaves it likely.
_LEAD_IN = re.compile(
    r"^(?:because|due|owing|as|since|please|by)\b[^\d]{0,80}?(?:,| that) (?=the |today)", re.I
)
# The words that may stand around a time and leave it a set form.
_FILLER = re.compile(
    r"""\b(?: is | are | will | be | has | been | now | still | remains | moved | extended | changed | set
    | to | until | at | on | the | of | this | next | from[ ]now | every | each | daily | day | night
    | forward | back | up | pushed | brought | postponed | shortened | evening
    | mon | tues? | wed | thu(?:rs)? | fri | sat | sun | \d{4} )\b""",
    re.I | re.X,
)
_OLD_TIME = re.compile(
    r"\bfrom\b(?! now).{1,40}\b(?=to\b|until\b)|(?:\b(?:instead of|rather than)\b|, not (?=\d)).*", re.I
)
_LENGTH = re.compile(
    rf"""(?P<amount>{AMOUNT}) (?:[ ](?:more|extra|of))? [ -]?
    (?P<unit> minutes? | mins? | hours? | hrs? | h | days? | weeks? )\b""",
    re.I | re.X,
)
_SHIFT = re.compile(
    rf"""\W* (?: (?:{_THE_DEADLINE}|{_THE_DAY}) [ ] (?:is[ ]|has[ ]been[ ]|will[ ]be[ ])?
        (?: extended | postponed | pushed[ ]back | shortened | brought[ ]forward ) [ ] (?:by[ ]|for[ ])? \0
      | (?:an?[ ])? \0 [ ]extension (?:[ ](?:is[ ])?granted)? ) \W*""",
    re.I | re.X,
)
_DAILY = re.compile(
    r"\b(?:daily|nightly|(?:every|each) (?:day|night|evening)|deadlines|days end|from now on)\b", re.I
)
_FOR_LATER_DAYS = re.compile(
    rf"{_DAILY.pattern}|\b(?:from|starting|beginning|as of) (?:tomorrow|day|here)\b"
    r"|\b(?:going forward|in future|henceforth)\b",
    re.I,
)
_NAMED_DAY = re.compile(rf"\b(?:day ?|d)({CARDINAL})\b(?![:.]\d)", re.I)
_DAY_LENGTH = re.compile(
    r"\bdays?(?: phases?)? (?:will )?(?:lasts?|are|is|be) (\d{1,3}) ?(hours|h\b|days)", re.I
)
_SOONER = re.compile(r"short|earl[yi]|soon|forward|\bcut|\bmov\w+ (?:\S+ ){0,3}up\b", re.I)
_LATER = re.compile(rf"{_EXTENDS} | \b(?: more | extra | another | longer )\b", re.I | re.X)
_OF_THE_END = re.compile(
    rf"dead[ ]?line | \b(?: eod | dl | end\w* | finish\w* | clos\w+ | voting | votes | until | till?"
    rf" | lock\w* | dusk | sun\w* | nightfall | from[ ]this[ ]post )\b"
    rf" | {_SOONER.pattern} | {_LATER.pattern}",
    re.I | re.X,
)
_TO_THE_DAY = re.compile(rf"\b(?:to|onto|on)[ ](?:{_THE_DAY}|the[ ](?:clock|phase|timer))\b", re.I | re.X)
_A_TIME_OR_DATE = (
    TIME_IN_SENTENCE,
    DATE_IN_SENTENCE,
    re.compile(
        r"\b(?:tomorrow|(?:mon|tues|wednes|thurs|fri|satur|sun)day|[0-2]\d[0-5]\d ?(?:gmt|utc|h))\b", re.I
    ),
)
_COUNTS_DOWN = re.compile(
    rf"""\b(?: (?: in | within | you[ ](?:\w+[ ])?have | lasts | will[ ]last )\b [^,;]{{0,25}}? \b{AMOUNT}
      | left\b | remain | to[ ]go\b )""",
    re.I | re.X,
)
_FROM_THE_POST = re.compile(r"\bfrom (?:now(?! on)|this post)\b", re.I)


def names_a_time(text: str) -> bool:
    return any(pattern.search(text) for pattern in _A_TIME_OR_DATE)


def read_day_length(lines: Sequence[PlainLine]) -> int | None:
    if not (said := next(filter(None, (_DAY_LENGTH.search(line.text) for line in lines)), None)):
        return None
    days = int(said[1]) if said[2].lower() == "days" else -(-int(said[1]) // 24)
    return days if 1 <= days <= 365 else None


def read_deadlines(
    lines: Sequence[PlainLine], posted: datetime, forum_zone: str | None, *, in_set_up: bool
) -> Iterator[DeadlineNotice]:
    """Yield each claim about the deadline. In the set-up, a time with no date holds for every day."""
    for line in lines:
        if not MAY_TELL_OF_A_DEADLINE.search(line.text.lower()):
            continue
        sentences = re.split(r"(?<=[.!?;])(?<![ap]\.m\.) (?=[A-Z][a-z ])", line.text)
        sentences = [each[:_LONGEST_SENTENCE] for each in sentences if not is_courtesy(each)]
        clauses = [_LEAD_IN.sub("", each) for each in sentences]
        found = [_notice(each, posted, forum_zone, in_set_up) for each in clauses]
        says_no_more = clauses == sentences and all(each and each.confidence == "likely" for each in found)
        for notice in filter(None, found):
            if says_no_more:
                yield replace(notice, confidence="sure")
            else:
                lengthens_the_day = notice.shift and _TO_THE_DAY.search(notice.text)
                yield replace(
                    notice, speaks_of_the_end=bool(lengthens_the_day or _OF_THE_END.search(line.text))
                )
            has_a_direction = _LATER.search(notice.text) or _SOONER.search(notice.text)
            if notice.shift and notice.confidence == "hint" and not has_a_direction:
                yield replace(notice, shift=-notice.shift, speaks_of_the_end=False)


def _notice(
    sentence: str, posted: datetime, forum_zone: str | None, in_set_up: bool
) -> DeadlineNotice | None:
    """Return the sentence's claim: "likely" if it is worded as a set form, and otherwise a hint."""
    named = _NAMED_DAY.search(sentence)
    notice = DeadlineNotice(confidence="hint", text=sentence, day=number(named[1]) if named else None)
    words = _OLD_TIME.sub("", sentence)
    dated = any(pattern.search(words) for pattern in (*DATES, DAY_WORD))
    clock, zoned = find_daily(words, forum_zone), bool(find_daily(words, None))
    subject = _SUBJECT.match(words)
    if clock and _FOR_LATER_DAYS.search(sentence) and _OF_THE_END.search(sentence):
        notice = replace(notice, may_recur=clock)
    moment = find_moment(words, posted, forum_zone)
    # A date that was read in part, or that disagrees with its weekday, is not one to act on.
    is_muddled = names_another_date(words, moment, read_daily(clock).zone if clock else UTC)
    if clock and subject and not is_muddled and (in_set_up or _is_only_a_time(words[subject.end() :])):
        notice = replace(notice, confidence="likely")
        if _DAILY.search(sentence) or (in_set_up and not dated and not named):
            return replace(notice, daily=clock)
    if moment:
        if _has_two_readings(words, moment - posted):
            notice = replace(notice, confidence="hint")
        return replace(notice, moment=moment, zoned=zoned)
    if clock and not dated:
        return replace(notice, moment=read_daily(clock).after(posted), dated=False, zoned=zoned)
    return _by_length(replace(notice, confidence="hint"), posted)


def _has_two_readings(words: str, ahead: timedelta) -> bool:
    """The words "tonight at 11:00" may be 23:00, and "next Friday", said on a Friday, may be a week away."""
    is_morning = re.search(r"\b(?:0?[4-9]|1[01])[:.][0-5]\d(?! ?[ap]\.?m)", words, re.I)
    at_night = is_morning and re.search(r"tonight|evening", words, re.I)
    return bool(at_night or (re.search(r"\bnext\b", words, re.I) and ahead < timedelta(days=1)))


def _is_only_a_time(words: str) -> bool:
    for pattern in (*DATES, TIME_IN_SENTENCE, DAY_WORD, _FILLER):
        words = pattern.sub(" ", words)
    return not LETTER.search(words) and "?" not in words


def _by_length(notice: DeadlineNotice, posted: datetime) -> DeadlineNotice | None:
    """Read a sentence that gives no time of day: it may give a length of time, or only tell of a move."""
    sentence = re.sub(r"(?i)\b(?:an? )?half(?: an)?[ -]hour", "30 minutes", notice.text)
    parts = _LENGTH.finditer(_NAMED_DAY.sub("", sentence))
    lengths = (number(part["amount"]) * LENGTH_UNITS[part["unit"][0].lower()] for part in parts)
    length = sum(lengths, timedelta())
    if not length:
        tells_of_a_move = re.search(_EXTENDS, sentence, re.I | re.X) or (
            _OF_THE_END.search(sentence) and names_a_time(sentence)
        )
        if not tells_of_a_move:  # a time in no known zone may still be the deadline's
            return replace(notice, speaks_of_the_end=False) if TIME_IN_SENTENCE.search(sentence) else None
        return notice
    if _FROM_THE_POST.search(sentence) or (_COUNTS_DOWN.search(sentence) and not _LATER.search(sentence)):
        return replace(notice, moment=posted + length, rough=True)
    is_set_form = _SHIFT.fullmatch(_LENGTH.sub("\0", sentence)) and "?" not in sentence
    shift = -length if _SOONER.search(sentence) else length
    return replace(notice, shift=shift, confidence="likely" if is_set_form else "hint")
