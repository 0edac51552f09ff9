"""Resolves nights over the state that the days share."""

from ..counters.orders import admit
from ..counters.state import State
from ..counters.weights import Effect
from ..data.night import Night


class Nights:
    def __init__(self, state: State) -> None:
        self.state = state

    def resolve(self, number: int, *, report: bool) -> Night:
        """Play night `number` into the state. Without `report`, only the flags are wanted."""
        state = self.state
        facts = state.game.night.get(number)
        orders, flags = admit(state, facts.orders if facts else (), "night", number, lambda order: None)
        for order in orders:
            on = str(order.on)
            match order.use:
                case "rob":
                    state.effects = [e for e in state.effects if (e.seat, e.use) != (on, "alderman")]
                case "herbs":
                    state.revive(on)
                case "stickybomb":
                    state.bombs.setdefault(order.by, set()).add(on)
                case "sydney-sleeper":
                    state.effects.append(Effect("power", on, -1, order.use, order.by))
                case "rocket-launcher":
                    nights, run = {used.cycle for used in state.uses(order.by, order.use)}, 0
                    while number - run in nights:
                        run += 1
                    state.effects.append(Effect("added", order.by, 2 * run - 1, order.use, order.by))
        return Night(night=number, flags=tuple(flags))

    def winners(self) -> tuple[str, ...]:
        return ()
