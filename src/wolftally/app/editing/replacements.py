"""The entries of the game file that the orders in one player's message would replace."""

from collections.abc import Iterator

from ...counters.orders import options
from ...counters.replay import Replay
from ...counters.roles import teams
from ...counters.state import State
from ...data.book import Phase
from ...data.edits import Edit
from ...data.game import Game, Order
from ...data.results.status import GivenOrder, order_entry


class Replacements:
    """Finds the filed orders that a sender may change: their own, and those that their team gives as one."""

    def __init__(self, replay: Replay, state: State, sender: str) -> None:
        self._replay, self._state, self._sender = replay, state, sender
        self._taken_out: list[Edit] = []  # the removals that the message's orders so far call for

    def filed(self, phase: Phase, cycle: int, key: str = "orders") -> Iterator[tuple[Order, GivenOrder]]:
        """Yield each such order by seat, and again by name with the edit that takes it out of the file."""

        def entries(game: Game) -> tuple[Order, ...]:
            return tuple(getattr(game.facts(cycle) if phase == "day" else game.night_facts(cycle), key))

        for order, as_typed in zip(entries(self._replay.game), entries(self._replay.facts.game), strict=True):
            undo = Edit("remove", (phase, cycle, key), order_entry(as_typed))
            if order.by in self._senders(order.use) and undo not in self._taken_out:
                yield order, GivenOrder(phase, options.with_names(self._state, order), True, undo)

    def take_out(self, new: Order, cycle: int, *, standing: bool) -> list[tuple[Order, GivenOrder]]:
        """Return the orders that the new order replaces, and leave them out from now on."""
        rules = self._state.rules
        phase = rules.abilities[new.use].phase
        keys = ("orders", "standing") if standing and phase == "night" else ("orders",)
        replaced = [
            (old, given)
            for key in keys
            for old, given in self.filed(phase, cycle, key)
            if options.replaces(new, old, self._senders(new.use), rules)
        ]
        self._taken_out += (given.undo for _, given in replaced)
        return replaced

    def passes(self, use: str, cycle: int) -> tuple[Edit, ...]:
        """Return the edits that remove the entries which say that no such order is coming."""
        return tuple(options.passes_on(self._state, self._replay.facts.game, self._sender, use, cycle))

    def _senders(self, use: str) -> set[str]:
        return teams.senders_as_one(self._state, self._sender, use)
