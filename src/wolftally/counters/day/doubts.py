"""Whether a closed day's doubts could change who is lynched.

A settlement picks one reading for each doubt, and trying every settlement would take for ever. But totals
are sums over voters, so the settlement that most favours one player against another can be chosen doubt
by doubt, and only such settlements need trying.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice

from msgspec import Struct
from msgspec.structs import replace

from .ballots import Ballot, Choice, Event, No
from .outcome import decide
from .rules import ties
from .secret_day import Outcome, SecretDay, Settled

_EDITS = ("edited", "changed", "deleted")
_LONGEST_CHAIN = 8  # how many of a voter's earlier doubts in a row stay open behind their latest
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
    upsets = []
    for settled in _trials(today, outcome, choices):
        if (key := frozenset(settled.items())) not in tried:
            tried.add(key)
            if verdict(decide(today, settled)) != verdict(outcome):
                upsets.append(settled)
    in_an_upset = {ballot for upset in upsets for ballot in upset}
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


def _settlements(choices: dict[Ballot, list[Choice]]) -> Iterator[list[Settled]]:
    """Yield for each voter the ways to settle their doubts together. The first way changes nothing."""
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
    """Yield the settlements that are worth trying: above all, the best for each rival of the leaders."""
    voters = [_Voter(ways, _totals_by_way(today, ways)) for ways in _settlements(choices)]
    leaders = ties.highest(outcome.totals, outcome.weights) | outcome.lynched
    rivals = {*outcome.totals, *(seat for voter in voters for seat in voter.ways_by_target)}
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
        votes = (
            place for place, way in enumerate(voter.ways) if any(isinstance(c, str) for c in way.values())
        )
        later_votes = set(islice(votes, 1, None))
        yield from (way for place, way in enumerate(voter.ways) if place not in later_votes)


class _Voter:
    """The ways to settle one voter's doubts, indexed so that the best for a rival is quick to find."""

    def __init__(self, ways: list[Settled], totals: list[Counter[str]]) -> None:
        self.ways, self._totals = ways, totals
        self.ways_by_target: dict[str, list[int]] = {}
        for place, way_totals in enumerate(totals):
            for seat in way_totals:
                self.ways_by_target.setdefault(seat, []).append(place)
        self._ranked: dict[tuple[str, ...], list[int]] = {}  # by `against`: the ways, least for them first

    def best_way(self, rival: str, against: tuple[str, ...]) -> Settled:
        """Return the first way that most favours the rival against those players."""
        totals = self._totals
        if against not in self._ranked:
            self._ranked[against] = sorted(
                range(len(totals)), key=lambda at: -_margin(totals[at], "", against)
            )
        without_the_rival = (place for place in self._ranked[against] if rival not in totals[place])
        places = sorted([*self.ways_by_target.get(rival, ()), *islice(without_the_rival, 1)])
        return self.ways[max(places, key=lambda place: _margin(totals[place], rival, against))]


def _margin(totals: Counter[str], rival: str, against: Sequence[str]) -> int:
    return totals.get(rival, 0) - sum(total for seat, total in totals.items() if seat in against)


def _totals_by_way(today: SecretDay, ways: list[Settled]) -> list[Counter[str]]:
    """Return the totals for each of one voter's ways, if nobody else voted and they never voted again."""
    public = replace(today.public, day=replace(today.public.day, closed=False))
    public = replace(public, rules=replace(public.rules, hammer=False))
    ballots = {ballot for way in ways for ballot in way}
    seats = {ballot.seat for ballot in ballots}
    until = max(map(today.events.index, ballots), default=-1) + 1
    events = [e for e in today.events[:until] if not isinstance(e, Ballot) or e.seat in seats]
    # A later death or reset may undo the vote, but a hammer can come before that.
    if not today.public.rules.hammer:
        events += (e for e in today.events[until:] if not isinstance(e, Ballot))
    alone = replace(today, public=public, events=events)
    return [decide(alone, way).totals for way in ways]
