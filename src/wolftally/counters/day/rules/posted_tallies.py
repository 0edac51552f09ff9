"""A tally that the GM posts is his ruling on the unsure votes before it."""

from msgspec.structs import replace

from ....data.statements import Listing
from ..ballots import Ballot, No
from ..public_day import PublicDay


def is_open_to_a_tally(ballot: Ballot) -> bool:
    """Only a doubt about the words is. A tally settles no edit, and nothing that was read with confidence."""
    last = ballot.marks[-1] if ballot.marks else None
    about_the_post = ballot.remark and all(ballot.remark is not mark.doubt for mark in ballot.marks)
    return bool(last and last.others and ballot.alternatives and not last.call.hidden and not about_the_post)


def settled_by(tally: Listing, ballot: Ballot, before: str | None, public: PublicDay) -> Ballot | None:
    """The ballot as the tally has it, if it says. `before` is the vote that stood until that ballot."""
    seat_of, last = public.roster.seat_named, ballot.marks[-1]
    if (tally.as_of or tally.post) < ballot.post.number:
        return None
    listed = (on for voter, on in tally.votes.items() if seat_of(voter, tally.post) == ballot.seat)
    named = next(listed, None)
    target = named and (seat_of(named, tally.post) or named)
    if (
        target
        and (target != before or target == last.target)
        and target in (ballot.choice, *ballot.alternatives)
    ):
        mark = replace(last, target=target, how="the GM's tally", void=None, others=(), doubt=None)
    elif ballot.choice is No.CHANGE and target == before and (target or _lists(tally, ballot, public)):
        mark = replace(last, others=())  # he didn't count it either
    else:
        return None
    return Ballot(ballot.post, ballot.seat, (*ballot.marks[:-1], mark))


def _lists(tally: Listing, ballot: Ballot, public: PublicDay) -> bool:
    return any(public.roster.seat_named(name, tally.post) == ballot.seat for name in tally.names)
