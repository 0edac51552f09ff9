"""The rule set and the deadlines, as the GM states them."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Mapping
from datetime import datetime
from typing import Any

from ...data.names import unaccented
from ...data.posts import Post
from ...data.times import DATE_IN_SENTENCE, TIME_IN_SENTENCE, find_daily, find_moment
from ..rule_books import built_in
from .evidence import Evidence

_GENERIC = ("plurality", "majority")
_TALLIES_READ = 20  # the first few are enough to show whether the GM counts towards a majority
_LONGEST_SENTENCE = 300  # characters
_MAJORITY = re.compile(
    r"""\b(?:takes|it['’]?s|it[ ]is|needs?) [ ]\d+[ ] (?:votes[ ])? to[ ] (?:lynch|elim|execute)
    | \b\d+[ ] (?:votes[ ])? (?:are[ ]|is[ ])? (?:needed|required) [ ] (?:to|for) | needed[ ]to[ ]lynch
    | \bmajority[ ] (?: is[ ]\d | lynch | vote | of[ ](?:the[ ])?(?:votes|living|players) )
    | \b(?: simple | requires?[ ]a | reach(?:es)?[ ]a | by ) [ ]majority | \bhammer""",
    re.X,
)
_PLURALITY = re.compile(r"\bmost votes|(?<!no )(?<!not )\bplurality")
_DEADLINE = re.compile(r"\bdead ?line|\b(?:days?(?: \w+)?|voting|votes) (?:will )?(?:ends?|closes?)\b", re.I)
_DAILY = re.compile(r"\b(?:daily|nightly|(?:every|each) (?:day|night|evening)|deadlines|days end)\b", re.I)
_NIGHT = re.compile(
    r"\bnights?(?: \d+| phase| actions?)? (?:deadline|ends?)|\b(?:sign-?ups?|orders|confirm)", re.I
)
_MOVED = re.compile(r"extend|extension|postpone|frozen|suspend|paused", re.I)
_LENGTH = re.compile(r"\bdays?(?: phases?)? (?:will )?(?:lasts?|are|is|be) (\d{1,3}) ?(hours|h\b|days)", re.I)
_ONE_OFF = re.compile(
    r"(?:mon|tues|wednes|thurs|fri|satur|sun)day|tomorrow|tonight|today|\d/\d|\bday \w+ ", re.I
)


def find_rules(evidence: Evidence, title: str) -> tuple[str, dict[str, Any], str]:
    """The rule set, any house settings, and the grounds for them."""
    set_up = " ".join([title, *(line.text for p in evidence.set_up for line in evidence.lines[p.number])])
    set_up = unaccented(set_up).casefold()
    for name in built_in():
        if name not in _GENERIC and re.search(rf"\b{name.replace('-', '[-_ ]?')}\b", set_up):
            return name, {}, "the opening posts name it"
    tallies = (line.text for seen in evidence.sightings[:_TALLIES_READ] for line in evidence.lines[seen.post])
    majority = _MAJORITY.search(set_up) or any(_MAJORITY.search(line.casefold()) for line in tallies)
    if _PLURALITY.search(set_up):
        house, hammer = ({"hammer": True}, " or a majority before then") if majority else ({}, "")
        return "plurality", house, f"the GM speaks of most votes at the end{hammer}"
    if majority:
        return "majority", {}, "the GM speaks of a majority"
    return "plurality", {}, "the thread names no rules"


def find_daily_deadline(evidence: Evidence, timezone: str | None) -> tuple[dict[str, Any], str | None]:
    """House settings for a deadline in the opening posts, and its sentence, even if that can't be read."""
    unread = None
    for post in evidence.set_up:
        for sentence in _deadlines(evidence, post):
            once = DATE_IN_SENTENCE.search(sentence) or _ONE_OFF.search(sentence)
            if (clock := find_daily(sentence, timezone)) and (_DAILY.search(sentence) or not once):
                length = _day_length(evidence)
                if not _days_run_longer(evidence, length.get("day_length", 1)):
                    return {"deadline": clock} | length, sentence
            if TIME_IN_SENTENCE.search(sentence):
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
            moment, opened = post.time and find_moment(sentence, post.time, timezone), times[opens[day]]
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
                short = len(sentence) < _LONGEST_SENTENCE
                if short and _DEADLINE.search(sentence) and not _NIGHT.search(sentence):
                    yield sentence
