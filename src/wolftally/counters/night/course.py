"""Plays a night in order: nightfall, each of the book's steps, and dawn.

A book that lists no steps is played as a single step, whose name is "".
"""

from collections import Counter
from collections.abc import Iterator
from functools import partial

from msgspec.structs import replace

from ...data.book import BY_DAY, LEARNING, Ability
from ...data.game import Order
from ...data.ruleset import RuleSet
from ...errors import Notice
from ..books.hooks import objection, scripts
from ..orders.limits import admit
from ..orders.options import handed_on, is_orphan, why_refused
from ..roles import modifiers, teams
from ..state import Fate, State
from . import dawn, information, meddling
from .aftermath import aftermath
from .effects import hand_over, hold, is_delayed, perform
from .tonight import Act, Tonight

# The first stages within a step, by their titles in the log. Other orders, then information, come after.
_STAGES = {"Blocks and redirects": meddling.EFFECTS, "Protection": ("protect", "hide"), "Kills": ("kill",)}


def nightfall(tonight: Tonight) -> None:
    """Apply what is left over from the day and the last night, before any new order is judged."""
    state = tonight.state
    dawn.promote(tonight)
    from_day = _carry_over_day_orders(tonight)
    dawn.wear_out(state, state.day_orders(tonight.number, *tonight.rules.abilities))
    delayed = tonight.memory.delayed
    # A delayed kill lands as the day ends, and meets only a protection that works by day too.
    for act in from_day:
        if act.ability.any_time and act.does("protect", "join"):
            perform(tonight, act)
    for act in delayed:
        if act.does("kill") and act.order.on and act.on in state.alive:
            tonight.note(f"{tonight.label(act)} was delayed, and lands as the day ends.")
            perform(tonight, act)
    tonight.acts = [
        act
        for act in (*from_day, *delayed)
        if act.status == "waiting" and not (act.does("kill") and act.order.on)
    ]
    for script in scripts(state):
        script.nightfall(tonight)


def _carry_over_day_orders(tonight: Tonight) -> list[Act]:
    """Report the day's scans and manual orders, and return acts for the day orders that work at night."""
    state = tonight.state
    acts = []
    for order in state.today:
        ability = tonight.rules.abilities[order.use]
        if order in state.answers:
            information.tell_reading(tonight, order, state.answers[order])
        if "manual" in ability.effect:
            hand_over(tonight, tonight.label(order))
        if night_effects := tuple(effect for effect in ability.effect if effect not in BY_DAY):
            acts.append(Act(order, replace(ability, effect=night_effects, chance=1), late=True))
    return acts


def play(tonight: Tonight) -> None:
    """Play the rest of the night, once `nightfall` has run."""
    rules = tonight.rules
    accept_orders(tonight)
    dawn.follow_bonds(tonight)
    _choose_shared(tonight, [act for act in tonight.waiting() if act.ability.carried_by == "sender"])
    for act in tonight.waiting():
        _arm(tonight, act)
    for script in scripts(tonight.state):
        script.prepare(tonight)
    for act in tonight.waiting():
        if act.ability.when == "killed":
            act.status, act.unseen = "done", True
            tonight.memory.revenge[act.by, act.use] = act.order
        elif act.ability.first or act.does("commute"):
            perform(tonight, act)
    steps = rules.steps or ("",)
    for index, step in enumerate(steps):
        _play_step(tonight, step, [act for act in tonight.waiting() if step_of(rules, act.ability) == step])
        _avenge(tonight, steps[: index + 1])
    aftermath(tonight)
    for act in tonight.acts:
        for power in act.powers if act.status != "dropped" or act.is_spent else ():
            modifiers.spend(tonight.state, act.by, power, tonight.number)
    held = [act for act in tonight.acts if act.status == "held"]
    for act in held:
        act.sighting = information.sighting(tonight, act)
    tonight.memory.delayed = [replace(act, late=True, status="waiting", powers=()) for act in held]
    dawn.dawn(tonight)


