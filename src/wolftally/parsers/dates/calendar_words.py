"""Looking up the words of a displayed date, such as a month's name, in dateparser's vocabularies.

Loading dateparser takes longer than reading a small thread, so plain English is known here.
"""

import re
from datetime import datetime, timedelta
from functools import cache, lru_cache
from itertools import pairwise
from typing import Any

_MONTHS = (
    *("january", "february", "march", "april", "may", "june", "july"),
    *("august", "september", "october", "november", "december"),
)
_ENGLISH_MONTHS = {name[:end]: number for number, name in enumerate(_MONTHS, 1) for end in (3, 4, None)}
_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_ENGLISH_DAYS = {"today": 0, "yesterday": 1}
# For pages that state no language, or the wrong one.
_COMMON_LANGUAGES = (
    *("de", "fr", "es", "it", "pt", "nl", "sv", "nb", "da", "fi"),
    *("pl", "cs", "hr", "hu", "ro", "tr", "ru", "uk", "el", "id"),
)
_JUST_NOW = re.compile(r"less than (?:a|1|one) minute ago|a moment ago|just now")
_UNITS = (*(timedelta(days=days) for days in (365, 31, 7, 1)), timedelta(hours=1), timedelta(minutes=1))
_LONGEST_PHRASE = 40
_LONGEST_AGO = timedelta(days=20_000)
_BASE = datetime(2001, 8, 31, 12)  # a month before it is 31 days, and a year 365


@lru_cache(maxsize=4096)
def month_named(word: str, language: str) -> int | None:
    """Return the number of the month that the word names in the page's language, or else in English.

    Failing both, the common languages are tried, and all that know the word must agree.
    """
    if len(word) < 3 or word.isdecimal():
        return None
    if month := (language != "en" and _months(language).get(word)) or _ENGLISH_MONTHS.get(word):
        return month
    months = {_months(other).get(word) for other in _COMMON_LANGUAGES} - {None}
    return months.pop() if len(months) == 1 else None


@lru_cache(maxsize=4096)
def weekday_named(word: str, language: str) -> int | None:
    """Return the weekday that the word names in the page's language or in English. Monday is 0."""
    own = {} if language == "en" else _vocabulary(language)
    for number, day in enumerate(_WEEKDAYS):
        if len(word) > 1 and word in (name.lower().rstrip(".") for name in own.get(day, ())):
            return number
    return next((n for n, day in enumerate(_WEEKDAYS) if len(word) >= 3 and day.startswith(word)), None)


def days_ago(words: list[str], language: str) -> int | None:
    """Return 0 if the words include "today", 1 for "yesterday", and 2 for a word for the day before that."""
    phrases = [*map(" ".join, pairwise(words)), *words]  # Danish and Norwegian have "i dag"
    for spoken in ("en", language, *_COMMON_LANGUAGES):
        days = _day_words(spoken)
        for phrase in phrases:
            if (count := days.get(phrase.replace("’", "'"))) is not None:
                return count
    return None


@lru_cache(maxsize=4096)
def am_or_pm(word: str, language: str) -> str | None:
    """Return "a" if the word is the language's own for a.m., "p" if for p.m., and otherwise None."""
    if language == "en" or word in ("", "by"):
        return None
    for spoken in (language,) if language else _COMMON_LANGUAGES:
        for half in "ap":
            names = (name.lower().replace(".", "") for name in _vocabulary(spoken).get(f"{half}m", ()))
            # The German for p.m. is listed as "nachm", and forums spell it out.
            if any(word == name or (len(name) > 3 and word.startswith(name)) for name in names):
                return half
    return None


@lru_cache(maxsize=4096)
def time_ago(phrase: str, language: str) -> tuple[timedelta, timedelta] | None:
    """Return the least and the most time that a phrase such as "5 minutes ago" can mean."""
    if _JUST_NOW.search(phrase):
        return timedelta(0), timedelta(minutes=1)
    phrase = re.sub(r"^(?:by|posted:?|[\W_])*|[\W_]*$", "", phrase)
    if " " not in phrase or len(phrase) > _LONGEST_PHRASE:
        return None
    from dateparser.date import DateDataParser

    settings: Any = {"RELATIVE_BASE": _BASE, "PARSERS": ["relative-time"]}
    languages = [language, "en"] if _vocabulary(language) else ["en"]
    try:
        then = DateDataParser(languages=languages, settings=settings).get_date_data(phrase).date_obj
    except (ValueError, OverflowError):
        return None
    if then is None or then.tzinfo or not timedelta(0) <= _BASE - then < _LONGEST_AGO:
        return None
    least = _BASE - then
    # The phrase's own unit is the largest that fits.
    unit = next((unit for unit in _UNITS if least >= unit), _UNITS[-1])
    return least, least + unit


@cache
def _day_words(language: str) -> dict[str, int]:
    """Map the language's words such as "today" and "yesterday" to how many days ago they mean."""
    if language == "en":
        return _ENGLISH_DAYS
    words = _vocabulary(language).get("relative-type", {})
    return {word.replace("’", "'"): days for days in (0, 1, 2) for word in words.get(f"{days} day ago", ())}


@cache
def _months(language: str) -> dict[str, int]:
    """Map each name of a month to its number, along with each start of a name that fits no other month."""
    names = {
        name.lower().rstrip("."): number
        for number, month in enumerate(_MONTHS, 1)
        for name in _vocabulary(language).get(month, ())
    }
    starts: dict[str, set[int]] = {}
    for name, number in names.items():
        for end in range(3, len(name)):
            starts.setdefault(name[:end], {_ENGLISH_MONTHS.get(name[:end], number)}).add(number)
    return {start: min(numbers) for start, numbers in starts.items() if len(numbers) == 1} | names


@cache
def _vocabulary(language: str) -> dict[str, Any]:
    if not language:
        return {}
    from dateparser.languages.loader import default_loader

    try:
        return dict(default_loader.get_locale("nb" if language == "no" else language).info)
    except ValueError:
        return {}
