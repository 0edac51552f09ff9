"""Standing orders, for the nights on which a player sends none."""

from collections.abc import Iterator

from ....data.game import Order
from ...night.tonight import Tonight
from ...orders import Objection, refusal


class StandingOrders:
    def __init__(self) -> None:
        self._lists: dict[tuple[str, str], list[Order]] = {}

    def due(self, tonight: Tonight, objection: Objection) -> Iterator[Order]:
        """From each list, the first order that is allowed tonight. It then goes to the back."""
        fresh: dict[tuple[str, str], list[Order]] = {}
        for order in tonight.facts.standing:
            fresh.setdefault((order.by, order.use), []).append(order)
        self._lists |= fresh
        sent = {(order.by, order.use) for order in tonight.facts.orders}
        for kind, orders in self._lists.items():
            for order in () if kind in sent else orders:
                if not (refusal(tonight.state, order, "night", tonight.number) or objection(order)):
                    orders.remove(order)
                    # Dice that were rolled for one night say nothing of the next.
                    orders.append(Order(order.by, order.use, order.on))
                    tonight.note(f"{tonight.label(order)} is a standing order.")
                    yield order
                    break
