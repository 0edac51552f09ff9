"""The script for Team Fortress 2 Mafia. Bases, canteens, Medics, Snipers and Spies have a module each."""

from collections.abc import Iterable

from msgspec.structs import replace

from ....data.book import Ability
from ....data.game import Order
from ....data.results.tally import Flag
from ...day.weights import Effect
from ...night.attacks import attack
from ...night.information import sighting
from ...night.tonight import Act, Tonight, unordered_kill
from ...state import State
from ..hooks import Script
from .bases import Bases
from .canteens import Canteens
from .medics import CHARGE, Medics, harm_to, is_harmful
from .snipers import Snipers
from .spies import Spies

# Typed with a target and without the order that it strengthens, each of these implies that order.
_STRENGTHENS = {"ubercharge": tuple(CHARGE), "crit-canteen": ("kill", "eyelander")}


class BookScript(Script):
    def __init__(self, state: State) -> None:
        super().__init__(state)
        self._medics, self._snipers, self._spies = Medics(state), Snipers(state), Spies(state)
        self._bases, self._canteens = Bases(state), Canteens(state)
        self._bombs: dict[str, set[str]] = {}  # each Demoman, and the players who carry their bombs
        self._blasts: list[Act] = []  # a block for tonight on each carrier of a bomb detonated today

    def objection(self, order: Order, cycle: int, by_day: bool) -> str | None:
        state = self.state
        if order.use == "eyelander" and order.on and by_day:
            return "with a target it is a night order"
        if order.use == "detonate" and order.by not in self._bombs:
            return f"{state.name(order.by)} has placed no bombs"
        given_away = order.use == "sandvich" and state.knows_roles and order.on not in (None, order.by)
        if given_away and not {order.by, order.on} <= state.holders("mafia"):
            return "only a mafia Heavy can give it away, and only to their own faction"
        return (
            self._medics.objection(order)
            or self._snipers.objection(order, cycle)
            or (self._bases.day_objection(order, cycle) if by_day else self._bases.objection(order))
            or self._spies.objection(order)
            or self._canteens.objection(order)
        )

    def open_day(self, first: list[Order], day: int) -> Iterable[Flag]:
        return self._bases.let_in(first, day)

    def take_day_order(self, order: Order) -> None:
        if order.use != "detonate":
            return
        for carrier in sorted(self._bombs.pop(order.by)):
            self.state.effects.append(Effect("power", carrier, -1, order.use, order.by))
            self._blasts.append(Act(replace(order, on=carrier), Ability("night", ("block",)), late=True))

    def reading(self, order: Order) -> str | None:
        return self._spies.looks_like(str(order.on))

    def nightfall(self, tonight: Tonight) -> None:
        tonight.acts, self._blasts = [*self._blasts, *tonight.acts], []
        self._bases.nightfall(tonight)
        self._snipers.nightfall(tonight)
        self._spies.nightfall(tonight)

    def gather(self, orders: list[Order], night: int) -> list[Order]:
        gathered = []
        for order in orders:
            if implied := self._implied_order(order, orders, night):
                gathered.append(implied)
            gathered.append(order)
        return gathered

    def _implied_order(self, order: Order, orders: list[Order], night: int) -> Order | None:
        """Return the heal or kill that an ÜberCharge or a crit canteen implies, if it was sent alone."""
        not_on = self.state.rules.abilities[order.use].not_on
        strengthened = _STRENGTHENS.get(order.use)
        if not strengthened or not order.on:
            return None
        if any(other.by == order.by and other.use in strengthened for other in orders):
            return None
        if self.state.has(order.on, *not_on) or self.objection(order, night, by_day=False):
            return None
        return Order(order.by, strengthened[0], order.on)

    def prepare(self, tonight: Tonight) -> None:
        tonight.acts += self._snipers.shots(tonight.number)
        # A Scout's life depends on what they see only if two harmful abilities are in play.
        at_risk = tonight.given("fast-running") and sum(map(is_harmful, tonight.hits())) > 1
        tonight.every_redirect_matters = bool(self._spies.disguises or at_risk)
        self._spies.prepare(tonight)
        self._canteens.prepare(tonight)
        self._bases.teleport(tonight)

    def targets_known(self, tonight: Tonight) -> None:
        self._bases.shelter(tonight)

    def perform(self, tonight: Tonight, act: Act) -> bool:
        if act.use in CHARGE:
            self._medics.heal(tonight, act)
        elif act.use == "ubercharge" and all(heal.by != act.by for heal in tonight.given(*CHARGE)):
            tonight.refuse(act, "it needs a patient, or a medi-gun or vaccinator order as well")
        elif act.use.endswith("-canteen"):
            self._canteens.drink(tonight, act)
        elif act.use == "stickybomb":
            self._bombs.setdefault(act.by, set()).add(act.on)
            tonight.note(f"{tonight.name(act.on)} carries {tonight.name(act.by)}'s stickybomb.")
        elif act.use == "rocket-launcher":
            self._rocket_jump(tonight, act)
        return act.use in (*CHARGE, "ubercharge")

    def saved(self, tonight: Tonight, kill: Act, shield: Act) -> None:
        if shield.use in CHARGE and not self.state.has(shield.by, "mafia") and kill.by != kill.on:
            medic = tonight.name(shield.by)
            tonight.tell(kill.by, f"Your kill was prevented by a Medic: {medic}.", medic)

    def dawn(self, tonight: Tonight) -> None:
        self._expose_scouts(tonight)
        for act in tonight.given("rocket-launcher", "liberty-launcher", "fast-running"):
            if self.state.has(act.by, "mafia"):
                tonight.tell(act.by, f"{tonight.name(act.on)} is the {self._spies.looks_like(act.on)}.")
        for part in (self._snipers, self._spies, self._bases, self._canteens):
            part.dawn(tonight)

    def _rocket_jump(self, tonight: Tonight, act: Act) -> None:
        """Start the Soldier's next day with votes on them: 1, 3, 5 and so on for nights in a row."""
        nights_used = {used.cycle for used in self.state.uses(act.by, act.use)}
        ordered_on = tonight.number - 1 if act.late else tonight.number
        streak = 1
        while ordered_on - streak in nights_used:
            streak += 1
        votes = 2 * streak - 1
        self.state.effects.append(Effect("added", act.by, votes, act.use, act.by))
        tonight.note(f"{tonight.name(act.by)} starts the next day with a total of {votes}.")

    def _expose_scouts(self, tonight: Tonight) -> None:
        """Attack each Scout who tried to track, saw nothing, and was hit by two or more harmful abilities."""
        for act in tonight.acts:
            ran_tonight = act.use == "fast-running" and act.ability.script and not act.late
            if not ran_tonight or act.by not in self.state.alive:
                continue
            if act.status in ("dropped", "failed") or not sighting(tonight, act):
                tonight.note(f"{tonight.name(act.by)} learns nothing by running, and is exposed.")
                if harm_to(tonight, act.by) > 1:
                    # The kill is not the Scout's own doing. As a late act, it gains nothing from their boost.
                    exposure = replace(unordered_kill(act.by, "exposure", act.by), late=True)
                    attack(tonight, exposure, act.by)
