"""Asks the GM about a deadline that they have posted in mid-day, where the game file has another."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime, tzinfo

from msgspec.structs import replace

from ...data.game import Game
from ...data.posts import Post
from ...data.statements import GmPost
from ..timeline import Day
from .commands import commanded_moment
from .deadlines import ROUNDING, DailyDeadline, Deadline
from .evidence import Evidence
from .partial_deadlines import possible_deadlines, usual_zone
from .questions import Question, ignoring, keeping, moving_the_deadline


def about_an_overruled_deadline(
    game: Game, day: Day, daily: DailyDeadline, evidence: Evidence
) -> Iterator[Question]:
    """The game file wins, so the day needs no ruling. But the post may be the GM's later word."""
    filed = game.facts(day.number)
    if not (filed.deadline and day.posts) or filed.closes or day.followed or day.dusk:
        return
    unfiled, opening = replace(game, day=game.day | {day.number: replace(filed, deadline=None)}), day.posts[0]
    posted = Deadline(unfiled, day.number, opening, daily, evidence)
    zone = usual_zone(game, day.number, day.posted_daily)
    moved_in: Post | None = None
    meant: list[datetime] = []  # the deadlines that the GM's last word on it can mean
    for said in evidence.gm_posts(opening.number, day.posts[-1].number + 1):
        if said.retracted or "deadline" in said.ruled_out:
            continue
        before = posted.moment
        posted.take(said)
        for command in said.commands:
            with suppress(ValueError):
                if command.verb == "deadline":
                    posted.moment = commanded_moment(command.text, said.post)
        if said.post is opening:
            continue
        if posted.moment and posted.moment != before:
            moved_in, meant = said.post, [posted.moment]
        elif not before and any(each.shift and each.speaks_of_the_end for each in said.deadlines):
            moved_in, meant = said.post, []  # the file doesn't say if its deadline has been moved by that yet
        elif _is_a_reminder(said, filed.deadline):
            continue
        elif suggested := posted.suggested_in(said.post):
            moved_in, meant = said.post, suggested
            posted.moment = before and suggested[0]  # a further extension counts from this one
        elif completed := _completed(said, filed.deadline, zone):
            moved_in, meant = said.post, completed
            # No extension may count from the filed deadline, as each answer would then bring another.
            posted.moment = before and next(iter(_completed(said, before, zone)), before)
    if moved_in and filed.deadline not in meant:
        answers = (
            ignoring(keeping(filed.deadline), day.number, moved_in, "deadline"),
            *(moving_the_deadline(day.number, moment) for moment in sorted(meant)),
        )
        reason = (
            f"Your post #{moved_in.number} seems to give another deadline than the one that you have set."
        )
        yield Question(
            day.number,
            moved_in,
            "contradiction",
            reason,
            answers,
            topic="deadline",
            for_gm=True,
            is_difference=True,
        )


def _is_a_reminder(said: GmPost, deadline: datetime) -> bool:
    """Whether the post says roughly how long is left, and is near enough."""
    rough = (each.moment for each in said.deadlines if each.rough and each.moment)
    return any(abs(moment - deadline) <= ROUNDING for moment in rough)


def _completed(said: GmPost, old: datetime, zone: tzinfo) -> list[datetime]:
    """Return the deadlines that the post can mean, if it gives one only in part."""
    if not said.post.time:
        return []
    is_the_topic = said.deadlines and said.loose_words().probably_tells_of("deadline")
    partial = (each for each in said.deadlines if not (each.moment or each.shift or each.daily))
    sentences = (each.text for each in partial if each.speaks_of_the_end or is_the_topic)
    return [each for words in sentences for each in possible_deadlines(words, said.post.time, old, zone)]
