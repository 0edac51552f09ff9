"""The course of a night, from nightfall through its steps. A book with no steps has one for everything."""

from collections import Counter
from collections.abc import Iterator
from functools import partial

from msgspec.structs import replace

from ...data.book import BY_DAY, LEARNING, Ability
from ...data.game import Order
from ...data.ruleset import RuleSet
from ..books.hooks import objection, scripts
from ..orders.limits import admit
from ..orders.options import handed_on, is_orphan, why_refused
from ..roles import teams
from ..state import Fate
from . import dawn, information, meddling
from .effects import hand_over, hold, perform
from .tonight import Act, Tonight

_STAGES = {"Blocks and redirects": meddling.EFFECTS, "Protection": ("protect",), "Kills": ("kill",)}


def nightfall(tonight: Tonight) -> None:
    """Apply what is left over from the day and the last night, before any new order is judged."""
    state, rules = tonight.state, tonight.rules
    dawn.promote(tonight)
    carried = []
    for order in state.today:
        ability = rules.abilities[order.use]
        if order in state.answers:
            information.tell_reading(tonight, order, state.answers[order])
        if "manual" in ability.effect:
            hand_over(tonight, tonight.label(order))
        if left := tuple(effect for effect in ability.effect if effect not in BY_DAY):
            carried.append(Act(order, replace(ability, effect=left, chance=1), late=True))
    dawn.wear_out(state, state.day_orders(tonight.number, *rules.abilities))
    late = [*carried, *tonight.memory.delayed]
    # A delayed kill lands as the day ends, and meets only a protection that works by day too.
    for act in late:
        if act in carried and act.ability.any_time and act.does("protect", "join"):
            perform(tonight, act)
        elif act not in carried and act.does("kill") and act.order.on and act.on in state.alive:
            tonight.note(f"{tonight.label(act)} was delayed, and lands as the day ends.")
            perform(tonight, act)
    tonight.acts = [
        act for act in late if act.status == "waiting" and not (act.does("kill") and act.order.on)
    ]
    for script in scripts(state):
        script.nightfall(tonight)


def play(tonight: Tonight) -> None:
    rules = tonight.rules
    gather(tonight)
    dawn.follow_bonds(tonight)
    _choose_shared(tonight, [act for act in tonight.waiting() if act.ability.carried_by == "sender"])
    for script in scripts(tonight.state):
        script.prepare(tonight)
    for act in tonight.waiting():
        if act.ability.when == "killed":
            act.status, act.unseen, tonight.memory.revenge[act.by, act.use] = "done", True, act.order
        elif act.ability.first:
            perform(tonight, act)
    for number, step in enumerate(rules.steps or [""]):
        _play_step(tonight, step, [act for act in tonight.waiting() if step_of(rules, act.ability) == step])
        _avenge(tonight, (rules.steps or ("",))[: number + 1])
    held = [act for act in tonight.acts if act.status == "held"]
    for act in held:
        act.sighting = information.sighting(tonight, act)
    tonight.memory.delayed = [replace(act, late=True, status="waiting") for act in held]
    dawn.dawn(tonight)


def step_of(rules: RuleSet, ability: Ability) -> str:
    """An ability that names no step gets one by its effect."""
    if ability.step or not rules.steps:
        return ability.step
    if {*ability.effect} & {*meddling.EFFECTS, "protect"}:
        return rules.steps[0]
    alike = {a.step for a in rules.abilities.values() if a.effect == ability.effect and a.when == "ordered"}
    return next((step for step in reversed(rules.steps) if step in alike), rules.steps[-1])


def gather(tonight: Tonight) -> None:
    """Judge the orders, and make an act of each that stands."""
    state, rules, number = tonight.state, tonight.rules, tonight.number
    # Standing orders come first, so that any packmate's fresh order overrides one.
    given = [*_standing_orders(tonight), *tonight.facts.orders]
    for script in scripts(state):
        given = script.gather(given, number)
    taken = [handed_on(state, order, number) for order in given]
    for order, heir in zip(given, taken, strict=True):
        if heir.by != order.by:
            tonight.note(f"{tonight.label(order)} stands, and {tonight.name(heir.by)} carries it out.")
    # Without [roles] no teammate is known, so the GM's word is taken that there is one.
    orphans = [
        o for o in taken if not state.knows_roles and is_orphan(state, o, number) and o.on in state.alive
    ]
    judged = [order for order in taken if order not in orphans]
    orders, refusals = admit(state, judged, "night", number, partial(objection, state, "night", number))
    orders = [*orphans, *orders]  # what the dead sent came before their death
    tonight.flags += refusals
    tonight.owed = teams.owed(state, number, orders)
    lynched = sorted(seat for seat, fate in state.fates.items() if fate == Fate("lynch", "day", number))
    for use, ability in rules.abilities.items():
        if ability.when == "after-lynch" and state.knows_roles:
            orders += [
                Order(by, use, on) for by in sorted(state.alive) if state.can(by, ability) for on in lynched
            ]
    tonight.acts += [Act(order, rules.abilities[order.use]) for order in orders]


