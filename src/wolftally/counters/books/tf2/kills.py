"""Protection and kills. Tonight's kills all land at once."""

from ....data.game import Order
from ...night.tonight import Tonight
from ...state import State
from .night_state import HEALS, NightState

_FULL = 3
_CHARGE = {"medi-gun": 1, "vaccinator": 2}


class Medics:
    def __init__(self, state: State) -> None:
        self._state = state
        self._meters: dict[str, int] = {}  # in thirds

    def objection(self, order: Order) -> str | None:
        state, meter = self._state, self._meters.get(order.by, 0)
        if order.use in (*HEALS, "ubercharge") and order.on and state.has(order.on, "medic"):
            return "a Medic can't protect another Medic"
        if order.use == "ubercharge" and meter < _FULL:
            return f"the meter is only at {meter} of {_FULL}"
        return None

    def heal(self, tonight: Tonight, night: NightState) -> None:
        charges = {order.by: order for order in tonight.given("ubercharge")}
        for order in tonight.given(*HEALS):
            patient, meter = str(order.on), self._meters.get(order.by, 0)
            charge = charges.pop(order.by, None)
            self._meters[order.by] = 0 if charge else min(_FULL, meter + _CHARGE[order.use])
            if charge:
                tonight.protect(order.by, charge)
            if self._state.has(patient, "medic"):
                tonight.note(f"{tonight.label(order)} fails: a Medic can't protect a Medic.")
            elif not charge and order.use == "vaccinator" and night.harm_to(patient) > 1:
                tonight.note(f"{tonight.label(order)} fails: two harmful abilities hit the patient.")
            else:
                tonight.protect(patient, charge or order)
            tonight.tell(order.by, f"Your ÜberCharge meter is at {self._meters[order.by]} of {_FULL}.")
        for charge in charges.values():
            tonight.refuse(charge, "it needs a patient, or a medi-gun or vaccinator order as well")


def defend(tonight: Tonight, orders: list[Order]) -> None:
    """A player's own defences, which are spent before a Medic's."""
    for order in orders:
        if order not in tonight.orders and (why := sandvich_objection(tonight.state, order)):
            tonight.refuse(order, why)
        else:
            tonight.protect(order.on or order.by, order)


def sandvich_objection(state: State, order: Order) -> str | None:
    shared = order.use == "sandvich" and state.knows_roles and order.on not in (None, order.by)
    if shared and not (state.has(order.by, "mafia") and state.has(str(order.on), "mafia")):
        return "only a mafia Heavy can give it away, and only to his own faction"
    return None


def strike(tonight: Tonight, night: NightState, order: Order) -> None:
    victim = str(order.on)
    pierces = order.by in night.piercing or night.is_critical(order)
    shield = tonight.shield(victim, "ubercharge", spend=False) or (
        None if pierces else tonight.shield(victim)
    )
    if not shield:
        night.kills.append(order)
        tonight.kill(victim, order)
        return
    night.saved.add(victim)
    medic = tonight.name(shield.by)
    tonight.note(f"{tonight.label(order)} is stopped by {medic}'s {shield.use}.")
    if shield.use in HEALS and not tonight.state.has(shield.by, "mafia") and order.by != victim:
        tonight.tell(order.by, f"Your kill was prevented by a Medic: {medic}.", medic)
