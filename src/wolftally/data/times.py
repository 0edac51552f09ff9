"""Zones, deadlines and moments as GMs type them.

A `read_` function takes a whole value, and raises a ValueError that says how to fix a bad value.
A `find_` function looks through a sentence, and returns None if it is unsure.
"""

import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from functools import cache

from msgspec import Struct

_FURTHEST_AHEAD = timedelta(days=90)  # how far ahead a date with no year can be
_FURTHEST_NUMERIC_DAYS = 45  # how far ahead a date such as 3/4 or "the 6th" can be
_WIDEST_OFFSET = 14  # hours
_YEARS = range(1970, 3000)
_LONGEST_LENGTH = timedelta(days=365)
LENGTH_UNITS = {
    "m": timedelta(minutes=1),
    "h": timedelta(hours=1),
    "d": timedelta(days=1),
    "w": timedelta(weeks=1),
}
_LENGTH_PART = re.compile(
    r"(\d{1,5}(?:\.\d{1,2})?) ?(min(?:ute)?s?|m|h(?:ou)?rs?|h|days?|d|weeks?|w)(?![a-z])"
)
_OFFSET = re.compile(r"(?:GMT|UTC)? ?([+-]) ?(\d{1,2})(?::?([0-5]\d))?", re.I)
# In a sentence, people write "EST" and "CET" all year, and mean the clocks of the place.
_PLACES = {
    "America/New_York": "ET EST EDT EASTERN",
    "America/Chicago": "CT CST CDT",
    "America/Denver": "MT MST MDT",
    "America/Los_Angeles": "PT PST PDT PACIFIC",
    "Europe/Berlin": "CET CEST",
    "Europe/Helsinki": "EET EEST",
    "Europe/London": "BST UK",
    "Australia/Sydney": "AEST AEDT",
}
_CONTINENTS = ("Africa/", "America/", "Asia/", "Atlantic/", "Australia/", "Europe/", "Indian/", "Pacific/")
_ZONES = {short: place for place, shorts in _PLACES.items() for short in shorts.split()}
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = rf"(?:{'|'.join(_MONTHS)})[a-z]{{0,6}}"
_CLOCK = r"""(?P<hours>\d\d?) (?= [:.h][0-5]\d | [ ]?[ap]\.?m\b )  # a bare number is no time
    (?: [:.h](?P<minutes>[0-5]\d) (?: :(?P<seconds>[0-5]\d) )? )? (?: [ ]?(?P<half>[ap])\.?m\b\.? )?"""
_DATE = rf"""(?: (?P<year>\d{{4}}) [-/.] (?P<month>\d\d?) [-/.] (?P<day>\d\d?)
    | (?P<day_first>\d\d?) (?:st|nd|rd|th)? (?:[ ]of)? [ ] (?P<month_last>{_MONTH})
    | (?P<month_first>{_MONTH}) \.? (?: ,?[ ]the )? [ ] (?P<day_last>\d\d?) (?:st|nd|rd|th)? )"""
_DAILY = re.compile(rf"{_CLOCK} [ ]? (?P<zone>.*)", re.I | re.X)
_DATED = re.compile(rf"{_DATE} (?: T | ,?[ ](?:at[ ])? ) (?P<time>.+)", re.I | re.X)
DATE_IN_SENTENCE = re.compile(rf"\b {_DATE} \b(?!:)", re.I | re.X)
# "03.02" alone could be a time, so it is a date only between a weekday and a time.
NUMERIC_DATE = re.compile(
    r"""(?<![\d:./]) (\d\d?)
    (?: / | [.-](?=\d\d?[.-]\d\d) | (?:(?<=day[ ]\d\d)|(?<=day,[ ]\d\d)) \. (?=\d\d\.?,?[ ](?:at[ ])?\d\d?:) )
    (\d\d?) (?:[-./](?:\d\d){1,2})? \b""",
    re.X,
)
DAY_OF_THE_MONTH = re.compile(
    r"\b(?:the|(?<=day),?) (\d\d?)(?:st|nd|rd|th)\b(?! (?:day|night|post|vote))", re.I
)
DATES = (DATE_IN_SENTENCE, NUMERIC_DATE, DAY_OF_THE_MONTH)
_WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
DAY_WORD = re.compile(r"\b(?:(?:mon|tues|wednes|thurs|fri|satur|sun)day|tomorrow|today|tonight)\b", re.I)
_NAME_IN_A_DATE = re.compile(
    r"""\b(?=(\w{3})) (?: (?:mon|tues|wednes|thurs|fri|satur|sun)day | january | february | march | april
    | june | july | august | september | october | november | december )\b""",
    re.I | re.X,
)
TIME_IN_SENTENCE = re.compile(
    rf"""\b(?P<clock> {_CLOCK} (?:\.\d\d)? | midnight | noon )  # "2.05.26" is taken whole, and refused later
    (?: [ ,(\[]* (?P<zone> (?:GMT|UTC) (?:[ ]?[+-][ ]?\d\d?(?::\d\d)?)?
                         | (?-i:[A-Z][a-z]+/[A-Z]\w+) | {"|".join(_ZONES)} )\b )?""",
    re.I | re.X,
)


