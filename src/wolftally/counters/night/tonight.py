"""The working state of one night: the acts (accepted orders) in play, and what they have done so far."""

from collections import defaultdict
from collections.abc import Collection
from typing import Literal

from msgspec import Struct, field
from msgspec.structs import replace

from ...data.book import Ability
from ...data.game import Order
from ...data.results.tally import Flag
from ..orders.limits import refusal_flag
from ..state import Fate, State
from .dice import Dice
from .journal import Journal

# The effects that can stop, postpone or retarget another player's act.
MEDDLING = ("block", "delay", "redirect", "deflect", "swap")


class Act(Struct, eq=False):
    """An order on its way through the night."""

    order: Order  # with its target after any redirect
    ability: Ability
    # True if the order was given by day or on an earlier night, so that the MEDDLING effects can't touch it.
    late: bool = False
    # A "failed" act lost its roll or met an ascetic, a "held" act is delayed, and a "dropped" act is void.
    status: Literal["waiting", "done", "failed", "held", "dropped"] = "waiting"
    immune: set[str] = field(default_factory=set)  # the effects that don't work on this act
    attackers: frozenset[str] = frozenset()  # the pack members who carry out a shared order
    unseen: bool = False  # True if hidden from watchers, trackers and spies
    aimed_at: str | None = None  # the target that the giver named, if a swap has changed it since
    powers: tuple[str, ...] = ()  # the giver's modifiers, such as "ninja", that this kill uses up
    is_spent: bool = False  # True if the act counts as a use even though it was dropped
    sighting: set[str] | None = None  # what a delayed watcher or tracker saw on the night of the order

    @property
    def by(self) -> str:
        return self.order.by

    @property
    def use(self) -> str:
        return self.order.use

    @property
    def on(self) -> str:
        """The target's seat, or the giver's own if the order names no player."""
        return self.order.on if self.order.on and self.ability.names_player else self.by

    @property
    def targets(self) -> set[str]:
        """The seats that the act goes to: its target, and any second target."""
        return {self.on, self.order.other} if self.order.other and self.ability.takes_two else {self.on}

    @property
    def is_visit(self) -> bool:
        """Whether the act goes to its target, and so can be seen or redirected."""
        stays_home = self.ability.optional_target and self.on == self.by
        return bool(self.order.on) and self.ability.names_player and not (self.ability.remote or stays_home)

    @property
    def visitors(self) -> frozenset[str]:
        return self.attackers or frozenset([self.by])

    def does(self, *effects: str) -> bool:
        return any(effect in effects for effect in self.ability.effect)

    def concerns(self, kill: "Act") -> bool:
        """Whether this act's ability applies to that kind of kill."""
        return not self.ability.kills or kill.use in self.ability.kills


class NightMemory:
    """What one night leaves to the next."""

    def __init__(self, _: State) -> None:
        self.delayed: list[Act] = []
        # Orders that strike if their giver is killed, and lists of standing orders. Both are by (seat, use).
        self.revenge: dict[tuple[str, str], Order] = {}
        self.standing: dict[tuple[str, str], list[Order]] = {}
        # (bound player, partner's death) for each death that a bond has already passed on.
        self.shared_deaths: set[tuple[str, Fate]] = set()


