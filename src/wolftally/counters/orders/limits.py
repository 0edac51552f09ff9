"""Whether a day or night order may be given, by the limits in the rule set."""

import re
from collections.abc import Callable, Iterable

from msgspec.structs import replace

from ...data.book import WEIGHING, Ability, Phase
from ...data.game import Order
from ...data.names import as_words
from ...data.results.tally import Flag
from ...data.times import shown_time
from ..roles import modifiers, teams
from ..state import AcceptedOrder, State

Objection = Callable[[Order], str | None]


def admit(
    state: State, orders: Iterable[Order], phase: Phase, cycle: int, objection: Objection
) -> tuple[list[Order], list[Flag]]:
    """Record the orders that stand in the state, and return them with a flag for each refused order.

    `objection` gives a rule's own reason to refuse an order. A player's later order replaces their earlier
    order of the same kind, unless a cycle allows only one ability.
    """
    standing: dict[tuple[str, str], Order] = {}
    flags = []
    for order in orders:
        if why := refusal(state, order, phase, cycle) or objection(order):
            flags.append(refusal_flag(state, order, why))
            continue
        if earlier := standing.pop((order.by, order.use), None):
            state.refund(earlier, cycle)
        standing[order.by, order.use] = order
        state.used[order.by].append(AcceptedOrder(phase, cycle, order))
    return list(standing.values()), flags


def refusal_flag(state: State, order: Order, why: str) -> Flag:
    """Return the flag which tells the GM that the order has no effect, and why."""
    player = state.name(order.by)
    on = f" on {state.name(order.on)}" if order.on else ""
    return Flag(
        kind="order-refused",
        player=player,
        message=f"The order {as_words(order.use)}{on} has no effect: {why}.",
    )


def refusal(state: State, order: Order, phase: Phase, cycle: int) -> str | None:
    """Return why the rule set's limits forbid the order, or None if they allow it."""
    ability, player = state.rules.abilities[order.use], state.name(order.by)
    if ability.phase != phase and not ability.any_time:
        return f"it is a {ability.phase} order"
    if ability.when == "after-lynch":
        return "it works by itself, and takes no order"
    if order.by not in state.alive and not _outlives_sender(state, order, ability, cycle):
        return f"{player} is out of the game"
    if why := state.barred.get((order.by, cycle)):
        return why
    if not state.can(order.by, ability):
        if lost := sorted(set(state.game.roles.get(order.by, ())).intersection(ability.roles)):
            return f"{player} has used up or lost {as_words(' and '.join(lost))}"
        return f"{player} is not {as_words(' or '.join(ability.roles))}"
    return (
        _too_late(state, order, phase)
        or modifiers.why_barred(state, order.by, order.use, cycle)
        or _bad_target(state, order, ability)
        or (_bad_second_target(state, order, ability) if ability.takes_two else None)
        or _past_limit(state, order, ability, cycle)
        or (_forbidden_target(state, order, ability) if order.on and ability.names_player else None)
        or _missing_detail(state, order, ability)
        or out_of_turn(state, order, ability, cycle)
    )


def spared(state: State, seat: str, ability: Ability) -> set[str]:
    """Return the players whom `seat` never harms with the ability."""
    return state.holders(*ability.spares) if state.has(seat, *ability.spares) else set()


def _outlives_sender(state: State, order: Order, ability: Ability, cycle: int) -> bool:
    """Whether this is a pack's order whose sender died that day and has a living packmate."""
    fate = state.fates[order.by]
    if not ability.belongs_to_pack or (fate.phase, fate.cycle) != ("day", cycle):
        return False
    return not state.knows_roles or bool(teams.crew(state, order.by, ability) & state.alive)


def _bad_target(state: State, order: Order, ability: Ability) -> str | None:
    if ability.target == "none":
        return None
    if order.on is None:
        return None if ability.optional_target else "it needs a target"
    if ability.target == "other" and order.on == order.by:
        return "it can't be used on oneself"
    if ability.target in ("other", "living") and order.on not in state.alive:
        return f"{state.name(order.on)} is out of the game"
    if ability.target == "dead" and order.on in state.alive:
        return f"{state.name(order.on)} is still in the game"
    return None


def _bad_second_target(state: State, order: Order, ability: Ability) -> str | None:
    if order.other in (None, order.on):
        return "it needs a second player, other than the first"
    return _bad_target(state, replace(order, on=order.other), ability)


