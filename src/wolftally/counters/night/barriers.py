"""What keeps an act from working on its target: a commute, an ascetic, or its giver's own loyalty."""

from typing import Literal

from msgspec import Struct

from ..roles import modifiers, teams
from .tonight import Act, Tonight


class Barrier(Struct, frozen=True):
    why: str
    # After "fails", the visit has been made and can be seen. After "stopped", it has not.
    outcome: Literal["fails", "stopped"]


def barrier_to(tonight: Tonight, act: Act) -> Barrier | None:
    state = tonight.state
    if not (tonight.away or state.modifiers) or not (act.order.on and act.ability.names_player):
        return None
    words = {each.word for each in modifiers.on_ability(state, act.by, act.ability, tonight.number)}
    for seat in sorted(act.targets):
        name, is_own_side = tonight.name(seat), teams.are_on_one_side(state, act.by, seat)
        if (word := "disloyal" if is_own_side else "loyal") in words:
            return Barrier(
                f"it is {word}, and {name} is on {'its' if is_own_side else 'another'} side", "stopped"
            )
        if seat == act.by or seat not in state.alive:
            continue
        if seat in tonight.away:
            return Barrier(f"{name} is away", "stopped")
        if modifiers.has(state, seat, "ascetic") and not act.does("kill"):
            return Barrier(f"{name} is ascetic", "fails")
    return None
