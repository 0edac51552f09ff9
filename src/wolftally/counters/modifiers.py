"""Day orders: which rule takes each one as the day begins."""

from collections.abc import Callable

from ..data.game import Order
from ..data.tally import Flag
from .orders import admit
from .rules import alderman, dispenser, heavy, house, jarate, scout, stickybomb
from .state import State

# Orders that change what votes are worth. They draw nothing, so they are safe to run on an open day.
_TAKERS: dict[str, Callable[[State, Order, int], None]] = {
    "weight": house.weight,
    "needs": house.needs,
    "alderman": alderman.declare,
    "sasha": heavy.sasha,
    "natascha": heavy.natascha,
    "double-jump": scout.double_jump,
    "dispenser": dispenser.host,
    "detonate": stickybomb.detonate,
}
# Reasons to refuse an order, beyond the limits in the rule set.
_OBJECTIONS: dict[str, Callable[[State, Order, int], str | None]] = {
    "weight": house.objection,
    "needs": house.objection,
    "dispenser": dispenser.objection,
    "jarate": jarate.objection,
}


def take_day_orders(state: State, day: int) -> tuple[list[Order], list[Flag]]:
    def objection(order: Order) -> str | None:
        own = _OBJECTIONS.get(order.use)
        return dispenser.guest_objection(state, order, day) or (own(state, order, day) if own else None)

    orders, flags = admit(state, state.game.facts(day).orders, "day", day, objection)
    for order in orders:
        if order.use in _TAKERS:
            _TAKERS[order.use](state, order, day)
    return orders, flags
