"""Fixed vote weights, and players who need more or fewer votes: public as settings, secret as orders."""

from ....data.game import Order
from ....data.ruleset import RuleSet
from ...state import State
from ..weights import Effect


def public_effects(rules: RuleSet) -> list[Effect]:
    return [
        *(Effect("power", seat, weight - 1, "house weight") for seat, weight in rules.weights.items()),
        *(Effect("needs", seat, more, "house needs") for seat, more in rules.needs.items()),
    ]


def objection(order: Order) -> str | None:
    lacks_amount = order.use in ("weight", "needs") and order.amount is None
    return "it needs a number, as amount = 2" if lacks_amount else None


def take_order(state: State, order: Order) -> None:
    """Each of these orders holds until the player gives another of its kind."""
    match order.use:
        case "weight":
            effect = Effect("power", order.by, (order.amount or 0) - 1, order.use, lasting=True)
        case "alderman":  # her vote is worth two
            effect = Effect("power", order.by, 1, order.use, lasting=True)
        case "needs":
            effect = Effect("needs", order.by, order.amount or 0, order.use, lasting=True)
        case _:
            return
    state.effects = [e for e in state.effects if (e.seat, e.use) != (effect.seat, effect.use)] + [effect]
