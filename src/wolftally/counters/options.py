"""Which orders a player may give now, and what the day's orders have brought so far."""

from msgspec import Struct

from ..data.book import Phase
from ..data.game import Order
from . import scans, teams
from .book import objection
from .orders import refusal
from .state import State


class Option(Struct, frozen=True):
    use: str
    targets: tuple[str, ...]  # the seats that `on` may name; empty if it takes none, or takes text
    uses_left: int | None  # None is no limit


def why_refused(state: State, order: Order, phase: Phase, cycle: int) -> str | None:
    return refusal(state, order, phase, cycle) or objection(state, phase, cycle, order)


def options(state: State, seat: str, phase: Phase, cycle: int) -> list[Option]:
    """For a night, the state must be at its nightfall: see `Nights.begin`."""
    found = []
    for use, ability in state.rules.abilities.items():
        if not state.can(seat, ability):
            continue
        aimed = (Order(seat, use, on) for on in state.roles if ability.names_player)
        targets = tuple(str(order.on) for order in aimed if not why_refused(state, order, phase, cycle))
        # No text can be tried for every book, so such an order is judged by its limits alone.
        worded = ability.target == "text" and Order(seat, use, next(iter(teams.sides(state)), "somewhere"))
        bare = (
            refusal(state, worded, phase, cycle)
            if worded
            else why_refused(state, Order(seat, use, post=0), phase, cycle)
        )
        if targets or not bare:
            once = [state.rules.roles[role].once for role in ability.roles if state.has(seat, role)]
            found.append(
                Option(use, targets, 1 if once and all(once) else teams.uses_left(state, seat, use, cycle))
            )
    return found


def day_results(state: State) -> list[tuple[Order, str]]:
    """What to tell the giver of each of the day's scans. It is there as soon as the order is taken."""
    answers = state.answers.items() if state.knows_roles else ()
    return [(order, scans.in_words(state, order, answer)) for order, answer in answers]
