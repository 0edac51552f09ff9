"""The Engineers' bases by night: what they do for a guest, and how buildings rise and fall."""

from ....data.game import Order
from ...day.rules.dispenser import BUILDINGS, serves
from ...night.tonight import Tonight
from ...state import State
from .fray import Fray

_BUILDS = {f"build-{building}": building for building in BUILDINGS}


class Bases:
    def __init__(self, state: State) -> None:
        self._state = state
        self._teleported: set[str] = set()
        self._reinforced = {seat for seat in state.roles if state.has(seat, "mafia")}

    def nightfall(self, tonight: Tonight) -> None:
        state = self._state
        for engineer, spy in state.sapped.items():
            if spy in state.alive:
                state.bases.pop(engineer, None)
                tonight.note(f"{tonight.name(spy)}'s sapper destroys {tonight.name(engineer)}'s buildings.")
        state.sapped = {}

    def objection(self, order: Order) -> str | None:
        stands = _BUILDS.get(order.use) in self._state.bases.get(order.by, ())
        return "the base has one already" if stands else None

    def hasten(self, tonight: Tonight, fray: Fray) -> None:
        for seat in sorted(self._teleported & {order.by for order in tonight.orders}):
            self._teleported.remove(seat)
            tonight.note(f"{tonight.name(seat)} comes by teleporter, ahead of all other abilities.")
            for edge in (fray.unblockable, fray.steady, fray.swift, fray.piercing):
                edge.add(seat)

    def shelter(self, tonight: Tonight) -> None:
        state = self._state
        for order in tonight.given("electro-sapper"):
            state.sapped[str(order.on)] = order.by
            tonight.note(f"{tonight.label(order)} stops that base's buildings.")
        for engineer, guest in state.guests.get(tonight.number, {}).items():
            if serves(state, engineer, guest, "sentry"):
                tonight.protect(guest, Order(engineer, "sentry"))
            if serves(state, engineer, guest, "teleporter"):
                self._teleported.add(guest)

    def dawn(self, tonight: Tonight, fray: Fray) -> None:
        state = self._state
        for engineer in sorted((fray.saved | tonight.blocked.keys()) & state.alive):
            if state.bases.get(engineer):
                self._crossfire(tonight, engineer)
        for order in tonight.given(*_BUILDS):
            if not self.objection(order):
                state.bases.setdefault(order.by, []).append(_BUILDS[order.use])
                tonight.note(f"{tonight.name(order.by)} builds a {_BUILDS[order.use]}.")
        for engineer in state.sapped:
            tonight.announce(f"{self._title(engineer)} is being sapped.")
        for engineer, buildings in state.bases.items():
            if buildings and engineer in state.alive:
                tonight.announce(f"{self._title(engineer)} has: {', '.join(buildings)}.")

    def _crossfire(self, tonight: Tonight, engineer: str) -> None:
        buildings, name = self._state.bases[engineer], tonight.name(engineer)
        if engineer in self._reinforced:
            self._reinforced.remove(engineer)
            tonight.note(f"{name}'s {buildings[0]} survives the crossfire, this once.")
        else:
            tonight.note(f"{name}'s {buildings.pop(0)} is destroyed in the crossfire.")

    def _title(self, engineer: str) -> str:
        """By colour, as who the Engineer is stays secret."""
        colours = (f"The {c.upper()} base" for c in ("red", "blu") if self._state.has(engineer, c))
        return next(colours, "An Engineer's base")
