"""Whether a closed day's doubts could change who is lynched.

A settlement picks one reading for each doubt, and trying every settlement would take for ever. But totals
are sums over voters, so the settlement that most favours one player against another can be chosen doubt
by doubt, and only such settlements need trying.
"""

from collections.abc import Iterator, Sequence

from msgspec import Struct

from .ballots import Ballot, Choice, Event, No
from .doubtful_voters import doubtful_voters
from .outcome import decide
from .rules import ties
from .secret_day import Outcome, SecretDay, Settled

_EDITS = ("edited", "changed", "deleted")
_LONGEST_CHAIN = 8  # how many of a voter's earlier doubts in a row stay open behind their latest
_ENOUGH_WORK = 1_000  # trials times doubts
Verdict = tuple[bool, frozenset[str], frozenset[str]]


class Doubts(Struct, frozen=True):
    """The doubts that could change the lynch."""

    choices: dict[Ballot, list[Choice]]  # the distinct readings of each doubtful ballot
    upset: Settled  # the smallest settlement found that changes the lynch


def verdict(outcome: Outcome) -> Verdict:
    """Return the parts of an outcome that a doubt must change in order to matter."""
    return outcome.closed, frozenset(outcome.lynched), frozenset(outcome.autolynched)


def weigh_doubts(today: SecretDay, outcome: Outcome, *, only_edits: bool = False) -> Doubts:
    """Return the doubts that could change the outcome. `only_edits` keeps to edited and deleted posts."""
    in_time = _open_doubts(today.events[: outcome.standing.played])
    # If a ruling undoes the hammer, the doubts that came after it count too.
    choices = in_time | _open_doubts(today.events)
    if only_edits:
        choices = {b: found for b, found in choices.items() if b.remark and b.remark.kind in _EDITS}
        in_time = {ballot: found for ballot, found in in_time.items() if ballot in choices}
    if not in_time:
        return Doubts({}, {})
    tried: set[frozenset[tuple[Ballot, Choice]]] = {frozenset()}
    upsets, in_an_upset = list[Settled](), set[Ballot]()
    for settled in _trials(today, outcome, choices):
        if (key := frozenset(settled.items())) not in tried:
            tried.add(key)
            if verdict(decide(today, settled)) != verdict(outcome):
                upsets.append(settled)
                in_an_upset.update(settled)
        # Once every doubt is known to matter, more trials could only find a smaller upset.
        if len(tried) * len(choices) > _ENOUGH_WORK and in_an_upset.issuperset(in_time):
            break
    decisive = {ballot: found for ballot, found in in_time.items() if ballot in in_an_upset}
    return Doubts(decisive, min(upsets, key=len, default={}))


def _open_doubts(events: Sequence[Event]) -> dict[Ballot, list[Choice]]:
    """Return the unsure ballots that may be a voter's last word, with their readings, the current first."""
    latest: dict[str, list[Ballot]] = {}
    for event in events:
        if isinstance(event, Ballot) and event.seat and (event.alternatives or event.choice is not No.CHANGE):
            # An attempt that may turn out void, such as a late vote, leaves the attempt before it in play.
            earlier = latest.get(event.seat, []) if _keeps_earlier_in_play(event) else []
            latest[event.seat] = [*earlier[-_LONGEST_CHAIN:], event]
    ballots = sorted(
        (b for held in latest.values() for b in held if b.alternatives), key=lambda b: b.post.number
    )
    return {ballot: list(dict.fromkeys((ballot.choice, *ballot.alternatives))) for ballot in ballots}


def _keeps_earlier_in_play(ballot: Ballot) -> bool:
    """Whether the ballot may turn out void, so that the voter's earlier ballot still needs weighing.

    A ballot that may be a vote for anyone already covers all that the earlier ballot could be.
    """
    return No.CHANGE in (ballot.choice, *ballot.alternatives) and not ballot.anyone


def _trials(today: SecretDay, outcome: Outcome, choices: dict[Ballot, list[Choice]]) -> Iterator[Settled]:
    """Yield the settlements that are worth trying: above all, the best for each rival of the leaders."""
    leaders = ties.highest(outcome.totals, outcome.weights) | outcome.lynched
    voters = doubtful_voters(today, choices, leaders)
    rivals = set(outcome.totals).union(*(voter.targets for voter in voters))
    for rival in ("", *sorted(rivals)):  # "" is nobody: votes only leave the leader
        ahead = sorted(leaders - {rival})
        # Favour the rival against each leader, then against all of them, which it may take to break a tie.
        for against in dict.fromkeys((*((leader,) for leader in ahead), tuple(ahead))):
            settled: dict[Ballot, Choice] = {}
            for voter in voters:
                settled |= voter.best_way(rival, against)
            yield settled
    # Whether a player voted at all can decide an autolynch, and the order of votes can decide a tie.
    # So try each voter alone too: every way that casts no vote, and the first way that casts one.
    for voter in voters:
        votes = [way for way in voter.ways if any(isinstance(choice, str) for choice in way.values())]
        yield from (way for way in voter.ways if way not in votes[1:])
