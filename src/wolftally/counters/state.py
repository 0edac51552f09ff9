"""The state of a game, which each day and night changes in turn."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime
from itertools import takewhile
from typing import Any, TypeVar, cast

from msgspec import Struct

from ..data.book import TRAIT, Ability, Phase, Role
from ..data.game import Game, Order
from ..data.roster import Roster
from .day.weights import Effect
from .draws import Draws
from .gm.announcements import Announcement, SignOfLife

Part = TypeVar("Part")


class AcceptedOrder(Struct, frozen=True):
    """An order that was accepted. Day N and night N are cycle N."""

    phase: Phase
    cycle: int
    order: Order


class Fate(Struct, frozen=True):
    """How a player left the game."""

    cause: str  # "lynch", "autolynch", "brutal", "bond", "gm", or the order that did it
    phase: Phase
    cycle: int


class PatientStay(Struct, frozen=True):
    """A patient's time with their Doctor, from the night of the rescue to the end of the next."""

    night: int
    heal: Order
    attack: Order | None = None
    attackers: frozenset[str] = frozenset()


class State:
    """All that a replay knows of the game so far, with players named by seat.

    The state holds secrets, so the public count never gets it.
    """

    def __init__(self, game: Game, roster: Roster) -> None:
        self.game, self.rules, self.roster = game, game.rules, roster
        self.announced = Announcement(game, 0, {}, {})  # what the GM has told of the cycle under way
        # The players who live on in this cycle only because the GM's announcements say so. Each has the
        # cause that would have killed them, and the sign that they are alive.
        self.survivors: dict[str, tuple[str, SignOfLife]] = {}
        self.draws = Draws(game.seed, game.file)
        self.post = -1  # how far the replay has come, which decides who holds each seat
        self.knows_roles = bool(game.roles)
        self.roles = {seat: set(game.roles.get(seat, ())) for seat in game.players}
        self.modifiers = dict(game.modifiers)
        # By (seat, power): the night of each time that a power which takes no order has worked.
        self.passive_uses: dict[tuple[str, str], list[int]] = {}
        self.night_deadline: datetime | None = None  # of the cycle under way
        self.alive = set(game.players)
        self.fates: dict[str, Fate] = {}
        self.died_by_day: set[tuple[int, str]] = set()  # (day, seat) for each mid-day death already applied
        self.missed: dict[str, int] = {}  # how many votes each seat has missed
        self.missed_by: dict[str, str] = {}  # the occupant who missed those votes; a sub starts with none
        self.used: dict[str, list[AcceptedOrder]] = {seat: [] for seat in game.players}
        self.spent: set[tuple[str, str]] = set()  # (seat, use) for each ability that a player has lost
        self.votes: dict[int, dict[str, str]] = {}  # each closed day's final votes
        # `silenced` and `effects` are for the coming or current day. Dusk clears all but lasting effects.
        self.silenced: set[str] = set()
        self.effects: list[Effect] = []
        self.barred: dict[tuple[str, int], str] = {}  # why a seat can give no orders in a cycle
        self.extra_uses: dict[tuple[str, str], int] = {}  # by (seat, use): the uses that a Robber has stolen
        self.today: list[Order] = []  # the latest day's orders that worked
        self.answers: dict[Order, str] = {}  # the answer to each scan in `today`
        self.packs = {seat: pack for pack, members in game.packs.items() for seat in members}
        self.sides: dict[str, str] = {}  # the team that a player has chosen to win with
        self.masters: dict[str, tuple[str, str]] = {}  # by apprentice: the master, and the master's calling
        # Like `masters`, for the apprentices who have succeeded their masters and have not yet been told.
        self.heirs: dict[str, tuple[str, str]] = {}
        self.patients: dict[str, PatientStay] = {}
        self.revived: set[str] = set()  # the players whom an order has brought back
        self._held_cache: dict[frozenset[str], dict[str, Role]] = {}
        self._parts: dict[object, Any] = {}

    def part(self, kind: Callable[["State"], Part]) -> Part:
        """Return this replay's only instance of `kind`, a class that keeps some state of its own."""
        if kind not in self._parts:
            self._parts[kind] = kind(self)
        return cast(Part, self._parts[kind])

    def begin_cycle(self, number: int, announced: Announcement) -> None:
        """Take up the rules in force on day and night `number`, and what the GM has told of that cycle."""
        self.announced, self.survivors = announced, {}
        if (rules := self.game.rules_on(number)) is not self.rules:
            self.rules, self._held_cache = rules, {}

    def name(self, seat: str) -> str:
        """Return the name of the player who holds the seat at this point of the replay."""
        return self.roster.occupant(seat, self.post)

    def has(self, seat: str, *roles: str) -> bool:
        """Whether the player holds any of these roles."""
        return not self.held(seat).keys().isdisjoint(roles)

    def held(self, seat: str) -> dict[str, Role]:
        """Return the player's roles, including the roles that those count as, and any default role."""
        own = frozenset(self.roles[seat])
        if own not in self._held_cache:
            self._held_cache[own] = self.rules.with_implied_roles(own)
        return self._held_cache[own]

    def calling(self, seat: str) -> str:
        """Return the player's main role, or else the book's default role, which may be empty."""
        held, default = self.held(seat), self.rules.default_role
        general = {role.counts_as for role in held.values() if role.kind != TRAIT}
        main = [name for name, role in held.items() if role.kind == "calling" and name not in general]
        return min(main, key=lambda name: name == default, default=default)

    def can(self, seat: str, ability: Ability) -> bool:
        """Whether the player has a role that gives the ability. Without [roles], the GM's word is taken."""
        return not (self.knows_roles and ability.roles) or self.has(seat, *ability.roles)

    def take_role(self, seat: str, role: str) -> None:
        """Give the player a role. Unless it is a trait, it replaces any other role of its kind."""
        rules, kind = self.rules, self.rules.roles[role].kind
        kept = self.roles[seat]
        if kind != TRAIT:
            kept = kept.difference(
                own for own in kept for each in rules.lineage(own) if rules.roles[each].kind == kind
            )
        self.roles[seat] = kept | {role}

    def holders(self, *roles: str) -> set[str]:
        """Return the players, living or dead, who have any of these roles."""
        return {seat for seat in self.roles if self.has(seat, *roles)}

    def living(self, *roles: str) -> set[str]:
        return self.holders(*roles) & self.alive

    def is_hidden(self, seat: str) -> bool:
        """Whether the player is a patient who can be attacked only through their Doctor."""
        stay = self.patients.get(seat)
        return stay is not None and self.rules.abilities[stay.heal.use].patient == "hides"

    def kill(self, seat: str, fate: Fate) -> None:
        if seat in self.alive:
            self.alive.remove(seat)
            self.fates[seat] = fate

    def revive(self, seat: str) -> None:
        self.alive.add(seat)
        self.fates.pop(seat, None)

    @contextmanager
    def before_dusk(self, day: int) -> Iterator[None]:
        """Count the players who died on that day as alive, for the length of the `with` block."""
        fallen = {seat for seat, fate in self.fates.items() if (fate.phase, fate.cycle) == ("day", day)}
        self.alive |= fallen
        try:
            yield
        finally:
            self.alive -= fallen

    def uses(self, seat: str, use: str) -> Iterator[AcceptedOrder]:
        return (used for used in self.used[seat] if used.order.use == use)

    def uses_left(self, seat: str, use: str, before: int | None = None) -> int | None:
        """Return how many more times the player may use the ability, or None if there is no limit.

        With `before`, uses from that cycle on are not counted.
        """
        limit = self.rules.abilities[use].uses
        used = sum(before is None or used.cycle < before for used in self.uses(seat, use))
        return None if limit is None else limit + self.extra_uses.get((seat, use), 0) - used

    def in_cycle(self, seat: str, cycle: int) -> Iterator[AcceptedOrder]:
        """Return the player's accepted orders of the cycle under way, latest first."""
        return takewhile(lambda used: used.cycle == cycle, reversed(self.used[seat]))

    def day_orders(self, cycle: int, *uses: str) -> list[Order]:
        """Return everyone's accepted day orders of these kinds in the cycle under way."""
        everyone = (used for seat in sorted(self.used) for used in self.in_cycle(seat, cycle))
        return [used.order for used in everyone if used.phase == "day" and used.order.use in uses]

    def refund(self, order: Order, cycle: int) -> None:
        """Treat an accepted order as never given."""
        self.used[order.by] = [u for u in self.used[order.by] if (u.cycle, u.order.use) != (cycle, order.use)]