@cache
def read_zone(typed: str) -> tzinfo:
    name = typed.strip()
    if name.upper() in ("GMT", "UTC", "Z"):
        return UTC
    if (offset := _OFFSET.fullmatch(name)) and int(offset[2]) <= _WIDEST_OFFSET:
        shift = timedelta(hours=int(offset[2]), minutes=int(offset[3] or 0))
        return timezone(-shift if offset[1] == "-" else shift)
    # "EST" and "CET" are left out on purpose: people use them for summer time too.
    if zone := _zone_of_place(name):
        return zone
    raise ValueError(
        f'"{name}" is neither a known place nor a time zone that settles summer time. '
        'Use a place, such as "Stockholm" or "America/New_York", or "GMT", or "GMT+2"'
    )


def _zone_of_place(name: str) -> tzinfo | None:
    """Return the zone that has this name, such as "Europe/London", or that is named after this city."""
    from zoneinfo import ZoneInfo, available_timezones

    if "/" in name:
        with suppress(KeyError, ValueError, OSError):
            return ZoneInfo(name)
    wanted = name.replace(" ", "_").casefold()
    for known in sorted(available_timezones()):
        is_its_city = known.startswith(_CONTINENTS) and known.casefold().endswith(f"/{wanted}")
        if is_its_city or ("/" in known and known.casefold() == wanted):
            return ZoneInfo(known)
    return None


class Daily(Struct, frozen=True):
    """A time of day in a zone."""

    past_midnight: timedelta
    zone: tzinfo

    def on(self, date: datetime) -> datetime:
        """Return this time of day on that date, in UTC."""
        midnight = datetime(date.year, date.month, date.day, tzinfo=self.zone)
        return (midnight + self.past_midnight).astimezone(UTC)

    def after(self, moment: datetime, nth: int = 1) -> datetime:
        """Return the nth time that this time of day comes round after `moment`."""
        date = moment.astimezone(self.zone) - timedelta(days=1)
        while self.on(date) <= moment:
            date += timedelta(days=1)
        return self.on(date + timedelta(days=nth - 1))


def read_daily(typed: str) -> Daily:
    if not (clock := _DAILY.fullmatch(" ".join(typed.split()))):
        raise ValueError(f'"{typed}" is not a time of day with a zone, such as "20:30 Europe/Stockholm"')
    if not clock["zone"]:
        raise ValueError(f'"{typed}" needs a time zone, as in "{typed} GMT" or "{typed} Europe/Stockholm"')
    hours, minutes, seconds = (int(clock[unit] or 0) for unit in ("hours", "minutes", "seconds"))
    if clock["half"] and hours <= 12:
        hours = hours % 12 + (12 if clock["half"].lower() == "p" else 0)
    past_midnight = timedelta(hours=hours, minutes=minutes, seconds=seconds)
    if past_midnight > timedelta(days=1):
        raise ValueError(f'"{typed}" is not a time of day: the last one is 24:00')
    return Daily(past_midnight, read_zone(clock["zone"]))


def read_moment(typed: str, after: datetime | None = None) -> datetime:
    """Read an ISO 8601 time, or a year-first date with a time and a zone's name.

    Given `after`, the date or its year may be left out, and the next such time is meant.
    """
    text = " ".join(typed.split())
    with suppress(ValueError, OverflowError):
        if (exact := datetime.fromisoformat(text)).tzinfo:
            return exact.astimezone(UTC)
    dated = _DATED.fullmatch(text)
    if dated and (clock := _DAILY.fullmatch(dated["time"])) and not clock["zone"]:
        whole = re.sub(r"(?<=\d)T(?=\d)", " ", text)
        raise ValueError(f'"{whole}" needs a time zone, as in "{whole} GMT" or "{whole} Europe/Stockholm"')
    if dated and int(dated["year"] or 0) in _YEARS:
        return read_daily(dated["time"]).on(_date(dated, int(dated["year"])))
    if (
        after
        and dated
        and not dated["year"]
        and (moment := _upcoming(dated, read_daily(dated["time"]), after))
    ):
        return moment
    if after and (clock := _DAILY.fullmatch(text)) and not clock["zone"].startswith((".", "/", "-")):
        return read_daily(text).after(after)
    raise ValueError(
        f'"{typed}" is not a date and time, year first, '
        'such as 2026-03-29T21:00:00Z or "2026-03-29 21:00 Europe/Stockholm"'
    )


def read_length(typed: str) -> timedelta | None:
    """Read a length of time, such as "48h", "7 days" or "1d 12h". The word "none" gives None."""
    text = typed.strip().lower()
    if text in ("", "none"):
        return None
    parts = _LENGTH_PART.findall(text)
    length = sum((float(amount) * LENGTH_UNITS[unit[0]] for amount, unit in parts), timedelta())
    if _LENGTH_PART.sub("", text).strip(" ,") or not timedelta() < length <= _LONGEST_LENGTH:
        raise ValueError(f'"{typed}" is not a length of time up to a year, such as "48h" or "7d"')
    return length