def _arm(tonight: Tonight, act: Act) -> None:
    """Make a kill a ninja's or a strongman's, if its giver has that power tonight."""
    if not act.does("kill") or act.late or act.ability.when != "ordered":
        return
    act.powers = modifiers.kill_powers(tonight.state, act.by, act.ability, tonight.number)
    act.unseen |= "ninja" in act.powers
    if "strongman" in act.powers:
        act.immune |= {"block", "protect", "swap"}
    for power in act.powers:
        tonight.note(f"{tonight.label(act)} is a {power}'s.")


def step_of(rules: RuleSet, ability: Ability) -> str:
    """Return the step in which the ability is resolved. An ability that names no step gets one by effect."""
    if ability.step or not rules.steps:
        return ability.step
    if {*ability.effect} & {*meddling.EFFECTS, "protect", "hide", "frame"}:
        return rules.steps[0]
    steps_with_effect = {
        a.step for a in rules.abilities.values() if a.effect == ability.effect and a.when == "ordered"
    }
    return next((step for step in reversed(rules.steps) if step in steps_with_effect), rules.steps[-1])


def accept_orders(tonight: Tonight) -> None:
    """Judge the night's orders, and add an act for each order that is accepted."""
    state, number = tonight.state, tonight.number
    # Standing orders come first, so that any packmate's fresh order overrides them.
    standing = list(_standing_orders(tonight))
    given = [*standing, *tonight.facts.orders]
    for script in scripts(state):
        given = script.gather(given, number)
    taken = [handed_on(state, order, number) for order in given]
    for order, heir in zip(given, taken, strict=True):
        if heir.by != order.by:
            tonight.note(f"{tonight.label(order)} stands, and {tonight.name(heir.by)} carries it out.")
    # An orphan is a team's order whose sender has died. Without [roles] no teammate is known, so the GM's
    # word is taken that one is left to carry the order out.
    orphans = [
        o for o in taken if not state.knows_roles and is_orphan(state, o, number) and o.on in state.alive
    ]
    judged = [order for order in taken if order not in orphans]
    orders, refusals = admit(state, judged, "night", number, partial(objection, state, "night", number))
    orders = [*orphans, *orders]  # the dead sent their orders before they died, so theirs are the earliest
    tonight.flags += refusals
    tonight.owed = teams.owed(state, number, orders)
    tonight.carried_over = [*standing, *_earlier_revenge_orders(tonight, orders)]
    orders += _after_lynch_orders(tonight)
    tonight.acts += [Act(order, tonight.rules.abilities[order.use]) for order in orders]


def _earlier_revenge_orders(tonight: Tonight, fresh: list[Order]) -> Iterator[Order]:
    """Yield the living players' revenge orders from earlier nights that no fresh order has replaced."""
    state, renewed = tonight.state, {(order.by, order.use) for order in fresh}
    for kind, order in tonight.memory.revenge.items():
        if kind not in renewed and {order.by, order.on} <= state.alive:
            tonight.note(f"{tonight.label(order)} still holds from an earlier night.")
            yield order


def _after_lynch_orders(tonight: Tonight) -> list[Order]:
    """Return orders for the abilities that work on the day's lynch victims without being sent."""
    state = tonight.state
    if not state.knows_roles:
        return []
    lynched_today = Fate("lynch", "day", tonight.number)
    lynched = sorted(seat for seat, fate in state.fates.items() if fate == lynched_today)
    orders = []
    for use, ability in tonight.rules.abilities.items():
        if ability.when == "after-lynch":
            holders = [seat for seat in sorted(state.alive) if state.can(seat, ability)]
            orders += [Order(holder, use, victim) for holder in holders for victim in lynched]
    return orders


