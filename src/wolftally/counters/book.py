"""The hooks through which a rule book adds its own rules to the day and the night."""

from collections.abc import Iterable

from msgspec import Struct

from ..data.game import Order
from ..data.tally import Flag
from .day.ballots import Event
from .day.secret_day import Outcome, SecretDay, Settled
from .night.tonight import Tonight
from .state import State


class Victory(Struct, frozen=True):
    side: str
    seats: set[str]


class Book:
    """Each book overrides the hooks that it needs. A rule set with no book uses this class itself."""

    death_notice = "{} died in the night."
    no_death_notice = "There was no kill during the night."

    def __init__(self, state: State) -> None:
        self.state = state

    def day_objection(self, order: Order, day: int) -> str | None:
        """A reason to refuse a day order, beyond the limits in the rule set."""

    def open_day(self, first: list[Order], day: int) -> Iterable[Flag]:
        """Act on the orders marked `first`, before the others are judged. Returns any refusals."""
        return ()

    def take_day_order(self, order: Order) -> None:
        """Apply an accepted order. The day may still be open, so this must make no draw."""

    def void_votes(self, events: list[Event]) -> list[Event]:
        """The day's events, with the votes that a secret rule forbids marked as void."""
        return events

    def change_votes(self, today: SecretDay, outcome: Outcome, settled: Settled) -> None:
        """Change the final votes or their weights in `outcome`, just before they are added up."""

    def nightfall(self, tonight: Tonight) -> None:
        """Apply what follows from the day, before any night order is judged."""

    def gather(self, tonight: Tonight) -> list[Order]:
        """The night orders to judge."""
        return list(tonight.facts.orders)

    def objection(self, tonight: Tonight, order: Order) -> str | None:
        """A reason to refuse a night order, beyond the limits in the rule set."""

    def play(self, tonight: Tonight) -> None:
        tonight.note(f"The rule set {self.state.rules.name} has no night rules: list the dead under [day.N].")

    def victory(self) -> Victory | None:
        """The side that has won, if any has."""

    def has_parity(self, side: set[str]) -> bool:
        """Whether these players are at least half of the living."""
        return 2 * len(side & self.state.alive) >= len(self.state.alive)
