"""Follows the GM's word that the votes are reset, or asks about it."""

from collections.abc import Mapping

from msgspec.structs import replace

from ...data.game import Game, PostRef
from ...data.statements import GmPost
from ..timeline import Day
from .evidence import Evidence
from .lists import LOOK_THROUGH
from .questions import Question, about_claim, adding, ignoring


def follow_resets(game: Game, evidence: Evidence, days: Mapping[int, Day]) -> tuple[Game, list[Question]]:
    """Return the game with the resets that the GM's posts add, and a question for each unsure one."""
    questions = []
    for number, day in days.items():
        start, stop = day.posts[0].number, day.posts[-1].number + 1
        for said in evidence.gm_posts(evidence.next_vote(start - 1), stop):
            post, facts = said.post, game.facts(number)
            claim = said.reset
            if not claim or said.retracted or any(ref.post == post.number for ref in facts.resets):
                continue
            if claim.confidence != "sure" and _old_votes_stand(evidence, post.number, start, stop):
                continue
            votes_again = _votes_again(evidence, post.number, start, stop)
            is_plainly_meant = claim.confidence == "likely" and said.loose_words().surely_tells_of("reset")
            if claim.confidence == "sure" or _shows_no_votes(said) or (is_plainly_meant and votes_again):
                facts = replace(facts, resets=(*facts.resets, PostRef(post.number, post.id)))
                game = replace(game, day=game.day | {number: facts})
            elif claim.confidence == "likely" or said.is_corrected or not day.closed or votes_again:
                stand = ignoring("the votes stand", number, post, "reset")
                cleared = adding("all votes are cleared here", number, "resets", post.ref)
                questions.append(about_claim(number, post, claim, "may reset the votes", (stand, cleared)))
    return game, questions


def _votes_again(evidence: Evidence, post: int, start: int, stop: int) -> bool:
    """Whether anyone votes both before and after that post, as someone would after a reset."""
    return not evidence.voters(start, post).isdisjoint(evidence.voters(post, stop))


def _old_votes_stand(evidence: Evidence, post: int, start: int, stop: int) -> bool:
    """Whether the GM's next tally has the vote of someone who has not voted since that post."""
    for said in evidence.gm_posts(post + 1, stop)[:LOOK_THROUGH]:
        for tally in (each for each in said.listings() if each.tally and not each.is_ours):
            standing = evidence.voters(start, post) - evidence.voters(post, said.post.number)
            return not standing.isdisjoint(tally.votes)
    return False


def _shows_no_votes(said: GmPost) -> bool:
    """Whether the post's last tally has everyone as not voting, which bears a reset out."""
    tallies = [each for each in said.listings() if each.tally]
    return bool(tallies) and not tallies[-1].votes
