"""One night in progress: its acts, and what they have done so far."""

from collections import defaultdict
from collections.abc import Collection
from typing import Literal

from msgspec import Struct, field
from msgspec.structs import replace

from ...data.book import Ability
from ...data.game import Order
from ...data.results.tally import Flag
from ..orders.limits import refused
from ..state import Fate, State
from .dice import Dice
from .journal import Journal

MEDDLING = ("block", "delay", "redirect", "deflect")


class Act(Struct, eq=False):
    """An order on its way through the night."""

    order: Order  # with its target after any redirect
    ability: Ability
    late: bool = False  # from the day or from last night, so nothing can stop or turn it now
    status: Literal["waiting", "done", "failed", "held", "dropped"] = "waiting"
    immune: set[str] = field(default_factory=set)  # to these effects
    attackers: frozenset[str] = frozenset()  # who carry it out, where that is not just its giver
    unseen: bool = False
    sighting: set[str] | None = None  # what a watcher or tracker saw

    @property
    def by(self) -> str:
        return self.order.by

    @property
    def use(self) -> str:
        return self.order.use

    @property
    def on(self) -> str:
        """The target. An order with none is on its giver."""
        return self.order.on if self.order.on and self.ability.names_player else self.by

    @property
    def is_visit(self) -> bool:
        stays_home = self.ability.optional_target and self.on == self.by
        return bool(self.order.on) and self.ability.names_player and not (self.ability.remote or stays_home)

    @property
    def visitors(self) -> frozenset[str]:
        return self.attackers or frozenset([self.by])

    def does(self, *effects: str) -> bool:
        return any(effect in effects for effect in self.ability.effect)

    def concerns(self, kill: "Act") -> bool:
        return not self.ability.kills or kill.use in self.ability.kills


class NightMemory:
    """What one night leaves to the next."""

    def __init__(self, _: State) -> None:
        self.delayed: list[Act] = []
        self.revenge: dict[tuple[str, str], Order] = {}  # by player and kind of order, as is `standing`
        self.standing: dict[tuple[str, str], list[Order]] = {}
        self.shared_falls: set[tuple[str, Fate]] = (
            set()
        )  # each bound player, with each fall that he has shared


class Tonight(Journal):
    def __init__(self, state: State, number: int, report: bool) -> None:
        super().__init__(state)
        self.state, self.number, self.name = state, number, state.name
        self.report = report  # if false, nobody is told anything, and draws for messages are skipped
        self.rules, self.facts, self.memory = (
            state.rules,
            state.game.night_facts(number),
            state.part(NightMemory),
        )
        self.dice = Dice(state, number, for_gm=report)
        self.acts: list[Act] = []
        self.flags: list[Flag] = []
        self.owed: list[tuple[str, set[str]]] = []  # each expected order that nobody gave, and who could have
        self.warnings: list[str] = []
        self.immune: dict[str, set[str]] = defaultdict(set)  # the effects that each player's acts shrug off
        self.blocked: dict[str, Act] = {}
        self.delayed: set[str] = set()
        self.turns: list[Act] = []  # the redirects and deflections that hold
        self.every_turn_matters = False
        self.shields: dict[str, list[Act]] = defaultdict(list)
        self.attacks: list[Act] = []  # the kills that took place
        self.landed: list[Act] = []  # those that got through
        self.saved: set[str] = set()
        self.warded: set[str] = set()  # whose blessing or curse has worked tonight
        self.dead: dict[str, Act] = {}
        self.claims: list[tuple[Act, str]] = []  # scans that found an apprentice, with the scanner's calling
        self.won_before = False
        self.silenced: set[str] = set()
        self.turned: set[str] = set()
        self.revived: set[str] = set()

    def tell(self, seat: str, text: str, answer: str | None = None) -> None:
        if text and (seat in self.state.alive or seat in self.dead):
            super().tell(seat, text, answer)

    def label(self, act: Act | Order) -> str:
        order = act.order if isinstance(act, Act) else act
        return f"{self.name(order.by)}'s {order.use}" + (f" on {self.name(order.on)}" if order.on else "")

    def waiting(self) -> list[Act]:
        return [act for act in self.acts if act.status == "waiting"]

    def given(self, *uses: str) -> list[Act]:
        """The acts of these scripted abilities that have worked tonight, or still may."""
        return [
            a for a in self.acts if a.use in uses and a.ability.script and a.status in ("waiting", "done")
        ]

    def moves(self) -> list[Act]:
        """The visits that set out tonight, even if their effect is delayed."""
        return [act for act in self.acts if act.is_visit and not act.late and act.status != "dropped"]

    def hits(self) -> list[Act]:
        """The visits that reach their targets tonight."""
        return [act for act in self.acts if act.is_visit and act.status in ("waiting", "done")]

    def resists(self, act: Act, effect: str) -> bool:
        return effect in act.immune or (effect in MEDDLING if act.late else effect in self.immune[act.by])

    def custody(self, seat: str) -> Act | None:
        return next((shield for shield in self.shields[seat] if shield.does("arrest")), None)

    def drop(self, act: Act, why: str) -> None:
        """Cancel an order that was allowed. It counts as unused."""
        self._withdraw(act)
        self.note(f"{self.label(act)} comes to nothing: {why}.")

    def refuse(self, act: Act, why: str) -> None:
        self._withdraw(act)
        self.flags.append(refused(self.state, act.order, why))

    def retarget(self, act: Act, seat: str, cause: Act) -> None:
        self.note(f"{self.label(cause)} sends {self.label(act)} to {self.name(seat)}.")
        act.order = replace(act.order, on=seat)

    def protect(self, seats: Collection[str], cause: Act) -> None:
        self.note(f"{self.name(cause.by)}'s {cause.use} protects {self.listed(seats)}.")
        for seat in seats:
            self.shields[seat].append(cause)

    def kill(self, seat: str, cause: Act) -> None:
        """Kill the player, unless the GM's announcements have them living through this night."""
        state, killer = self.state, f"{self.name(cause.by)}'s {cause.use}"
        if seat not in state.alive:
            return
        if sign := state.announced.survives_the_night(seat, state.fates.keys() - self.dead.keys()):
            state.survivors[seat] = f"{killer}, night {self.number}", sign
            self.note(f"{self.name(seat)} would fall to {killer}, but lived on in the thread. That stands.")
        else:
            state.kill(seat, Fate(cause.use, "night", self.number))
            self.dead[seat] = cause
            self.note(f"{self.name(seat)} falls to {killer}.")

    def _withdraw(self, act: Act) -> None:
        act.status = "dropped"
        if not act.late:
            self.state.refund(act.order, self.number)


def blow(by: str, cause: str, on: str | None = None) -> Act:
    """A kill that no order asked for."""
    return Act(Order(by, cause, on), Ability("night", ("kill",)))
