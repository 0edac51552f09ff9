"""The post with which the GM calls the night, and the deadline for that night's orders."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime, timedelta, tzinfo

from msgspec.structs import replace

from ...data.game import Game
from ...data.posts import Post
from ...data.statements import DeadlineNotice, GmPost
from ...data.times import read_length
from ..timeline import Day, DeadlineHint
from .commands import commanded_moment
from .partial_deadlines import possible_deadlines, usual_zone

_DAY, _MINUTE = timedelta(days=1), timedelta(minutes=1)
_ROUNDING = timedelta(hours=1)  # "5 hours left" is a reminder, and may be this far out
_OF_ORDERS = re.compile(r"\b(?:night|n\d+|orders?|actions?|dawn|daybreak)\b", re.I)
_OF_A_LIMIT = re.compile(r"\b(?:by|due|before|within|have|lasts?|left|dawn|daybreak)\b", re.I)
_THE_VOTING_ENDED = re.compile(r"\b(?:voting|votes|day) (?:\w+ ){0,2}(?:closed|ended) at\b", re.I)


def with_its_night(day: Day, game: Game, gm_posts: Sequence[GmPost]) -> Day:
    """Return the day with its dusk and its night's deadline. `gm_posts` are those from its close on."""
    standing = [said for said in gm_posts if not said.retracted]
    dusk = next((said for said in standing if _calls_the_night(said, day.number)), None)
    filed = game.night_facts(day.number).deadline
    if not dusk:
        return replace(day, night_deadline=filed)
    is_separate = game.rules_on(day.number).separate_nights
    later = [said for said in standing if is_separate and said.post.number >= dusk.post.number]
    start = _by_length(dusk, game, day.number)
    # A ruling settles all that the GM had said of the deadline up to that post.
    ruled = [place + 1 for place, said in enumerate(later) if "deadline" in said.ruled_out]
    unsettled = later[max(ruled, default=1 if filed else 0) :]
    posted = _as_posted(unsettled, filed, day) if filed and ruled else _as_posted(later, start, day)
    day = replace(day, dusk=dusk.post, night_deadline=filed or posted)
    zone = usual_zone(game, day.number, day.posted_daily)
    return replace(day, night_hint=_first_hint(day, unsettled, posted or filed, zone))


def _first_hint(
    day: Day, gm_posts: Sequence[GmPost], posted: datetime | None, zone: tzinfo
) -> DeadlineHint | None:
    """Return the first words since the GM's last set form that would move the night's deadline.

    `posted` is the deadline by the GM's set forms. It is in force unless the game file has another.
    """
    in_force, hint = day.night_deadline, None
    for said in reversed(gm_posts):
        notices = [each for each in _deadlines_in(said) if _may_be_about_the_night(each, day)]
        for notice in reversed(notices):
            is_followed = posted and _is_a_set_form(notice)
            meant = [posted] if posted and is_followed else _meanings(notice, said.post, posted, zone)
            slack = _ROUNDING if notice.rough else _MINUTE
            would_move = all(abs(each - in_force) >= slack for each in meant) if in_force else meant
            if would_move and not (hint and hint.post is said.post):
                hint = DeadlineHint(day.number, said.post, notice.text, meant[0] if len(meant) == 1 else None)
            if is_followed:
                return hint
    return hint


def _may_be_about_the_night(notice: DeadlineNotice, day: Day) -> bool:
    if notice.moment and notice.moment == day.deadline:
        return False
    if notice.speaks_of_the_end:
        return notice.dated or not _THE_VOTING_ENDED.search(notice.text)
    return not notice.shift and all(pattern.search(notice.text) for pattern in (_OF_ORDERS, _OF_A_LIMIT))


def _meanings(notice: DeadlineNotice, post: Post, old: datetime | None, zone: tzinfo) -> list[datetime]:
    """Return the deadlines that words which are no set form can mean. Empty if they give no time."""
    if not post.time:
        return []
    if notice.shift:
        return [(old or post.time) + notice.shift]
    if not notice.moment:
        return possible_deadlines(notice.text, post.time, old or post.time, zone)
    # With no date, the deadline's own time of day is a reminder, however long the night is.
    if old and not notice.dated and (old - notice.moment) % _DAY < _MINUTE:
        return [old]
    return [notice.moment]


def _deadlines_in(said: GmPost) -> list[DeadlineNotice]:
    """Return what the post says of the deadline, with each `##deadline` as a set form."""
    notices = list(said.deadlines)
    for command in (each for each in said.commands if each.verb == "deadline"):
        with suppress(ValueError):  # `Commands` flags a time that can't be read
            moment = commanded_moment(command.text, said.post)
            notices.append(
                DeadlineNotice(moment=moment, confidence="sure", text=f"##deadline {command.text}")
            )
    return notices


def sets_the_deadline(said: GmPost) -> bool:
    return any(map(_is_a_set_form, _deadlines_in(said)))


def _is_a_set_form(notice: DeadlineNotice) -> bool:
    return notice.confidence == "sure" and notice.day is None and not notice.daily and notice.zoned


def _calls_the_night(said: GmPost, day: int) -> bool:
    return bool(said.phase and said.phase.kind == "night" and said.phase.number in (None, day))


def _by_length(dusk: GmPost, game: Game, day: int) -> datetime | None:
    length = read_length(game.rules_on(day).night_length)
    return dusk.post.time + length if length and dusk.post.time else None


def _as_posted(gm_posts: Sequence[GmPost], deadline: datetime | None, day: Day) -> datetime | None:
    """Return the deadline as the GM's set forms during the night leave it."""
    for said in gm_posts:
        for notice in _deadlines_in(said):
            if not _is_a_set_form(notice):
                continue
            # A final count that was typed by hand may still carry the day's own deadline.
            if notice.moment and notice.moment != day.deadline:
                deadline = notice.moment
            elif notice.shift and deadline:
                deadline += notice.shift
    return deadline
