"""The ways to settle one voter's doubts, and which of them most favours a given player."""

from collections import Counter
from collections.abc import Mapping, Sequence, Set

from msgspec.structs import replace

from ...data.game import Death
from ...data.speech import NO_LYNCH
from .ballots import Ballot, Choice, Event, No
from .outcome import decide
from .secret_day import SecretDay, Settled

Choices = Mapping[Ballot, list[Choice]]  # the distinct readings of each doubtful ballot, the current first


class DoubtfulVoter:
    """One voter's ways to settle their doubts together. The first way changes nothing.

    An edited vote may have been for anyone. Votes for players whom nothing in the day singles out all count
    alike, so `ways` holds a vote for only one of those players, who stands in for the rest.
    """

    def __init__(self, alone: SecretDay, choices: Choices, singled_out: Set[str]) -> None:
        """`alone` is the day without the other players' votes."""
        (first, readings), *later = choices.items()
        cast = (event.choice for event in alone.events if isinstance(event, Ballot))
        named = {first.seat, *cast, *singled_out}.union(*(others for _, others in later))
        alike = [each for each in readings if isinstance(each, str) and each not in named]
        self._stand_in, self._stood_for = next(iter(alike), ""), set(alike[1:])
        kept = [each for each in readings if each not in self._stood_for]
        self.ways = _ways({first: kept} | dict(later))
        self._totals = [decide(alone, way).totals for way in self.ways]
        self.targets = self._stood_for.union(*self._totals)

    def best_way(self, rival: str, against: Sequence[str]) -> Settled:
        """Return the first way that most favours the rival against those players."""
        if rival in self._stood_for:
            way = self.best_way(self._stand_in, against)
            return {ballot: rival if choice == self._stand_in else choice for ballot, choice in way.items()}
        margins = [_margin(totals, rival, against) for totals in self._totals]
        return self.ways[margins.index(max(margins))]


def doubtful_voters(today: SecretDay, choices: Choices, leaders: Set[str]) -> list[DoubtfulVoter]:
    by_voter: dict[str | None, dict[Ballot, list[Choice]]] = {}
    for ballot, readings in choices.items():
        by_voter.setdefault(ballot.seat, {})[ballot] = readings
    events_of: dict[str | None, list[tuple[int, Event]]] = {}
    shared: list[tuple[int, Event]] = []  # the deaths and resets, with their places among the events
    for place, event in enumerate(today.events):
        (events_of.setdefault(event.seat, []) if isinstance(event, Ballot) else shared).append((place, event))
    singled_out = {NO_LYNCH, *leaders, *_singled_out(today)}
    return [
        DoubtfulVoter(_alone(today, dict(events_of[seat] + shared), own), own, singled_out)
        for seat, own in by_voter.items()
    ]


def _singled_out(today: SecretDay) -> set[str]:
    """Return the seats that an order, an effect or a death could make count differently from any other."""
    named = (seat for each in today.orders for seat in (each.by, each.on, each.to, each.instead_of))
    dying = (event.player for event in today.events if isinstance(event, Death))
    return {*filter(None, named), *dying, *(effect.seat for effect in today.weights.effects)}


def _alone(today: SecretDay, events: Mapping[int, Event], doubts: Choices) -> SecretDay:
    """Return the day as if it held only these events, given by place, and the voter never voted again."""
    public = replace(today.public, day=replace(today.public.day, closed=False))
    public = replace(public, rules=replace(public.rules, hammer=False))
    until = max(place for place, event in events.items() if event in doubts)
    # A later death or reset may undo the vote, but a hammer can come before that.
    kept = [
        event
        for place, event in sorted(events.items())
        if place <= until or not (isinstance(event, Ballot) or today.public.rules.hammer)
    ]
    return replace(today, public=public, events=kept)


def _ways(choices: Choices) -> list[Settled]:
    ways: list[Settled] = [{}]
    voided: dict[Ballot, Choice] = {}
    for ballot in reversed(list(choices)):
        ways += ({**voided, ballot: choice} for choice in choices[ballot][1:])
        if ballot.choice is not No.CHANGE:
            voided[ballot] = No.CHANGE
    return ways


def _margin(totals: Counter[str], rival: str, against: Sequence[str]) -> int:
    return totals.get(rival, 0) - sum(total for seat, total in totals.items() if seat in against)
