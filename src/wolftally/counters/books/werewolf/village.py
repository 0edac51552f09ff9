"""What the two Werewolf books share: the hunt and its layers of protection, the single shot, and parity."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence

from ....data.game import Order
from ...book import Book, Victory
from ...night.tonight import Attack, Tonight
from ...state import State
from .patients import Patients

BADDIES = ("werewolf", "cultist", "sorcerer")
_UNNAMED = ""


class Packs:
    """Wolves whom [packs] doesn't list are one pack."""

    def __init__(self, state: State) -> None:
        self._state = state
        self._packs = {seat: pack for pack, members in state.game.packs.items() for seat in members}

    def of(self, wolf: str) -> str:
        return self._packs.get(wolf, _UNNAMED)

    def attached(self, cultist: str) -> str | None:
        return self._packs.get(cultist)

    def join(self, seat: str, pack: str = _UNNAMED) -> None:
        self._packs[seat] = pack

    def wolves(self, pack: str, presumed: Iterable[str] = ()) -> set[str]:
        """The living ones. Without [roles], those `presumed` to be wolves are all that are known."""
        state = self._state
        known = state.holders("werewolf") if state.knows_roles else presumed
        return {seat for seat in known if seat in state.alive and self.of(seat) == pack}

    def living(self) -> set[str]:
        return {self.of(seat) for seat in self._state.living("werewolf")}


