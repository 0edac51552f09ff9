"""A night's draws: the GM's own dice where an order records them, and otherwise the seed."""

from collections.abc import Collection, Sequence

from ...data.game import Order
from ...data.gamefile.keys import Key
from ..state import State


class Dice:
    """A seeded result depends on the words in `what`, so rewording them would change old games."""

    def __init__(self, state: State, night: int, for_gm: bool) -> None:
        self._state, self._night, self._for_gm = state, night, for_gm
        self.seeded = bool(state.game.seed)

    def chance(self, recorded: bool | None, probability: float, *what: str) -> bool:
        if recorded is not None:
            return recorded
        return self._state.draws.chance(probability, "night", self._night, *what)

    def works(self, order: Order, probability: float) -> bool:
        """The roll for an order's own chance. On a sure order, `success` records some other roll."""
        return probability >= 1 or self.chance(order.success, probability, order.use, order.by)

    def pick(self, recorded: str | None, seats: Collection[str], *what: str) -> str:
        if recorded is None:
            return self._state.draws.pick(seats, "night", self._night, *what)
        if recorded not in seats:
            names = " or ".join(sorted(map(self._state.name, seats)))
            key = Key(self._state.game.file) / "night" / self._night
            if not self._for_gm:  # a count may be public, and who can come up gives roles away
                key.fail(f'a to = "Name" can\'t come up. See which with night --night {self._night}.')
            key.fail(
                f'to = "{self._state.name(recorded)}" can\'t come up for the {what[0]}: only {names} can.'
            )
        return recorded

    def choose(self, recorded: str | None, seats: Collection[str], default: str, *what: str) -> str:
        """A choice that the book leaves to the GM, and that only decides what someone is told."""
        return (
            self.pick(recorded, seats, *what) if recorded or self.seeded or default not in seats else default
        )

    def first(self, orders: Sequence[Order], *, seedless: bool = False) -> Order:
        """Toss a coin for which order goes first. With `seedless`, a game with no seed takes the earliest."""
        left = [o for o in orders if o.success] or [o for o in orders if o.success is None] or orders
        if seedless and not self.seeded:
            return left[0]
        seat = self.pick(None, {order.by for order in left}, "coin", min(order.use for order in left))
        return next(order for order in left if order.by == seat)
