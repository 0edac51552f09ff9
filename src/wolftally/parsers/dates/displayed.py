"""Reading the dates that forums display, in any format and language.

A call to dateparser costs more than all the rest of reading a post, and it guesses. So the digits are
read here, and dateparser is asked once for each word and each relative phrase.
"""

import re
from datetime import UTC, date, datetime, time, timedelta
from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace

from .calendar_words import am_or_pm, days_ago, month_named, time_ago, weekday_named

ORDERS = ("DMY", "MDY", "YMD")

_LONGEST_TEXT = 300
_CLOCK = re.compile(
    r"""(?: (?P<before>下午|上午|午後|午前|오후|오전) [ ]? )?  # p.m. or a.m. in Chinese, Japanese or Korean
    (?<![\d:]) (?P<hour>\d\d?) (?: : | [ ]?h[ ]? ) (?P<minute>\d\d) (?: :(?P<second>\d\d) )? (?!\d)
    [ ]? (?: (?P<after>[ap]) \.? [ ]? m\b \.? )?""",
    re.X,
)
_BARE_HOUR = re.compile(r"(?<![\d:.])(\d\d?)(?= ?[ap]\.?m\b)")  # as in "9am"
_DOTTED_CLOCK = re.compile(r"(?<= )(\d\d?)\.(\d\d)(?= ?(?:[ap]m|uhr)?$)")
_AFTERNOON = frozenset({"p", "下午", "午後", "오후"})
_NUMERIC = re.compile(
    r"""(?<!\d) (\d{4}|\d\d?) [ ]? ([-./年년]) [ ]? (\d\d?)  # a number, a mark and a number
    [ ]? (?:\2|[月월]) [ ]? (\d{4}|\d\d?) (?!\d)  # the same mark or "month", and a third number""",
    re.X,
)
_TOKEN = re.compile(r"\d+|[^\W\d_]+(?:['’][^\W\d_]+)?")
_REPLY_NUMBER = re.compile(r"# ?\d+")
_YEAR_LAST = re.compile(r"[ ,]*\d{4}")  # as in "Mar 17 21:05 2026"
_LEAP_YEAR = "2000"  # stands in for a missing year, as a leap year has every possible day
_YEARS = range(1980, 2200)
_FIRST_SHORT_YEAR = 1990  # two digits mean one of the hundred years from this
_STAMP = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:?\d\d)")
_EPOCH = re.compile(r"(\d{9,10})(\d{3})?")


class DisplayedTime(Struct, frozen=True, gc=False):
    """A displayed time. One of `days`, `month_day`, `weekday`, `days_ago` and `ago` is set."""

    text: str
    clock: time | None = None
    days: dict[str, date] | None = None  # the date that it means under each order, such as "DMY", that fits
    month_day: tuple[int, int] | None = None  # where the year is left out
    days_ago: int | None = None  # 0 for "Today"
    ago: tuple[timedelta, timedelta] | None = None  # how long ago it was, at least and at most
    weekday: int | None = None  # 0 for Monday, where that is all that is said of the day
    hour_only: bool = False  # the clock has no minutes


def read_stamp(text: str) -> datetime | None:
    """Return the instant in a machine-readable stamp. An ISO time without an offset gives None."""
    try:
        if _STAMP.fullmatch(text):
            return datetime.fromisoformat(text).astimezone(UTC).replace(microsecond=0)
    except (ValueError, OverflowError):
        return None
    epoch = _EPOCH.fullmatch(text)
    return datetime.fromtimestamp(int(epoch[1]), UTC) if epoch else None


def read_date(text: str, language: str) -> DisplayedTime | None:
    """Return the date in a short text, which may start with a label such as "Posted" or "Reply #4 on"."""
    lower = " ".join(text[:_LONGEST_TEXT].lower().split())
    found = _CLOCK.search(lower) or _CLOCK.search(_DOTTED_CLOCK.sub(r"\1:\2", lower))
    if not found and (with_minutes := _BARE_HOUR.sub(r"\1:00", lower)) != lower:
        shown = read_date(with_minutes, language) if _CLOCK.search(with_minutes) else None
        return shown and replace(shown, text=text, hour_only=True)
    if not found:
        if days := _days(lower, language):
            return DisplayedTime(text, days=days)
        if (count := days_ago(_TOKEN.findall(lower), language)) is not None:
            return DisplayedTime(text, days_ago=count)
        ago = time_ago(lower, language)
        return DisplayedTime(text, ago=ago) if ago else None
    before, after = lower[: found.start()], lower[found.end() :]
    beside = after.split()[:1]
    if language:
        beside += before.split()[-1:]
    clock = _clock(found, beside, language)
    if clock is None:
        return None
    year_last = (before + after,) if _YEAR_LAST.fullmatch(after) else ()
    for words in (before, after, *year_last):
        if days := _days(words, language):
            return DisplayedTime(text, clock, days)
        if (count := days_ago(_TOKEN.findall(words), language)) is not None:
            return DisplayedTime(text, clock, days_ago=count)
    month_day = _month_day(before, language) or _month_day(after, language)
    if month_day:
        return DisplayedTime(text, clock, month_day=month_day)
    words = _TOKEN.findall(_REPLY_NUMBER.sub("", before))
    if any(word.isdecimal() for word in words):
        return None
    weekdays = (weekday_named(word, language) for word in reversed(words))
    return next((DisplayedTime(text, clock, weekday=day) for day in weekdays if day is not None), None)


