"""What the sender of a refused order may be told. The rule's own reason can give a role away."""

from copy import copy

from ...data.book import Phase
from ...data.game import Order
from ..state import State
from .limits import out_of_turn, refusal


def reason_for_sender(state: State, order: Order, phase: Phase, cycle: int, why: str) -> str | None:
    """Return a reason for the refusal that holds whatever the other players' roles are, or else None.

    `why` is the rule's own reason.
    """
    ability = state.rules.abilities[order.use]
    if order.by not in state.alive and why.endswith("is out of the game"):
        return why
    if not state.can(order.by, ability):
        return "you don't have that power, or have used it up"
    if out_of_turn(state, order, ability, cycle):
        return "it is not your pack's turn"
    without_others_roles = copy(state)
    without_others_roles.roles = {
        seat: held if seat == order.by else set() for seat, held in state.roles.items()
    }
    return why if refusal(without_others_roles, order, phase, cycle) == why else None
