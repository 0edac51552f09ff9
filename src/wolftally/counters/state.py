"""What one phase hands to the next. Days and nights replay the same state."""

from collections.abc import Iterator
from itertools import takewhile

from msgspec import Struct

from ..data.game import Game, Order
from ..data.roster import Roster
from ..data.ruleset import Phase
from .day.weights import Effect
from .draws import Draws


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
    """Everyone goes by seat. This holds the secrets, so the public count is never handed it."""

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
        self.missed_by: dict[str, str] = {}  # whose record that is, as a substitute starts clean
        self.used: dict[str, list[Used]] = {seat: [] for seat in game.players}
        self.spent: set[tuple[str, str]] = set()  # (seat, use)
        self.votes: dict[int, dict[str, str]] = {}  # each closed day's final votes
        # For the coming or current day. A night adds to them; dusk clears them, but for lasting effects.
        self.silenced: set[str] = set()
        self.effects: list[Effect] = []
        # (seat, cycle) to why the player can give no orders in that cycle
        self.barred: dict[tuple[str, int], str] = {}
        # What the days and nights of TF2 share.
        self.bombs: dict[str, set[str]] = {}  # each Demoman, and who carries his bombs
        self.blasts: list[Order] = []  # today's `detonate`, once on each carrier
        self.bases: dict[str, list[str]] = {}  # each Engineer's buildings, oldest first
        self.guests: dict[int, dict[str, str]] = {}  # in each cycle, each Engineer's guest
        self.sapped: dict[str, str] = {}  # an Engineer, and the Spy who is sapping his base
        self.disguises: dict[str, str] = {}  # a Spy, and whom he passes for

    def name(self, seat: str) -> str:
        return self.roster.occupant(seat, self.post)

    def has(self, seat: str, *roles: str) -> bool:
        return not self.roles[seat].isdisjoint(roles)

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

    def undisguised(self, spy: str) -> str | None:
        """The reason to refuse an order that needs a disguise."""
        return (
            f"{self.name(spy)} is not disguised" if self.knows_roles and spy not in self.disguises else None
        )
