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

Verdict = tuple[bool, frozenset[str], frozenset[str]]


class Doubts(Struct, frozen=True):
    """The doubts that matter, each with its distinct settlements, and one way to change the lynch."""

    choices: dict[Ballot, list[Choice]]
    upset: Settled


def verdict(outcome: Outcome) -> Verdict:
    return outcome.closed, frozenset(outcome.lynched), frozenset(outcome.autolynched)


def weigh_doubts(today: SecretDay, outcome: Outcome) -> Doubts:
    in_time = _open_doubts(today.events[: outcome.standing.played])
    # If a ruling undoes the hammer, the doubts that came after it count too.
    choices = in_time | _open_doubts(today.events)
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
            # An attempt that may be late leaves the one before it in play.
            may_be_late = event.remark is not None and event.remark.kind == "unsure-time"
            latest[event.seat] = [*latest.get(event.seat, ()), event] if may_be_late else [event]
    ballots = sorted(
        (b for held in latest.values() for b in held if b.alternatives), key=lambda b: b.post.number
    )
    return {ballot: list(dict.fromkeys((ballot.choice, *ballot.alternatives))) for ballot in ballots}


def _trials(today: SecretDay, outcome: Outcome, choices: dict[Ballot, list[Choice]]) -> Iterator[Settled]:
    worth = {ballot: _worth(today, ballot, found) for ballot, found in choices.items()}
    leaders = ties.highest(outcome.totals, outcome.weights) | outcome.lynched
    rivals = {
        *outcome.totals,
        *(seat for found in worth.values() for totals in found.values() for seat in totals),
    }
    for rival in ("", *sorted(rivals)):  # "" is nobody: votes only leave the leader
        ahead = sorted(leaders - {rival})
        # Against each leader, and against all of them, as it may take that to break a tie.
        for against in dict.fromkeys((*((leader,) for leader in ahead), tuple(ahead))):
            settled = {}
            for ballot, found in worth.items():
                margins = [_margin(totals, rival, against) for totals in found.values()]
                if best := margins.index(max(margins)):
                    settled[ballot] = choices[ballot][best]
            yield settled
    # Having voted at all can decide an autolynch, and the order of votes a tie.
    for ballot, readings in choices.items():
        votes = [choice for choice in readings if isinstance(choice, str)]
        for choice in (No.VOTE, No.CHANGE, *votes[:1]):
            if choice in readings[1:]:
                yield {ballot: choice}


def _margin(totals: Counter[str], rival: str, against: Sequence[str]) -> int:
    return totals.get(rival, 0) - sum(total for seat, total in totals.items() if seat in against)


def _worth(today: SecretDay, ballot: Ballot, choices: list[Choice]) -> dict[Choice, Counter[str]]:
    """The totals that each choice would give if nobody else voted, and its author never voted again."""
    public = replace(today.public, day=replace(today.public.day, closed=False))
    public = replace(public, rules=replace(public.rules, hammer=False))
    until = today.events.index(ballot) + 1
    events = [e for e in today.events[:until] if not isinstance(e, Ballot) or e.seat == ballot.seat]
    # A later death or reset may undo the vote, but a hammer can come before that.
    if not today.public.rules.hammer:
        events += (e for e in today.events[until:] if not isinstance(e, Ballot))
    alone = replace(today, public=public, events=events)
    return {choice: decide(alone, {ballot: choice}).totals for choice in choices}
