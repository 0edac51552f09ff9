"""What is peculiar to Team Fortress 2 Mafia. Its larger parts have a module each."""

from collections.abc import Iterable

from msgspec.structs import replace

from ....data.book import Ability
from ....data.game import Order
from ....data.results.tally import Flag
from ...day.weights import Effect
from ...night.attacks import attack
from ...night.information import sighting
from ...night.tonight import Act, Tonight, blow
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
        self._bombs: dict[str, set[str]] = {}  # each Demoman, and who carries his bombs
        self._blasts: list[Act] = []  # today's `detonate`, once on each carrier

    def objection(self, order: Order, cycle: int, by_day: bool) -> str | None:
        state = self.state
        if order.use == "eyelander" and order.on and by_day:
            return "with a target it is a night order, and belongs under [night.N]"
        if order.use == "detonate" and order.by not in self._bombs:
            return f"{state.name(order.by)} has placed no bombs"
        given_away = order.use == "sandvich" and state.knows_roles and order.on not in (None, order.by)
        if given_away and not {order.by, order.on} <= state.holders("mafia"):
            return "only a mafia Heavy can give it away, and only to his own faction"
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
        for carrier in sorted(self._bombs.pop(order.by)) if order.use == "detonate" else ():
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
            plain = _STRENGTHENS.get(order.use)
            alone = plain and not any(other.by == order.by and other.use in plain for other in orders)
            barred = self.state.rules.abilities[order.use].not_on
            if plain and alone and order.on and not self.state.has(order.on, *barred):
                gathered += (
                    [] if self.objection(order, night, False) else [Order(order.by, plain[0], order.on)]
                )
            gathered.append(order)
        return gathered

    def prepare(self, tonight: Tonight) -> None:
        tonight.acts += self._snipers.shots(tonight.number)
        # A Scout's life depends on what he sees only if two harmful abilities are in play.
        at_risk = tonight.given("fast-running") and sum(map(is_harmful, tonight.hits())) > 1
        tonight.every_turn_matters = bool(self._spies.disguises or at_risk)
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
        nights, run = {used.cycle for used in self.state.uses(act.by, act.use)}, 1
        while tonight.number - act.late - run in nights:
            run += 1
        self.state.effects.append(Effect("added", act.by, 2 * run - 1, act.use, act.by))
        tonight.note(f"{tonight.name(act.by)} starts the next day with a total of {2 * run - 1}.")

    def _expose_scouts(self, tonight: Tonight) -> None:
        """A Scout who tried to track, and saw nothing, dies of two harmful abilities."""
        for act in tonight.acts:
            ran = act.use == "fast-running" and act.ability.script and not act.late
            if (
                ran
                and act.by in self.state.alive
                and (act.status in ("dropped", "failed") or not sighting(tonight, act))
            ):
                tonight.note(f"{tonight.name(act.by)} learns nothing by running, and is exposed.")
                if harm_to(tonight, act.by) > 1:
                    # It is not his own doing, so a boost on him doesn't make it pierce.
                    attack(tonight, replace(blow(act.by, "exposure", act.by), late=True), act.by)
