"""By day the Eyelander only shouts. With a target it is a kill, which belongs to the night."""

from ....data.game import Order
from ...state import State


def objection(state: State, order: Order, cycle: int) -> str | None:
    return "with a target it is a night order, and belongs under [night.N]" if order.on else None
