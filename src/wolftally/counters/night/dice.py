"""A night's random draws: the GM's own dice where an order records them, and otherwise the game's seed."""

from collections.abc import Collection, Sequence

from ...data.game import Order
from ...data.gamefile.keys import Key
from ...data.names import as_words
from ..state import State


class Dice:
    """Makes one night's draws. `recorded` is the GM's own result, and is used if it is not None.

    A seeded result depends on the words in `what`, so rewording them would change old games.
    """

    def __init__(self, state: State, night: int, for_gm: bool) -> None:
        self._state, self._night, self._for_gm = state, night, for_gm
        self.seeded = bool(state.game.seed)

    def chance(self, recorded: bool | None, probability: float, *what: str) -> bool:
        if recorded is not None:
            return recorded
        return self._state.draws.chance(probability, "night", self._night, *what)

    def works(self, order: Order, probability: float) -> bool:
        """Whether the order passes the roll for its own chance.

        If the order is certain to work, its `success` records some other roll, and is ignored here.
        """
        return probability >= 1 or self.chance(order.success, probability, order.use, order.by)

    def pick(self, recorded: str | None, seats: Collection[str], *what: str) -> str:
        """Return one of the seats. Fails if the GM has recorded a result that is not among them."""
        if recorded is None:
            return self._state.draws.pick(seats, "night", self._night, *what)
        if recorded not in seats:
            names = " or ".join(sorted(map(self._state.name, seats)))
            key = Key(self._state.game.file) / "night" / self._night
            if not self._for_gm:  # a count may be public, and the list of candidates gives roles away
                key.fail(f'a to = "Name" can\'t come up. See which with night --night {self._night}.')
            drawn, draw = self._state.name(recorded), as_words(what[0])
            key.fail(f"{drawn} can't come up in the draw for the {draw}: only {names} can.")
        return recorded

    def choose(self, recorded: str | None, seats: Collection[str], default: str, *what: str) -> str:
        """Return one of the seats as `pick` does, but fall back on `default` if there is no seed.

        This is for a choice that the book leaves to the GM, and that only decides what someone is told.
        """
        if recorded or self.seeded or default not in seats:
            return self.pick(recorded, seats, *what)
        return default

    def first(self, orders: Sequence[Order], *, seedless: bool = False) -> Order:
        """Toss a coin for which order goes first. With `seedless`, a game with no seed takes the earliest."""
        recorded_winners = [order for order in orders if order.success]
        unrecorded = [order for order in orders if order.success is None]
        candidates = recorded_winners or unrecorded or orders
        if seedless and not self.seeded:
            return candidates[0]
        givers = {order.by for order in candidates}
        seat = self.pick(None, givers, "coin", min(order.use for order in candidates))
        return next(order for order in candidates if order.by == seat)
