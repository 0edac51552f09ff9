"""A tally that the GM posts is the GM's ruling on the unsure votes before it."""

from msgspec.structs import replace

from ....data.statements import Listing
from ..ballots import Ballot, No
from ..public_day import PublicDay


def is_open_to_a_tally(ballot: Ballot) -> bool:
    """Whether a GM's tally can settle the ballot, which it can only for a doubt about the vote's words.

    A tally settles no edit, and nothing that was read with confidence.
    """
    last = ballot.marks[-1] if ballot.marks else None
    has_unsure_words = last and last.others and ballot.alternatives and not last.call.hidden
    return bool(has_unsure_words and not ballot.has_remark_on_whole_post)


def settled_by(tally: Listing, ballot: Ballot, before: str | None, public: PublicDay) -> Ballot | None:
    """Return the ballot as the tally has it, or None if the tally doesn't settle it.

    `before` is the voter's target before this ballot.
    """
    seat_of, last = public.roster.seat_named, ballot.marks[-1]
    if (tally.as_of or tally.post) < ballot.post.number:
        return None
    listed = (on for voter, on in tally.votes.items() if seat_of(voter, tally.post) == ballot.seat)
    named = next(listed, None)
    target = named and (seat_of(named, tally.post) or named)
    shows_only_the_old_vote = target == before and target != last.target
    if target and not shows_only_the_old_vote and target in (ballot.choice, *ballot.alternatives):
        mark = replace(last, target=target, how="the GM's tally", void=None, others=(), doubt=None)
    elif ballot.choice is No.CHANGE and target == before and (target or _lists_voter(tally, ballot, public)):
        mark = replace(last, others=())  # the GM didn't count the vote either
    else:
        return None
    return Ballot(ballot.post, ballot.seat, (*ballot.marks[:-1], mark))


def _lists_voter(tally: Listing, ballot: Ballot, public: PublicDay) -> bool:
    return any(public.roster.seat_named(name, tally.post) == ballot.seat for name in tally.names)
