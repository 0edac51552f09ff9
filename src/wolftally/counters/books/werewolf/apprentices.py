"""Apprentices: a scanner who finds one becomes her master, and she takes his role when he dies."""

from msgspec import Struct

from ....data.gamefile.keys import Key
from ...night.tonight import Tonight
from ...state import State

SCANNERS = ("sorcerer", "seer", "priest")


class Master(Struct, frozen=True):
    seat: str
    role: str


class Apprentices:
    def __init__(self, state: State) -> None:
        self._state = state
        self.masters: dict[str, Master] = {}  # in the order of claiming
        self._untold: dict[str, Master] = {}
        for seat, master in state.game.bonds.items():
            role = next((role for role in SCANNERS if state.has(master, role)), None)
            if not role or not state.has(seat, "apprentice"):
                key = Key(state.game.file) / "bonds" / seat
                key.fail("should bind an apprentice to a seer, priest or sorcerer. Check [roles].")
            self.masters[seat] = Master(master, role)

    def claim(self, tonight: Tonight, seat: str, master: Master) -> None:
        state = self._state
        if seat not in self.masters and state.has(seat, "apprentice") and {seat, master.seat} <= state.alive:
            self.masters[seat] = master
            pupil, teacher = tonight.name(seat), tonight.name(master.seat)
            tonight.note(f"{pupil} becomes {teacher}'s apprentice.")
            tonight.tell(seat, f"You are an apprentice, and your master is {teacher}, a {master.role}.")
            tonight.tell(master.seat, f"{pupil} is now your apprentice.")

    def succeed(self) -> None:
        """Each dead master's first apprentice takes his role, and his other apprentices."""
        state = self._state
        for heir in list(self.masters):
            master = self.masters[heir]
            if master.seat not in state.alive and heir in state.alive and state.has(heir, "apprentice"):
                state.roles[heir] = state.roles[heir] - {"apprentice", "villager"} | {master.role}
                self._untold[heir] = self.masters.pop(heir)
                successor = Master(heir, master.role)
                self.masters = {seat: successor if m == master else m for seat, m in self.masters.items()}

    def promote(self, tonight: Tonight) -> None:
        self.succeed()
        for heir, master in self._untold.items():
            tonight.note(f"{tonight.name(heir)} succeeds {tonight.name(master.seat)} as {master.role}.")
            tonight.tell(heir, f"Your master is dead, and you are now a {master.role}.")
        self._untold = {}