class Tonight(Journal):
    """One night in progress. The functions that resolve the night all read and change this object."""

    def __init__(self, state: State, number: int, report: bool) -> None:
        super().__init__(state)
        self.state, self.number, self.name = state, number, state.name
        self.report = report  # if False, no messages are wanted, so draws that only affect them are skipped
        self.rules = state.rules
        self.facts = state.game.night_facts(number)
        self.memory = state.part(NightMemory)
        self.dice = Dice(state, number, for_gm=report)
        self.acts: list[Act] = []
        self.carried_over: list[Order] = []  # the standing and revenge orders that are in force tonight
        self.flags: list[Flag] = []
        self.owed: list[tuple[str, set[str]]] = []  # each expected order that nobody gave, and who could have
        self.warnings: list[str] = []
        self.immune: dict[str, set[str]] = defaultdict(set)  # the effects that each player's acts shrug off
        self.blocked: dict[str, Act] = {}  # each blocked player, and the first act that blocked them
        self.delayed: set[str] = set()  # the players whose orders are delayed
        self.away: set[str] = set()  # the players who commute, and whom no order reaches
        self.hiding: dict[str, Act] = {}  # each player who hides behind another, and the act by which they do
        self.frames: dict[str, dict[str, str]] = {}  # for each framed player, what each scan of them answers
        self.redirects: list[Act] = []  # the redirects and deflections that are in force
        # A book's script sets this if the new target of any redirected act could change the game.
        self.every_redirect_matters = False
        self.shields: dict[str, list[Act]] = defaultdict(list)  # the protections on each player
        self.attacks: list[Act] = []  # the kills that were attempted, unless an arrest stopped them
        self.landed: list[Act] = []  # the kills that got through every defence
        self.saved: set[str] = set()  # the players whom a protection saved
        self.warded: set[str] = set()  # the players whose blessing or curse has worked tonight
        self.dead: dict[str, Act] = {}  # each player killed tonight, and the act that killed them
        self.claims: list[tuple[Act, str]] = []  # scans that found an apprentice, with the scanner's calling
        self.won_before = False  # True if the game was already won at nightfall
        self.silenced: set[str] = set()
        self.turned: set[str] = set()  # the players who were converted to another role
        self.revived: set[str] = set()

    def tell(self, seat: str, text: str, answer: str | None = None) -> None:
        """Add text to a player's private message, unless the player was dead before tonight."""
        if text and (seat in self.state.alive or seat in self.dead):
            super().tell(seat, text, answer)

    def label(self, act: Act | Order) -> str:
        """Return the order in words for the log, such as "Ada's hunt on Pike"."""
        order = act.order if isinstance(act, Act) else act
        targets = " and ".join(self.name(seat) for seat in (order.on, order.other) if seat)
        return f"{self.name(order.by)}'s {self.rules.noun_for(order.use)}" + (
            f" on {targets}" if targets else ""
        )

    def waiting(self) -> list[Act]:
        return [act for act in self.acts if act.status == "waiting"]

    def given(self, *uses: str) -> list[Act]:
        """Return the acts of these scripted abilities that have worked tonight, or still may."""
        return [
            a for a in self.acts if a.use in uses and a.ability.script and a.status in ("waiting", "done")
        ]

    def moves(self) -> list[Act]:
        """Return the visits that set out tonight, even those whose effect is delayed."""
        return [act for act in self.acts if act.is_visit and not act.late and act.status != "dropped"]

    def hits(self) -> list[Act]:
        """Return the visits that reach their targets tonight."""
        return [act for act in self.acts if act.is_visit and act.status in ("waiting", "done")]

    def resists(self, act: Act, effect: str) -> bool:
        """Whether the act is immune to this effect."""
        if effect in act.immune:
            return True
        return effect in MEDDLING if act.late else effect in self.immune[act.by]

    def custody(self, seat: str) -> Act | None:
        """Return the arrest that holds the player, if there is one."""
        return next((shield for shield in self.shields[seat] if shield.does("arrest")), None)

    def drop(self, act: Act, why: str, *, is_spent: bool = False) -> None:
        """Cancel an order that was allowed, and log why. Unless it `is_spent`, the order counts as unused."""
        act.is_spent = is_spent
        self._withdraw(act)
        self.note(f"{self.label(act)} comes to nothing: {why}.")

    def refuse(self, act: Act, why: str) -> None:
        """Cancel an order that has turned out to be invalid, and flag it for the GM."""
        self._withdraw(act)
        self.flags.append(refusal_flag(self.state, act.order, why))

    def retarget(self, act: Act, seat: str, cause: Act) -> None:
        self.note(f"{self.label(cause)} sends {self.label(act)} to {self.name(seat)}.")
        act.order = replace(act.order, on=seat)

    def protect(self, seats: Collection[str], cause: Act) -> None:
        verb = "covers" if cause.use == "protect" else "protects"
        self.note(f"{self.name(cause.by)}'s {self.rules.noun_for(cause.use)} {verb} {self.listed(seats)}.")
        for seat in seats:
            self.shields[seat].append(cause)

    def kill(self, seat: str, cause: Act) -> None:
        """Kill the player, unless the GM's announcements have them living through this night."""
        # A pack's order stands when its sender is dead, and the kill is then that of those who went.
        killers = cause.attackers if cause.attackers and cause.by not in cause.attackers else [cause.by]
        state, killer = self.state, f"{self.listed(killers)}'s {self.rules.noun_for(cause.use)}"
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
        if not (act.late or act.is_spent):
            self.state.refund(act.order, self.number)


def unordered_kill(by: str, cause: str, on: str | None = None) -> Act:
    """Return an act for a kill that no order asked for, such as a death by a bond."""
    return Act(Order(by, cause, on), Ability("night", ("kill",)))
