"""Reads a span of the calendar from words such as "from Friday to Monday", "March 5-8" or "until the 6th"."""

import re
from datetime import datetime, timedelta

from ...data.times import TIME_IN_SENTENCE, find_date

_WEEKDAYS = {
    name[:3]: name for name in ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
}
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\b\.?"
_TO = r"(?: ?[-–] ?| (?:to|through|thru|until|till?|and) )"
# Each short way of writing a date or a span, with its long form.
_SHORT_FORMS = tuple(
    (re.compile(short, re.I), long)
    for short, long in (
        (r"\b(mon|tue|wed|thu|fri|sat|sun)(?:s|rs?)?\b\.?", lambda found: _WEEKDAYS[found[1].lower()]),
        (rf"\b({_MONTH}) ({_DAY}){_TO}({_DAY})\b(?! {_MONTH})", r"\1 \2 to \1 \3"),
        (rf"(?<![\d/.])\b({_DAY}){_TO}({_DAY})(?: of)? ({_MONTH})", r"\1 \3 to \2 \3"),
        (r"\b(\d\d?)\.(\d\d?)\.(?!\d)", r"\1/\2"),
        (r"\b(?:until|till?) next week\b", "until Sunday"),
        (r"\b(until|till?|through|thru|after) (?:this|the) weekend\b", r"until Sunday"),
        (r"\b(?:this|the) weekend\b", "Friday to Sunday"),
    )
)
_ENDS = re.compile(r"\b(?:to|until|till?|through|thru|and|back|return\w*)\b|[-–] |[-–](?=[a-z]|\d\d?/)", re.I)
_STARTS = re.compile(r"\b(?:from|starting|beginning|as of)\b", re.I)
_HOURS = re.compile(r"\b(\d{1,3}) ?(?:hours?|hrs?|h)\b", re.I)
_NEXT_WEEK = re.compile(r"\bnext week\b", re.I)
_TOMORROW = re.compile(r"\btomorrow\b", re.I)
_A_DAY, _A_WEEK = timedelta(days=1), timedelta(weeks=1)

Span = tuple[datetime | None, datetime | None]


def read_span(words: str, said_at: datetime) -> Span:
    """Return the span's start, if that is after the day on which it is said, and its end if it has one.

    The end is the midnight after its last day. "Tomorrow" alone is left to the caller, as it may mean the
    game's next day.
    """
    for short, long in _SHORT_FORMS:
        words = short.sub(long, words)
    *before, last = _ENDS.split(words)
    start = next(filter(None, (find_date(part, said_at) for part in before[:1])), None)
    if before:
        end = _end_after(last, start or said_at)
    elif hours := _HOURS.search(words):
        end = said_at + timedelta(hours=int(hours[1]))
    elif _NEXT_WEEK.search(words):
        start = find_date("Monday", said_at + _A_DAY)
        end = start and start + _A_WEEK
    else:
        start = find_date(words, said_at)
        end = None if _STARTS.search(words) else start and start + _A_DAY
    if _TOMORROW.search(last) or (start and end and end <= start):
        return None, None
    began_yesterday = start and (start - _A_WEEK + _A_DAY).date() == said_at.date()
    if began_yesterday and end and end - _A_WEEK > said_at and not re.search(r"\d|next", words, re.I):
        start, end = None, end - _A_WEEK  # "Friday to Sunday", said on the Saturday, has begun already
    return start if start and start > said_at else None, end


def _end_after(words: str, start: datetime) -> datetime | None:
    """Return the midnight after the date in these words, which name the end of a span."""
    last_day = find_date(words, start)
    if not last_day:
        return start + _A_DAY if TIME_IN_SENTENCE.search(words) else None
    # "Until Monday", said on a Monday, means the next one.
    names_only_a_weekday = not re.search(r"\d|to(?:day|night)|evening|night|noon", words, re.I)
    return last_day + _A_DAY + (_A_WEEK if last_day <= start and names_only_a_weekday else timedelta())
