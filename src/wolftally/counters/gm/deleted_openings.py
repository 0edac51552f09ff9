"""Asks about a day whose opening post the GM has deleted."""

from collections.abc import Iterator, Mapping

from ...data.game import Game
from ...data.posts import Post
from ..timeline import Day
from .evidence import Evidence
from .questions import Question, ignoring, setting


def about_deleted_openings(game: Game, days: Mapping[int, Day], evidence: Evidence) -> Iterator[Question]:
    for said in (said for said in evidence.gm if said.retracted and said.opens_day):
        number = said.phase.number if said.phase else None
        if number is None or number not in days or game.facts(number).opens:
            continue
        day, deleted = days[number], said.post
        opening = day.posts[0]
        if opening is deleted and not day.followed:
            answers = (
                setting(f"day {number} stays open", number, "opens", deleted.ref),
                ignoring(f"day {number} has not opened", number, deleted, "opening"),
            )
            reason = f"You have deleted this post, which opened day {number}."
            yield Question(number, deleted, "deleted", reason, answers, for_gm=True, is_difference=True)
        elif _came_at_night(deleted, number, days) and (
            voters := evidence.voters(deleted.number, opening.number)
        ):
            answers = (
                setting("those votes don't count", number, "opens", opening.ref),
                setting("those votes count", number, "opens", deleted.ref),
            )
            names = ", ".join(sorted(voters))
            reason = (
                f"This post replaces a deleted one that opened the day, and {names} voted between the two."
            )
            yield Question(number, opening, "deleted", reason, answers)


def _came_at_night(post: Post, day: int, days: Mapping[int, Day]) -> bool:
    """An opening that cut into the day before was a slip, and the votes after it are that day's."""
    return day - 1 not in days or any(each is post for each in days[day - 1].dead_time)
