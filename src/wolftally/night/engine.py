"""Resolves nights over the state that the days share."""

from ..counters.orders import admit
from ..counters.state import State
from ..data.night import Night


class Nights:
    def __init__(self, state: State) -> None:
        self.state = state

    def resolve(self, number: int, *, report: bool) -> Night:
        """Play night `number` into the state. Without `report`, only the flags are wanted."""
        facts = self.state.game.night.get(number)
        _, flags = admit(self.state, facts.orders if facts else (), "night", number, lambda order: None)
        return Night(night=number, flags=tuple(flags))

    def winners(self) -> tuple[str, ...]:
        return ()
