"""A Sniper aims in one night and, unless the day's votes spoil his aim, shoots in the next."""

from ....data.game import Order
from ...night.tonight import Act, Tonight, blow
from ...state import State

_SHOT = "sniper-shot"  # the GM types no such order: it follows from last night's aim


class Snipers:
    def __init__(self, state: State) -> None:
        self._state = state
        self._aims: dict[str, str] = {}
        self._last_kill: dict[str, int] = {}

    def nightfall(self, tonight: Tonight) -> None:
        state, voted = self._state, list(self._state.votes.get(tonight.number, {}).values())
        for sniper, target in list(self._aims.items()):
            if not {sniper, target} <= state.alive:
                del self._aims[sniper]
            elif voted.count(sniper) > state.has(sniper, "mafia"):
                del self._aims[sniper]
                tonight.note(f"The day's votes spoil {tonight.name(sniper)}'s aim at {tonight.name(target)}.")
                tonight.tell(sniper, "The votes on you spoiled your aim.")

    def objection(self, order: Order, cycle: int) -> str | None:
        exposed = order.use == "sniper-rifle" and self._last_kill.get(order.by, -2) >= cycle - 1
        return "he killed in the last cycle, and his position is exposed" if exposed else None

    def shots(self, cycle: int) -> list[Act]:
        barred = self._state.barred
        ready = [(by, on) for by, on in self._aims.items() if {by, on} <= self._state.alive]
        return [blow(by, _SHOT, on) for by, on in ready if (by, cycle) not in barred]

    def dawn(self, tonight: Tonight) -> None:
        """A shot that was never fired leaves the aim as it was."""
        for move in tonight.moves():
            if move.use == _SHOT:
                del self._aims[move.by]
        killers = {kill.by for kill in tonight.landed if kill.use == _SHOT}
        self._last_kill |= dict.fromkeys(killers, tonight.number)
        for act in tonight.given("sniper-rifle"):
            if act.by in killers:
                tonight.drop(act, "his kill has given away his position")
            else:
                self._aims[act.by] = act.on
                tonight.note(f"{tonight.name(act.by)} takes aim at {tonight.name(act.on)}.")
