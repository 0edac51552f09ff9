"""Reading the forum's time zone and present time from a page's footer or scripts."""

import re
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo

from lxml import etree
from msgspec.structs import replace

from ..dates.displayed import read_date, read_stamp
from ..engines.engine import Engine, find, find_all, find_text, text_of
from .entries import Footer

_OFFSET = re.compile(
    r"""\b(?:UTC|GMT|WEZ)
    (?: [ ]? ([-+−]) [ ]? (\d\d?)  # sign and hours
        (?: (:\d\d) | ([.,]\d\d?)(?!\d) )?  # minutes, or a fraction of an hour
    )?""",
    re.X,
)
_ZONE_NAME = re.compile(r"[A-Z][a-z]+(?:/[A-Z][A-Za-z_ -]+){1,2}")
# XenForo tells its scripts the present instant, and the instant at which the reader's day began.
_SCRIPT_CLOCK = re.compile(r"\bnow: (\d{9,10}),\s+today: (\d{9,10}),")
_DAY = 86_400
_FURTHEST_EAST = 13 * 3600  # offsets a day apart share a midnight, so no offset beyond this is assumed


def read_footer(frame: etree._Element, engine: Engine, language: str) -> Footer:
    for script in find_all(frame, "//script[contains(.,'todayDow')]"):
        if found := _SCRIPT_CLOCK.search(script.text or ""):
            now, midnight = map(int, found.groups())
            seconds_east = _FURTHEST_EAST - (midnight + _FURTHEST_EAST) % _DAY
            return Footer(timezone(timedelta(seconds=seconds_east)), True, datetime.fromtimestamp(now, UTC))
    return replace(_displayed_footer(frame, engine, language), now=read_stamp(find_text(frame, engine.made)))


def _displayed_footer(frame: etree._Element, engine: Engine, language: str) -> Footer:
    """Return the zone and the clock that the page shows in its text."""
    clocks = (read_date(text_of(node), language) for node in find(frame, engine.clock))
    clock = next((shown for shown in clocks if shown and shown.days and shown.clock is not None), None)
    for statement in reversed(find(frame, engine.zone)):
        text = text_of(statement)
        if named := _named_zone(statement):
            return Footer(named, clock=clock)
        if (found := _OFFSET.search(text)) and (zone := _offset(found)):
            # phpBB 3.0 writes "UTC + 1 hour [ DST ]", and means it for every post.
            # Later versions write "UTC+01:00" or give a zone's name as a title, and mean only today's offset.
            offset_only = bool(
                engine.one_offset
                or re.search(r"UTC[-+−]\d\d:", text)
                or find_all(statement, "descendant-or-self::span[contains(@title,'/')]")
            )
            return Footer(zone, offset_only, clock=clock)
    return Footer(clock=clock)


def _named_zone(statement: etree._Element) -> tzinfo | None:
    for title in find_all(statement, "descendant-or-self::*/@title"):
        if name := _ZONE_NAME.search(title):
            try:
                return ZoneInfo(name[0].strip().replace(" ", "_"))
            except (KeyError, ValueError, OSError):
                pass  # the name is translated, as in "Europa/Berlin"
    return None


def _offset(found: re.Match[str]) -> tzinfo | None:
    """Return the zone for a match of `_OFFSET`, an hour ahead if a note such as "[ DST ]" follows it."""
    sign, hours, minutes, fraction = found.groups()
    decimal_hours = float(f"{hours or 0}.{(fraction or '.0')[1:]}")
    offset = timedelta(hours=decimal_hours, minutes=int((minutes or ":0")[1:]))
    if offset > timedelta(hours=14):
        return None
    summer = timedelta(hours=bool(re.search(r"\[[^\]]+\]", found.string[found.end() :])))
    return timezone((offset if sign == "+" else -offset) + summer)
