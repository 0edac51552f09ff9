"""The rule set and the deadlines, as the GM states them."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import datetime, timedelta
from typing import Any

from ...data.posts import Post
from ...data.times import read_daily
from ..rule_books import built_in
from .evidence import Evidence

_GENERIC = ("plurality", "majority")
_MAJORITY = re.compile(
    r"\b(?:takes|it['’]?s|it is|needs?) \d+ (?:votes )?to (?:lynch|elim|execute)"
    r"|\b\d+ (?:votes )?(?:are |is )?"
    r"(?:needed|required) (?:to|for)|needed to lynch"
    r"|\bmajority (?:is \d|lynch|vote|of (?:the )?(?:votes|living|players))"
    r"|\b(?:simple|requires? a|reach(?:es)? a|by) majority|\bhammer|\bL-\d"
)
_PLURALITY = re.compile(r"\bmost votes|(?<!no )(?<!not )\bplurality")
_DEADLINE = re.compile(r"\bdead ?line|\b(?:days?(?: \w+)?|voting|votes) (?:will )?(?:ends?|closes?)\b", re.I)
_DAILY = re.compile(r"\b(?:daily|nightly|(?:every|each) (?:day|night|evening)|deadlines|days end)\b", re.I)
_NIGHT = re.compile(
    r"\bnights?(?: \d+| phase| actions?)? (?:deadline|ends?)|\b(?:sign-?ups?|orders|confirm)", re.I
)
_MOVED = re.compile(r"extend|extension|postpone|frozen|suspend|paused", re.I)
_LENGTH = re.compile(r"\bdays?(?: phases?)? (?:will )?(?:lasts?|are|is|be) (\d{1,3}) ?(hours|h\b|days)", re.I)
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = rf"(?:{'|'.join(_MONTHS)})[a-z]{{0,6}}"
_DATE = re.compile(
    rf"\b(?:20\d\d-(?P<number>\d\d)-(?P<iso>\d\d)"
    rf"|(?P<before>\d\d?)(?:st|nd|rd|th)?(?: of)? (?P<month>{_MONTH})"
    rf"|(?P<first>{_MONTH})\.? (?P<after>\d\d?)(?:st|nd|rd|th)?)\b(?!:)",
    re.I,
)
_ONE_OFF = re.compile(
    r"(?:mon|tues|wednes|thurs|fri|satur|sun)day|tomorrow|tonight|today|\d/\d|\bday \w+ ", re.I
)
# People write "EST" and "CET" all year, and mean the clocks of the place.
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
_ZONES = {short: place for place, shorts in _PLACES.items() for short in shorts.split()}
_TIME = re.compile(
    r"\b(?P<clock>\d\d?(?:[:.]\d\d){1,2}(?: ?[ap]\.?m\b\.?)?|\d\d? ?[ap]\.?m\b\.?|midnight|noon)"
    rf"(?:[ ,(\[]*(?P<zone>(?:GMT|UTC)(?: ?[+-] ?\d\d?(?::\d\d)?)?"
    rf"|(?-i:[A-Z][a-z]+/[A-Z]\w+)|{'|'.join(_ZONES)})\b)?",
    re.I,
)


def find_rules(evidence: Evidence, title: str) -> tuple[str, dict[str, Any], str]:
    """The rule set, any house settings, and the grounds for them."""
    set_up = " ".join([title, *(line.text for p in evidence.set_up for line in evidence.lines[p.number])])
    set_up = unicodedata.normalize("NFKD", set_up.casefold()).replace("\u0302", "")
    for name in built_in():
        if name not in _GENERIC and re.search(rf"\b{name.replace('-', '[- ]')}\b", set_up):
            return name, {}, "the opening posts name it"
    tallies = (line.text for seen in evidence.sightings[:20] for line in evidence.lines[seen.post])
    majority = _MAJORITY.search(set_up) or any(_MAJORITY.search(line.casefold()) for line in tallies)
    if _PLURALITY.search(set_up):
        hammer = " or a majority before then" if majority else ""
        return (
            "plurality",
            {"hammer": True} if majority else {},
            f"the GM speaks of most votes at the end{hammer}",
        )
    if majority:
        return "majority", {}, "the GM speaks of a majority"
    return "plurality", {}, "the thread names no rules"


def find_daily_deadline(evidence: Evidence, timezone: str | None) -> tuple[dict[str, Any], str | None]:
    """House settings for a deadline in the opening posts, and the sentence that states one, read or not."""
    unread = None
    for post in evidence.set_up:
        for sentence in _deadlines(evidence, post):
            once = _DATE.search(sentence) or _ONE_OFF.search(sentence)
            if (clock := _clock(sentence, timezone)) and (_DAILY.search(sentence) or not once):
                length = _day_length(evidence)
                if not _days_run_longer(evidence, length.get("day_length", 1)):
                    return {"deadline": clock} | length, sentence
            if _TIME.search(sentence):
                unread = unread or sentence
    return {}, unread


def _days_run_longer(evidence: Evidence, length: int) -> bool:
    """Whether players vote on far more dates than the game's days could hold."""
    voting = {vote.post for vote in evidence.votes}
    times = (post.time or post.local_time for post in evidence.posts if post.number in voting)
    days = {said.number for said in evidence.announced.values() if said.phase == "day"}
    return bool(days) and len({time.date() for time in times if time}) > 2 * (length + 1) * len(days)


