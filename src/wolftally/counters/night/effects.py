"""Carries out one act of the night: rolls its chance, runs its book's script, and applies its effects."""

from ...data.book import TRAIT, WEIGHING
from ..books.hooks import script_of
from ..day.rules.house import weigh
from ..orders.limits import affected, fill_notice
from ..roles import teams
from ..state import State
from . import attacks, information, meddling
from .tonight import Act, Tonight


def perform(tonight: Tonight, act: Act) -> None:
    """Carry out the act now, unless it is delayed, meets a barrier or fails its roll."""
    state, ability = tonight.state, act.ability
    if is_delayed(tonight, act):
        hold(tonight, act)
        return
    if meddling.meets_a_barrier(tonight, act):
        return
    act.status = "done"
    # A protection is rolled only if a kill meets it, and a Witness's chance grows from night to night.
    is_rolled_elsewhere = ability.effect in (("protect",), ("witness",))
    if not is_rolled_elsewhere and not tonight.dice.works(act.order, ability.chance):
        act.status = "failed"
        tonight.note(f"{tonight.label(act)} fails its {ability.chance:.0%} chance.")
        meddling.no_result(tonight, act)
        return
    if not script_of(state, act.use).perform(tonight, act):
        for effect in ability.effect:
            _apply(tonight, act, effect, affected(state, act.order, ability))
    lived_on = act.does("kill") and act.on in state.survivors
    if ability.announce and act.status == "done" and not act.does("revive") and not lived_on:
        tonight.announce(fill_notice(state, ability.announce, act.order))


def is_delayed(tonight: Tonight, act: Act) -> bool:
    return act.by in tonight.delayed and not tonight.resists(act, "delay")


def hold(tonight: Tonight, act: Act) -> None:
    """Put the act off until the end of the next day. The act keeps the immunities that it has tonight."""
    act.status = "held"
    act.immune |= tonight.immune[act.by]
    tonight.note(f"{tonight.label(act)} waits until the end of the next day.")


def _apply(tonight: Tonight, act: Act, effect: str, seats: list[str]) -> None:
    state, label = tonight.state, tonight.label(act)
    match effect:
        case _ if not seats and effect not in ("witness", "commute", "manual"):
            pass  # the order's target was optional, and was left out
        case "kill":
            for seat in seats:
                attacks.attack(tonight, act, seat)
        case "protect":
            tonight.protect(seats, act)
        case "block" | "arrest":
            for seat in seats:
                meddling.block(tonight, act, seat)
            if effect == "arrest":
                tonight.protect(seats, act)
        case "boost":
            tonight.note(f"{label} makes the orders of {tonight.listed(seats)} unstoppable.")
            for seat in seats:
                tonight.immune[seat] |= {"block", "protect"}
        case "delay":
            tonight.note(f"{label} delays that player's orders.")
            tonight.delayed.add(act.on)
        case "redirect" | "deflect":
            tonight.note(f"{label} takes hold.")
            tonight.redirects.append(act)
        case "commute":
            tonight.note(f"{tonight.name(act.by)} is away for the night.")
            tonight.away.add(act.by)
        case "hide":
            tonight.note(f"{tonight.name(act.by)} hides behind {tonight.name(act.on)}.")
            if act.on != act.by:  # a swap can send a hider back home
                tonight.hiding[act.by] = act
        case "frame":
            tonight.note(f"{label} takes hold.")
            tonight.frames[act.on] = tonight.frames.get(act.on, {}) | act.ability.reads
        case "convert":
            role = act.ability.becomes or state.calling(act.by)
            for seat in seats:
                if role and seat in state.alive and not state.has(seat, role):
                    attacks.convert(tonight, seat, role, act.by)
        case "silence":
            for seat in seats:
                attacks.silence(tonight, seat)
                tonight.tell(seat, "You are silenced, and can't vote in the next day.")
        case "join":
            if why := teams.join(state, act.order):
                tonight.refuse(act, why)
            else:
                tonight.note(f"{tonight.name(act.by)} joins the pack of {tonight.name(act.on)}.")
        case "manual":
            hand_over(tonight, label)
        case _ if effect in WEIGHING:
            tonight.note(f"{label} changes the next day's count.")
            weigh(state, act.order, effect)
        case _ if effect in _HANDLERS:
            _HANDLERS[effect](tonight, act)


def hand_over(tonight: Tonight, label: str) -> None:
    """Tell the GM that this order must be resolved by hand."""
    tonight.note(f"{label} is yours to resolve.")
    tonight.warnings.append(f"{label} is yours to resolve.")


def _rob(tonight: Tonight, act: Act) -> None:
    """Give the target's traits to the robber, and leave the target with their team's plain role."""
    state, rules, victim, name = tonight.state, tonight.rules, act.on, tonight.name(act.on)
    if victim not in state.alive:
        tonight.drop(act, f"{name} is dead")
        return
    traits = {t for t in state.roles[victim] if all(rules.roles[r].kind == TRAIT for r in rules.lineage(t))}
    powers = {use for use, ability in rules.abilities.items() if ability.roles}
    for use in powers:
        if traits.intersection(rules.abilities[use].roles):
            _steal_uses(state, act.by, victim, use)
    team = rules.teams.get(teams.team_of(state, victim))
    plain = (team and team.plain_role) or rules.default_role
    state.roles[victim] = {plain} if plain else set()
    state.roles[act.by] |= traits
    if on_the_loot := [each for each in state.modifiers.get(victim, ()) if each.on in traits]:
        state.modifiers[act.by] = (*state.modifiers.get(act.by, ()), *on_the_loot)
    state.effects = [e for e in state.effects if not (e.lasting and e.seat == victim and e.use in powers)]
    tonight.memory.revenge = {k: order for k, order in tonight.memory.revenge.items() if order.by != victim}
    tonight.note(f"{tonight.label(act)} succeeds.")
    if state.knows_roles:
        tonight.note(f"{name} is now a {plain}, and has lost: {', '.join(sorted(traits)) or 'no traits'}.")
        tonight.tell(victim, f"You were robbed, and are now a {plain} with no traits.")
        loot = ", ".join(sorted(rules.roles[t].told_as or t for t in traits if not rules.roles[t].hidden))
        tonight.tell(act.by, f"You robbed {name}, and gained: {loot or 'nothing that you can see'}.")
    else:  # whatever roles the victim had, they have no power left
        state.spent |= {(victim, use) for use in powers}


def _steal_uses(state: State, robber: str, victim: str, use: str) -> None:
    """Add the victim's remaining uses of a limited ability to any that the robber could make already."""
    own = state.uses_left(robber, use)
    if own is None:
        return
    gain = state.uses_left(victim, use) or 0
    if not state.can(robber, state.rules.abilities[use]):
        gain -= own  # `uses_left` gives the book's allowance even to a player who lacks the role
    state.extra_uses[robber, use] = state.extra_uses.get((robber, use), 0) + gain


# The effects that have a function of their own. "revive" is not here, because it is applied at dawn.
_HANDLERS = {
    "rob": _rob,
    "swap": meddling.swap,
    "confirm": information.confirm,
    "inspect": information.inspect,
    "track": information.look,
    "watch": information.look,
    "last-words": information.last_words,
    "witness": information.witness,
}