def _standing_orders(tonight: Tonight) -> Iterator[Order]:
    """Yield the first order in each standing list that is allowed tonight, and move it to the list's back.

    A list is skipped if its player has sent a fresh order of that kind, or has passed.
    """
    state, number = tonight.state, tonight.number
    fresh: dict[tuple[str, str], list[Order]] = {}
    for order in tonight.facts.standing:
        fresh.setdefault((order.by, order.use), []).append(order)
    for order in tonight.facts.standing_ends:
        tonight.memory.standing.pop((order.by, order.use), None)
        tonight.memory.revenge.pop((order.by, order.use), None)
    tonight.memory.standing |= fresh
    sent = {(order.by, order.use) for order in (*tonight.facts.orders, *tonight.facts.passes)}
    for kind, orders in tonight.memory.standing.items():
        if kind in sent:
            continue
        for order in orders:
            if not why_refused(state, order, "night", number):
                orders.remove(order)
                # Dice that were rolled for one night don't carry over to the next.
                orders.append(Order(order.by, order.use, order.on, other=order.other))
                tonight.note(f"{tonight.label(order)} is a standing order.")
                yield order
                break


def _stage(act: Act) -> tuple[int, str]:
    """Return the rank and the title of the stage, within a step, in which the act is resolved."""
    for rank, (title, effects) in enumerate(_STAGES.items()):
        if act.does(*effects):
            return rank, title
    if act.does(*LEARNING):
        return len(_STAGES) + 1, "Information"
    return len(_STAGES), "Other orders"


def _play_step(tonight: Tonight, step: str, acts: list[Act]) -> None:
    """Resolve one step's acts: first those that work on other acts, and then the rest."""
    state = tonight.state
    tonight.step(step or "Blocks and redirects")
    if step:
        for act in acts:
            if act.by not in state.alive and not (act.late or act.ability.belongs_to_pack):
                tonight.drop(act, f"{tonight.name(act.by)} is dead")
        acts = _in_book_order(tonight, acts)
    for act in meddling.in_turn(tonight, [act for act in acts if act.does(*meddling.EFFECTS)]):
        _stop_if_target_in_custody(tonight, act)
        if act.status == "waiting":
            perform(tonight, act)
    for act in tonight.waiting():
        _stop_if_target_in_custody(tonight, act)
    _choose_shared(tonight, [act for act in tonight.waiting() if act in acts])
    _enforce_one_a_night(tonight, [act for act in acts if act.status == "waiting"])
    for act in acts:
        _redirect_and_delay(tonight, act)
    for script in scripts(state):
        script.targets_known(tonight)
    _perform_all(tonight, step, acts)
    dawn.wear_out(
        state, [act.order for act in acts if (act.status != "dropped" or act.is_spent) and not act.late]
    )


def _in_book_order(tonight: Tonight, acts: list[Act]) -> list[Act]:
    """Return the acts in the order of the book's abilities, with packs' acts in their order of hunting."""
    uses, packs = list(tonight.rules.abilities), teams.hunting(tonight.state, tonight.number)
    pack_ranks = {seat: packs.index(pack) for seat, pack in tonight.state.packs.items() if pack in packs}

    def rank(act: Act) -> tuple[int, int]:
        ability_rank = uses.index(act.use) if act.use in uses else 0
        pack_rank = pack_ranks.get(act.by, 0) if act.ability.belongs_to_pack else 0
        return ability_rank, pack_rank

    return sorted(acts, key=rank)


def _redirect_and_delay(tonight: Tonight, act: Act) -> None:
    """Give a waiting act its final target, and then hold it back if its giver's orders are delayed."""
    while act.status == "waiting" and meddling.apply_redirect(tonight, act):
        pass
    if act.status == "waiting" and is_delayed(tonight, act):
        hold(tonight, act)


def _perform_all(tonight: Tonight, step: str, acts: list[Act]) -> None:
    """Carry out the acts that are still waiting, stage by stage."""
    # In a book with no steps the kills land together, so a player who dies of one still joins their pack's
    # kill. The copy keeps such a player in `alive`.
    alive = tonight.state.alive if step else set(tonight.state.alive)
    acts = sorted(acts, key=_performing_order)
    while waiting := [act for act in acts if act.status == "waiting"]:
        act = _next_to_perform(tonight, waiting)
        if not step and tonight.current_step != _stage(act)[1]:
            tonight.step(_stage(act)[1])
        if act.status == "waiting" and (act.ability.carried_by == "sender" or _set_out(tonight, act, alive)):
            perform(tonight, act)


