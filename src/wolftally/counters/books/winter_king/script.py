"""The script for The Court of the Winter King: gathers the facts from which the GM writes a Spy's report."""

import re

from ....data.game import Order
from ...night.tonight import Act, Tonight
from ...state import State
from ..hooks import Script

# What a Spy can find in a house, and the roles that each find hints at.
_ITEMS = {
    "weapons": ("brutal", "hunter", "security-chief", "werewolf", "spy"),
    "herbs and medicine": ("doctor", "distiller", "sorcerous-powers", "witness"),
    "magical paraphernalia": ("seerish-powers", "padre", "padreous-powers", "plotter"),
    "parchment and ink": ("plotter", "leader", "cultist", "witness", "spy"),
    "books": ("doctor", "cultist", "seerish-powers", "padre", "padreous-powers"),
}
_TOWN = ("distiller", "cultist", "spy", "plotter", "doctor")
_WILDS = ("padre", "padreous-powers", "hunter", "werewolf", "sorcerous-powers", "seerish-powers")
# The places that a Spy can watch, and the roles that frequent each.
_PLACES = {
    "tavern": _TOWN,
    "marketplace": _TOWN,
    "Fae holds": ("security-chief", "seerish-powers", "cultist", "leader", "witness"),
    "forest": _WILDS,
    "graveyard": _WILDS,
}
_MISSION = re.compile(
    r"""(?: (track|follow|investigate) [ ] )?
        (.*?)                                # the player's name
        ( ['’]s? [ ] (?:house|home) )?""",
    re.IGNORECASE | re.DOTALL | re.VERBOSE,
)


def mission(state: State, order: Order) -> tuple[str, str] | None:
    """Return the kind of a Spy's mission ("track", "house" or "place"), and the seat or place it names."""
    text = str(order.on)
    if seat := state.roster.seat_named(text, state.post):
        return "track", seat
    parts = _MISSION.fullmatch(text)
    if parts and (seat := state.roster.seat_named(parts[2], state.post)):
        verb, names_house = (parts[1] or "").lower(), bool(parts[3])
        kind = "house" if names_house or verb == "investigate" else "track"
        return kind, seat
    # A place's first six letters are enough, so that "market" and "fae hold" match.
    return next((("place", place) for place in _PLACES if place[:6].lower() in text.lower()), None)


class BookScript(Script):
    """Records everyone's roles at the Spy's step, and reports at dawn, when all the visits are known."""

    def objection(self, order: Order, cycle: int, by_day: bool) -> str | None:
        match mission(self.state, order):
            case None:
                return f'it should name a player, a house ("Pike\'s house") or a place: {", ".join(_PLACES)}'
            case "track", seat if seat not in self.state.alive:
                return f"{self.state.name(seat)} is out of the game"
        return None

    def perform(self, tonight: Tonight, act: Act) -> bool:
        self._roles = {seat: set(self.state.held(seat)) for seat in self.state.roles}
        self._at_large = self.state.alive - tonight.blocked.keys()
        return True

    def dawn(self, tonight: Tonight) -> None:
        self._tonight = tonight
        self._missions = {
            a.by: found for a in tonight.given("spy") if (found := mission(self.state, a.order))
        }
        visits = [(seat, move.on) for move in tonight.moves() if not move.unseen for seat in move.visitors]
        for spy, (kind, subject) in self._missions.items():
            if kind == "place":
                facts = self._place(spy, subject)
            elif kind == "house":
                facts = self._house(spy, subject, visits)
            else:
                facts = self._track(subject, visits)
            tonight.note(f"Write {tonight.name(spy)}'s report from this. {facts}")

    def _place(self, spy: str, place: str) -> str:
        tonight = self._tonight
        regulars = (seat for seat in self._at_large - {spy} if self._roles[seat].intersection(_PLACES[place]))
        spies = (
            other for other, found in self._missions.items() if other != spy and found == ("place", place)
        )
        return f"At the {place}: {tonight.listed(regulars)}. Other spies there: {tonight.listed(spies)}."

    def _house(self, spy: str, owner: str, visits: list[tuple[str, str]]) -> str:
        tonight, roles = self._tonight, self._roles[owner]
        callers = {by for by, on in visits if on == owner}
        callers |= {other for other, found in self._missions.items() if found == ("house", owner)}
        return (
            f"{tonight.name(owner)} is: {', '.join(sorted(roles))}. "
            f"In the house: {_typical(_ITEMS, roles)}. Callers: {tonight.listed(callers - {spy})}."
        )

    def _track(self, seat: str, visits: list[tuple[str, str]]) -> str:
        tonight = self._tonight
        if (cause := tonight.blocked.get(seat)) and cause.does("arrest"):
            return f"{tonight.name(seat)} is in custody, and can't be followed."
        visited = {on for by, on in visits if by == seat}
        spying = f" Spied on: {tonight.name(self._missions[seat][1])}." if seat in self._missions else ""
        haunts = _typical(_PLACES, self._roles[seat])
        return f"{tonight.name(seat)} went to: {tonight.listed(visited)}.{spying} Usual haunts: {haunts}."


def _typical(table: dict[str, tuple[str, ...]], roles: set[str]) -> str:
    """Return, as text, the items or places in the table that go with any of these roles."""
    things = [thing for thing, owners in table.items() if roles.intersection(owners)]
    return ", ".join(things) or "nothing of note"
