"""What the engine asks of a rule book. One instance lasts a game, and holds what only nights remember."""

from msgspec import Struct

from ...data.game import Order
from ..state import State
from .tonight import Tonight


class Victory(Struct, frozen=True):
    side: str
    seats: set[str]


class Book:
    """As it stands, the night of a rule set that has no night rules."""

    fallen = "{} died in the night."
    quiet = "There was no kill during the night."

    def __init__(self, state: State) -> None:
        self.state = state

    def nightfall(self, tonight: Tonight) -> None:
        """Draw the consequences of the day, before any order is judged."""

    def gather(self, tonight: Tonight) -> list[Order]:
        """The orders to judge."""
        return list(tonight.facts.orders)

    def objection(self, tonight: Tonight, order: Order) -> str | None:
        """A reason to refuse an order, beyond the limits in the rule set."""
        return None

    def play(self, tonight: Tonight) -> None:
        tonight.note(f"The rule set {self.state.rules.name} has no night rules: list the dead under [day.N].")

    def victory(self) -> Victory | None:
        return None

    def holders(self, *roles: str) -> set[str]:
        """Living or dead."""
        return {seat for seat in self.state.roles if self.state.has(seat, *roles)}

    def living(self, *roles: str) -> set[str]:
        return self.holders(*roles) & self.state.alive

    def outnumber(self, side: set[str]) -> bool:
        """Whether these are at least half of the living."""
        return 2 * len(side & self.state.alive) >= len(self.state.alive)
