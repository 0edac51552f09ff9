"""Whether a closed day's doubts could change who is lynched.

Trying every settlement would take for ever. But totals are sums over voters, so the settlement that
most favours one player against another can be chosen doubt by doubt, and only those need trying.
"""

from collections import Counter
from collections.abc import Iterator, Sequence

from msgspec import Struct
from msgspec.structs import replace

from .ballots import Ballot, Choice, Event, No
from .outcome import decide
from .rules import ties
from .secret_day import Outcome, SecretDay, Settled

_EDITS = ("edited", "changed", "deleted")
_LONGEST_CHAIN = 8  # of one voter's doubts in a row
Verdict = tuple[bool, frozenset[str], frozenset[str]]


class Doubts(Struct, frozen=True):
    """The doubts that matter, each with its distinct settlements, and one way to change the lynch."""

    choices: dict[Ballot, list[Choice]]
    upset: Settled


def verdict(outcome: Outcome) -> Verdict:
    return outcome.closed, frozenset(outcome.lynched), frozenset(outcome.autolynched)


def weigh_doubts(today: SecretDay, outcome: Outcome, *, only_edits: bool = False) -> Doubts:
    in_time = _open_doubts(today.events[: outcome.standing.played])
    # If a ruling undoes the hammer, the doubts that came after it count too.
    choices = in_time | _open_doubts(today.events)
    if only_edits:
        choices = {b: found for b, found in choices.items() if b.remark and b.remark.kind in _EDITS}
        in_time = {ballot: found for ballot, found in in_time.items() if ballot in choices}
    tried: set[frozenset[tuple[Ballot, Choice]]] = {frozenset()}
    upsets = []
    for settled in _trials(today, outcome, choices) if in_time else ():
        if (key := frozenset(settled.items())) not in tried:
            tried.add(key)
            if verdict(decide(today, settled)) != verdict(outcome):
                upsets.append(settled)
    matter = {ballot for upset in upsets for ballot in upset}
    return Doubts({b: found for b, found in in_time.items() if b in matter}, min(upsets, key=len, default={}))


def _open_doubts(events: Sequence[Event]) -> dict[Ballot, list[Choice]]:
    """Each voter's latest attempt, if it is unsure, with the provisional reading first."""
    latest: dict[str, list[Ballot]] = {}
    for event in events:
        if isinstance(event, Ballot) and event.seat and (event.alternatives or event.choice is not No.CHANGE):
            # An attempt that may turn out void, as a late one does, leaves the one before it in play.
            earlier = latest.get(event.seat, []) if _may_be_void(event) else []
            latest[event.seat] = [*earlier[-_LONGEST_CHAIN:], event]
    ballots = sorted(
        (b for held in latest.values() for b in held if b.alternatives), key=lambda b: b.post.number
    )
    return {ballot: list(dict.fromkeys((ballot.choice, *ballot.alternatives))) for ballot in ballots}


def _may_be_void(ballot: Ballot) -> bool:
    """One that may be a vote for anyone already covers all that an earlier one could be."""
    return No.CHANGE in (ballot.choice, *ballot.alternatives) and not ballot.anyone


def _settlements(choices: dict[Ballot, list[Choice]]) -> Iterator[list[Settled]]:
    """For each voter, the ways in which his doubts can be settled together. The provisional one is first."""
    by_voter: dict[str | None, list[Ballot]] = {}
    for ballot in choices:
        by_voter.setdefault(ballot.seat, []).append(ballot)
    for ballots in by_voter.values():
        ways: list[Settled] = [{}]
        voided: dict[Ballot, Choice] = {}
        for ballot in reversed(ballots):
            ways += ({**voided, ballot: choice} for choice in choices[ballot][1:])
            if ballot.choice is not No.CHANGE:
                voided[ballot] = No.CHANGE
        yield ways


def _trials(today: SecretDay, outcome: Outcome, choices: dict[Ballot, list[Choice]]) -> Iterator[Settled]:
    voters = [(ways, _worth(today, ways)) for ways in _settlements(choices)]
    leaders = ties.highest(outcome.totals, outcome.weights) | outcome.lynched
    rivals = {
        *outcome.totals,
        *(seat for _, worth in voters for totals in worth for seat in totals),
    }
    for rival in ("", *sorted(rivals)):  # "" is nobody: votes only leave the leader
        ahead = sorted(leaders - {rival})
        # Against each leader, and against all of them, as it may take that to break a tie.
        for against in dict.fromkeys((*((leader,) for leader in ahead), tuple(ahead))):
            settled: dict[Ballot, Choice] = {}
            for ways, worth in voters:
                margins = [_margin(totals, rival, against) for totals in worth]
                settled |= ways[margins.index(max(margins))]
            yield settled
    # Having voted at all can decide an autolynch, and the order of votes a tie.
    for ways, _ in voters:
        votes = [way for way in ways if any(isinstance(choice, str) for choice in way.values())]
        yield from (way for way in ways if way not in votes[1:])


def _margin(totals: Counter[str], rival: str, against: Sequence[str]) -> int:
    return totals.get(rival, 0) - sum(total for seat, total in totals.items() if seat in against)


def _worth(today: SecretDay, ways: list[Settled]) -> list[Counter[str]]:
    """The totals that each way would give if nobody else voted, and this voter never voted again."""
    public = replace(today.public, day=replace(today.public.day, closed=False))
    public = replace(public, rules=replace(public.rules, hammer=False))
    ballots = {ballot for way in ways for ballot in way}
    until, seats = max(map(today.events.index, ballots), default=-1) + 1, {b.seat for b in ballots}
    events = [e for e in today.events[:until] if not isinstance(e, Ballot) or e.seat in seats]
    # A later death or reset may undo the vote, but a hammer can come before that.
    if not today.public.rules.hammer:
        events += (e for e in today.events[until:] if not isinstance(e, Ballot))
    alone = replace(today, public=public, events=events)
    return [decide(alone, way).totals for way in ways]