def _too_late(state: State, order: Order, phase: Phase) -> str | None:
    deadline = state.night_deadline
    if phase == "night" and order.at and deadline and order.at >= deadline:
        return f"it was sent at {shown_time(order.at)}, and the deadline was {shown_time(deadline)}"
    return None


def _past_limit(state: State, order: Order, ability: Ability, cycle: int) -> str | None:
    repeatable = ability.twice_running and ability.same_target_twice_running
    past = () if repeatable else teams.crew_uses(state, order.by, order.use)
    last_cycle = [used.order for used in past if used.cycle == cycle - 1]
    if (order.by, order.use) in state.spent:
        return f"{state.name(order.by)} has lost that power"
    if (left := teams.uses_left(state, order.by, order.use, cycle)) is not None and left <= 0:
        return "it is used up"
    if ability.last_day is not None and cycle > ability.last_day:
        return f"it had to be given by the end of {ability.phase} {ability.last_day}"
    if last_cycle and not ability.twice_running:
        return "it can't be used twice running"
    if not ability.same_target_twice_running and any(earlier.on == order.on for earlier in last_cycle):
        return "it can't be used on the same player twice running"
    if state.rules.one_ability_a_cycle and not ability.free:
        for used in state.in_cycle(order.by, cycle):
            if not state.rules.abilities[used.order.use].free:
                return f"{state.name(order.by)} has already used {as_words(used.order.use)} this cycle"
    return None


def _forbidden_target(state: State, order: Order, ability: Ability) -> str | None:
    target, name = str(order.on), state.name(str(order.on))
    if state.has(target, *ability.not_on):
        return f"it can't be used on a {as_words(' or '.join(ability.not_on))}"
    fate = state.fates.get(target) if "revive" in ability.effect else None
    if fate and ability.kills and fate.cause not in ability.kills:
        return f"{name} did not fall to {' or '.join(ability.kills)}"
    if "kill" not in ability.effect or ability.when != "ordered":
        return None
    if target in spared(state, order.by, ability):
        return f"{name} is on the same side"
    if state.is_hidden(target):
        return f"{name} is recovering, and can't be attacked directly"
    loving_roles = [
        key for key, role in state.rules.roles.items() if role.loves and state.has(target, *role.loves)
    ]
    if loving_roles and teams.crew(state, order.by, ability) & state.living(*loving_roles):
        return f"a lover will not see {name} harmed"
    return None


def _missing_detail(state: State, order: Order, ability: Ability) -> str | None:
    effects = ability.effect
    if order.amount is None and ability.amount is None and {"weight", "needs"}.intersection(effects):
        return "it needs an amount"
    if "douse" in effects and order.post is None:
        return "it needs the post as of which it was thrown"
    if "side" in effects and not teams.side_named(state, order):
        return "its target must be " + " or ".join(f'"{team}"' for team in teams.sides(state))
    return None


def out_of_turn(state: State, order: Order, ability: Ability, cycle: int) -> str | None:
    """Return why a pack's shared order is refused, if it is another pack's turn."""
    turn = teams.hunting(state, cycle) if ability.shared != "no" else ()
    if turn and teams.in_pack(state, order.by) and state.packs.get(order.by) not in turn:
        return f"tonight's {as_words(order.use)} belongs to {' and '.join(turn)}"
    return None


def affected(state: State, order: Order, ability: Ability) -> list[str]:
    """Return the players on whom the order works. A harmless order that names nobody works on its sender."""
    if ability.affects == "everyone":
        return sorted(state.alive)
    if ability.affects == "self":
        return [order.by]
    targets = []
    if order.on and ability.names_player:
        targets.append(order.on)
    elif set(ability.effect) <= {"protect", "boost", *WEIGHING}:
        targets.append(order.by)
    if ability.affects == "both" and order.by not in targets:
        targets.append(order.by)
    return targets


def fill_notice(state: State, notice: str, order: Order) -> str:
    """Return a book's sentence with the players' names for {by} and {on}, and the order's text for {text}."""
    names = {"by": state.name(order.by), "on": state.name(order.on or order.by), "text": order.text or ""}
    return re.sub(r"\{(by|on|text)\}", lambda slot: names[slot[1]], notice)
