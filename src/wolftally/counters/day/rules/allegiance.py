"""Choices of the first day in Ne-Gok-Sa: the Rogue takes a side, and the Zaravi may give up the role."""

from ....data.game import Order
from ...state import State

_SIDES = {"warrior": "warriors", "puppet": "puppets", "mindshackled": "puppets"}


def objection(state: State, order: Order, cycle: int) -> str | None:
    if cycle > 1:
        return "the choice had to be made by the end of day 1"
    if order.use == "side" and not _side(order):
        return 'it needs on = "warriors" or on = "puppets"'
    return None


def decline(state: State, order: Order, cycle: int) -> None:
    state.roles[order.by].discard("zaravi")


def stays_loyal(state: State, rogue: str) -> bool:
    """A Rogue who says nothing has joined the puppets."""
    chosen = [_side(used.order) for used in state.uses(rogue, "side")]
    return chosen[-1:] == ["warriors"]


def _side(order: Order) -> str | None:
    return next((side for word, side in _SIDES.items() if word in str(order.on).lower()), None)