def _performing_order(act: Act) -> tuple[tuple[int, str], bool]:
    """Return a sort key: by stage, with players' own protections first and other acts that pierce last."""
    if act.does("protect"):
        is_for_self = act.ability.optional_target or not act.ability.names_player
        return _stage(act), not is_for_self
    return _stage(act), act.ability.pierces


def _next_to_perform(tonight: Tonight, waiting: list[Act]) -> Act:
    """Return the act to resolve next, which is usually the first that is waiting.

    In a book where a coin settles conflicts, shots of one kind land one by one. A player killed by one
    shot doesn't fire their own, so the coin decides who is first when one shooter aims at another.
    """
    act, alive = waiting[0], tonight.state.alive
    if tonight.rules.conflicts != "coin" or not act.does("kill") or act.ability.belongs_to_pack:
        return act
    if act.by in tonight.dead and tonight.dead[act.by].use == act.use:
        tonight.drop(act, f"{tonight.name(act.by)} is dead")
    shots = [shot for shot in waiting if shot.use == act.use and {shot.by, shot.on} <= alive]
    crossed = [shot for shot in shots if any(shot.on == other.by or shot.by == other.on for other in shots)]
    return meddling.first_of(tonight, crossed) if crossed else act


def _stop_if_target_in_custody(tonight: Tonight, act: Act) -> None:
    """Drop a visit to an arrested player. A pack's order goes ahead, and meets the arrest as a protection."""
    if not act.is_visit or act.ability.belongs_to_pack:
        return
    arrest = tonight.custody(act.on)
    if arrest and not act.ability.pierces and "strongman" not in act.powers:
        meddling.stop(tonight, act, f"{tonight.name(act.on)} is in custody", arrest)


def overridden(tonight: Tonight) -> dict[Order, str]:
    """Return why each waiting order would give way to one on someone else, if nobody were blocked."""
    reasons: dict[Order, str] = {}
    for rivals in _rival_groups(tonight, tonight.waiting()):
        chosen = _prevailing(rivals)
        losers = (act for act in rivals if (act.use, act.on) != (chosen.use, chosen.on))
        reasons |= {act.order: _why_overridden(tonight.state, act, chosen) for act in losers}
    return reasons


def _why_overridden(state: State, act: Act, chosen: Act) -> str:
    if act.ability.shared == "most-votes" and act.on == chosen.on:
        return "its vote is counted, and the team acts only once"
    is_one_pack = state.packs.get(act.by) == state.packs.get(chosen.by)
    return "another of the team's orders counts" if is_one_pack else "another pack's order counts"


def _choose_shared(tonight: Tonight, acts: list[Act]) -> None:
    """Keep only one of the orders that a team shares."""
    for rivals in _rival_groups(tonight, acts):
        _keep_one_of(tonight, rivals)


def _rival_groups(tonight: Tonight, acts: list[Act]) -> list[list[Act]]:
    """Return the groups of acts of which only one counts. Packs that hunt separately each have their own."""
    state = tonight.state
    has_hunting_packs = bool(teams.hunting(state, tonight.number))
    rivals: dict[object, list[Act]] = {}
    for act in acts:
        if act.ability.shared != "no" and act.order.on and not act.late and teams.in_pack(state, act.by):
            team, pack = teams.faction(state, act.by)
            is_per_pack = has_hunting_packs and act.ability.shared == "each-pack"
            rivals.setdefault((act.ability.effect, team, pack if is_per_pack else ""), []).append(act)
    return list(rivals.values())


def _team_votes(rivals: list[Act]) -> Counter[str]:
    return Counter(act.on for act in rivals if act.ability.shared == "most-votes")


def _prevailing(rivals: list[Act]) -> Act:
    """Return the last of the acts, or the last whose target has the most votes if the team votes."""
    votes = _team_votes(rivals)
    return max(reversed(rivals), key=lambda act: votes[act.on])


