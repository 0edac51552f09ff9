"""TF2's Engineers and their bases: who is let in, what a base does for a guest, and what is built in it."""

from collections.abc import Iterator

from ....data.book import Ability
from ....data.game import Order
from ....data.results.tally import Flag
from ...day.weights import Effect
from ...draws import NoSeedError
from ...night.tonight import MEDDLING, Act, Tonight
from ...orders.limits import refusal_flag
from ...state import State

# As a day order, a building's name lets a guest in, and tells us that the building stands.
_BUILDINGS = ("sentry", "dispenser", "teleporter")
_INVITATIONS = ("advanced-base", *_BUILDINGS)
_BUILDS = {f"build-{building}": building for building in _BUILDINGS}


class Bases:
    def __init__(self, state: State) -> None:
        self._state = state
        self._teleported: set[str] = set()  # guests who have yet to use their teleport
        self._reinforced = state.holders("mafia")  # an Engineer among these keeps the first building at risk
        self._buildings: dict[str, list[str]] = {}  # each Engineer's buildings, oldest first
        self._guests: dict[int, dict[str, str]] = {}  # in each cycle, each Engineer's guest
        self._sapped: dict[str, str] = {}  # an Engineer, and the Spy who is sapping their base

    def day_objection(self, order: Order, day: int) -> str | None:
        state = self._state
        if order.use not in ("enter", *_INVITATIONS):
            return None
        guest = order.by if order.use == "enter" else str(order.on)
        if why := self.objection(order):
            return why
        if order.use in _INVITATIONS:
            for other in state.day_orders(day, *_INVITATIONS):
                if other.by != order.by and other.on == guest:
                    return f"{state.name(guest)} is in another base this cycle"
                if other.by == order.by and other.on != guest and other.use != order.use:
                    return "the base has a guest already"
        stayed = guest in self._guests.get(day - 1, {}).values()
        return f"{state.name(guest)} was in a base in the last cycle" if stayed else None

    def let_in(self, orders: list[Order], cycle: int) -> Iterator[Flag]:
        """Give each base its guest, and yield any refusals.

        The guest is the Engineer's own choice, or else is drawn from the players who asked to enter.
        """
        state = self._state
        guests = self._guests[cycle] = {}
        requests = [order for order in orders if order.use == "enter"]
        yield from self._take_invitations(orders, requests, cycle)
        yield from self._draw_guests(requests, cycle)
        for engineer, guest in guests.items():
            state.barred[guest, cycle] = f"{state.name(guest)} is in a base this cycle"
            if self._serves(engineer, guest, "dispenser"):
                state.effects.append(Effect("power", guest, 1, "dispenser", engineer))

    def _take_invitations(self, orders: list[Order], requests: list[Order], cycle: int) -> Iterator[Flag]:
        """Let in the guests whom Engineers chose, and record any building that an invitation names."""
        state = self._state
        for order in orders:
            if order.use not in _INVITATIONS:
                continue
            # Where the game file lists no request for the base, the Engineer's choice is taken on trust.
            asked = {request.by for request in requests if request.on == order.by} or {str(order.on)}
            if order.on in asked:
                self._guests[cycle][order.by] = str(order.on)
            else:
                yield refusal_flag(state, order, f"{state.name(str(order.on))} did not ask to enter")
            if order.use in _BUILDINGS and order.use not in self._buildings.setdefault(order.by, []):
                self._buildings[order.by].append(order.use)

    def _draw_guests(self, requests: list[Order], cycle: int) -> Iterator[Flag]:
        """Draw a guest for each base that players asked to enter, and that has no guest yet."""
        state, guests = self._state, self._guests[cycle]
        for engineer in sorted({str(order.on) for order in requests} - guests.keys()):
            asking = {o.by: o for o in requests if o.on == engineer and o.by not in guests.values()}
            try:
                if asking:
                    guests[engineer] = state.draws.pick(asking, "day", cycle, "guest", engineer)
            except NoSeedError:  # an error here would show a secret order in an open day's public count
                why = "several asked, so name the guest with advanced-base, or add a seed"
                yield from (refusal_flag(state, order, why) for order in asking.values())

    def nightfall(self, tonight: Tonight) -> None:
        """Destroy the buildings that were sapped last night, if the Spy has lived through the day."""
        for engineer, spy in self._sapped.items():
            if spy in self._state.alive:
                self._buildings.pop(engineer, None)
                tonight.note(f"{tonight.name(spy)}'s sapper destroys {tonight.name(engineer)}'s buildings.")
        self._sapped = {}

    def objection(self, order: Order) -> str | None:
        state, target = self._state, str(order.on)
        needs_base = order.use in ("enter", "electro-sapper")
        if needs_base and state.knows_roles and not state.has(target, "engineer"):
            return f"{state.name(target)} has no base"
        is_built = _BUILDS.get(order.use) in self._buildings.get(order.by, ())
        return "the base has one already" if is_built else None

    def teleport(self, tonight: Tonight) -> None:
        """Make tonight's acts unstoppable for each player with a teleport to use, which spends it."""
        for seat in sorted(self._teleported & {act.by for act in tonight.acts if not act.late}):
            self._teleported.remove(seat)
            tonight.note(f"{tonight.name(seat)} comes by teleporter, ahead of all other abilities.")
            tonight.immune[seat] |= {*MEDDLING, "protect"}

    def shelter(self, tonight: Tonight) -> None:
        """Apply tonight's sappers, and then give the guests the benefit of sentries and teleporters."""
        for act in tonight.given("electro-sapper"):
            self._sapped[act.on] = act.by
            tonight.note(f"{tonight.label(act)} stops that base's buildings.")
        for engineer, guest in self._guests.get(tonight.number, {}).items():
            if self._serves(engineer, guest, "sentry"):
                tonight.protect([guest], Act(Order(engineer, "sentry"), Ability("night", ("protect",))))
            if self._serves(engineer, guest, "teleporter"):
                self._teleported.add(guest)

    def dawn(self, tonight: Tonight) -> None:
        """Remove the buildings lost in crossfire, add the new buildings, and announce the bases."""
        state = self._state
        for engineer in sorted((tonight.saved | tonight.blocked.keys()) & state.alive):
            if self._buildings.get(engineer):
                self._crossfire(tonight, engineer)
        for order in (act.order for act in tonight.given(*_BUILDS)):
            if not self.objection(order):
                self._buildings.setdefault(order.by, []).append(_BUILDS[order.use])
                tonight.note(f"{tonight.name(order.by)} builds a {_BUILDS[order.use]}.")
        for engineer in self._sapped:
            tonight.announce(f"{self._title(engineer)} is being sapped.")
        for engineer, buildings in self._buildings.items():
            if buildings and engineer in state.alive:
                tonight.announce(f"{self._title(engineer)} has: {', '.join(buildings)}.")

    def _serves(self, engineer: str, guest: str, building: str) -> bool:
        """Whether the base has this building, is not being sapped, and is of the guest's own faction."""
        allies = self._state.has(guest, "mafia") == self._state.has(engineer, "mafia")
        return allies and building in self._buildings.get(engineer, ()) and engineer not in self._sapped

    def _crossfire(self, tonight: Tonight, engineer: str) -> None:
        """Destroy the oldest building of an Engineer who was blocked or saved, unless it is reinforced."""
        buildings, name = self._buildings[engineer], tonight.name(engineer)
        if engineer in self._reinforced:
            self._reinforced.remove(engineer)
            tonight.note(f"{name}'s {buildings[0]} survives the crossfire, this once.")
        else:
            tonight.note(f"{name}'s {buildings.pop(0)} is destroyed in the crossfire.")

    def _title(self, engineer: str) -> str:
        """Return a base's public name. It goes by colour, because the Engineer's name is secret."""
        colours = (f"The {c.upper()} base" for c in ("red", "blu") if self._state.has(engineer, c))
        return next(colours, "An Engineer's base")
