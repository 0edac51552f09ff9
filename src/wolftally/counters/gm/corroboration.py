"""Promotes a likely death to a sure one where the players' own posts bear it out."""

from msgspec.structs import replace

from ...data.statements import DeathNotice, GmPost
from .evidence import END, FEWEST_VOTERS, Evidence

_LONG_SILENCE = 20  # within this many posts, a living player would be heard from or voted for
_FAREWELLS = 1  # how many of those posts a dead player may still write


def with_deaths_borne_out(evidence: Evidence) -> Evidence:
    last_votes = {vote.voter: vote.post for vote in evidence.votes}
    gm, day_began, first_vote = [], 0, evidence.next_vote(-1)
    for said in evidence.gm:
        # GMs keep their first posts up to date, so the silence after one of those shows nothing.
        is_in_play = said.post.number > first_vote
        if is_in_play and any(death.confidence == "likely" for death in said.deaths):
            stopped = (d for d in said.deaths if last_votes.get(d.name, -1) < said.post.number)
            sure = {death for death in stopped if _is_borne_out(evidence, said, death, day_began)}
            deaths = (replace(death, confidence="sure") if death in sure else death for death in said.deaths)
            said = replace(said, deaths=tuple(deaths))
        gm.append(said)
        day_began = said.post.number if said.opens_day else day_began
    return evidence.with_gm_posts(gm)


def _is_borne_out(evidence: Evidence, said: GmPost, death: DeathNotice, day_began: int) -> bool:
    if death.confidence != "likely":
        return False
    is_silent = _falls_silent(evidence, death, said)
    if death.cause != "vote" and is_silent:
        return True
    # Silence shows that a player is dead. Only the voting shows that it was by the vote.
    moves_on = is_silent or any(each.phase for each in (said, *evidence.gm_posts(said.post.number + 1)[:1]))
    return death.cause != "other" and moves_on and _ends_the_voting_on(evidence, said, death.name, day_began)


def _ends_the_voting_on(evidence: Evidence, said: GmPost, name: str, day_began: int) -> bool:
    """Whether the player leads the vote at this post, and the voting stops until the GM's next post."""
    post = said.post.number
    following = evidence.gm_posts(post + 1)[:1]
    late = () if said.opens_day else evidence.voters(post, following[0].post.number if following else END)
    return len(late) < FEWEST_VOTERS and name in evidence.leaders(evidence.votes_in(day_began, post))


def _falls_silent(evidence: Evidence, death: DeathNotice, said: GmPost) -> bool:
    """Whether the game goes on as if the player were gone. A headline needs less of that than a story."""
    name, since = death.name, said.post.number
    posts = evidence.posts_in(since + 1, since + 1 + _LONG_SILENCE)
    votes = evidence.votes_in(since)[:_LONG_SILENCE]
    against = {vote.voter for vote in votes if evidence.target_of(vote.typed) == name}
    own_posts = sum(post.author == name for post in posts)
    if len(posts) >= _LONG_SILENCE and len({vote.voter for vote in votes}) > FEWEST_VOTERS:
        return len(against) < FEWEST_VOTERS and own_posts <= _FAREWELLS
    is_unanswered = bool(votes) and not (against or own_posts or said.is_corrected)
    return death.is_headline and is_unanswered and said.loose_words().surely_tells_of("death")
