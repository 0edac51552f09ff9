"""Votes on a Scout who double-jumps are doubled."""

from ....data.game import Order
from ...state import State
from ..weights import Effect


def double_jump(state: State, order: Order, cycle: int) -> None:
    state.effects.append(Effect("double", order.by, 1, order.use, order.by))
