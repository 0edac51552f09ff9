"""A Demoman sets off his bombs: each player who carries one has a vote less today."""

from ...data.game import Order
from ..state import State
from ..weights import Effect


def detonate(state: State, order: Order, cycle: int) -> None:
    for carrier in sorted(state.bombs.pop(order.by, ())):
        state.effects.append(Effect("power", carrier, -1, order.use, order.by))
