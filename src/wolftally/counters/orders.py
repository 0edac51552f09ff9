"""Whether an order may be given, by the limits in the rule set. It is used by day and by night."""

from collections.abc import Callable, Iterable

from ..data.game import Order
from ..data.ruleset import Ability, Phase
from ..data.tally import Flag
from .state import State, Used

Objection = Callable[[Order], str | None]


def admit(
    state: State, orders: Iterable[Order], phase: Phase, cycle: int, objection: Objection
) -> tuple[list[Order], list[Flag]]:
    """Record the orders that stand, and flag the rest. `objection` is a rule's own reason to refuse one.

    A player's later order replaces his earlier one of the same kind, unless a cycle allows only one.
    """
    standing: dict[tuple[str, str], Order] = {}
    flags = []
    for order in orders:
        if why := refusal(state, order, phase, cycle) or objection(order):
            flags.append(refused(state, order, why))
            continue
        if earlier := standing.pop((order.by, order.use), None):
            state.refund(earlier, cycle)
        standing[order.by, order.use] = order
        state.used[order.by].append(Used(phase, cycle, order))
    return list(standing.values()), flags


def refused(state: State, order: Order, why: str) -> Flag:
    player = state.name(order.by)
    on = f" on {state.name(order.on)}" if order.on else ""
    return Flag(
        kind="order-refused", player=player, message=f"The order {order.use}{on} has no effect: {why}."
    )


def refusal(state: State, order: Order, phase: Phase, cycle: int) -> str | None:
    ability, player = state.rules.abilities[order.use], state.name(order.by)
    if ability.phase != phase and not ability.any_time:
        return f"it is a {ability.phase} order, and belongs under [{ability.phase}.N]"
    if order.by not in state.alive:
        return f"{player} is out of the game"
    if why := state.barred.get((order.by, cycle)):
        return why
    if state.knows_roles and ability.roles and not state.has(order.by, *ability.roles):
        if lost := sorted(set(state.game.roles.get(order.by, ())).intersection(ability.roles)):
            return f"{player} has used up or lost {' and '.join(lost)}"
        return f"{player} is not {' or '.join(ability.roles)}"
    return _bad_target(state, order, ability) or _past_limit(state, order, ability, cycle)


def _bad_target(state: State, order: Order, ability: Ability) -> str | None:
    if ability.target == "none":
        return None
    if order.on is None:
        return None if ability.optional_target else 'it needs a target, as on = "Name"'
    if ability.target == "other" and order.on == order.by:
        return "it can't be used on oneself"
    if ability.target in ("other", "living") and order.on not in state.alive:
        return f"{state.name(order.on)} is out of the game"
    if ability.target == "dead" and order.on in state.alive:
        return f"{state.name(order.on)} is still in the game"
    return None


def _past_limit(state: State, order: Order, ability: Ability, cycle: int) -> str | None:
    before = [used for used in state.uses(order.by, order.use) if used.cycle < cycle]
    last = [used.order for used in before if used.cycle == cycle - 1]
    if (order.by, order.use) in state.spent:
        return f"{state.name(order.by)} has lost that power"
    if ability.uses is not None and len(before) >= ability.uses:
        return "it is used up"
    if last and not ability.twice_running:
        return "it can't be used twice running"
    if not ability.same_target_twice_running and any(earlier.on == order.on for earlier in last):
        return "it can't be used on the same player twice running"
    if state.rules.one_ability_a_cycle and not ability.free:
        for used in state.in_cycle(order.by, cycle):
            if not state.rules.abilities[used.order.use].free:
                return f"{state.name(order.by)} has already used {used.order.use} this cycle"
    return None
