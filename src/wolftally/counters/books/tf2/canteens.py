"""TF2's canteens, which are the mafia's limited boosts, and the Demoman's sword, the Eyelander."""

from ....data.game import Order
from ....data.names import as_words
from ...night.tonight import Act, Tonight
from ...state import State

# The last living member of the mafia may drink one of these, once.
_LAST_RESORTS = ("cloak-canteen", "teleport-canteen", "uber-canteen")


class Canteens:
    def __init__(self, state: State) -> None:
        self._state = state
        self._crits: list[Act] = []  # the kills that were made critical
        self._beheaders: set[str] = set()  # Demomen whose last faction kill was by the sword

    def objection(self, order: Order) -> str | None:
        state = self._state
        if not state.knows_roles:
            return None
        alone = len(state.living("mafia")) == 1
        if order.use == "eyelander" and order.on and not state.has(order.by, "mafia"):
            return "only a mafia Demoman can kill with it"
        # The last of the mafia has an extra dose, and a dose is kept if its kill was blocked.
        doses = (state.rules.abilities[order.use].uses or 1) + (1 if alone else 0)
        if order.use == "crit-canteen" and sum(kill.status != "dropped" for kill in self._crits) >= doses:
            return "it is used up"
        if order.use in _LAST_RESORTS:
            if not alone:
                return "it is only for the last of the mafia"
            if any(used.order.use in _LAST_RESORTS for used in state.used[order.by]):
                return "they have had their one choice of canteen"
        return None

    def prepare(self, tonight: Tonight) -> None:
        """Make the faction's kill unblockable, if its sender's last faction kill was by the Eyelander."""
        if (kill := _faction_kill(tonight)) and kill.by in self._beheaders:
            self._beheaders.remove(kill.by)
            kill.immune.add("block")

    def drink(self, tonight: Tonight, act: Act) -> None:
        tonight.note(f"{tonight.name(act.by)} drinks the {as_words(act.use)}.")
        if act.use == "crit-canteen":
            if not (kill := _faction_kill(tonight)):
                tonight.refuse(act, "the faction has ordered no kill")
            elif kill not in self._crits:
                kill.immune |= {"protect", "deflect"}
                self._crits.append(kill)
        elif act.use == "teleport-canteen":
            tonight.immune[act.by] |= {"block", "redirect", "deflect"}
        elif act.use == "cloak-canteen":
            for own in tonight.acts:
                own.unseen |= own.by == act.by

    def dawn(self, tonight: Tonight) -> None:
        """Remember who killed with the Eyelander, and announce each shout (an order with no target)."""
        self._beheaders |= {kill.by for kill in tonight.landed if kill.use == "eyelander"}
        for order in [*self._state.today, *(act.order for act in tonight.given("eyelander"))]:
            if order.use == "eyelander" and not order.on:
                tonight.note(f"{tonight.label(order)} is heard by all.")
                tonight.announce(
                    f'A Demoman shouts: "{order.text}"' if order.text else "A Demoman is shouting."
                )


def _faction_kill(tonight: Tonight) -> Act | None:
    return next((a for a in tonight.waiting() if a.ability.shared != "no" and a.order.on), None)
