"""The night of the Court of the Winter King."""

from collections.abc import Iterator
from functools import partial

from ....data.game import Order
from ...book import Victory
from ...night.tonight import Attack, Tonight
from ...orders import refusal
from ...state import State
from ..werewolf import information
from ..werewolf.village import Village
from . import spying

_SCANS = (("seer-scan", "seerish-powers", "werewolf"), ("sorcerer-scan", "sorcerous-powers", "cultist"))
_VISITS = ("arrest", "distill", "shoot", "seer-scan", "sorcerer-scan", "heal", "visit")
_STOPPED = "Your order could not be carried out tonight, and counts as unused."


class WinterKing(Village):
    main_roles = ("villager", "doctor", "padre", "security-chief", "werewolf", "cultist")
    never_cursed = ("padre", "security-chief")

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self._standing: dict[tuple[str, str], list[Order]] = {}  # by player and kind of order
        if not state.game.packs:
            for cultist in self.state.holders("cultist"):
                self.packs.join(cultist)

    def nightfall(self, tonight: Tonight) -> None:
        super().nightfall(tonight)
        for order in tonight.by_day("join"):
            self._join(tonight, order)

    def gather(self, tonight: Tonight) -> list[Order]:
        # Standing orders come first, so that any wolf's fresh order overrides one.
        return [*self._standing_orders(tonight), *tonight.facts.orders]

    def objection(self, tonight: Tonight, order: Order) -> str | None:
        if order.use == "spy":
            return spying.objection(self.state, order)
        return super().objection(tonight, order)

    def play(self, tonight: Tonight) -> None:
        for order in tonight.take("join"):
            self._join(tonight, order)
        self._detain(tonight)
        self._shots(tonight)
        tonight.step("Spy")
        spies = spying.Spies(tonight)
        tonight.step("Seerish and sorcerous powers")
        for use, trait, visible in _SCANS:
            for order in tonight.take(use):
                information.scan(tonight, order, [visible])
                tonight.convert(order.by, [trait])
        tonight.step("Werewolves and Doctor")
        for order in tonight.take("heal"):
            tonight.protect(str(order.on), order)
        hunts = self._hunts(tonight)
        self._padres(tonight)
        tonight.step("Witness")
        for order in tonight.take("witness"):
            information.witness(tonight, order, hunts, rise=10, origin=-1)
        tonight.step("What the Spies saw")
        visits = [(order.by, str(order.on)) for order in tonight.given(*_VISITS)]
        spies.report(visits + [(wolf, str(hunt.order.on)) for hunt in hunts for wolf in hunt.attackers])
        self.dawn(tonight)

    def hunters(self, tonight: Tonight, order: Order, pack: set[str]) -> set[str]:
        # An arrested wolf's order gets here only if he is his pack's last, and attacks the Chief.
        return pack - (tonight.blocked.keys() - {order.by})

    def blessing_first(self, tonight: Tonight, order: Order, victim: str) -> bool:
        return tonight.dice.chance(order.success, 0.5, "blessing", victim)

    def allies(self, pack: str) -> set[str]:
        return {seat for seat in self.state.holders("cultist") if self.packs.attached(seat) == pack}

    def victory(self) -> Victory | None:
        # A cultist who joined by day counts when that day is judged.
        for order in self.state.day_orders(max(self.state.votes, default=0), "join"):
            if not self._cannot_join(order):
                self.packs.join(order.by, self.packs.of(str(order.on)))
        return super().victory()

    def _standing_orders(self, tonight: Tonight) -> Iterator[Order]:
        """From each list, the first order that is allowed tonight. It then goes to the back."""
        fresh: dict[tuple[str, str], list[Order]] = {}
        for order in tonight.facts.standing:
            fresh.setdefault((order.by, order.use), []).append(order)
        self._standing |= fresh
        sent = {(order.by, order.use) for order in tonight.facts.orders}
        for kind, orders in self._standing.items():
            for order in () if kind in sent else orders:
                if not (
                    refusal(self.state, order, "night", tonight.number) or self.objection(tonight, order)
                ):
                    orders.remove(order)
                    # Dice that were rolled for one night don't carry over to the next.
                    orders.append(Order(order.by, order.use, order.on))
                    tonight.note(f"{tonight.label(order)} is a standing order.")
                    yield order
                    break

    def _cannot_join(self, order: Order) -> str | None:
        state, wolf = self.state, str(order.on)
        if state.knows_roles and not state.has(wolf, "werewolf"):
            return f"{state.name(wolf)} is not a werewolf"
        own = self.packs.attached(order.by)
        if own != self.packs.of(wolf) and own in self.packs.living():
            return f"{state.name(order.by)}'s own pack still has a wolf"
        return None

    def _join(self, tonight: Tonight, order: Order) -> None:
        if why := self._cannot_join(order):
            tonight.refuse(order, why)
        else:
            self.packs.join(order.by, self.packs.of(str(order.on)))
            tonight.note(f"{tonight.name(order.by)} joins the pack of {tonight.name(str(order.on))}.")

    def _detain(self, tonight: Tonight) -> None:
        tonight.step("Security Chief and Distiller")
        for order in tonight.in_turn("arrest", "distill", tie_break=tonight.dice.first):
            target = str(order.on)
            if _out_of_reach(tonight, order):
                continue
            tonight.note(f"{tonight.label(order)} takes hold.")
            if order.use == "arrest":
                tonight.protect(target, order)
            if tonight.block(target, order, spare=partial(self._turns_on_jailer, tonight)):
                tonight.tell(target, _STOPPED)
        for order in tonight.given("shoot", "seer-scan", "sorcerer-scan", "heal", "visit"):
            _out_of_reach(tonight, order)

    def _turns_on_jailer(self, tonight: Tonight, order: Order) -> bool:
        cause = tonight.blocked[order.by]
        last_wolf = order.use == "hunt" and self.packs.wolves(self.packs.of(order.by)) <= {order.by}
        return (order.use == "shoot" or last_wolf) and (cause.use, cause.by) == ("arrest", order.on)

    def _shots(self, tonight: Tonight) -> None:
        tonight.step("Hunter")
        while shots := [shot for shot in tonight.given("shoot") if {shot.by, shot.on} <= self.state.alive]:
            crossed = [shot for shot in shots if any(shot.on == o.by or shot.by == o.on for o in shots)]
            self.shoot(tonight, tonight.dice.first(crossed) if crossed else shots[0], "hunter")
        for shot in tonight.given("shoot"):
            if not any(attack.order is shot for attack in tonight.dead.values()):
                tonight.drop(shot, "the Hunter or his target is dead already")

    def _hunts(self, tonight: Tonight) -> list[Attack]:
        """One hunt, or one for each pack that `hunting` names."""
        orders = tonight.given("hunt")
        turns = [
            [o for o in orders if self.packs.of(o.by) == pack]
            for pack in dict.fromkeys(tonight.facts.hunting)
        ]
        return [attack for turn in turns or [orders] for attack in self.hunt(tonight, turn)]

    def _padres(self, tonight: Tonight) -> None:
        tonight.step("Padre")
        state, visits = self.state, tonight.take("visit")
        single = [order for order in visits if state.knows_roles and not state.has(order.by, "padre")]
        chosen = tonight.dice.first(single, seedless=True) if single else None
        for order in visits:
            if order in single and order is not chosen:
                tonight.drop(order, "only one use of padreous powers works in a night")
                tonight.tell(order.by, _STOPPED)
            else:
                information.padre_visit(tonight, order, ("hunt",))
        if chosen:
            tonight.convert(chosen.by, ["padreous-powers"])


def _out_of_reach(tonight: Tonight, order: Order) -> bool:
    """Drops an order on a player in custody."""
    held = tonight.shield(str(order.on), "arrest", spend=False)
    if held:
        tonight.drop(order, f"{tonight.name(str(order.on))} is in custody")
        tonight.tell(order.by, _STOPPED)
    return bool(held)
