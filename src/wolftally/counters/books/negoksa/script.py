"""The script for Ne-Gok-Sa: the Wildcards' false list, the Zaravi's weakness and the two relics."""

from ....data.game import Order
from ...night.attacks import attack
from ...night.tonight import Act, Tonight
from ...state import State
from ..hooks import Script

_WILDCARDS = ("wildcard-empath", "wildcard-visionary")
_RELICS = {"crystal", "elixir"}


class BookScript(Script):
    def dealt(self) -> dict[str, list[str]]:
        if not self.state.holders(*_WILDCARDS):
            return {}
        listed = [seat for seat in self.state.game.players if _on_false_list(self.state, seat)]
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
        is_true_vision = act.use == "vision" and not self.state.has(act.by, *_WILDCARDS)
        if is_true_vision and self.state.has(act.on, "zaravi"):
            attack(tonight, act, act.on)
        return False


def _on_false_list(state: State, target: str) -> bool:
    """Whether the Wildcards are told that the target is a puppet.

    They share one false list, as long as the true list of puppets, which is drawn once for the game.
    """
    game = state.game
    if game.wildcard_puppets:
        return target in game.wildcard_puppets
    wildcards = state.holders(*_WILDCARDS)
    candidates = set(game.players) - wildcards
    if any(state.has(seat, "lover") for seat in wildcards):
        candidates -= state.holders("romantic")
    if target not in candidates:
        return False
    # The GM's own dice, recorded as `to` on a Wildcard's order, put that player on the list.
    orders = (order for night in game.night.values() for order in night.orders)
    recorded = {order.to for order in orders if order.by in wildcards and order.to in candidates}
    if target in recorded:
        return True
    candidates -= recorded
    open_places = len(state.holders("puppet")) - len(recorded)
    if open_places >= len(candidates):
        return True
    for _ in range(open_places):
        candidates.remove(state.draws.pick(candidates, "wildcard puppets"))
    return target not in candidates
