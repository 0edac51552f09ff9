"""Zones, deadlines and moments as GMs type them. Each reader raises ValueError with the fix."""

import re
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from functools import cache

from msgspec import Struct

_OFFSET = re.compile(r"(?:GMT|UTC)? ?([+-]) ?(\d{1,2})(?::?([0-5]\d))?", re.I)
_CLOCK = re.compile(r"(\d{1,2})(?:[:.h]([0-5]\d))?(?::([0-5]\d))? ?(?:([ap])\.?m\b\.?)? ?(.*)", re.I)
_DATED = re.compile(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?:T|,? (?:at )?)(.+)", re.I)


@cache
def read_zone(typed: str) -> tzinfo:
    name = typed.strip()
    if name.upper() in ("GMT", "UTC", "Z"):
        return UTC
    if (offset := _OFFSET.fullmatch(name)) and int(offset[2]) <= 14:
        shift = timedelta(hours=int(offset[2]), minutes=int(offset[3] or 0))
        return timezone(-shift if offset[1] == "-" else shift)
    # "EST" and "CET" are left out on purpose: people use them for summer time too.
    if "/" in name:
        from zoneinfo import ZoneInfo, available_timezones

        try:
            return ZoneInfo(name)
        except (KeyError, ValueError, OSError):
            for known in available_timezones():
                if known.casefold() == name.replace(" ", "_").casefold():
                    return ZoneInfo(known)
    raise ValueError(
        f'"{name}" is not a time zone that settles summer time. '
        'Use a place, such as "Europe/Stockholm" or "America/New_York", or "GMT", or "GMT+2"'
    )


class Daily(Struct, frozen=True):
    """A time of day in a zone."""

    past_midnight: timedelta
    zone: tzinfo

    def on(self, date: datetime) -> datetime:
        midnight = datetime(date.year, date.month, date.day, tzinfo=self.zone)
        return (midnight + self.past_midnight).astimezone(UTC)

    def after(self, moment: datetime, nth: int = 1) -> datetime:
        """The nth time that it comes round after `moment`."""
        date = moment.astimezone(self.zone) - timedelta(days=1)
        while self.on(date) <= moment:
            date += timedelta(days=1)
        return self.on(date + timedelta(days=nth - 1))


def read_daily(typed: str) -> Daily:
    clock = _CLOCK.fullmatch(" ".join(typed.split()))
    if not clock or not (clock[2] or clock[4]):
        raise ValueError(f'"{typed}" is not a time of day with a zone, such as "20:30 Europe/Stockholm"')
    if not clock[5]:
        raise ValueError(f'"{typed}" needs a time zone, as in "{typed} GMT" or "{typed} Europe/Stockholm"')
    hours = int(clock[1])
    if clock[4] and hours <= 12:
        hours = hours % 12 + (12 if clock[4].lower() == "p" else 0)
    past_midnight = timedelta(hours=hours, minutes=int(clock[2] or 0), seconds=int(clock[3] or 0))
    if past_midnight > timedelta(days=1):
        raise ValueError(f'"{typed}" is not a time of day: the last one is 24:00')
    return Daily(past_midnight, read_zone(clock[5]))


def read_moment(typed: str) -> datetime:
    """An ISO 8601 time, or a year-first date with a time and a zone's name."""
    text = " ".join(typed.split())
    try:
        if (exact := datetime.fromisoformat(text)).tzinfo:
            return exact.astimezone(UTC)
    except (ValueError, OverflowError):
        pass
    dated = _DATED.fullmatch(text)
    if not dated or not 1970 <= int(dated[1]) < 3000:
        raise ValueError(
            f'"{typed}" is not a date and time, year first, '
            'such as 2026-03-29T21:00:00Z or "2026-03-29 21:00 Europe/Stockholm"'
        )
    return read_daily(dated[4]).on(datetime(int(dated[1]), int(dated[2]), int(dated[3])))
