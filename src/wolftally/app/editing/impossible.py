"""Edits that leave a valid game file, but describe something that can't happen in the game."""

from collections.abc import Sequence
from contextlib import suppress

from ...counters.draws import NoSeedError
from ...counters.replay import Replay
from ...data.edits import Edit
from ...data.names import name_key
from ...data.roster import NOT_YET
from ...errors import WolftallyError


def refuse_the_impossible(before: Replay, after: Replay, edits: Sequence[Edit]) -> None:
    """Raise an error if the edits record a draw that can't come up, or give one person two seats."""
    if any(edit.verb != "remove" and isinstance(edit.value, dict) and "to" in edit.value for edit in edits):
        with suppress(NoSeedError):
            after.nights()  # raises if the drawn player is not among those who could be drawn
    if before.roster.seats != after.roster.seats:
        for name in sorted(_in_two_seats(after) - _in_two_seats(before)):
            raise WolftallyError(f"{name} is still in the game, and can't hold a second seat.")


def _in_two_seats(replay: Replay) -> set[str]:
    """Return those who hold, or are about to hold, more than one living player's seat."""
    held: dict[str, list[str]] = {}
    for seat in replay.roster.seats:
        held.setdefault(name_key(replay.roster.occupant(seat, NOT_YET)), []).append(seat)
    doubles = [seats for seats in held.values() if len(seats) > 1]
    alive = _alive_by_morning(replay) if doubles else set()
    return {
        replay.roster.occupant(seats[0], NOT_YET) for seats in doubles if len(alive.intersection(seats)) > 1
    }


def _alive_by_morning(replay: Replay) -> set[str]:
    """Return the living players' seats. Once the day has closed, tonight's victims are free to come back."""
    today = max(replay.days, default=0)
    state, nights = replay.state_at(today)
    if today not in replay.days or replay.tally(today, gm=True).status != "open":
        with suppress(WolftallyError):
            nights.resolve(today, report=True)
        return state.alive - set(replay.game.facts(today + 1).dead)
    return state.alive
