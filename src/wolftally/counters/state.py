"""The state of a game, which each day and night changes in turn."""

from collections.abc import Callable, Iterator
from itertools import takewhile
from typing import Any, TypeVar, cast

from msgspec import Struct

from ..data.game import Game, Order
from ..data.roster import Roster
from ..data.ruleset import Phase
from .day.weights import Effect
from .draws import Draws

AnyBook = TypeVar("AnyBook")


class Used(Struct, frozen=True):
    """An order that was accepted. Day N and night N are cycle N."""

    phase: Phase
    cycle: int
    order: Order


class Fate(Struct, frozen=True):
    """How a player left the game."""

    cause: str  # "lynch", "autolynch", "brutal", "gm", or the night order that did it
    phase: Phase
    cycle: int


class State:
    """Players are named by seat. The state holds secrets, so the public count never gets it."""

    def __init__(self, game: Game, roster: Roster) -> None:
        self.game, self.rules, self.roster = game, game.rules, roster
        self.draws = Draws(game.seed, game.file)
        self.post = -1  # how far the replay has come, which decides who holds each seat
        self.knows_roles = bool(game.roles)
        self.roles = {seat: set(game.roles.get(seat, ())) for seat in game.players}
        self.alive = set(game.players)
        self.fates: dict[str, Fate] = {}
        self.died_by_day: set[tuple[int, str]] = set()  # the `deaths` that a count has seen
        self.missed: dict[str, int] = {}
        self.missed_by: dict[str, str] = {}  # who missed them, since a substitute starts with none
        self.used: dict[str, list[Used]] = {seat: [] for seat in game.players}
        self.spent: set[tuple[str, str]] = set()  # (seat, use)
        self.votes: dict[int, dict[str, str]] = {}  # each closed day's final votes
        # These two apply to the coming or current day. Dusk clears them, except for lasting effects.
        self.silenced: set[str] = set()
        self.effects: list[Effect] = []
        self.barred: dict[tuple[str, int], str] = {}  # why a seat can give no orders in a cycle
        self._books: dict[object, Any] = {}

    def book(self, kind: Callable[["State"], AnyBook]) -> AnyBook:
        """This replay's one instance of a rule book, which remembers what only that game needs."""
        if kind not in self._books:
            self._books[kind] = kind(self)
        return cast(AnyBook, self._books[kind])

    def name(self, seat: str) -> str:
        return self.roster.occupant(seat, self.post)

    def has(self, seat: str, *roles: str) -> bool:
        return not self.roles[seat].isdisjoint(roles)

    def holders(self, *roles: str) -> set[str]:
        """The players, living or dead, who have any of these roles."""
        return {seat for seat in self.roles if self.has(seat, *roles)}

    def living(self, *roles: str) -> set[str]:
        return self.holders(*roles) & self.alive

    def kill(self, seat: str, fate: Fate) -> None:
        if seat in self.alive:
            self.alive.remove(seat)
            self.fates[seat] = fate

    def revive(self, seat: str) -> None:
        self.alive.add(seat)
        self.fates.pop(seat, None)

    def uses(self, seat: str, use: str) -> Iterator[Used]:
        return (used for used in self.used[seat] if used.order.use == use)

    def in_cycle(self, seat: str, cycle: int) -> Iterator[Used]:
        """The player's accepted orders of the cycle under way, latest first."""
        return takewhile(lambda used: used.cycle == cycle, reversed(self.used[seat]))

    def day_orders(self, cycle: int, *uses: str) -> list[Order]:
        """Everyone's accepted day orders of these kinds in the cycle under way."""
        everyone = (used for seat in sorted(self.used) for used in self.in_cycle(seat, cycle))
        return [used.order for used in everyone if used.phase == "day" and used.order.use in uses]

    def refund(self, order: Order, cycle: int) -> None:
        """Treat an accepted order as never given."""
        self.used[order.by] = [u for u in self.used[order.by] if (u.cycle, u.order.use) != (cycle, order.use)]
