"""The faction's one kill a night, its canteens, and the Eyelander."""

from ....data.game import Order
from ...night.tonight import Tonight
from ...state import State
from .night_state import FACTION_KILLS, NightState

_LAST_RESORTS = ("cloak-canteen", "teleport-canteen", "uber-canteen")


class Mafia:
    def __init__(self, state: State) -> None:
        self._state = state
        self._crits = 0
        self._beheaders: set[str] = set()  # Demomen whose last faction kill was by the sword

    def objection(self, order: Order) -> str | None:
        state = self._state
        if not state.knows_roles:
            return None
        alone = len(state.living("mafia")) == 1
        if order.use == "eyelander" and order.on and not state.has(order.by, "mafia"):
            return "only a mafia Demoman can kill with it"
        if order.use == "crit-canteen" and self._crits > alone:
            return "it is used up"
        if order.use in _LAST_RESORTS:
            if not alone:
                return "it is only for the last of the mafia"
            if any(used.order.use in _LAST_RESORTS for used in state.used[order.by]):
                return "he has had his one choice of canteen"
        return None

    def prepare(self, tonight: Tonight, night: NightState) -> Order | None:
        """Keep the last kill, and drink the canteens. Returns the kill if no block can stop it."""
        kills = [order for order in tonight.given(*FACTION_KILLS) if order.on]
        for order in kills[:-1]:
            tonight.drop(order, "the faction's last order counts")
        for order in tonight.take("crit-canteen", *_LAST_RESORTS):
            if order.use == "crit-canteen" and not kills:
                tonight.refuse(order, "the faction has ordered no kill")
                continue
            tonight.note(f"{tonight.name(order.by)} drinks the {order.use}.")
            if order.use == "crit-canteen":
                night.critical = True
            elif order.use == "cloak-canteen":
                night.cloaked.add(order.by)
            elif order.use == "teleport-canteen":
                night.unblockable.add(order.by)
                night.unredirectable.add(order.by)
        if kills and kills[-1].by in self._beheaders:
            self._beheaders.remove(kills[-1].by)
            return kills[-1]
        return None

    def dawn(self, tonight: Tonight, night: NightState) -> None:
        self._crits += any(night.is_critical(move) for move in night.moves)
        self._beheaders |= {kill.by for kill in night.kills if kill.use == "eyelander"}
        for order in [*tonight.by_day("eyelander"), *tonight.given("eyelander")]:
            if not order.on:
                tonight.note(f"{tonight.label(order)} is heard by all.")
                tonight.announce(
                    f'A Demoman shouts: "{order.text}"' if order.text else "A Demoman is shouting."
                )