def _day_length(evidence: Evidence) -> dict[str, int]:
    lines = (line.text for post in evidence.set_up for line in evidence.lines[post.number])
    if not (said := next(filter(None, map(_LENGTH.search, lines)), None)):
        return {}
    days = int(said[1]) if said[2].lower() == "days" else -(-int(said[1]) // 24)
    return {"day_length": days} if 1 < days <= 365 else {}


def find_dated_deadlines(
    evidence: Evidence, opens: Mapping[int, int], timezone: str | None
) -> dict[int, datetime]:
    """Each day's deadline, where the GM's last word on it is a date and a time."""
    deadlines: dict[int, datetime | None] = {}
    days, starts = list(opens), list(opens.values())
    times = {post.number: post.time for post in evidence.posts if post.number in starts}
    for post in evidence.gm_posts:
        day = days[max(0, bisect_right(starts, post.number) - 1)]
        for sentence in _deadlines(evidence, post):
            moment, opened = _moment(sentence, post, timezone), times[opens[day]]
            # An edited opening post may hold the deadline of a much later day.
            edited_in = post is evidence.posts[0] and len(days) > 1 and (post.edited or day in deadlines)
            if moment and opened and moment > opened and not edited_in:
                deadlines[day] = moment
            elif _MOVED.search(sentence):
                deadlines[day] = None
    return {day: moment for day, moment in deadlines.items() if moment}


def _deadlines(evidence: Evidence, post: Post) -> Iterator[str]:
    for line in evidence.lines[post.number]:
        if _DEADLINE.search(line.text):
            for sentence in re.split(r"(?<=[.!;])(?<![ap]\.m\.) (?=[A-Z][a-z ])", line.text):
                if len(sentence) < 300 and _DEADLINE.search(sentence) and not _NIGHT.search(sentence):
                    yield sentence


def _clock(sentence: str, timezone: str | None) -> str | None:
    """A time of day as the game file writes it. One with no zone is in the forum's."""
    times = list(_TIME.finditer(sentence))
    if not (time := next((time for time in times if time["zone"]), next(iter(times), None))):
        return None
    clock = {"midnight": "24:00", "noon": "12:00"}.get(time["clock"].lower(), time["clock"])
    unknown_zone = re.match(r"[ (]*(?:[A-Z]{2,5}\b|\w+ time\b)", sentence[time.end() :])
    zone = _ZONES.get(time["zone"].upper(), time["zone"]) if time["zone"] else not unknown_zone and timezone
    with suppress(ValueError):
        return f"{clock} {zone}" if zone and read_daily(f"{clock} {zone}") else None
    return None


def _moment(sentence: str, post: Post, timezone: str | None) -> datetime | None:
    date = _DATE.search(sentence)
    if not (date and post.time and (clock := _clock(sentence.replace(date[0], ""), timezone))):
        return None
    month = int(date["number"] or _MONTHS.index((date["month"] or date["first"])[:3].lower()) + 1)
    day = int(date["iso"] or date["before"] or date["after"])
    for year in post.time.year, post.time.year + 1:
        with suppress(ValueError, OverflowError):
            moment = read_daily(clock).on(datetime(year, month, day))
            if timedelta(0) < moment - post.time < timedelta(days=90):
                return moment
    return None
