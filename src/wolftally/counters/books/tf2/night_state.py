"""The kinds of order, and what the steps of one night pass to each other."""

from msgspec import Struct, field

from ....data.game import Order
from ...state import State

SHOT = "sniper-shot"  # the GM types no such order: it follows from last night's aim
FACTION_KILLS = ("kill", "eyelander")
KILLS = (*FACTION_KILLS, "butterfly-knife", SHOT)
HEALS = ("medi-gun", "vaccinator")
BLOCKS = ("solemn-vow", "grenade-launcher", "sydney-sleeper")
WATCHES = ("rocket-launcher", "liberty-launcher")
LOOKS = (*WATCHES, "fast-running")
HARMFUL = (*KILLS, *BLOCKS, "detonate", "stickybomb", "flamethrower", "baseball-bat")
# Orders whose `on` is a player whom they reach.
AIMED = (*HARMFUL, *HEALS, *LOOKS, "disciplinary-action", "air-blast", "sniper-rifle", "sandvich")

_CLASSES = ("medic", "soldier", "pyro", "sniper", "heavy", "demoman", "scout", "engineer", "spy")


class NightState(Struct):
    late: list[Order]  # delayed from last night; nothing can stop or turn them now
    unblockable: set[str] = field(default_factory=set)
    unredirectable: set[str] = field(default_factory=set)
    undelayable: set[str] = field(default_factory=set)
    piercing: set[str] = field(default_factory=set)  # whose kills pass all protection but an ÜberCharge
    critical: bool = False  # the faction's kill is piercing, and ignores an Air Blast
    disguised: bool = False  # some Spy is in disguise
    cloaked: set[str] = field(default_factory=set)
    delayed: set[str] = field(default_factory=set)  # players whose orders the Bat delays
    moves: list[Order] = field(default_factory=list)  # what watchers and trackers can see
    hits: list[Order] = field(default_factory=list)  # what reaches its target tonight
    saved: set[str] = field(default_factory=set)  # from a kill, by protection
    kills: list[Order] = field(default_factory=list)  # those that got through

    def harm_to(self, seat: str) -> int:
        return sum(hit.on == seat and hit.use in HARMFUL for hit in self.hits)

    def is_critical(self, order: Order) -> bool:
        return self.critical and order.use in FACTION_KILLS


def is_aimed(order: Order) -> bool:
    eaten = order.use == "sandvich" and order.on == order.by
    return order.use in AIMED and order.on is not None and not eaten


def teammates(state: State, pyro: str) -> set[str]:
    """The players onto whom a Pyro never turns harm. A town Pyro has none."""
    return state.holders("mafia") if state.has(pyro, "mafia") else set()


def uniform(state: State, seat: str) -> str:
    """Colour and class, as "red medic". It says nothing of the faction."""
    return " ".join(role for role in ("red", "blu", *_CLASSES) if state.has(seat, role)) or "mercenary"
