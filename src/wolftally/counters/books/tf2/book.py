"""The rules of Team Fortress 2 Mafia, and the order in which its night runs."""

from collections.abc import Iterable

from msgspec.structs import replace

from ....data.game import Order
from ....data.tally import Flag
from ...book import Book, Victory
from ...day.secret_day import Outcome, SecretDay, Settled
from ...day.weights import Effect
from ...night.tonight import Tonight
from ...state import State
from . import kills, votes, watchers
from .bases import Bases
from .blocks_and_redirects import block, boost, delay, redirect
from .mafia import Mafia
from .night_state import FACTION_KILLS, HEALS, KILLS, LOOKS, NightState
from .snipers import Snipers
from .spies import Spies

# Typed with a target and without the order that it strengthens, each of these implies that order.
_STRENGTHENS = {"ubercharge": HEALS, "crit-canteen": FACTION_KILLS}
# The votes that a player gets for voting for someone whom a Heavy guards.
_BACKLASH = {"sasha": 1, "natascha": 2}


class TeamFortress(Book):
    def __init__(self, state: State) -> None:
        super().__init__(state)
        self._medics, self._snipers, self._spies = kills.Medics(state), Snipers(state), Spies(state)
        self._bases, self._mafia = Bases(state), Mafia(state)
        self._night = NightState([])
        self._delayed: list[Order] = []
        self._unreported: list[watchers.Sighting] = []
        self._bombs: dict[str, set[str]] = {}  # each Demoman, and who carries his bombs
        self._blasts: list[Order] = []  # today's `detonate`, once on each carrier

    def day_objection(self, order: Order, day: int) -> str | None:
        match order.use:
            case "eyelander" if order.on:
                return "with a target it is a night order, and belongs under [night.N]"
            case "jarate" if order.post is None:
                return "it needs the post as of which it was thrown, as post = 57"
            case "detonate" if order.by not in self._bombs:
                return f"{self.state.name(order.by)} has placed no bombs"
            case "check":
                return self._spies.objection(order)
        return self._bases.day_objection(order, day)

    def open_day(self, first: list[Order], day: int) -> Iterable[Flag]:
        return self._bases.let_in(first, day)

    def take_day_order(self, order: Order) -> None:
        if backlash := _BACKLASH.get(order.use):
            self.state.effects.append(Effect("backlash", str(order.on), backlash, order.use, order.by))
        if order.use in ("natascha", "double-jump"):
            self.state.effects.append(Effect("double", order.by, 1, order.use, order.by))
        if order.use == "detonate":
            for carrier in sorted(self._bombs.pop(order.by)):
                self.state.effects.append(Effect("power", carrier, -1, order.use, order.by))
                self._blasts.append(replace(order, on=carrier))

    def change_votes(self, today: SecretDay, outcome: Outcome, settled: Settled) -> None:
        votes.degreaser(today, outcome)
        votes.jarate(today, outcome, settled)

    def nightfall(self, tonight: Tonight) -> None:
        """Kills that the Bat delayed land first, so their victims give no orders."""
        self._night = NightState([order for order in self._delayed if not _is_kill(order)])
        kills.defend(tonight, tonight.by_day("sandvich"))
        for order in filter(_is_kill, self._delayed):
            if order.on in self.state.alive:
                tonight.note(f"{tonight.label(order)} was delayed, and lands as the day ends.")
                kills.strike(tonight, self._night, order)
        for sighting in self._unreported:
            watchers.report(tonight, sighting)
        self._bases.nightfall(tonight)
        self._snipers.nightfall(tonight)
        self._spies.nightfall(tonight)

    def gather(self, tonight: Tonight) -> list[Order]:
        typed, orders = tonight.facts.orders, []
        for order in typed:
            plain = _STRENGTHENS.get(order.use)
            alone = plain and not any(other.by == order.by and other.use in plain for other in typed)
            if plain and alone and order.on and not self.objection(tonight, order):
                orders.append(Order(order.by, plain[0], order.on))
            orders.append(order)
        return orders

    def objection(self, tonight: Tonight, order: Order) -> str | None:
        return (
            self._medics.objection(order)
            or self._snipers.objection(order, tonight.number)
            or self._bases.objection(order)
            or self._spies.objection(order)
            or self._mafia.objection(order)
            or kills.sandvich_objection(self.state, order)
        )

    def play(self, tonight: Tonight) -> None:
        night = self._night
        night.disguised = bool(self._spies.disguises)
        tonight.orders += self._snipers.shots(tonight.number)
        active = {order.by for order in tonight.orders}
        runners = {order.by for order in tonight.given("fast-running")}
        models = self._spies.models(tonight)
        tonight.step("Boosts")
        unblockable_kill = self._mafia.prepare(tonight, night)
        self._bases.teleport(tonight, night)
        boost(tonight, night)
        tonight.step("Blocks")
        block(tonight, night, self._blasts, unblockable_kill)
        self._blasts = []
        tonight.step("Redirects")
        redirect(tonight, night)
        self._delayed = delay(tonight, night)
        tonight.step("Protection")
        kills.defend(tonight, [*tonight.by_day("double-jump"), *tonight.given("sandvich", "uber-canteen")])
        self._bases.shelter(tonight)
        self._medics.heal(tonight, night)
        tonight.step("Kills")
        for order in filter(_is_kill, tonight.orders):
            kills.strike(tonight, night, order)
        watchers.expose_scouts(tonight, night, runners)
        tonight.step("Information")
        self._inform(tonight, night)
        tonight.step("Dawn")
        self._affect_next_vote(tonight, night)
        self._snipers.dawn(tonight, night)
        self._spies.dawn(tonight, night, active, models)
        self._bases.dawn(tonight, night)
        self._mafia.dawn(tonight, night)

    def victory(self) -> Victory | None:
        mafia = self.state.holders("mafia")
        if not mafia:
            return None
        if not mafia & self.state.alive:
            return Victory("the town", self.state.roles.keys() - mafia)
        return Victory("the mafia", mafia) if self.has_parity(mafia) else None

    def _inform(self, tonight: Tonight, night: NightState) -> None:
        sightings = [watchers.look(night, move) for move in night.moves if move.use in LOOKS]
        self._unreported = [sighting for sighting in sightings if sighting.order in self._delayed]
        for sighting in sightings:
            if sighting not in self._unreported:
                watchers.report(tonight, sighting)

    def _affect_next_vote(self, tonight: Tonight, night: NightState) -> None:
        watchers.rocket_jumps(tonight, night)
        for order in tonight.given("sydney-sleeper"):
            self.state.effects.append(Effect("power", str(order.on), -1, order.use, order.by))
            tonight.note(f"{tonight.name(str(order.on))} has 1 less vote power in the next day.")
        for order in tonight.given("stickybomb"):
            self._bombs.setdefault(order.by, set()).add(str(order.on))
            tonight.note(f"{tonight.name(str(order.on))} carries {tonight.name(order.by)}'s stickybomb.")


def _is_kill(order: Order) -> bool:
    return order.use in KILLS and order.on is not None
