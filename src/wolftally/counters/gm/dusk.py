"""The post with which the GM calls the night, and the deadline for that night's orders."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime, timedelta

from msgspec.structs import replace

from ...data.game import Game
from ...data.statements import DeadlineNotice, GmPost
from ...data.times import read_length
from ..timeline import Day, DeadlineHint
from .commands import commanded_moment
from .partial_deadlines import possible_deadlines, usual_zone

_SAME_DEADLINE = timedelta(hours=1)  # "5 hours left" is a reminder, and may be this far out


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
    settled = max((place for place, said in enumerate(later) if "deadline" in said.ruled_out), default=0)
    posted = (
        _as_posted(later[settled + 1 :], filed, day) if filed and settled else _as_posted(later, start, day)
    )
    deadline = filed or posted
    hint = _last_hint(day.number, later[settled + 1 :], posted or filed, deadline) if deadline else None
    if deadline and hint and hint.post.time and not hint.deadline:
        zone = usual_zone(game, day.number, day.posted_daily)
        readings = [
            each for each in possible_deadlines(hint.words, hint.post.time, deadline, zone) if each > deadline
        ]
        hint = replace(hint, deadline=readings[0] if len(readings) == 1 else None)
    return replace(day, dusk=dusk.post, night_deadline=deadline, night_hint=hint)


def _last_hint(
    night: int, gm_posts: Sequence[GmPost], posted: datetime | None, in_force: datetime
) -> DeadlineHint | None:
    """Return the GM's last words on the deadline, if they were not followed and would put it later.

    `posted` is the deadline by the GM's set forms. It is `in_force` unless the game file has another.
    """
    for said in reversed(gm_posts):
        for notice in reversed(_deadlines_in(said)):
            moved = notice.moment or (posted + notice.shift if posted and notice.shift else None)
            moved = posted if _is_a_set_form(notice) else moved
            if notice.speaks_of_the_end and (moved is None or moved > in_force + _SAME_DEADLINE):
                return DeadlineHint(night, said.post, notice.text, moved)
            if _is_a_set_form(notice):
                return None
    return None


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