class Village(Book, ABC):
    main_roles: tuple[str, ...]  # a player has one of these, and the book's other roles are traits
    never_cursed: tuple[str, ...]

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.packs, self.patients = Packs(state), Patients()
        self._had_wolves = bool(self.state.holders("werewolf"))

    @abstractmethod
    def hunters(self, tonight: Tonight, order: Order, pack: set[str]) -> set[str]:
        """Those of the pack who are free to carry out the order."""

    def blessing_first(self, tonight: Tonight, order: Order, victim: str) -> bool:
        """Whether a victim who is both Blessed and Cursed is saved by the blessing."""
        return True

    @abstractmethod
    def allies(self, pack: str) -> set[str]:
        """Those who count towards the pack's parity and win with it, besides its wolves."""

    def nightfall(self, tonight: Tonight) -> None:
        if tonight.number == 0:
            for seat in sorted(self.state.holders("cursed") & self.state.holders(*self.never_cursed)):
                tonight.convert(seat, ["cursed"])
                tonight.note(
                    f"{tonight.name(seat)}'s role can't start the game cursed, so the curse is void."
                )

    def objection(self, tonight: Tonight, order: Order) -> str | None:
        turn = tonight.facts.hunting
        if order.use == "hunt" and turn and self.packs.of(order.by) not in turn:
            return f"tonight's hunt belongs to {' and '.join(turn)}"
        return None

    def shoot(self, tonight: Tonight, order: Order, trait: str) -> None:
        """The Assassin's or Hunter's one shot. Only custody stops it, and the shooter is named."""
        victim = str(order.on)
        if victim not in self.state.alive:
            tonight.drop(order, f"{tonight.name(victim)} is dead already")
            return
        tonight.convert(order.by, [trait])
        tonight.announce(f"{tonight.name(order.by)} shot {tonight.name(victim)}.")
        self.strike_down(tonight, order)

    def strike_down(self, tonight: Tonight, order: Order) -> None:
        """A kill other than the hunt. It reaches a Doctor's patients too."""
        victim = str(order.on)
        for seat in (victim, *self.patients.of(victim, tonight.number)):
            if not tonight.shield(seat, "arrest", spend=False):
                tonight.kill(seat, order)

    def hunt(self, tonight: Tonight, orders: Sequence[Order]) -> list[Attack]:
        """The last of `orders` counts. Returns the hunt, if it took place."""
        if not orders:
            return []
        *earlier, order = orders
        for other in earlier:
            tonight.drop(other, "another of the wolves' orders counts")
        pack = self.packs.wolves(self.packs.of(order.by), (other.by for other in orders))
        hunters = {wolf for wolf in self.hunters(tonight, order, pack) if wolf not in self.patients}
        victim = str(order.on)
        if not hunters or victim not in self.state.alive:
            tonight.drop(order, "the victim is dead already" if hunters else "no wolf is free to hunt")
            return []
        attack = Attack(order, frozenset(hunters - {victim} or hunters))
        tonight.note(f"{tonight.listed(attack.attackers)} set out for {tonight.name(victim)}.")
        stopped = self._attack(tonight, attack, victim)
        for patient in () if stopped else self.patients.of(victim, tonight.number):
            if patient in self.state.alive:
                tonight.note(f"{tonight.name(patient)} is in the Doctor's care, and is attacked too.")
                self._attack(tonight, attack, patient)
        return [] if stopped and stopped.use == "arrest" else [attack]

    def dawn(self, tonight: Tonight) -> None:
        tonight.step("Dawn")
        if not self.state.knows_roles:
            self.patients.take_on_trust(tonight)
        self.patients.wake(tonight)

    def victory(self) -> Victory | None:
        packs, goodies = self.packs.living(), self.state.roles.keys() - self.state.holders(*BADDIES)
        if not self._had_wolves or len(packs) > 1:
            return None
        if not packs:
            return Victory("the village", goodies)
        pack = packs.pop()
        side = {wolf for wolf in self.state.holders("werewolf") if self.packs.of(wolf) == pack} | self.allies(
            pack
        )
        if len(side & self.state.alive) < len(goodies & self.state.alive):
            return None
        return Victory(f"the pack {pack}" if pack else "the wolves", side)

    def _attack(self, tonight: Tonight, attack: Attack, victim: str) -> Order | None:
        """Try each protection in turn. Returns the arrest or guard, if one kept the wolves away."""
        state, order, name = self.state, attack.order, tonight.name(victim)
        if shield := tonight.shield(victim, "arrest", "guard"):
            tonight.note(f"{tonight.label(shield)} keeps the wolves away.")
            return shield
        cursed = state.has(victim, "cursed") and not state.has(victim, "werewolf")
        if state.has(victim, "blessed") and (not cursed or self.blessing_first(tonight, order, victim)):
            tonight.convert(victim, ["blessed"])
            tonight.note(f"{name} survives, and is no longer blessed.")
        elif cursed:
            self._turn(tonight, victim, self.packs.of(order.by))
        else:
            if state.has(victim, "one-eye-open"):
                self._fight_back(tonight, attack, victim)
            if not self.patients.rescue(tonight, victim, attack):
                tonight.kill(victim, order, attack.attackers)
        return None

    def _turn(self, tonight: Tonight, victim: str, pack: str) -> None:
        wolves, name = self.packs.wolves(pack), tonight.name(victim)
        tonight.convert(victim, ["cursed", *self.main_roles], ["werewolf"])
        self.packs.join(victim, pack)
        tonight.turned.add(victim)
        tonight.note(f"{name} is cursed, and becomes a werewolf.")
        tonight.tell(victim, f"You were cursed, and are now a werewolf. Your pack: {tonight.listed(wolves)}.")
        for wolf in wolves:
            tonight.tell(wolf, f"{name} was cursed, and has joined your pack.")

    def _fight_back(self, tonight: Tonight, attack: Attack, victim: str) -> None:
        order, wolves = attack.order, attack.attackers & self.state.alive
        # If the GM names the wolf who dies, the roll has succeeded.
        recorded = True if order.success is None and order.to else order.success
        if wolves and tonight.dice.chance(recorded, 0.5, "one-eye-open", victim):
            wolf = tonight.dice.pick(order.to, wolves, "one-eye-open's victim", victim)
            tonight.kill(wolf, Order(victim, "one-eye-open"))
        else:
            tonight.note(f"{tonight.name(victim)}'s one-eye-open fails its 50% chance.")
