"""What is peculiar to Ne-Gok-Sa: the Wildcards' false list, the Zaravi's weakness and the two relics."""

from ....data.game import Order
from ...night.attacks import attack
from ...night.tonight import Act, Tonight
from ...state import State
from ..hooks import Script

_WILDCARDS = ("wildcard-empath", "wildcard-visionary")
_RELICS = {"crystal", "elixir"}


class BookScript(Script):
    def dealt(self) -> dict[str, list[str]]:
        players = self.state.game.players if self.state.holders(*_WILDCARDS) else ()
        listed = [seat for seat in players if _on_false_list(self.state, seat)]
        return {"wildcard_puppets": listed} if listed else {}

    def objection(self, order: Order, cycle: int, by_day: bool) -> str | None:
        if order.on == order.by and self.state.rules.abilities[order.use].target == "anyone":
            return "it can't be used on oneself"
        if {order.use, *(used.order.use for used in self.state.in_cycle(order.by, cycle))} >= _RELICS:
            return "the crystal and the elixir can't be used in one night"
        return None

    def reading(self, order: Order) -> str | None:
        if order.use == "intuit" or not self.state.has(order.by, *_WILDCARDS):
            return None
        return "puppet" if _on_false_list(self.state, str(order.on)) else "warrior"

    def perform(self, tonight: Tonight, act: Act) -> bool:
        if (
            act.use == "vision"
            and self.state.has(act.on, "zaravi")
            and not self.state.has(act.by, *_WILDCARDS)
        ):
            attack(tonight, act, act.on)
        return False


def _on_false_list(state: State, target: str) -> bool:
    """The Wildcards share one list, as long as the true one, drawn once for the game."""
    game = state.game
    if game.wildcard_puppets:
        return target in game.wildcard_puppets
    wildcards = state.holders(*_WILDCARDS)
    in_love = any(state.has(seat, "lover") for seat in wildcards)
    left = {s for s in game.players if s not in wildcards and not (in_love and state.has(s, "romantic"))}
    rolled = {
        o.to for night in game.night.values() for o in night.orders if o.by in wildcards and o.to in left
    }
    places = len(state.holders("puppet")) - len(rolled)
    if target in rolled or target not in left:
        return target in rolled
    left -= rolled
    if places >= len(left):
        return True
    for _ in range(places):
        left.remove(state.draws.pick(left, "wildcard puppets"))
    return target not in left
