"""The Doctor's patients, from the night of the rescue to the end of the next."""

from msgspec import Struct

from ....data.game import Order
from ...night.tonight import Attack, Tonight
from .information import one_attacker


class Stay(Struct, frozen=True):
    night: int
    heal: Order
    attack: Attack | None


class Patients:
    def __init__(self) -> None:
        self._stays: dict[str, Stay] = {}

    def __contains__(self, seat: object) -> bool:
        return seat in self._stays

    def of(self, doctor: str, night: int) -> list[str]:
        return sorted(s for s, stay in self._stays.items() if stay.heal.by == doctor and stay.night < night)

    def rescue(self, tonight: Tonight, victim: str, attack: Attack) -> bool:
        """Each Doctor at the victim's side has an even chance."""
        while heal := tonight.shield(victim, "heal"):
            if tonight.dice.chance(heal.success, 0.5, "heal", heal.by):
                self._admit(tonight, heal, attack)
                return True
            tonight.note(f"{tonight.label(heal)} fails its 50% chance.")
        return False

    def take_on_trust(self, tonight: Tonight) -> None:
        """Without [roles], a recorded success is taken to mean that the patient was attacked."""
        for heal in tonight.given("heal"):
            if heal.success and heal.on in tonight.state.alive - tonight.silenced:
                self._admit(tonight, heal, None)

    def wake(self, tonight: Tonight) -> None:
        for seat, stay in sorted(self._stays.items()):
            if stay.night == tonight.number:
                if seat in tonight.state.alive:
                    tonight.announce(f"{tonight.name(seat)} was found wounded, and can't vote today.")
                continue
            del self._stays[seat]
            if seat in tonight.state.alive and tonight.report:
                tonight.note(f"{tonight.name(seat)} has recovered.")
                tonight.tell(seat, "You have recovered, and may vote and give orders again.")
                if stay.attack:
                    wolf = one_attacker(tonight, stay.attack, stay.heal.to, "patient", seat)
                    tonight.tell(seat, f"You remember one of your attackers: {wolf}.", wolf)

    def _admit(self, tonight: Tonight, heal: Order, attack: Attack | None) -> None:
        patient, state = str(heal.on), tonight.state
        name = tonight.name(patient)
        self._stays[patient] = Stay(tonight.number, heal, attack)
        state.silenced.add(patient)
        state.barred[patient, tonight.number + 1] = f"{name} is recovering from an attack"
        tonight.silenced.add(patient)
        tonight.note(f"{tonight.label(heal)} succeeds: {name} lives, and is silenced.")
        tonight.tell(patient, "You were attacked, and a Doctor saved you. Sit out the next day and night.")
