"""The rules of Ne-Gok-Sa. Whoever is in the game at nightfall gets to act."""

from collections import Counter

from msgspec.structs import replace

from ....data.game import Order
from ...book import Book, Victory
from ...day.ballots import Ballot, Event, Remark
from ...night.tonight import Tonight
from ...state import Fate, State
from .visions import PUPPETS, answer_all

_RELICS = ("crystal", "elixir")
_SIDES = {"warrior": "warriors", "puppet": "puppets", "mindshackled": "puppets"}
_FORBIDDEN = Remark("forbidden", "The Romantic and the Lover can't vote for each other.")


class Negoksa(Book):
    death_notice = "{} was found paralysed."
    no_death_notice = "Nobody was paralysed in the night."

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self._revived: set[str] = set()
        self._shared_falls: set[tuple[str, Fate]] = set()  # each Vinculum, with each fall that he has shared

    def day_objection(self, order: Order, day: int) -> str | None:
        if order.use in ("side", "decline") and day > 1:
            return "the choice had to be made by the end of day 1"
        if order.use == "side" and not _side(order):
            return 'it needs on = "warriors" or on = "puppets"'
        return None

    def take_day_order(self, order: Order) -> None:
        if order.use == "decline":
            self.state.roles[order.by].discard("zaravi")

    def void_votes(self, events: list[Event]) -> list[Event]:
        romantics, lovers = self.state.holders("romantic"), self.state.holders("lover")
        partners = {s: lovers - {s} for s in romantics} | {s: romantics - {s} for s in lovers}
        return [
            _void(e, partners[e.seat]) if isinstance(e, Ballot) and e.seat in partners else e for e in events
        ]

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
            case "paralyze" | "elixir" if state.has(target, "romantic") and self._spares_romantic(order.by):
                return "the Lover will not see the Romantic harmed"
        return None

    def nightfall(self, tonight: Tonight) -> None:
        for seat in sorted(self.state.living("vinculum") - self.state.game.bonds.keys()):
            tonight.note(
                f"{tonight.name(seat)} is a Vinculum with no entry in [bonds], so is bound to nobody."
            )

    def play(self, tonight: Tonight) -> None:
        state = self.state
        awake = set(state.alive)
        drinkers = sorted(
            s for s, fate in state.fates.items() if fate == Fate("lynch", "day", tonight.number)
        )
        self._follow_bonds(tonight)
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
        self._follow_bonds(tonight)
        if tonight.report:
            tonight.step("Information")
            answer_all(tonight, awake, drinkers)
        for order in tonight.given("herbs"):
            tonight.convert(order.by, ["herbalist"])
        for order in tonight.given(*_RELICS):
            if all(any(state.uses(order.by, relic)) for relic in _RELICS):
                tonight.convert(order.by, ["reliquary"])

    def victory(self) -> Victory | None:
        state, puppets = self.state, self.state.holders(*PUPPETS)
        puppets_left = bool(puppets & state.alive)
        if not puppets or (puppets_left and not self.has_parity(puppets)):
            return None
        if demons := self.state.living("zaravi") - self._revived:
            return Victory("the Zaravi", demons)
        traitors = {seat for seat in state.holders("rogue") if not self._stays_loyal(seat)}
        theirs = puppets | traitors | state.holders("sympathizer")
        side = (theirs if puppets_left else state.roles.keys() - theirs) - self.state.holders("zaravi")
        seats = {seat for seat in state.roles if self._wins_with(seat) in side}
        return Victory("the puppets" if puppets_left else "the Warriors", seats)

    def _stays_loyal(self, rogue: str) -> bool:
        """A Rogue who says nothing has joined the puppets."""
        return [_side(used.order) for used in self.state.uses(rogue, "side")][-1:] == ["warriors"]

    def _spares_romantic(self, seat: str) -> bool:
        lovers = self.state.living("lover")
        return seat in lovers or (
            self.state.has(seat, *PUPPETS) and bool(lovers & self.state.holders(*PUPPETS))
        )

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

    def _follow_bonds(self, tonight: Tonight) -> None:
        """A Vinculum follows his other into paralysis whatever protects him, unless the game has ended."""
        state = self.state
        bonds = sorted(state.game.bonds.items())
        while due := [
            (s, o) for s, o in bonds if o in state.fates and (s, state.fates[o]) not in self._shared_falls
        ]:
            if self.victory():
                return
            for seat, other in due:
                self._shared_falls.add((seat, state.fates[other]))
                tonight.kill(seat, Order(other, "bond"))

    def _wins_with(self, seat: str) -> str:
        """Whose victory decides this player's: his own, or that at the end of a Vinculum's bonds."""
        bonds, seen = self.state.game.bonds, set()
        while seat in bonds and seat not in seen:
            seen.add(seat)
            seat = bonds[seat]
        return seat


def _side(order: Order) -> str | None:
    return next((side for word, side in _SIDES.items() if word in str(order.on).lower()), None)


def _void(ballot: Ballot, partners: set[str]) -> Ballot:
    marks = (
        replace(mark, void=_FORBIDDEN) if mark.target in partners and not mark.void else mark
        for mark in ballot.marks
    )
    others = (choice for choice in ballot.alternatives if choice not in partners)
    return replace(ballot, marks=tuple(marks), alternatives=tuple(others))
