"""What the sender of a refused order may be told. The rule's own reason can give a role away."""

from copy import copy

from ...data.book import Phase
from ...data.game import Order
from ..roles import teams
from ..state import State
from .limits import refusal


def tellable(state: State, order: Order, phase: Phase, cycle: int, why: str) -> str | None:
    """The reason, if it would hold whatever the other players are. Otherwise None."""
    ability = state.rules.abilities[order.use]
    if order.by not in state.alive and why.endswith("is out of the game"):
        return why
    if not state.can(order.by, ability):
        return "you don't have that power, or have used it up"
    turn = teams.hunting(state, cycle) if ability.shared != "no" and teams.in_pack(state, order.by) else ()
    if turn and state.packs.get(order.by) not in turn:
        return "it is not your pack's turn"
    blind = copy(state)
    blind.roles = {seat: held if seat == order.by else set() for seat, held in state.roles.items()}
    return why if refusal(blind, order, phase, cycle) == why else None
