"""TF2's Snipers, who aim in one night and, unless the day's votes spoil their aim, shoot in the next."""

from ....data.game import Order
from ...night.tonight import Act, Tonight, unordered_kill
from ...state import State

_SHOT = "sniper-shot"  # the GM types no such order: it follows from last night's aim


class Snipers:
    def __init__(self, state: State) -> None:
        self._state = state
        self._aims: dict[str, str] = {}  # each Sniper's target
        self._last_kill: dict[str, int] = {}  # the night of each Sniper's latest kill

    def nightfall(self, tonight: Tonight) -> None:
        state, voted = self._state, list(self._state.votes.get(tonight.number, {}).values())
        for sniper, target in list(self._aims.items()):
            votes_tolerated = 1 if state.has(sniper, "mafia") else 0
            if not {sniper, target} <= state.alive:
                del self._aims[sniper]
            elif voted.count(sniper) > votes_tolerated:
                del self._aims[sniper]
                tonight.note(f"The day's votes spoil {tonight.name(sniper)}'s aim at {tonight.name(target)}.")
                tonight.tell(sniper, "The votes on you spoiled your aim.")

    def objection(self, order: Order, cycle: int) -> str | None:
        exposed = order.use == "sniper-rifle" and self._last_kill.get(order.by, -2) >= cycle - 1
        return "they killed in the last cycle, and their position is exposed" if exposed else None

    def shots(self, cycle: int) -> list[Act]:
        """Return a kill for each Sniper who has kept their aim and is free to act in this cycle."""
        barred = self._state.barred
        ready = [(by, on) for by, on in self._aims.items() if {by, on} <= self._state.alive]
        return [unordered_kill(by, _SHOT, on) for by, on in ready if (by, cycle) not in barred]

    def dawn(self, tonight: Tonight) -> None:
        """Clear the aims of the shots fired, and take the new aims. An unfired shot keeps its aim."""
        for move in tonight.moves():
            if move.use == _SHOT:
                del self._aims[move.by]
        for sniper, target in self._aims.items():
            if {sniper, target} <= self._state.alive:
                tonight.note(
                    f"{tonight.name(sniper)} can't fire tonight, and still aims at {tonight.name(target)}."
                )
        killers = {kill.by for kill in tonight.landed if kill.use == _SHOT}
        self._last_kill |= dict.fromkeys(killers, tonight.number)
        for act in tonight.given("sniper-rifle"):
            if act.by in killers:
                tonight.drop(act, "their kill has given away their position")
            else:
                self._aims[act.by] = act.on
                tonight.note(f"{tonight.name(act.by)} takes aim at {tonight.name(act.on)}.")
