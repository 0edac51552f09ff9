"""Asks about a death that the game file puts before votes, where the GM tells of it only after those votes.

The desk records a death at the last post that it has seen, which is too early if its copy is old.
"""

from collections.abc import Iterator

import msgspec

from ...data.game import Game
from .activity import Activity
from .questions import Question, ignoring, setting


def about_early_deaths(game: Game, activity: Activity) -> Iterator[Question]:
    evidence, roster = activity.evidence, activity.roster
    for day in activity.days:
        deaths = game.facts(day).deaths
        for death in deaths:
            seat = roster.seat_named(death.player, death.post)
            tellings = (
                said.post
                for said in evidence.gm_posts(*activity.rest_of_day(death.post))
                for notice in said.deaths
                if notice.confidence != "hint" and roster.seat_named(notice.name, said.post.number) == seat
            )
            post = next(tellings, None)
            if not post or not evidence.votes_in(death.post + 1, post.number):
                continue
            moved = {"player": death.player} | post.ref
            entries = [moved if each is death else msgspec.to_builtins(each) for each in deaths]
            answers = (
                ignoring(f"{death.player} dies at #{death.post}", day, post, "death"),
                setting(f"{death.player} dies here", day, "deaths", entries),
            )
            reason = (
                f"The death of {death.player} is recorded at #{death.post}, and votes came before this post."
            )
            yield Question(day, post, "contradiction", reason, answers, topic="death")