def find_daily(sentence: str, forum_zone: str | None) -> str | None:
    """Return the sentence's time of day, as the game file writes it. The zone defaults to the forum's."""
    # The first time that has a zone is taken, or else the first time of all.
    time = min(TIME_IN_SENTENCE.finditer(sentence), key=lambda found: not found["zone"], default=None)
    if not time:
        return None
    clock = {"midnight": "24:00", "noon": "12:00"}.get(time["clock"].lower(), time["clock"])
    # A zone that isn't known here may follow, and a bare "1h30" may be a length of time.
    unsure = re.match(r"[ (]*(?:[A-Z]{2,5}\b|\w+ time\b)", sentence[time.end() :]) or "h" in clock.lower()
    if time["zone"]:
        zone = _ZONES.get(time["zone"].upper(), time["zone"])
    elif forum_zone and not unsure:
        zone = forum_zone
    else:
        return None
    daily = f"{clock} {zone}"
    try:
        read_daily(daily)
    except ValueError:
        return None
    return daily


def names_another_date(sentence: str, moment: datetime | None, zone: tzinfo) -> bool:
    """Whether the sentence has a weekday or a month that is not the moment's.

    With no moment, return whether the sentence has a weekday or a month at all.
    """
    names = {found[1].lower() for found in _NAME_IN_A_DATE.finditer(sentence)}
    local = moment and moment.astimezone(zone)
    # "Friday at midnight" falls on the Saturday.
    days = (local, local - timedelta(seconds=1)) if local else ()
    return not names <= {name for day in days for name in (_WEEKDAYS[day.weekday()], _MONTHS[day.month - 1])}


def find_date(sentence: str, after: datetime) -> datetime | None:
    """Return the midnight that starts the sentence's date or weekday, in the zone of `after`.

    The date must be that of `after`, or come soon after it.
    """
    today = after.replace(hour=0, minute=0, second=0, microsecond=0)
    if date := DATE_IN_SENTENCE.search(sentence):
        return _upcoming(date, Daily(timedelta(), after.tzinfo or UTC), today - timedelta(seconds=1))
    ahead = (today + timedelta(days=days) for days in range(_FURTHEST_NUMERIC_DAYS))
    if numeric := NUMERIC_DATE.search(sentence):
        # 3/4 is taken only where one of its two readings lies ahead.
        pair = {int(numeric[1]), int(numeric[2])}
        fits = [day for day in ahead if {day.day, day.month} == pair]
        return fits[0] if len(fits) == 1 else None
    if ordinal := DAY_OF_THE_MONTH.search(sentence):
        return next((day for day in ahead if day.day == int(ordinal[1])), None)
    if word := DAY_WORD.search(sentence):
        name = word[0].lower()[:3]
        if name in _WEEKDAYS:
            return today + timedelta(days=(_WEEKDAYS.index(name) - today.weekday()) % 7)
        return today + timedelta(days=1 if name == "tom" else 0)  # tomorrow, or else today or tonight
    return None


def find_moment(sentence: str, after: datetime, forum_zone: str | None) -> datetime | None:
    """Return the sentence's time on its date or weekday, if that moment comes soon after `after`."""
    dated = next(filter(None, (pattern.search(sentence) for pattern in DATES)), None)
    if not (clock := find_daily(sentence.replace(dated[0], "") if dated else sentence, forum_zone)):
        return None
    time = read_daily(clock)
    date = find_date(sentence, after.astimezone(time.zone))
    if not date:
        return None
    moment = time.on(date.astimezone(time.zone))
    if (
        moment <= after
        and not dated
        and (word := DAY_WORD.search(sentence))
        and word[0].lower()[:3] in _WEEKDAYS
    ):
        moment = time.on(date + timedelta(days=7))
    return moment if moment > after else None


def _upcoming(date: re.Match[str], time: Daily, after: datetime) -> datetime | None:
    """Return that time on that date, in whichever year puts it soon after `after`, or else None."""
    for year in after.year, after.year + 1:
        with suppress(ValueError, OverflowError):
            if timedelta(0) < (moment := time.on(_date(date, year))) - after < _FURTHEST_AHEAD:
                return moment
    return None


def _date(date: re.Match[str], year: int) -> datetime:
    month = date["month"] or _MONTHS.index((date["month_first"] or date["month_last"])[:3].casefold()) + 1
    return datetime(year, int(month), int(date["day"] or date["day_first"] or date["day_last"]))


def shown_time(moment: datetime) -> str:
    """Return a time for a message to the GM. The desk finds it there, and shows it in the GM's zone."""
    return f"{moment:%Y-%m-%d %H:%M:%S}".removesuffix(":00") + " UTC"
