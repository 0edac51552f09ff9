"""What votes are worth, and how many it takes: public as settings, secret as orders."""

from ....data.game import Order
from ....data.ruleset import RuleSet
from ...orders.limits import affected
from ...state import State
from ..weights import Effect, EffectKind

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


def weigh(state: State, order: Order, effect: str) -> None:
    """`weight` and `needs` hold until another order of the kind replaces them. The rest last one count."""
    ability, lasting = state.rules.abilities[order.use], effect in ("weight", "needs")
    stated = order.amount if ability.amount is None and lasting else ability.amount
    amount = (1 if stated is None else stated) - (effect == "weight")
    # Doubling is the price of an ability that does something else to its target.
    own_price = effect == "double-votes" and len(ability.effect) > 1
    for seat in [order.by] if own_price else affected(state, order, ability):
        state.effects = [e for e in state.effects if not (e.lasting and (e.seat, e.use) == (seat, order.use))]
        state.effects.append(
            Effect(_KINDS[effect], seat, amount, order.use, None if lasting else order.by, lasting)
        )
