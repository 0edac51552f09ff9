"""The Heavy's guns: a vote on the player whom he guards brings votes on the voter."""

from ....data.game import Order
from ...state import State
from ..weights import Effect


def sasha(state: State, order: Order, cycle: int) -> None:
    state.effects.append(Effect("backlash", str(order.on), 1, order.use, order.by))


def natascha(state: State, order: Order, cycle: int) -> None:
    state.effects.append(Effect("backlash", str(order.on), 2, order.use, order.by))
    state.effects.append(Effect("double", order.by, 1, order.use, order.by))
