"""A Demoman sets off his bombs: each player who carries one has a vote less today, and is blocked tonight."""

from msgspec.structs import replace

from ....data.game import Order
from ...state import State
from ..weights import Effect


def objection(state: State, order: Order, cycle: int) -> str | None:
    return None if state.bombs.get(order.by) else f"{state.name(order.by)} has placed no bombs"


def detonate(state: State, order: Order, cycle: int) -> None:
    for carrier in sorted(state.bombs.pop(order.by)):
        state.effects.append(Effect("power", carrier, -1, order.use, order.by))
        state.blasts.append(replace(order, on=carrier))
