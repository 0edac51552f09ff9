"""Paralysis, revival and victory in Ne-Gok-Sa. Whoever is in the game at nightfall gets to act."""

from collections import Counter

from ....data.game import Order
from ...day.rules.allegiance import stays_loyal
from ...night.book import Book, Victory
from ...night.tonight import Tonight
from ...state import Fate, State
from .visions import PUPPETS, answer_all

_RELICS = ("crystal", "elixir")


class Negoksa(Book):
    fallen = "{} was found paralysed."
    quiet = "Nobody was paralysed in the night."

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self._revived: set[str] = set()
        self._felt: set[tuple[str, Fate]] = set()  # each Vinculum, and the falls that have reached him

    def objection(self, tonight: Tonight, order: Order) -> str | None:
        state, target = self.state, str(order.on)
        match order.use:
            case "vision" | "intuit" if order.on == order.by:
                return "it can't be used on oneself"
            case "herbs" if state.fates[target].cause not in ("lynch", "drink"):
                return f"{state.name(target)} was not paralysed by the water, at a day's vote or by choice"
            case "crystal" | "elixir" if any(
                used.order.use in _RELICS and used.order.use != order.use
                for used in state.in_cycle(order.by, tonight.number)
            ):
                return "the crystal and the elixir can't be used in one night"
            case "paralyze" if state.has(order.by, *PUPPETS) and state.has(target, *PUPPETS):
                return "the puppets choose among the Warriors"
            case "paralyze" | "elixir" if state.has(target, "romantic") and self._held_by_love(order.by):
                return "the Lover will not see the Romantic harmed"
        return None

    def nightfall(self, tonight: Tonight) -> None:
        for seat in sorted(self.living("vinculum") - self.state.game.bonds.keys()):
            tonight.note(
                f"{tonight.name(seat)} is a Vinculum with no entry in [bonds], so is bound to nobody."
            )

    def play(self, tonight: Tonight) -> None:
        state = self.state
        awake = set(state.alive)
        drinkers = sorted(
            s for s, fate in state.fates.items() if fate == Fate("lynch", "day", tonight.number)
        )
        self._pull_bonds(tonight)
        tonight.step("Protection")
        for order in tonight.given("pray"):
            tonight.protect(str(order.on), order)
        for order in tonight.given("crystal"):
            tonight.note(f"{tonight.label(order)} protects everyone.")
        tonight.step("Paralysis")
        for order in self._attacks(tonight):
            self._paralyse(tonight, order)
        for order in tonight.given("drink"):
            tonight.kill(order.by, order)
        tonight.step("Herbs")
        for order in tonight.given("herbs"):
            self._revive(tonight, order)
        tonight.step("Vinculum")
        self._pull_bonds(tonight)
        if tonight.report:
            tonight.step("Information")
            answer_all(tonight, awake, drinkers)
        for order in tonight.given("herbs"):
            tonight.convert(order.by, ["herbalist"])
        for order in tonight.given(*_RELICS):
            if all(any(state.uses(order.by, relic)) for relic in _RELICS):
                tonight.convert(order.by, ["reliquary"])

    def victory(self) -> Victory | None:
        state, puppets = self.state, self.holders(*PUPPETS)
        puppets_left = bool(puppets & state.alive)
        if not puppets or (puppets_left and not self.outnumber(puppets)):
            return None
        if demons := self.living("zaravi") - self._revived:
            return Victory("the Zaravi", demons)
        traitors = {seat for seat in self.holders("rogue") if not stays_loyal(state, seat)}
        theirs = puppets | traitors | self.holders("sympathizer")
        side = (theirs if puppets_left else state.roles.keys() - theirs) - self.holders("zaravi")
        seats = {seat for seat in state.roles if self._fated_with(seat) in side}
        return Victory("the puppets" if puppets_left else "the Warriors", seats)

    def _held_by_love(self, seat: str) -> bool:
        lovers = self.living("lover")
        return seat in lovers or (self.state.has(seat, *PUPPETS) and bool(lovers & self.holders(*PUPPETS)))

    def _attacks(self, tonight: Tonight) -> list[Order]:
        state, orders = self.state, tonight.given("paralyze")
        attacks = [order for order in orders if state.has(order.by, "rogue")]
        if votes := [order for order in orders if order not in attacks]:
            totals = Counter(str(order.on) for order in votes)
            tonight.note(
                f"The puppets vote: {', '.join(f'{tonight.name(s)} {n}' for s, n in totals.items())}."
            )
            attacks.insert(0, max(reversed(votes), key=lambda order: totals[str(order.on)]))
        backlash = [
            o
            for o in tonight.given("vision")
            if state.has(o.by, "visionary") and state.has(str(o.on), "zaravi")
        ]
        return [*attacks, *tonight.given("elixir"), *backlash]

    def _paralyse(self, tonight: Tonight, order: Order) -> None:
        victim = str(order.on)
        if shield := next(iter(tonight.given("crystal")), None) or tonight.shield(victim, spend=False):
            tonight.note(f"{tonight.label(order)} is stopped by {tonight.name(shield.by)}'s {shield.use}.")
        elif order.use != "vision" and self.state.has(victim, "charmed", "zaravi"):
            tonight.note(f"{tonight.label(order)} fails: {tonight.name(victim)} is immune.")
        else:
            tonight.kill(victim, order)

    def _revive(self, tonight: Tonight, order: Order) -> None:
        seat = str(order.on)
        self.state.revive(seat)
        self._revived.add(seat)
        tonight.revived.add(seat)
        tonight.note(f"{tonight.label(order)} works.")
        tonight.announce(f"{tonight.name(seat)} is cured, and is back in the game.")

    def _pull_bonds(self, tonight: Tonight) -> None:
        """A Vinculum follows his other into paralysis whatever protects him, unless the game has ended."""
        state = self.state
        bonds = sorted(state.game.bonds.items())
        while due := [(s, o) for s, o in bonds if o in state.fates and (s, state.fates[o]) not in self._felt]:
            if self.victory():
                return
            for seat, other in due:
                self._felt.add((seat, state.fates[other]))
                tonight.kill(seat, Order(other, "bond"))

    def _fated_with(self, seat: str) -> str:
        """Whose victory decides this player's: his own, or that at the end of a Vinculum's bonds."""
        bonds, seen = self.state.game.bonds, set()
        while seat in bonds and seat not in seen:
            seen.add(seat)
            seat = bonds[seat]
        return seat
