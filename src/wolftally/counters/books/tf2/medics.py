"""TF2's Medics: the ÜberCharge meter, and the ways in which their protection differs from any other."""

from ....data.game import Order
from ...night.tonight import Act, Tonight
from ...state import State

_FULL = 3
CHARGE = {"medi-gun": 1, "vaccinator": 2}  # the thirds of the meter that each kind of heal fills


def harm_to(tonight: Tonight, seat: str) -> int:
    """Return how many harmful abilities hit the player tonight."""
    return sum(hit.on == seat and is_harmful(hit) for hit in tonight.hits())


def is_harmful(act: Act) -> bool:
    return act.does("kill", "block", "delay", "redirect") or act.use == "stickybomb"


class Medics:
    def __init__(self, state: State) -> None:
        self._state = state
        self._meters: dict[str, int] = {}  # in thirds

    def objection(self, order: Order) -> str | None:
        meter = self._meters.get(order.by, 0)
        if order.use == "ubercharge" and meter < _FULL:
            return f"the meter is only at {meter} of {_FULL}"
        return None

    def heal(self, tonight: Tonight, act: Act) -> None:
        """Protect the patient and fill the meter. An ÜberCharge empties it, and protects the Medic too."""
        ubercharge = next((other for other in tonight.given("ubercharge") if other.by == act.by), None)
        self._meters[act.by] = 0 if ubercharge else min(_FULL, self._meters.get(act.by, 0) + CHARGE[act.use])
        if ubercharge:
            tonight.protect([act.by], ubercharge)
        if self._state.has(act.on, *act.ability.not_on):
            tonight.note(f"{tonight.label(act)} fails: a Medic can't protect a Medic.")
        elif not ubercharge and act.use == "vaccinator" and harm_to(tonight, act.on) > 1:
            tonight.note(f"{tonight.label(act)} fails: two harmful abilities hit the patient.")
        else:
            tonight.protect([act.on], ubercharge or act)
        tonight.tell(act.by, f"Your ÜberCharge meter is at {self._meters[act.by]} of {_FULL}.")