def _clock(found: re.Match[str], beside: list[str], language: str) -> time | None:
    """Return the time in a match of `_CLOCK`. A word `beside` it may be the language's own a.m. or p.m."""
    hour = int(found["hour"])
    halves = (am_or_pm("".join(filter(str.isalpha, word)), language) for word in beside)
    if hour <= 12 and (half := found["after"] or found["before"] or next(filter(None, halves), None)):
        hour = hour % 12 + (12 if half in _AFTERNOON else 0)
    try:
        return time(hour, int(found["minute"]), int(found["second"] or 0))
    except ValueError:
        return None


def _days(words: str, language: str) -> dict[str, date] | None:
    """Return the date that the words mean under each order of day, month and year that fits them."""
    # Without the reply's number, all of a day's posts are one entry in the cache.
    return _days_in(_REPLY_NUMBER.sub("", words), language)


def _month_day(words: str, language: str) -> tuple[int, int] | None:
    """Return the month and day of a date with no year, such as "7 Apr"."""
    words = _REPLY_NUMBER.sub("", words)
    tokens = _TOKEN.findall(words)
    numbers = [token for token in tokens if token.isdecimal()]
    if len(numbers) != 1:
        return None
    # The words after the day are tried first: in the French "Mar 7 Avr", "Mar" is Tuesday.
    place = tokens.index(numbers[0])
    near = (*tokens[place + 1 : place + 3], *tokens[:place][-1:])
    month = next(filter(None, (month_named(token, language) for token in near)), None)
    day = _day(_LEAP_YEAR, str(month), numbers[0]) if month else None
    return (day.month, day.day) if day else None


@lru_cache(maxsize=4096)
def _days_in(words: str, language: str) -> dict[str, date] | None:
    if numeric := _NUMERIC.search(words):
        return _numeric_days(*numeric.groups()) or None
    day = _named_day(_TOKEN.findall(words), language)
    return dict.fromkeys(ORDERS, day) if day else None


def _numeric_days(first: str, mark: str, second: str, third: str) -> dict[str, date]:
    readings = {
        "DMY": _day(third, second, first),
        "MDY": _day(third, first, second),
        "YMD": _day(first, second, third),
    }
    # Nobody writes the day between year and month, or the month first with dots and a whole year.
    only = None
    if len(first) == 4:
        only = readings["YMD"]
    elif mark == "." and len(third) == 4:
        only = readings["DMY"]
    if only:
        return dict.fromkeys(ORDERS, only)
    return {order: day for order, day in readings.items() if day}


def _named_day(tokens: list[str], language: str) -> date | None:
    """Return the date in words that name a month, a day and a year, such as "7 April 2026"."""
    if sum(token.isdecimal() for token in tokens) < 2:
        return None
    # The search runs backwards, as a weekday or a name can look like a month: Spanish "Mar" is Tuesday too.
    for index in reversed(range(len(tokens))):
        before = [token for token in tokens[:index] if token.isdecimal()][-1:]
        after = [token for token in tokens[index + 1 :] if token.isdecimal()][:2]
        numbers = before + after[:1] if len(after) < 2 or len(after[0]) == 4 else after
        if after and len(numbers) == 2 and (month := month_named(tokens[index], language)):
            day, year = reversed(numbers) if len(numbers[0]) == 4 else numbers
            return _day(year, str(month), day)
    return None


def _day(year: str, month: str, day: str) -> date | None:
    if len(year) not in (2, 4) or len(day) > 2:
        return None
    full_year = int(year) if len(year) == 4 else _FIRST_SHORT_YEAR + (int(year) - _FIRST_SHORT_YEAR) % 100
    try:
        return date(full_year, int(month), int(day)) if full_year in _YEARS else None
    except ValueError:
        return None