def _keep_one_of(tonight: Tonight, rivals: list[Act]) -> None:
    state, chosen = tonight.state, _prevailing(rivals)
    if votes := _team_votes(rivals):
        tonight.note(f"The votes: {', '.join(f'{tonight.name(on)} {n}' for on, n in votes.items())}.")
    for act in rivals:
        if act is not chosen:
            tonight.drop(act, _why_overridden(state, act, chosen))
    if chosen.ability.shared == "each-pack" and len({state.packs.get(act.by) for act in rivals}) > 1:
        news = f"Several packs sent an order, and only the last counts: {tonight.name(chosen.by)}'s."
        advice = f"Name the packs whose turn it is, as hunting under [night.{tonight.number}]."
        tonight.warnings.append(Notice(news, advice))
    if not state.knows_roles and chosen.ability.carried_by != "sender":
        # Without [roles], the players who sent orders are the only known members of the pack.
        pack = state.packs.get(chosen.by)
        chosen.attackers = frozenset(act.by for act in rivals if state.packs.get(act.by) == pack)


def _enforce_one_a_night(tonight: Tonight, acts: list[Act]) -> None:
    """For each role that only one holder may use in a night, stop the acts of all other holders."""
    for name, role in tonight.rules.roles.items():
        if not role.one_a_night:
            continue
        rivals = [act for act in acts if dawn.only_source(tonight.state, act.order) == name]
        chosen = meddling.first_of(tonight, rivals, seedless=True) if rivals else None
        for act in rivals:
            if act is not chosen:
                meddling.stop(tonight, act, f"only one use of {name} works in a night", act)


def _set_out(tonight: Tonight, act: Act, alive: set[str]) -> bool:
    """Choose the pack members who carry the act out, or else drop the act. Return whether anyone goes."""
    state, blocked = tonight.state, tonight.blocked
    is_carried_by_pack = act.ability.carried_by == "pack"
    known = act.attackers or teams.crew(state, act.by, act.ability)
    pack = known & alive
    if not pack and not state.knows_roles and act.by not in tonight.dead:
        pack = known  # the dead senders stand in for packmates whom the game file doesn't name
    able = {seat for seat in pack if seat not in state.patients}
    going = {seat for seat in able if seat not in blocked or meddling.turns_on_jailer(tonight, act, seat)}
    if "strongman" in act.powers:
        going |= able & {act.by}
    if not going and is_carried_by_pack and len(pack) > 1:
        going = able  # a block stops such a pack only if the pack is down to its last member
    if going:
        act.attackers = frozenset(going - {act.on} or going)
        tonight.note(f"{tonight.listed(act.attackers)} set out for {tonight.name(act.on)}.")
        return True
    if is_carried_by_pack:
        for seat in able:
            if blocked[seat].by != seat:
                tonight.tell(seat, blocked[seat].ability.notice or tonight.rules.blocked_notice)
    tonight.drop(act, "nobody is free to carry it out")
    return False


def _avenge(tonight: Tonight, steps_so_far: tuple[str, ...]) -> None:
    """Carry out the revenge orders of the players killed tonight, if their step is in `steps_so_far`."""
    state, abilities, revenge = tonight.state, tonight.rules.abilities, tonight.memory.revenge
    killed = list(tonight.dead)
    for seat in killed:  # grows if one revenge sets off another
        for order in [order for order in revenge.values() if order.by == seat]:
            act = Act(order, abilities[order.use], late=True)
            is_due = step_of(tonight.rules, act.ability) in steps_so_far
            if not (is_due and act.concerns(tonight.dead[seat])):
                continue
            del revenge[seat, order.use]
            if seat in tonight.blocked or state.is_hidden(act.on) or act.on not in state.alive:
                tonight.note(
                    f"{tonight.label(act)} fails: its giver is blocked, or its target is out of reach."
                )
            else:
                perform(tonight, act)
                killed += [victim for victim in tonight.dead if victim not in killed]
