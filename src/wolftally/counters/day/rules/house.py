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


def objection(state: State, order: Order, cycle: int) -> str | None:
    return "it needs a number, as amount = 2" if order.amount is None else None


def weight(state: State, order: Order, cycle: int) -> None:
    _replace(state, Effect("power", order.by, (order.amount or 0) - 1, order.use, lasting=True))


def needs(state: State, order: Order, cycle: int) -> None:
    _replace(state, Effect("needs", order.by, order.amount or 0, order.use, lasting=True))


def _replace(state: State, effect: Effect) -> None:
    state.effects = [e for e in state.effects if (e.seat, e.use) != (effect.seat, effect.use)] + [effect]
