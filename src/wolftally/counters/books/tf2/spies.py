"""TF2's Spies: how a disguise is put on, what it allows, and what blows it."""

from ....data.game import Order
from ...night.tonight import Tonight
from ...state import State


def uniform(state: State, seat: str) -> str:
    """Return the player's colour and class, such as "red medic". This says nothing of their faction."""
    held = state.held(seat)
    return " ".join(n for kind in ("colour", "calling") for n in held if held[n].kind == kind) or "mercenary"


class Spies:
    def __init__(self, state: State) -> None:
        self._state = state
        self.disguises: dict[str, str] = {}  # each Spy in disguise, and their model: the player imitated
        self._hits: dict[str, int] = {}  # abilities and Pyros' votes that the disguise has taken
        self._lying_low: set[str] = set()  # the Spies who have killed, and must lie low for a night
        self._models: dict[Order, str | None] = {}  # the model for each of tonight's disguise orders

    def looks_like(self, seat: str) -> str:
        return uniform(self._state, self.disguises.get(seat, seat))

    def nightfall(self, tonight: Tonight) -> None:
        state = self._state
        for order in state.answers:
            if self.disguises.get(order.by) == order.on:
                self._blow_cover(tonight, order.by, "they checked their own model")
        for voter, target in state.votes.get(tonight.number, {}).items():
            if state.has(voter, "pyro"):
                self._take_hit(tonight, target, "a Pyro voted for them")

    def objection(self, order: Order) -> str | None:
        state = self._state
        if order.use == "disguise-kit":
            if order.by in self._lying_low:
                return "after a kill they must spend a night doing nothing"
            if state.knows_roles and not self._find_model(order):
                return 'it should name another living player, or their colour and class, such as "red medic"'
        if order.use in ("check", "butterfly-knife", "electro-sapper") and state.knows_roles:
            return None if order.by in self.disguises else f"{state.name(order.by)} is not disguised"
        return None

    def prepare(self, tonight: Tonight) -> None:
        """Find tonight's models before any kill lands, because a model need only be alive at nightfall."""
        self._models = {act.order: self._find_model(act.order) for act in tonight.given("disguise-kit")}

    def dawn(self, tonight: Tonight) -> None:
        self._lying_low &= {act.by for act in tonight.acts if not act.late}
        for kill in tonight.landed:
            if kill.by in self.disguises or kill.use == "butterfly-knife":
                self._lying_low.add(kill.by)
                self._blow_cover(tonight, kill.by, "they have killed")
        for move in [*tonight.moves(), *tonight.given("electro-sapper")]:
            if self.disguises.get(move.by) == move.on:
                self._blow_cover(tonight, move.by, "they targeted their own model")
        for hit in tonight.hits():
            self._take_hit(tonight, hit.on, f"{tonight.label(hit)} hit them")
        for order in (act.order for act in tonight.given("disguise-kit")):
            if order.by not in self._lying_low and (model := self._models.get(order)):
                self.disguises[order.by], self._hits[order.by] = model, 0
                tonight.note(f"{tonight.name(order.by)} is disguised as {tonight.name(model)}.")
                tonight.tell(order.by, "You are disguised.")

    def _find_model(self, order: Order) -> str | None:
        """Return another living player whom the order names, by name or by colour and class."""
        state, others = self._state, self._state.alive - {order.by}
        if seat := state.roster.seat_named(str(order.on), state.post):
            return seat if seat in others else None
        words = set(str(order.on).lower().replace("blue", "blu").replace("-", " ").replace("/", " ").split())
        return min((seat for seat in others if words == set(uniform(state, seat).split())), default=None)

    def _take_hit(self, tonight: Tonight, spy: str, why: str) -> None:
        if spy in self.disguises:
            self._hits[spy] += 1
            hits_tolerated = 1 if self._state.has(spy, "mafia") else 0
            if self._hits[spy] > hits_tolerated:
                self._blow_cover(tonight, spy, why)

    def _blow_cover(self, tonight: Tonight, spy: str, why: str) -> None:
        if self.disguises.pop(spy, None):
            tonight.note(f"{tonight.name(spy)}'s cover is blown: {why}.")
            tonight.tell(spy, "Your cover is blown.")
