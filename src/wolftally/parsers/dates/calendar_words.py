"""The words in a displayed date, in the page's language, from dateparser.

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
    """The month of that name in the language, or in English, or in all the common languages that have one."""
    if len(word) < 3 or word.isdecimal():
        return None
    if month := (language != "en" and _months(language).get(word)) or _ENGLISH_MONTHS.get(word):
        return month
    months = {_months(other).get(word) for other in _COMMON_LANGUAGES} - {None}
    return months.pop() if len(months) == 1 else None


@lru_cache(maxsize=4096)
def weekday_named(word: str, language: str) -> int | None:
    """0 for Monday, in the language or in English."""
    own = {} if language == "en" else _vocabulary(language)
    for number, day in enumerate(_WEEKDAYS):
        if len(word) > 1 and word in (name.lower().rstrip(".") for name in own.get(day, ())):
            return number
    return next((n for n, day in enumerate(_WEEKDAYS) if len(word) >= 3 and day.startswith(word)), None)


def days_ago(words: list[str], language: str) -> int | None:
    """0 if the words include "today", 1 if "yesterday"."""
    phrases = [*map(" ".join, pairwise(words)), *words]  # Danish and Norwegian have "i dag"
    for spoken in ("en", language, *_COMMON_LANGUAGES):
        days = _day_words(spoken)
        for phrase in phrases:
            if (count := days.get(phrase.replace("’", "'"))) is not None:
                return count
    return None


@lru_cache(maxsize=4096)
def am_or_pm(word: str, language: str) -> str | None:
    """Whether the word is the language's for morning, "a", or for afternoon, "p"."""
    if language == "en" or word in ("", "by"):
        return None
    for spoken in (language,) if language else _COMMON_LANGUAGES:
        for half in "ap":
            names = (name.lower().replace(".", "") for name in _vocabulary(spoken).get(f"{half}m", ()))
            # The German for it is listed as "nachm", and forums spell it out.
            if any(word == name or (len(name) > 3 and word.startswith(name)) for name in names):
                return half
    return None


@lru_cache(maxsize=4096)
def time_ago(phrase: str, language: str) -> tuple[timedelta, timedelta] | None:
    """How long ago "5 minutes ago" is, at least and at most."""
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
    if language == "en":
        return _ENGLISH_DAYS
    words = _vocabulary(language).get("relative-type", {})
    return {word.replace("’", "'"): days for days in (0, 1, 2) for word in words.get(f"{days} day ago", ())}


@cache
def _months(language: str) -> dict[str, int]:
    """Each name of a month, and each start of one that fits no other month."""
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