def _standing_orders(tonight: Tonight) -> Iterator[Order]:
    """From each list, the first order that is allowed tonight. It then goes to the back."""
    state, number = tonight.state, tonight.number
    fresh: dict[tuple[str, str], list[Order]] = {}
    for order in tonight.facts.standing:
        fresh.setdefault((order.by, order.use), []).append(order)
    for order in tonight.facts.standing_ends:
        tonight.memory.standing.pop((order.by, order.use), None)
    tonight.memory.standing |= fresh
    sent = {(order.by, order.use) for order in tonight.facts.orders}
    for kind, orders in tonight.memory.standing.items():
        for order in () if kind in sent else orders:
            if not why_refused(state, order, "night", number):
                orders.remove(order)
                # Dice that were rolled for one night don't carry over to the next.
                orders.append(Order(order.by, order.use, order.on))
                tonight.note(f"{tonight.label(order)} is a standing order.")
                yield order
                break


def _stage(act: Act) -> tuple[int, str]:
    for rank, (title, effects) in enumerate(_STAGES.items()):
        if act.does(*effects):
            return rank, title
    return (len(_STAGES) + 1, "Information") if act.does(*LEARNING) else (len(_STAGES), "Other orders")


def _play_step(tonight: Tonight, step: str, acts: list[Act]) -> None:
    state, uses, packs = (
        tonight.state,
        list(tonight.rules.abilities),
        teams.hunting(tonight.state, tonight.number),
    )
    tonight.step(step or "Blocks and redirects")
    if step:
        for act in acts:
            if act.by not in state.alive and not (act.late or act.ability.is_packs):
                tonight.drop(act, f"{tonight.name(act.by)} is dead")
        turn = {seat: packs.index(pack) for seat, pack in state.packs.items() if pack in packs}
        order = {
            a: (uses.index(a.use) if a.use in uses else 0, turn.get(a.by, 0) * a.ability.is_packs)
            for a in acts
        }
        acts.sort(key=order.__getitem__)
    for act in meddling.in_turn(tonight, [act for act in acts if act.does(*meddling.EFFECTS)]):
        if _in_reach(tonight, act):
            perform(tonight, act)
    for act in tonight.waiting():
        _in_reach(tonight, act)
    _choose_shared(tonight, [act for act in tonight.waiting() if act in acts])
    _choose_one(tonight, [act for act in acts if act.status == "waiting"])
    for act in acts:
        while act.status == "waiting" and meddling.turn(tonight, act):
            pass
        if act.status == "waiting" and act.by in tonight.delayed and not tonight.resists(act, "delay"):
            hold(tonight, act)
    for script in scripts(state):
        script.targets_known(tonight)
    _perform_all(tonight, step, acts)
    dawn.wear_out(state, [act.order for act in acts if act.status != "dropped" and not act.late])


def _perform_all(tonight: Tonight, step: str, acts: list[Act]) -> None:
    state = tonight.state
    # Where kills fall together, whoever was alive before them takes part in his pack's.
    alive = state.alive if step else set(state.alive)
    # What a player keeps for himself protects before anything else, and kills after it.
    own = {act for act in acts if act.ability.optional_target or not act.ability.names_player}
    acts = sorted(acts, key=lambda a: (_stage(a), a not in own if a.does("protect") else a.ability.pierces))
    while waiting := [act for act in acts if act.status == "waiting"]:
        act = _quickest(tonight, waiting)
        if not step and tonight.current_step != _stage(act)[1]:
            tonight.step(_stage(act)[1])
        if act.status == "waiting" and (act.ability.carried_by == "sender" or _set_out(tonight, act, alive)):
            perform(tonight, act)


