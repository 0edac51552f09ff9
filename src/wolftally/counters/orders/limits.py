"""Whether an order may be given, by the limits in the rule set. It is used by day and by night."""

import re
from collections.abc import Callable, Iterable

from ...data.book import WEIGHING, Ability, Phase
from ...data.game import Order
from ...data.results.tally import Flag
from ..roles import teams
from ..state import State, Used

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
    if ability.when == "after-lynch":
        return "it works by itself, and takes no order"
    if order.by not in state.alive and not _outlives_sender(state, order, ability, cycle):
        return f"{player} is out of the game"
    if why := state.barred.get((order.by, cycle)):
        return why
    if not state.can(order.by, ability):
        if lost := sorted(set(state.game.roles.get(order.by, ())).intersection(ability.roles)):
            return f"{player} has used up or lost {' and '.join(lost)}"
        return f"{player} is not {' or '.join(ability.roles)}"
    return (
        _bad_target(state, order, ability)
        or _past_limit(state, order, ability, cycle)
        or (_out_of_bounds(state, order, ability) if order.on and ability.names_player else None)
        or _unmet(state, order, ability, cycle)
    )


def spared(state: State, seat: str, ability: Ability) -> set[str]:
    """The players whom this giver never harms with the ability."""
    return state.holders(*ability.spares) if state.has(seat, *ability.spares) else set()


def _outlives_sender(state: State, order: Order, ability: Ability, cycle: int) -> bool:
    """A pack's order stands if its sender died that day, and has left a packmate."""
    fate = state.fates[order.by]
    left = not state.knows_roles or bool(teams.crew(state, order.by, ability) & state.alive)
    return ability.is_packs and (fate.phase, fate.cycle) == ("day", cycle) and left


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
    repeatable = ability.twice_running and ability.same_target_twice_running
    past = () if repeatable else teams.crew_uses(state, order.by, order.use)
    last = [used.order for used in past if used.cycle == cycle - 1]
    if (order.by, order.use) in state.spent:
        return f"{state.name(order.by)} has lost that power"
    if (left := teams.uses_left(state, order.by, order.use, cycle)) is not None and left <= 0:
        return "it is used up"
    if ability.last_day is not None and cycle > ability.last_day:
        return f"it had to be given by the end of {ability.phase} {ability.last_day}"
    if last and not ability.twice_running:
        return "it can't be used twice running"
    if not ability.same_target_twice_running and any(earlier.on == order.on for earlier in last):
        return "it can't be used on the same player twice running"
    if state.rules.one_ability_a_cycle and not ability.free:
        for used in state.in_cycle(order.by, cycle):
            if not state.rules.abilities[used.order.use].free:
                return f"{state.name(order.by)} has already used {used.order.use} this cycle"
    return None


def _out_of_bounds(state: State, order: Order, ability: Ability) -> str | None:
    target, name = str(order.on), state.name(str(order.on))
    if state.has(target, *ability.not_on):
        return f"it can't be used on a {' or '.join(ability.not_on)}"
    fate = state.fates.get(target) if "revive" in ability.effect else None
    if fate and ability.kills and fate.cause not in ability.kills:
        return f"{name} did not fall to {' or '.join(ability.kills)}"
    if "kill" not in ability.effect or ability.when != "ordered":
        return None
    if target in spared(state, order.by, ability):
        return f"{name} is on the same side"
    if state.is_hidden(target):
        return f"{name} is recovering, and can't be attacked directly"
    lovers = [
        name for name, role in state.rules.roles.items() if role.loves and state.has(target, *role.loves)
    ]
    if lovers and teams.crew(state, order.by, ability) & state.living(*lovers):
        return f"a lover will not see {name} harmed"
    return None


def _unmet(state: State, order: Order, ability: Ability, cycle: int) -> str | None:
    effects = ability.effect
    if order.amount is None and ability.amount is None and {"weight", "needs"}.intersection(effects):
        return "it needs a number, as amount = 2"
    if "douse" in effects and order.post is None:
        return "it needs the post as of which it was thrown, as post = 57"
    if "side" in effects and not teams.side_named(state, order):
        return "it needs " + " or ".join(f'on = "{team}"' for team in teams.sides(state))
    turn = teams.hunting(state, cycle) if ability.shared != "no" else ()
    if turn and teams.in_pack(state, order.by) and state.packs.get(order.by) not in turn:
        return f"tonight's {order.use} belongs to {' and '.join(turn)}"
    return None


def affected(state: State, order: Order, ability: Ability) -> list[str]:
    """The players on whom the order works. One that names none works on its giver, if that is harmless."""
    harmless = set(ability.effect) <= {"protect", "boost", *WEIGHING}
    target = [order.on] if order.on and ability.names_player else [order.by] if harmless else []
    choices = {"self": [order.by], "both": list(dict.fromkeys([*target, order.by])), "target": target}
    return sorted(state.alive) if ability.affects == "everyone" else choices[ability.affects]


def worded(state: State, notice: str, order: Order) -> str:
    """A book's sentence, with the names in place of {by} and {on}, and the order's own words for {text}."""
    names = {"by": state.name(order.by), "on": state.name(order.on or order.by), "text": order.text or ""}
    return re.sub(r"\{(by|on|text)\}", lambda slot: names[slot[1]], notice)
