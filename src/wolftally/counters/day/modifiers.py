"""Day orders: which rule takes each one as the day begins."""

from collections.abc import Callable

from ...data.game import Order
from ...data.tally import Flag
from ..orders import admit
from ..state import State
from .rules import alderman, allegiance, dispenser, eyelander, heavy, house, jarate, scout, stickybomb

# Orders that take hold at once. They draw nothing, so they are safe to run on an open day.
_TAKERS: dict[str, Callable[[State, Order, int], None]] = {
    "weight": house.weight,
    "needs": house.needs,
    "alderman": alderman.declare,
    "decline": allegiance.decline,
    "sasha": heavy.sasha,
    "natascha": heavy.natascha,
    "double-jump": scout.double_jump,
    "detonate": stickybomb.detonate,
}
# Reasons to refuse an order, beyond the limits in the rule set.
_OBJECTIONS: dict[str, Callable[[State, Order, int], str | None]] = {
    "weight": house.objection,
    "needs": house.objection,
    "side": allegiance.objection,
    "decline": allegiance.objection,
    **dict.fromkeys(dispenser.INVITATIONS, dispenser.objection),
    "enter": dispenser.request_objection,
    "eyelander": eyelander.objection,
    "jarate": jarate.objection,
    "detonate": stickybomb.objection,
    "check": lambda state, order, day: state.undisguised(order.by),
}


def take_day_orders(state: State, day: int) -> tuple[list[Order], list[Flag]]:
    def objection(order: Order) -> str | None:
        own = _OBJECTIONS.get(order.use)
        return own(state, order, day) if own else None

    given, abilities = state.game.facts(day).orders, state.rules.abilities
    # Who is in a base decides who may give the other orders.
    first, flags = admit(state, (o for o in given if abilities[o.use].first), "day", day, objection)
    flags += dispenser.open_bases(state, first, day)
    rest, more = admit(state, (o for o in given if not abilities[o.use].first), "day", day, objection)
    orders = [*first, *rest]
    for order in orders:
        if order.use in _TAKERS:
            _TAKERS[order.use](state, order, day)
    return orders, flags + more