def _quickest(tonight: Tonight, waiting: list[Act]) -> Act:
    """Where a coin settles conflicts, shots of one kind fall one by one, and the dead don't shoot."""
    act, alive = waiting[0], tonight.state.alive
    if tonight.rules.conflicts != "coin" or not act.does("kill") or act.ability.is_packs:
        return act
    if act.by in tonight.dead and tonight.dead[act.by].use == act.use:
        tonight.drop(act, f"{tonight.name(act.by)} is dead")
    shots = [shot for shot in waiting if shot.use == act.use and {shot.by, shot.on} <= alive]
    crossed = [shot for shot in shots if any(shot.on == other.by or shot.by == other.on for other in shots)]
    return meddling.first_of(tonight, crossed) if crossed else act


def _in_reach(tonight: Tonight, act: Act) -> bool:
    """Drops an order on a player in custody. A pack's order goes ahead, and is stopped at the door."""
    arrest = tonight.custody(act.on) if act.is_visit and not act.ability.is_packs else None
    if arrest and not act.ability.pierces:
        meddling.stop(tonight, act, f"{tonight.name(act.on)} is in custody", arrest)
    return act.status == "waiting"


def _choose_shared(tonight: Tonight, acts: list[Act]) -> None:
    """Of the orders that a team shares, only one counts."""
    state, several = tonight.state, bool(teams.hunting(tonight.state, tonight.number))
    rivals: dict[object, list[Act]] = {}
    for act in acts:
        if act.ability.shared != "no" and act.order.on and not act.late and teams.in_pack(state, act.by):
            team, pack = teams.faction(state, act.by)
            apart = several and act.ability.shared == "each-pack"
            rivals.setdefault((act.ability.effect, team, pack if apart else ""), []).append(act)
    for orders in rivals.values():
        votes = Counter(act.on for act in orders if act.ability.shared == "most-votes")
        if votes:
            tonight.note(f"The votes: {', '.join(f'{tonight.name(on)} {n}' for on, n in votes.items())}.")
        chosen = max(reversed(orders), key=lambda act: votes[act.on])
        for act in orders:
            if act is not chosen:
                tonight.drop(act, "another of the team's orders counts")
        if not state.knows_roles and chosen.ability.carried_by != "sender":
            own = state.packs.get(chosen.by)  # those who sent orders are all that are known of it
            chosen.attackers = frozenset(act.by for act in orders if state.packs.get(act.by) == own)


def _choose_one(tonight: Tonight, acts: list[Act]) -> None:
    for name, role in tonight.rules.roles.items():
        rivals = [a for a in acts if role.one_a_night and dawn.only_source(tonight.state, a.order) == name]
        chosen = meddling.first_of(tonight, rivals, seedless=True) if rivals else None
        for act in rivals:
            if act is not chosen:
                meddling.stop(tonight, act, f"only one use of {name} works in a night", act)


def _set_out(tonight: Tonight, act: Act, alive: set[str]) -> bool:
    """Find those of the pack who carry the order out. Drops it if there are none."""
    state, blocked = tonight.state, tonight.blocked
    known = act.attackers or teams.crew(state, act.by, act.ability)
    pack = known & alive or (set() if state.knows_roles or act.by in tonight.dead else known)
    able = {seat for seat in pack if seat not in state.patients}
    free = {seat for seat in able if seat not in blocked or meddling.turns_on_jailer(tonight, act, seat)}
    going = free or (able if act.ability.carried_by == "pack" and len(pack) > 1 else set())
    if not going:
        for seat in able if act.ability.carried_by == "pack" else ():
            if blocked[seat].by != seat:
                tonight.tell(seat, blocked[seat].ability.notice or tonight.rules.blocked_notice)
        tonight.drop(act, "nobody is free to carry it out")
        return False
    act.attackers = frozenset(going - {act.on} or going)
    tonight.note(f"{tonight.listed(act.attackers)} set out for {tonight.name(act.on)}.")
    return True


def _avenge(tonight: Tonight, steps: tuple[str, ...]) -> None:
    """Strike for those who were killed and had named a target, once the step for that has come."""
    state, abilities, revenge = tonight.state, tonight.rules.abilities, tonight.memory.revenge
    fallen = list(tonight.dead)
    for seat in fallen:  # grows if one revenge sets off another
        for order in [order for order in revenge.values() if order.by == seat]:
            act = Act(order, abilities[order.use], late=True)
            if step_of(tonight.rules, act.ability) not in steps or not act.concerns(tonight.dead[seat]):
                continue
            del revenge[seat, order.use]
            if seat in tonight.blocked or state.is_hidden(act.on) or act.on not in state.alive:
                tonight.note(f"{tonight.label(act)} fails: he is blocked, or his target is out of reach.")
            else:
                perform(tonight, act)
                fallen += [victim for victim in tonight.dead if victim not in fallen]
