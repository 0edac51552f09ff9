"""Completes a deadline that the GM gave only in part, such as "Sunday, same time" or "9pm" with no zone.

What the words leave out is taken from the deadline in force. The results are offered, and never followed.
"""

import re
from contextlib import suppress
from datetime import datetime, timedelta, tzinfo

from ...data.game import Game
from ...data.times import DATES, TIME_IN_SENTENCE, Daily, find_daily, find_date, read_daily, read_zone
from ..timeline import PostedDaily

_NAMED_PLACE = re.compile(r"\b([A-Z][a-z]+(?: [A-Z][a-z]+)?) time\b")
_BARE_HOUR = re.compile(r"\b(?:at|to|until|till?) (1?\d|2[0-4])\b(?![:./-]\d| ?(?:h|min|days?\b|more))", re.I)
_NOON = timedelta(hours=12)


def usual_zone(game: Game, day: int, posted_daily: PostedDaily | None) -> tzinfo:
    """Return the zone that a GM who names none most likely means."""
    daily = read_daily(posted_daily.time) if posted_daily else game.rules_on(day).daily_deadline
    return daily.zone if daily else read_zone(game.forum_timezone or "UTC")


def possible_deadlines(words: str, posted: datetime, in_force: datetime, zone: tzinfo) -> list[datetime]:
    """Return the deadlines that the words can mean, in `zone` unless they name a place."""
    if place := _NAMED_PLACE.search(words):
        with suppress(ValueError):
            zone = read_zone(place[1])
    old = in_force.astimezone(zone)
    date = find_date(words, posted.astimezone(zone))
    if not date:
        dailies = (Daily(clock, zone) for clock in _times_of_day(words))
        return [max(each.on(old), each.after(posted)) for each in dailies]
    clocks = _times_of_day(words) or [timedelta(hours=old.hour, minutes=old.minute)]
    moments = (Daily(clock, zone).on(date.astimezone(zone)) for clock in clocks)
    return [each for each in moments if each > posted]


def _times_of_day(words: str) -> list[timedelta]:
    """Return the times of day that the words can mean. "At 9" can be in the morning or in the evening."""
    for date in DATES:
        words = date.sub("", words)
    if (time := TIME_IN_SENTENCE.search(words)) and (daily := find_daily(time["clock"], "UTC")):
        clock, is_plain = read_daily(daily).past_midnight, time["half"] or time["clock"].startswith("0")
    elif hour := _BARE_HOUR.search(words):
        clock, is_plain = timedelta(hours=int(hour[1])), False
    else:
        return []
    return [clock] if is_plain or clock >= _NOON else [clock, clock + _NOON]
