"""The guest in an Engineer's base gives up his ability for the cycle, and gains a vote."""

from ...data.game import Order
from ..state import State
from ..weights import Effect


def objection(state: State, order: Order, cycle: int) -> str | None:
    for used in state.used:
        if used.order.use == order.use and used.order.on == order.on and used.cycle >= cycle - 1:
            return f"{state.name(str(order.on))} was in a base this cycle or the last"
    return None


def guest_objection(state: State, order: Order, cycle: int) -> str | None:
    """Asked of every order, by day and by night."""
    hosted = any(
        u.cycle == cycle and u.order.use == "dispenser" and u.order.on == order.by for u in state.used
    )
    return f"{state.name(order.by)} is in a base this cycle" if hosted else None


def host(state: State, order: Order, cycle: int) -> None:
    guest = str(order.on)
    if state.has(guest, "mafia") == state.has(order.by, "mafia"):
        state.effects.append(Effect("power", guest, 1, order.use, order.by))
