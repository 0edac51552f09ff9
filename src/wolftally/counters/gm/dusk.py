"""The post with which the GM calls the night, and the deadline for that night's orders."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from msgspec.structs import replace

from ...data.game import Game
from ...data.statements import DeadlineNotice, GmPost
from ...data.times import read_length
from ..timeline import Day, DeadlineHint

_SAME_DEADLINE = timedelta(hours=1)  # "5 hours left" is a reminder, and may be this far out


def with_its_night(day: Day, game: Game, gm_posts: Sequence[GmPost]) -> Day:
    """Return the day with its dusk and its night's deadline. `gm_posts` are those of its dead time."""
    standing = [said for said in gm_posts if not said.retracted]
    dusk = next((said for said in standing if _calls_the_night(said, day.number)), None)
    deadline = game.night_facts(day.number).deadline
    hint = None
    if dusk and not deadline:
        is_separate = game.rules_on(day.number).separate_nights
        later = [said for said in standing if is_separate and said.post.number >= dusk.post.number]
        deadline = _as_posted(later, _by_length(dusk, game, day.number), day)
        hint = _last_hint(later[1:], deadline) if deadline else None
    return replace(day, dusk=dusk.post if dusk else None, night_deadline=deadline, night_hint=hint)


def _last_hint(gm_posts: Sequence[GmPost], deadline: datetime) -> DeadlineHint | None:
    """Return the GM's last words on the deadline, if they were not followed and would put it later."""
    for said in reversed(gm_posts):
        for notice in said.deadlines:
            moved = notice.moment or (deadline + notice.shift if notice.shift else None)
            if _is_a_set_form(notice):
                return None
            if notice.speaks_of_the_end and (moved is None or moved > deadline + _SAME_DEADLINE):
                return DeadlineHint(said.post.number, notice.text, moved)
    return None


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
        for notice in said.deadlines:
            if not _is_a_set_form(notice):
                continue
            # A final count that was typed by hand may still carry the day's own deadline.
            if notice.moment and notice.moment != day.deadline:
                deadline = notice.moment
            elif notice.shift and deadline:
                deadline += notice.shift
    return deadline
