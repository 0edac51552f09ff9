"""The hooks through which a book's own Python adds what is too peculiar for its TOML file."""

from collections.abc import Iterable
from importlib import import_module

from ...data.book import Phase
from ...data.game import Order
from ...data.results.tally import Flag
from ..night.tonight import Act, Tonight
from ..state import State


class Script:
    """The base class of a book's script. Each hook does nothing until a book overrides it.

    A hook that is about a single order or act is called only for abilities whose `script` names this book.
    """

    def __init__(self, state: State) -> None:
        self.state = state

    def dealt(self) -> dict[str, list[str]]:
        """Return any more keys for the game file, which the book draws once the roles are dealt."""
        return {}

    def objection(self, order: Order, cycle: int, by_day: bool) -> str | None:
        """Return a reason to refuse the order, beyond the limits in the rule set, or None to allow it."""

    def open_day(self, first: list[Order], day: int) -> Iterable[Flag]:
        """Act on the orders marked `first`, before the others are judged, and return any refusals."""
        return ()

    def take_day_order(self, order: Order) -> None:
        """Apply an accepted order. The day may still be open, so this must make no draw."""

    def reading(self, order: Order) -> str | None:
        """Return the answer to a scan, or None to let the target's roles decide it."""

    def nightfall(self, tonight: Tonight) -> None:
        """Apply what follows from the day, before any night order is judged."""

    def gather(self, orders: list[Order], night: int) -> list[Order]:
        """Return the night orders to judge, given those that were sent."""
        return orders

    def prepare(self, tonight: Tonight) -> None:
        """Add acts and immunities, before any act is resolved."""

    def targets_known(self, tonight: Tonight) -> None:
        """React to the acts' final targets. Called in each step, once its blocks and redirects are done."""

    def perform(self, tonight: Tonight, act: Act) -> bool:
        """Carry out an act. Return True to skip the effects that its ability declares."""
        return False

    def saved(self, tonight: Tonight, kill: Act, shield: Act) -> None:
        """React to the protection `shield` having stopped a kill."""

    def dawn(self, tonight: Tonight) -> None:
        """Apply what follows from the night."""


def scripts(state: State) -> list[Script]:
    """Return every script that the rule set's abilities name."""
    names = {ability.script for ability in state.rules.abilities.values()}
    return [_script(state, name) for name in sorted(names) if name]


def script_of(state: State, use: str) -> Script:
    """Return the script for this kind of order, or a script that does nothing if the ability names none."""
    ability = state.rules.abilities.get(use)
    return _script(state, ability.script) if ability and ability.script else state.part(Script)


def objection(state: State, phase: Phase, cycle: int, order: Order) -> str | None:
    return script_of(state, order.use).objection(order, cycle, phase == "day")


def _script(state: State, name: str) -> Script:
    """Return the named book's script. It is imported on demand, so a game loads only the Python it needs."""
    module = import_module(f".{name.replace('-', '_')}.script", __package__)
    kind: type[Script] = module.BookScript
    return state.part(kind)
