"""One night in progress, and the effects that every book is built from."""

from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from operator import itemgetter

from msgspec import Struct
from msgspec.structs import replace

from ...data.game import Order
from ...data.tally import Flag
from ..orders import refused
from ..state import Fate, State
from .dice import Dice
from .journal import Journal


class Attack(Struct, frozen=True):
    order: Order
    attackers: frozenset[str]


class Tonight(Journal):
    def __init__(self, state: State, number: int, report: bool) -> None:
        super().__init__(state)
        self.state, self.number, self.name = state, number, state.name
        self.report = report  # if false, nobody is told anything, and draws for messages are skipped
        self.facts = state.game.night_facts(number)
        self.dice = Dice(state, number, for_gm=report)
        self.orders: list[Order] = []  # those still in force, with their targets after redirects
        self.flags: list[Flag] = []
        self.blocked: dict[str, Order] = {}
        self.dead: dict[str, Attack] = {}
        self.silenced: set[str] = set()
        self.turned: set[str] = set()
        self.revived: set[str] = set()
        self._done: set[tuple[str, str]] = set()
        self._shields: dict[str, list[Order]] = {}

    def tell(self, seat: str, text: str, answer: str | None = None) -> None:
        if seat in self.state.alive or seat in self.dead:
            super().tell(seat, text, answer)

    def label(self, order: Order) -> str:
        return f"{self.name(order.by)}'s {order.use}" + (f" on {self.name(order.on)}" if order.on else "")

    def given(self, *uses: str) -> list[Order]:
        return [order for order in self.orders if order.use in uses]

    def by_day(self, *uses: str) -> list[Order]:
        """Orders of the day before."""
        return self.state.day_orders(self.number, *uses)

    def take(self, *uses: str) -> list[Order]:
        """The orders of one step, which act at once. Those of players already dead are dropped."""
        for order in self.given(*uses):
            if order.by not in self.state.alive:
                self.drop(order, f"{self.name(order.by)} is dead")
        orders = self.given(*uses)
        self._done.update((order.by, order.use) for order in orders)
        return orders

    def in_turn(
        self,
        *uses: str,
        immune: Container[str] = (),
        tie_break: Callable[[Sequence[Order]], Order] = itemgetter(0),
    ) -> Iterator[Order]:
        """Yield orders that can stop one another. Each comes after those aimed at its sender."""
        while waiting := [o for use in uses for o in self.given(use) if (o.by, o.use) not in self._done]:
            aimed_at = {order.on for order in waiting if order.on != order.by}
            free = (order for order in waiting if order.by not in aimed_at or order.by in immune)
            order = next(free, None) or tie_break([order for order in self.orders if order in waiting])
            self._done.add((order.by, order.use))
            yield order

    def drop(self, order: Order, why: str) -> None:
        """Cancel an order that was allowed. It counts as unused."""
        self._withdraw(order)
        self.note(f"{self.label(order)} comes to nothing: {why}.")

    def refuse(self, order: Order, why: str) -> None:
        self._withdraw(order)
        self.flags.append(refused(self.state, order, why))

    def block(self, seat: str, cause: Order, spare: Callable[[Order], bool] | None = None) -> list[Order]:
        """Cancel the player's waiting orders, except any that `spare` picks, and return them."""
        self.blocked.setdefault(seat, cause)
        waiting = (o for o in self.orders if o.by == seat and (o.by, o.use) not in self._done)
        stopped = [order for order in waiting if not (spare and spare(order))]
        for order in stopped:
            self.drop(order, f"{self.name(seat)} is blocked")
        return stopped

    def redirect(self, order: Order, seat: str, cause: Order) -> Order:
        self.note(f"{self.label(cause)} sends {self.label(order)} to {self.name(seat)}.")
        turned = replace(order, on=seat)
        self.orders = [turned if other is order else other for other in self.orders]
        return turned

    def protect(self, seat: str, cause: Order) -> None:
        self.note(f"{self.name(seat)} is protected by {self.name(cause.by)}'s {cause.use}.")
        self._shields.setdefault(seat, []).append(cause)

    def shield(self, seat: str, *uses: str, spend: bool = True) -> Order | None:
        """The player's first protection of these kinds, or of any."""
        shields = self._shields.get(seat, [])
        found = next((order for order in shields if not uses or order.use in uses), None)
        if found and spend:
            shields.remove(found)
        return found

    def kill(self, seat: str, cause: Order, attackers: Iterable[str] = ()) -> None:
        if seat in self.state.alive:
            self.state.kill(seat, Fate(cause.use, "night", self.number))
            self.dead[seat] = Attack(cause, frozenset(attackers or [cause.by]))
            self.note(f"{self.name(seat)} falls to {self.name(cause.by)}'s {cause.use}.")

    def inspect(self, order: Order, answer: str, words: str) -> None:
        """Tell the player what his target is. Without [roles] that is for the GM to say."""
        if self.state.knows_roles:
            self.note(f"{self.label(order)} reads: {answer}.")
            self.tell(order.by, f"{self.name(str(order.on))} is {words}.", answer)
        else:
            self.note(f"{self.label(order)} is yours to answer, as the game file has no [roles].")

    def convert(self, seat: str, lose: Iterable[str], gain: Iterable[str] = ()) -> None:
        self.state.roles[seat] = self.state.roles[seat].difference(lose).union(gain)

    def _withdraw(self, order: Order) -> None:
        self.orders = [other for other in self.orders if other is not order]
        self.state.refund(order, self.number)
