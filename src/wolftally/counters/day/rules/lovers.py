"""The Romantic and the Lover can't vote for each other."""

from msgspec.structs import replace

from ...state import State
from ..ballots import Ballot, Event, Remark

_VOID = Remark("forbidden", "The Romantic and the Lover can't vote for each other.")


def void_votes(state: State, events: list[Event]) -> list[Event]:
    romantics, lovers = (
        {seat for seat in state.roles if state.has(seat, role)} for role in ("romantic", "lover")
    )
    partners = {seat: lovers - {seat} for seat in romantics} | {seat: romantics - {seat} for seat in lovers}
    return [
        _void(event, partners[event.seat]) if isinstance(event, Ballot) and event.seat in partners else event
        for event in events
    ]


def _void(ballot: Ballot, partners: set[str]) -> Ballot:
    marks = (
        replace(mark, void=_VOID) if mark.target in partners and not mark.void else mark
        for mark in ballot.marks
    )
    others = (choice for choice in ballot.alternatives if choice not in partners)
    return replace(ballot, marks=tuple(marks), alternatives=tuple(others))
