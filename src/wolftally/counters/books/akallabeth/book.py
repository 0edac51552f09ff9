"""The night of Akallabêth."""

from ....data.game import Order
from ...book import Victory
from ...night.tonight import Attack, Tonight
from ...state import State
from ..werewolf import information
from ..werewolf.apprentices import SCANNERS, Apprentices, Master
from ..werewolf.village import BADDIES, Village

_SEES = {
    "sorcerer": ("seer", "priest", "apprentice", "cultist"),
    "seer": ("werewolf", "apprentice"),
    "priest": ("cultist", "sorcerer", "apprentice"),
}
_POWERS = {"sorcerer": "sorcerous-powers", "seer": "seerish-powers", "priest": "priestly-powers"}
_HIDDEN = {"cursed", "blessed"}
_DRUNK = "Someone came by with a bottle of rum, and you got nothing done. You don't remember who."


class Akallabeth(Village):
    main_roles = ("villager", "werewolf", "cultist", *SCANNERS, "apprentice", "guardian-angel", "doctor")
    never_cursed = ("seer", "guardian-angel")

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self._apprentices = Apprentices(state)
        self._revenge_orders: dict[str, Order] = {}  # each Vengeful's latest order

    def nightfall(self, tonight: Tonight) -> None:
        super().nightfall(tonight)
        self._apprentices.promote(tonight)

    def objection(self, tonight: Tonight, order: Order) -> str | None:
        if order.use in ("hunt", "assassinate") and order.on in self.patients:
            return f"{tonight.name(str(order.on))} is recovering, and can't be attacked directly"
        return super().objection(tonight, order)

    def play(self, tonight: Tonight) -> None:
        # A Vengeful's choice is remembered even if he is too drunk to act on it tonight.
        self._revenge_orders |= {order.by: order for order in tonight.take("avenge")}
        self._distill(tonight)
        found = [claim for role in SCANNERS for claim in self._scans(tonight, role)]
        tonight.step("Assassin")
        for order in tonight.take("assassinate"):
            self.shoot(tonight, order, "assassin")
        for title, use in (("Guardian Angel", "guard"), ("Doctor", "heal")):
            tonight.step(title)
            for order in tonight.take(use):
                tonight.protect(str(order.on), order)
        tonight.step("Werewolves")
        hunts = self.hunt(tonight, tonight.given("hunt"))
        eaten = [seat for seat, attack in tonight.dead.items() if attack.order.use == "hunt"]
        tonight.step("Vengeful")
        for seat in eaten:
            self._avenge(tonight, seat)
        tonight.step("Padre")
        for order in tonight.take("visit"):
            information.padre_visit(tonight, order, ("hunt", "assassinate"))
        self._witnesses(tonight, hunts, bool(eaten))
        tonight.step("Robber")
        for order in tonight.take("rob"):
            self._rob(tonight, order)
        self.dawn(tonight)
        for seat, master in found:
            self._apprentices.claim(tonight, seat, master)
        self._apprentices.promote(tonight)

    def hunters(self, tonight: Tonight, order: Order, pack: set[str]) -> set[str]:
        if len(pack) == 1 and pack <= tonight.blocked.keys():
            (wolf,) = pack
            if tonight.blocked[wolf].by != wolf:
                tonight.tell(wolf, _DRUNK)
            return set()
        return pack

    def allies(self, pack: str) -> set[str]:
        return self.state.holders("cultist", "sorcerer")

    def victory(self) -> Victory | None:
        # A lynched Sorcerer's apprentice has changed sides by the time the day is judged.
        self._apprentices.succeed()
        return super().victory()

    def _distill(self, tonight: Tonight) -> None:
        tonight.step("Distiller")
        for order in tonight.in_turn("distill"):
            tonight.note(f"{tonight.label(order)} keeps both from any other action.")
            if tonight.block(str(order.on), order, spare=lambda other: other.use == "hunt"):
                tonight.tell(str(order.on), _DRUNK)
            tonight.block(order.by, order, spare=lambda other: other.use == "hunt")

    def _scans(self, tonight: Tonight, role: str) -> list[tuple[str, Master]]:
        """Returns the apprentices whom true scanners found."""
        tonight.step(f"{role.title()} scan")
        found = []
        for order in tonight.take(f"{role}-scan"):
            target = str(order.on)
            unseen = "apprentice" if role != "sorcerer" and target in self._apprentices.masters else None
            answer = information.scan(tonight, order, [seen for seen in _SEES[role] if seen != unseen])
            if not self.state.has(order.by, role):
                tonight.convert(order.by, [_POWERS[role]])
            elif answer == "apprentice":
                found.append((target, Master(order.by, role)))
            if tonight.report and self.state.has(target, "spiritually-attuned"):
                _sense(tonight, order, role)
        return found

    def _avenge(self, tonight: Tonight, seat: str) -> None:
        if not (order := self._revenge_orders.get(seat)):
            return
        if seat in tonight.blocked or order.on in self.patients or order.on not in self.state.alive:
            tonight.note(f"{tonight.label(order)} fails: he is blocked, or his target is out of reach.")
        else:
            self.strike_down(tonight, order)

    def _witnesses(self, tonight: Tonight, hunts: list[Attack], killed: bool) -> None:
        tonight.step("Witness")
        for order in tonight.take("witness"):
            # With no kill the GM decides whether it was used. Rolling for it says that it was.
            if killed or order.success is not None:
                information.witness(tonight, order, hunts, rise=15, origin=0)
            else:
                tonight.drop(order, "the wolves killed nobody")
                tonight.tell(order.by, "There was no kill to see, so this try doesn't count.")

    def _rob(self, tonight: Tonight, order: Order) -> None:
        state, victim = self.state, str(order.on)
        if victim not in state.alive:
            tonight.drop(order, f"{tonight.name(victim)} is dead")
            return
        traits, name = state.roles[victim].difference(self.main_roles), tonight.name(victim)
        basic = "cultist" if state.has(victim, *BADDIES) else "villager"
        tonight.convert(victim, state.roles[victim], [basic])
        tonight.convert(order.by, ["robber"], traits)
        state.effects = [e for e in state.effects if (e.seat, e.use) != (victim, "alderman")]
        self._revenge_orders.pop(victim, None)
        tonight.announce(f"{name} was robbed in the night.")
        tonight.note(f"{tonight.label(order)} succeeds.")
        if state.knows_roles:
            tonight.note(
                f"{name} is now a {basic}, and has lost: {', '.join(sorted(traits)) or 'no traits'}."
            )
            tonight.tell(victim, f"You were robbed, and are now a {basic} with no traits.")
            loot = ", ".join(sorted(traits - _HIDDEN)) or "nothing that you can see"
            tonight.tell(order.by, f"You robbed {name}, and gained: {loot}.")
        else:  # whatever he was, he has no power left
            state.spent |= {(victim, use) for use, ability in state.rules.abilities.items() if ability.roles}


def _sense(tonight: Tonight, scan: Order, role: str) -> None:
    """On the scan, `success` records the roll for its kind, and `to` that the scanner was named as well."""
    target, dice = str(scan.on), tonight.dice
    recorded = scan.success is not None or scan.to is not None
    kind = dice.chance(bool(scan.success or scan.to) if recorded else None, 0.5, "attuned", scan.use, scan.by)
    named = kind and dice.chance(bool(scan.to) if recorded else None, 0.25, "attuned name", scan.use, scan.by)
    scanner = tonight.name(scan.by)
    what = f"a {role} scan" + f" by {scanner}" * named if kind else "a scan"
    tonight.note(f"{tonight.name(target)} is spiritually attuned, and senses {what}.")
    tonight.tell(target, f"You sense {what} on you.", scanner if named else role if kind else None)
