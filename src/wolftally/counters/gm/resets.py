"""Follows the GM's word that the votes are reset, or asks about it."""

from collections.abc import Mapping

from msgspec.structs import replace

from ...data.game import Game, PostRef
from ...data.statements import GmPost
from ..timeline import Day
from .evidence import Evidence
from .questions import Question, about_claim, adding, ignoring


def follow_resets(game: Game, evidence: Evidence, days: Mapping[int, Day]) -> tuple[Game, list[Question]]:
    """Return the game with the resets that the GM's posts add, and a question for each unsure one."""
    questions = []
    for number, day in days.items():
        first_vote = evidence.next_vote(day.posts[0].number - 1)
        for said in evidence.gm_posts(first_vote, day.posts[-1].number + 1):
            post, facts = said.post, game.facts(number)
            if not said.reset or said.retracted or any(ref.post == post.number for ref in facts.resets):
                continue
            if said.reset.confidence == "sure" or _shows_no_votes(said):
                facts = replace(facts, resets=(*facts.resets, PostRef(post.number, post.id)))
                game = replace(game, day=game.day | {number: facts})
            else:
                stand = ignoring("the votes stand", number, post, "reset")
                cleared = adding("all votes are cleared here", number, "resets", post.ref)
                questions.append(
                    about_claim(number, post, said.reset, "may reset the votes", (stand, cleared))
                )
    return game, questions


def _shows_no_votes(said: GmPost) -> bool:
    """Whether the post's last tally has everyone as not voting, which bears a reset out."""
    tallies = [each for each in said.listings() if each.tally]
    return bool(tallies) and not tallies[-1].votes
