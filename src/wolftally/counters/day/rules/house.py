"""What votes are worth and how many a lynch takes, as set by public settings and by secret orders."""

from ....data.game import Order
from ....data.ruleset import RuleSet
from ...orders.limits import affected
from ...state import State
from ..weights import Effect, EffectKind, Weights

_KINDS: dict[str, EffectKind] = {
    "weight": "power",
    "needs": "needs",
    "vote-power": "power",
    "add-votes": "added",
    "double-votes": "double",
    "backlash": "backlash",
}


def public_effects(rules: RuleSet) -> list[Effect]:
    return [
        *(Effect("power", seat, weight - 1, "house weight") for seat, weight in rules.weights.items()),
        *(Effect("needs", seat, more, "house needs") for seat, more in rules.needs.items()),
    ]


def public_weights(rules: RuleSet) -> Weights:
    return Weights(public_effects(rules))


def weigh(state: State, order: Order, effect: str) -> None:
    """Add the order's effect on the votes to the state.

    `weight` and `needs` hold until another order of the same kind replaces them. The rest last one count.
    """
    ability, lasting = state.rules.abilities[order.use], effect in ("weight", "needs")
    stated = order.amount if ability.amount is None and lasting else ability.amount
    amount = 1 if stated is None else stated
    if effect == "weight":
        amount -= 1  # a weight is the vote's whole worth, and an `Effect` holds only what is added to 1
    # If an ability does something else to its target, the doubling is a price that its sender pays.
    sender_pays = effect == "double-votes" and len(ability.effect) > 1
    seats = [order.by] if sender_pays else affected(state, order, ability)
    for seat in seats:
        state.effects = [e for e in state.effects if not (e.lasting and (e.seat, e.use) == (seat, order.use))]
        state.effects.append(
            Effect(_KINDS[effect], seat, amount, order.use, None if lasting else order.by, lasting)
        )
