"""What the steps of one night pass to each other."""

from msgspec import Struct, field

from ....data.game import Order
from ...state import State

SHOT = "sniper-shot"  # follows from an aim that held, with no order of its own
FACTION_KILLS = ("kill", "eyelander")
KILLS = (*FACTION_KILLS, "butterfly-knife", SHOT)
HEALS = ("medi-gun", "vaccinator")
BLOCKS = ("solemn-vow", "grenade-launcher", "sydney-sleeper")
WATCHES = ("rocket-launcher", "liberty-launcher")
LOOKS = (*WATCHES, "fast-running")
NEGATIVE = (*KILLS, *BLOCKS, "detonate", "stickybomb", "flamethrower", "baseball-bat")
# Orders whose `on` is a player whom they reach.
AIMED = (*NEGATIVE, *HEALS, *LOOKS, "disciplinary-action", "air-blast", "sniper-rifle", "sandvich")

_CLASSES = ("medic", "soldier", "pyro", "sniper", "heavy", "demoman", "scout", "engineer", "spy")


class Fray(Struct):
    late: list[Order]  # delayed from last night; nothing can stop or turn them now
    unblockable: set[str] = field(default_factory=set)
    steady: set[str] = field(default_factory=set)  # can't be redirected
    swift: set[str] = field(default_factory=set)  # can't be delayed
    piercing: set[str] = field(default_factory=set)  # whose kills pass all protection but an ÜberCharge
    critical: bool = False  # the faction's kill does, and is not deflected
    cloaked: set[str] = field(default_factory=set)
    stunned: set[str] = field(default_factory=set)  # by the Bat
    moves: list[Order] = field(default_factory=list)  # what watchers and trackers can see
    hits: list[Order] = field(default_factory=list)  # what reaches its target tonight
    saved: set[str] = field(default_factory=set)  # from a kill, by protection
    kills: list[Order] = field(default_factory=list)  # those that got through

    def harm_to(self, seat: str) -> int:
        return sum(hit.on == seat and hit.use in NEGATIVE for hit in self.hits)

    def is_critical(self, order: Order) -> bool:
        return self.critical and order.use in FACTION_KILLS


def is_aimed(order: Order) -> bool:
    eaten = order.use == "sandvich" and order.on == order.by
    return order.use in AIMED and order.on is not None and not eaten


def uniform(state: State, seat: str) -> str:
    """Colour and class, as "red medic". It says nothing of the faction."""
    return " ".join(role for role in ("red", "blu", *_CLASSES) if state.has(seat, role)) or "mercenary"
