"""Asks the GM about a deadline that they have posted in mid-day, where the game file has another."""

from collections.abc import Iterator
from contextlib import suppress

from msgspec.structs import replace

from ...data.game import Game
from ...data.posts import Post
from ..timeline import Day
from .commands import commanded_moment
from .deadlines import DailyDeadline, Deadline
from .evidence import Evidence
from .questions import Question, ignoring, moving_the_deadline, shown_time


def about_an_overruled_deadline(
    game: Game, day: Day, daily: DailyDeadline, evidence: Evidence
) -> Iterator[Question]:
    """The game file wins, so the day needs no ruling. But the post may be the GM's later word."""
    filed = game.facts(day.number)
    if not (filed.deadline and day.posts) or filed.closes or day.followed or day.dusk:
        return
    unfiled, opening = replace(game, day=game.day | {day.number: replace(filed, deadline=None)}), day.posts[0]
    posted = Deadline(unfiled, day.number, opening, daily, evidence)
    moved_in: Post | None = None
    for said in evidence.gm_posts(opening.number, day.posts[-1].number + 1):
        if said.retracted or "deadline" in said.ruled_out:
            continue
        before = posted.moment
        posted.take(said)
        for command in said.commands:
            with suppress(ValueError):
                if command.verb == "deadline":
                    posted.moment = commanded_moment(command.text, said.post)
        if posted.moment != before and said.post is not opening:
            moved_in = said.post
    if moved_in and posted.moment and posted.moment != filed.deadline:
        answers = (
            ignoring(f"the deadline stays at {shown_time(filed.deadline)}", day.number, moved_in, "deadline"),
            moving_the_deadline(day.number, posted.moment),
        )
        reason = f"Your post #{moved_in.number} gives another deadline than the one that you have set."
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
