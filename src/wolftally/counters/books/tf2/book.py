"""The order of the night: boosts, blocks, redirects, protection, kills, information."""

from ....data.game import Order
from ...day.weights import Effect
from ...night.book import Book, Victory
from ...night.tonight import Tonight
from ...state import State
from . import fire, lookouts, meddling
from .bases import Bases
from .fray import FACTION_KILLS, HEALS, KILLS, LOOKS, Fray
from .mafia import Mafia
from .snipers import Snipers
from .spies import Spies

# An order that strengthens another stands for both if it has a target, and the other is not typed.
_STRENGTHENS = {"ubercharge": HEALS, "crit-canteen": FACTION_KILLS}


class TeamFortress(Book):
    def __init__(self, state: State) -> None:
        super().__init__(state)
        self._medics, self._snipers, self._spies = fire.Medics(state), Snipers(state), Spies(state)
        self._bases, self._mafia = Bases(state), Mafia(state)
        self._fray = Fray([])
        self._delayed: list[Order] = []
        self._unreported: list[lookouts.Sighting] = []

    def nightfall(self, tonight: Tonight) -> None:
        """What the Bat held back lands first, so that the victim of a kill gives no orders."""
        self._fray = Fray([order for order in self._delayed if not _kills(order)])
        fire.defend(tonight, tonight.by_day("sandvich"))
        for order in filter(_kills, self._delayed):
            if order.on in self.state.alive:
                tonight.note(f"{tonight.label(order)} was delayed, and lands as the day ends.")
                fire.strike(tonight, self._fray, order)
        for sighting in self._unreported:
            lookouts.report(tonight, sighting)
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
            or self._spies.objection(order)
            or self._bases.objection(order)
            or self._mafia.objection(order)
            or fire.sandvich_objection(self.state, order)
        )

    def play(self, tonight: Tonight) -> None:
        fray = self._fray
        tonight.orders += self._snipers.shots(tonight.number)
        active = {order.by for order in tonight.orders}
        runners = {order.by for order in tonight.given("fast-running")}
        models = self._spies.models(tonight)
        tonight.step("Boosts")
        unblockable_kill = self._mafia.prepare(tonight, fray)
        self._bases.hasten(tonight, fray)
        meddling.boost(tonight, fray)
        tonight.step("Blocks")
        meddling.block(tonight, fray, unblockable_kill)
        tonight.step("Redirects")
        meddling.redirect(tonight, fray)
        self._delayed = meddling.delay(tonight, fray)
        tonight.step("Protection")
        fire.defend(tonight, [*tonight.by_day("double-jump"), *tonight.given("sandvich", "uber-canteen")])
        self._bases.shelter(tonight)
        self._medics.heal(tonight, fray)
        tonight.step("Kills")
        for order in filter(_kills, tonight.orders):
            fire.strike(tonight, fray, order)
        lookouts.expose_scouts(tonight, fray, runners)
        tonight.step("Information")
        self._inform(tonight, fray)
        tonight.step("Dawn")
        self._touch_the_vote(tonight, fray)
        self._snipers.dawn(tonight, fray)
        self._spies.dawn(tonight, fray, active, models)
        self._bases.dawn(tonight, fray)
        self._mafia.dawn(tonight, fray)

    def victory(self) -> Victory | None:
        mafia = self.holders("mafia")
        if not mafia:
            return None
        if not mafia & self.state.alive:
            return Victory("the town", self.state.roles.keys() - mafia)
        return Victory("the mafia", mafia) if self.outnumber(mafia) else None

    def _inform(self, tonight: Tonight, fray: Fray) -> None:
        sightings = [lookouts.look(fray, move) for move in fray.moves if move.use in LOOKS]
        self._unreported = [sighting for sighting in sightings if sighting.order in self._delayed]
        for sighting in sightings:
            if sighting not in self._unreported:
                lookouts.report(tonight, sighting)

    def _touch_the_vote(self, tonight: Tonight, fray: Fray) -> None:
        lookouts.rocket_jumps(tonight, fray)
        for order in tonight.given("sydney-sleeper"):
            self.state.effects.append(Effect("power", str(order.on), -1, order.use, order.by))
            tonight.note(f"{tonight.name(str(order.on))} has 1 less vote power in the next day.")
        for order in tonight.given("stickybomb"):
            self.state.bombs.setdefault(order.by, set()).add(str(order.on))
            tonight.note(f"{tonight.name(str(order.on))} carries {tonight.name(order.by)}'s stickybomb.")


def _kills(order: Order) -> bool:
    return order.use in KILLS and order.on is not None
