"""From the day on which she declares, the Alderman's vote is worth two."""

from ....data.game import Order
from ...state import State
from ..weights import Effect


def declare(state: State, order: Order, cycle: int) -> None:
    effect = Effect("power", order.by, 1, order.use, lasting=True)
    if effect not in state.effects:
        state.effects.append(effect)
