"""The questions that arise where a closed day's count disagrees with the GM's posts."""

from collections.abc import Mapping, Set

from msgspec.structs import replace

from ...data.posts import Post
from ...data.speech import NO_LYNCH, Call
from ...data.statements import GmPost
from ..gm.day_news import DayNews
from ..gm.questions import Answer, Question, adding, ignoring, setting
from .ballots import Ballot, JudgedCall, play, post_of
from .gm_result import Result
from .outcome import decide
from .public_day import PublicDay
from .rules import house, ties
from .rules.hammer import majority
from .secret_day import Outcome, SecretDay


def _lynch_answer(public: PublicDay, seats: Set[str], lead: str = "") -> Answer:
    """Return the answer that lynches these seats. `lead` goes at the start of its label."""
    return setting(lead + public.as_lynched(seats), public.day.number, "lynched", list(public.named(seats)))


def _contradiction(public: PublicDay, post: Post, reason: str, *answers: Answer) -> Question:
    return Question(public.day.number, post, "contradiction", reason, answers, decisive=True)


def dispute(public: PublicDay, result: Result, by_votes: Set[str], tie: Set[str] = frozenset()) -> Question:
    """Return the question of whether the GM's result or the votes' result stands.

    `by_votes` are the players whom the votes lynch, and `tie` are the tied players left for the GM to decide.
    """
    said = result.why or f"The {public.rules.gm_word} announces {public.as_lynched(result.seats)}."
    votes = f"a tie between {' and '.join(public.named(tie))}" if tie else public.as_lynched(by_votes)
    choices = [result.seats, *(frozenset({seat}) for seat in sorted(tie)), frozenset(by_votes)]
    if not result.stated:
        choices.append(frozenset())  # the GM may have lynched nobody
    answers = (_lynch_answer(public, seats) for seats in dict.fromkeys(choices))
    return _contradiction(public, result.post, f"{said} The votes give {votes}.", *answers)


def lynch_of_the_dead(public: PublicDay) -> Question | None:
    """Return a question if a `##lynch` or the game file lynches a player who died before the day opened."""
    if not (dead := set(public.facts.lynched or ()) - public.alive):
        return None
    day, names = public.day, " and ".join(public.named(dead))
    reason = (
        f"{names} is given as {public.rules.lynched_word} on day {day.number}, but was dead by then. "
        'If a ##lynch was meant for an earlier day, edit "on day" and its number into that post.'
    )
    answers = (adding(f"{name} was alive", day.number, "revived", name) for name in public.named(dead))
    return _contradiction(public, (day.dead_time or day.posts[-1:])[0], reason, *answers)


def votes_after_hammer(today: SecretDay, outcome: Outcome) -> Question | None:
    """Return a question if the GM denies the hammer, or posts after it and most of the living vote again.

    A new day may then have opened, though the GM has told of none.
    """
    public, hammer, day = today.public, outcome.standing.hammer, today.public.day.number
    if not hammer:
        return None
    own = [post for post in public.day.posts if post.number > post_of(hammer) and post.id in public.gm]
    if not own:
        return None
    hammer_post = hammer.post if isinstance(hammer, Ballot) else public.day.post_at(post_of(hammer))
    no_vote = adding("the hammer was no vote", day, "rulings", hammer_post.ref | {"ignore": True})
    if denial := next((post for post in own if _denies_a_hammer(public.gm[post.id])), None):
        reason = f"This post says that the day goes on, but the hammer fell in post {hammer_post.number}."
        return _contradiction(
            public, denial, reason, ignoring("the hammer stands", day, denial, "close"), no_vote
        )
    ballots = (event for event in today.events[outcome.standing.played :] if isinstance(event, Ballot))
    voters = {ballot.seat for ballot in ballots if ballot.post.number > own[0].number} & outcome.alive
    if len(voters) < majority(outcome.alive):
        return None
    reason = "Most of the living voted again after this post, though the hammer had fallen."
    stands = _lynch_answer(public, outcome.lynched, "the hammer stands: ")
    opens = setting(f"day {day + 1} opens here", day + 1, "opens", own[0].ref)
    return _contradiction(public, own[0], reason, stands, opens, no_vote)


def _denies_a_hammer(said: GmPost) -> bool:
    """Beside other news in a set form, "The day continues" is only a courtesy."""
    has_other_news = any(claim.confidence == "sure" for claim in said.claims)
    return not has_other_news and "close" not in said.ruled_out and said.keeps_the_day_open()


def tally_dispute(today: SecretDay, news: DayNews, outcome: Outcome) -> Question | None:
    """Return a question if the GM's last tally disagrees with the count in a way that changes the lynch.

    The tally disagrees if it has another leader than the count had then, or a hammer that the count lacks.
    """
    if not news.last_tally:
        return None
    public, (post, tally) = today.public, news.last_tally

    def seat(name: str) -> str:
        return public.roster.seat_named(name, post.number) or name

    # Count the votes as far as the tally covers them.
    events = today.events[: outcome.standing.played]
    last_covered = min(post.number, tally.as_of or post.number)
    covered = [event for event in events if post_of(event) <= last_covered]
    is_final = len(covered) == len(events)
    standing, weights = play(covered, public.alive), house.public_weights(public.rules)
    our_leaders = ties.highest(weights.totals(standing.votes), weights)

    # Compare the tally with that count.
    totals = {seat(name): total for name, total in tally.totals.items()}
    leaders = ties.highest(totals, weights)
    has_a_majority = public.rules.hammer and max(totals.values()) >= majority(standing.alive)
    shows_a_hammer = has_a_majority and not outcome.standing.hammer
    agrees = leaders == our_leaders or (is_final and leaders == ties.highest(outcome.totals, outcome.weights))
    if not shows_a_hammer and (agrees or not leaders <= {*standing.alive, NO_LYNCH}):
        return None

    # Play the rest of the day from the tally's votes, to see whom that lynches.
    votes = {seat(voter): seat(target) for voter, target in tally.votes.items()}
    moved = _ballots_from_tally(post, votes, standing.alive, {*totals})
    moved.sort(key=lambda ballot: ballot.choice in leaders)
    lynched = decide(replace(today, events=[*covered, *moved, *today.events[len(covered) :]]), {}).lynched
    leader_is_lynched = public.rules.result != "majority" or shows_a_hammer
    if lynched == outcome.lynched and is_final and leader_is_lynched and not leaders & our_leaders:
        lynched = leaders - {NO_LYNCH}  # the tally gives totals that its voters don't add up to
    if lynched == outcome.lynched:
        return None
    reason = (
        f"The GM's last tally has {' and '.join(public.named(leaders))} ahead with {max(totals.values())}, "
        "which the votes in the thread don't bear out."
    )
    is_a_slip = ignoring("that tally is a slip", public.day.number, post, "tally")
    return _contradiction(public, post, reason, is_a_slip, _lynch_answer(public, lynched & public.alive))


def _ballots_from_tally(
    post: Post, votes: Mapping[str, str], alive: Set[str], targets: Set[str]
) -> list[Ballot]:
    """Return the ballots that put each living voter where the tally in that post has them."""
    if not votes:
        return []
    moves = ((voter, votes.get(voter)) for voter in sorted(alive))
    return [
        Ballot(post, voter, (JudgedCall(Call("vote"), on),)) for voter, on in moves if on in (None, *targets)
    ]
