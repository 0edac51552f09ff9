"""The post with which the GM calls the night, and the deadline for that night's orders."""

from collections.abc import Sequence
from datetime import datetime

from msgspec.structs import replace

from ...data.game import Game
from ...data.statements import GmPost
from ...data.times import read_length
from ..timeline import Day


def with_its_night(day: Day, game: Game, gm_posts: Sequence[GmPost]) -> Day:
    """Return the day with its dusk and its night's deadline. `gm_posts` are those of its dead time."""
    standing = [said for said in gm_posts if not said.retracted]
    dusk = next((said for said in standing if _calls_the_night(said, day.number)), None)
    deadline = game.night_facts(day.number).deadline
    if dusk and not deadline:
        later = (said for said in standing if said.post.number >= dusk.post.number)
        is_separate = game.rules_on(day.number).separate_nights
        deadline = _as_posted(list(later) if is_separate else [], _by_length(dusk, game, day.number), day)
    return replace(day, dusk=dusk.post if dusk else None, night_deadline=deadline)


def _calls_the_night(said: GmPost, day: int) -> bool:
    return bool(said.phase and said.phase.kind == "night" and said.phase.number in (None, day))


def _by_length(dusk: GmPost, game: Game, day: int) -> datetime | None:
    length = read_length(game.rules_on(day).night_length)
    return dusk.post.time + length if length and dusk.post.time else None


def _as_posted(gm_posts: Sequence[GmPost], deadline: datetime | None, day: Day) -> datetime | None:
    """Return the deadline as the GM's set forms during the night leave it."""
    for said in gm_posts:
        for notice in said.deadlines:
            if notice.confidence != "sure" or notice.day is not None or notice.daily or not notice.zoned:
                continue
            # A final count that was typed by hand may still carry the day's own deadline.
            if notice.moment and notice.moment != day.deadline:
                deadline = notice.moment
            elif notice.shift and deadline:
                deadline += notice.shift
    return deadline
