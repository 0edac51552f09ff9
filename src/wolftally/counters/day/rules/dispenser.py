"""The guest in an Engineer's base gives up the cycle's actions. A dispenser there adds to his vote."""

from collections.abc import Iterator, Sequence

from ....data.game import Order
from ....data.tally import Flag
from ...draws import NoSeedError
from ...orders import refused
from ...state import State
from ..weights import Effect

# A building's name as a day order is the GM's word that it stands.
BUILDINGS = ("sentry", "dispenser", "teleporter")
INVITATIONS = ("advanced-base", *BUILDINGS)


def objection(state: State, order: Order, cycle: int) -> str | None:
    """To an Engineer's choice of guest."""
    guest = str(order.on)
    for other in state.day_orders(cycle, *INVITATIONS):
        if other.by != order.by and other.on == guest:
            return f"{state.name(guest)} is in another base this cycle"
        if other.by == order.by and other.on != guest and other.use != order.use:
            return "the base has a guest already"
    return _too_soon(state, guest, cycle)


def request_objection(state: State, order: Order, cycle: int) -> str | None:
    if state.knows_roles and not state.has(str(order.on), "engineer"):
        return f"{state.name(str(order.on))} has no base"
    return _too_soon(state, order.by, cycle)


def open_bases(state: State, orders: Sequence[Order], cycle: int) -> Iterator[Flag]:
    """Seat each Engineer's guest: his own choice, or else one of those who asked."""
    guests = state.guests[cycle] = {}
    for order in orders:
        if order.use in INVITATIONS:
            guests[order.by] = str(order.on)
        if order.use in BUILDINGS and order.use not in state.bases.setdefault(order.by, []):
            state.bases[order.by].append(order.use)
    requests = [order for order in orders if order.use == "enter"]
    for engineer in sorted({str(order.on) for order in requests} - guests.keys()):
        asking = {o.by: o for o in requests if o.on == engineer and o.by not in guests.values()}
        try:
            if asking:
                guests[engineer] = state.draws.pick(asking, "day", cycle, "guest", engineer)
        except NoSeedError:  # an error here would show a secret order in an open day's public count
            why = "several asked, so name the guest with advanced-base, or add a seed"
            yield from (refused(state, order, why) for order in asking.values())
    for engineer, guest in guests.items():
        state.barred[guest, cycle] = f"{state.name(guest)} is in a base this cycle"
        if serves(state, engineer, guest, "dispenser"):
            state.effects.append(Effect("power", guest, 1, "dispenser", engineer))


def serves(state: State, engineer: str, guest: str, building: str) -> bool:
    allies = state.has(guest, "mafia") == state.has(engineer, "mafia")
    return allies and building in state.bases.get(engineer, ()) and engineer not in state.sapped


def _too_soon(state: State, guest: str, cycle: int) -> str | None:
    stayed = guest in state.guests.get(cycle - 1, {}).values()
    return f"{state.name(guest)} was in a base in the last cycle" if stayed else None
