"""The Spy's disguise: putting it on, what it allows, and what blows it."""

from ....data.game import Order
from ...night.tonight import Tonight
from ...state import State
from .night_state import NightState, uniform


class Spies:
    def __init__(self, state: State) -> None:
        self._state = state
        self.disguises: dict[str, str] = {}  # each Spy in disguise, and his model: the player he imitates
        self._hits: dict[str, int] = {}  # abilities and Pyros' votes that the disguise has taken
        self._lying_low: set[str] = set()  # who has killed, and must lie low for a night

    def nightfall(self, tonight: Tonight) -> None:
        state = self._state
        for order in tonight.by_day("check"):
            seen = uniform(state, str(order.on))
            tonight.inspect(order, seen, f"the {seen}")
            if self.disguises.get(order.by) == order.on:
                self._blow(tonight, order.by, "he checked his own model")
        for voter, target in state.votes.get(tonight.number, {}).items():
            if state.has(voter, "pyro"):
                self._take_hit(tonight, target, "a Pyro voted for him")

    def objection(self, order: Order) -> str | None:
        state = self._state
        if order.use == "disguise-kit":
            if order.by in self._lying_low:
                return "after a kill he must spend a night doing nothing"
            if state.knows_roles and not self._model(order):
                return 'it should name another living player, or his colour and class, as on = "red medic"'
        if order.use in ("check", "butterfly-knife", "electro-sapper") and state.knows_roles:
            return None if order.by in self.disguises else f"{state.name(order.by)} is not disguised"
        return None

    def dawn(
        self, tonight: Tonight, night: NightState, active: set[str], models: dict[Order, str | None]
    ) -> None:
        """`active` holds the players who gave an order tonight."""
        self._lying_low &= active
        for kill in night.kills:
            if kill.by in self.disguises or kill.use == "butterfly-knife":
                self._lying_low.add(kill.by)
                self._blow(tonight, kill.by, "he has killed")
        for move in [*night.moves, *tonight.given("electro-sapper")]:
            if self.disguises.get(move.by) == move.on:
                self._blow(tonight, move.by, "he targeted his own model")
        for hit in night.hits:
            self._take_hit(tonight, str(hit.on), f"{tonight.label(hit)} hit him")
        for order in tonight.given("disguise-kit"):
            if order.by not in self._lying_low and (model := models.get(order) or self._model(order)):
                self.disguises[order.by], self._hits[order.by] = model, 0
                tonight.note(f"{tonight.name(order.by)} is disguised as {tonight.name(model)}.")
                tonight.tell(order.by, "You are disguised.")

    def models(self, tonight: Tonight) -> dict[Order, str | None]:
        """Taken before the kills, as a model need only be alive at nightfall."""
        return {order: self._model(order) for order in tonight.given("disguise-kit")}

    def _model(self, order: Order) -> str | None:
        state, others = self._state, self._state.alive - {order.by}
        if seat := state.roster.seat_named(str(order.on), state.post):
            return seat if seat in others else None
        words = set(str(order.on).lower().replace("blue", "blu").replace("-", " ").replace("/", " ").split())
        return min((seat for seat in others if words == set(uniform(state, seat).split())), default=None)

    def _take_hit(self, tonight: Tonight, spy: str, why: str) -> None:
        if spy in self.disguises:
            self._hits[spy] += 1
            if self._hits[spy] > self._state.has(spy, "mafia"):
                self._blow(tonight, spy, why)

    def _blow(self, tonight: Tonight, spy: str, why: str) -> None:
        if self.disguises.pop(spy, None):
            tonight.note(f"{tonight.name(spy)}'s cover is blown: {why}.")
            tonight.tell(spy, "Your cover is blown.")
