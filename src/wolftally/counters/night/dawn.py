"""What follows from a night's orders: bonds, revivals, patients, apprentices and spent traits."""

from collections.abc import Iterable

from ...data.game import Order
from ..books.hooks import scripts
from ..orders.limits import worded
from ..roles.setup import fate_bonds
from ..roles.victory import is_apprentice, judge_victory, succeed
from ..state import State, Stay
from .attacks import admit_patient, one_attacker
from .tonight import Tonight, blow


def dawn(tonight: Tonight) -> None:
    tonight.step("Dawn")
    for script in scripts(tonight.state):
        script.dawn(tonight)
    follow_bonds(tonight)
    _revive(tonight)
    _wake_patients(tonight)
    _claim(tonight)
    promote(tonight)


def follow_bonds(tonight: Tonight) -> None:
    """A player shares his other's fall whatever protects him, unless the game has ended."""
    state, shared, bonds = (
        tonight.state,
        tonight.memory.shared_falls,
        sorted(fate_bonds(tonight.state).items()),
    )
    while due := [(s, o) for s, o in bonds if o in state.fates and (s, state.fates[o]) not in shared]:
        if judge_victory(state):
            return
        for seat, other in due:
            shared.add((seat, state.fates[other]))
            tonight.kill(seat, blow(other, "bond"))


def promote(tonight: Tonight) -> None:
    succeed(tonight.state)
    for heir, (master, calling) in tonight.state.heirs.items():
        tonight.note(f"{tonight.name(heir)} succeeds {tonight.name(master)} as {calling}.")
        tonight.tell(heir, f"Your master is dead, and you are now a {calling}.")
    tonight.state.heirs = {}


def only_source(state: State, order: Order) -> str | None:
    """The role by which the player gave the order, if he has just one for it."""
    ability = state.rules.abilities.get(order.use)
    sources = [role for role in ability.roles if state.has(order.by, role)] if ability else []
    return sources[0] if len(sources) == 1 else None


def wear_out(state: State, orders: Iterable[Order]) -> None:
    """Take away the roles that these orders have used up."""
    for order in orders:
        if name := only_source(state, order):
            role = state.rules.roles[name]
            left = (
                state.uses_left(order.by, use) for use, a in state.rules.abilities.items() if name in a.roles
            )
            if role.once or (role.fades and all(uses is not None and uses <= 0 for uses in left)):
                state.roles[order.by].discard(name)


def _revive(tonight: Tonight) -> None:
    state, cures = tonight.state, [act for act in tonight.acts if act.does("revive") and act.status == "done"]
    too_late = cures and not tonight.won_before and judge_victory(state)
    for act in cures:
        if too_late:
            tonight.drop(act, "the game was won in the night")
        elif act.on not in state.alive:
            state.revive(act.on)
            state.revived.add(act.on)
            tonight.revived.add(act.on)
            tonight.note(f"{tonight.label(act)} works.")
            tonight.announce(worded(state, act.ability.announce or "{on} is back in the game.", act.order))


def _wake_patients(tonight: Tonight) -> None:
    state = tonight.state
    # Without [roles], a recorded success is taken to mean that the patient was attacked.
    for act in () if state.knows_roles else tonight.acts:
        saved = act.ability.patient != "no" and act.status == "done" and act.order.success
        if saved and act.on in state.alive - tonight.silenced:
            admit_patient(tonight, act.on, Stay(tonight.number, act.order))
    for seat, stay in sorted(state.patients.items()):
        if stay.night == tonight.number:
            if seat in state.alive:
                tonight.announce(f"{tonight.name(seat)} was found wounded, and can't vote today.")
            continue
        del state.patients[seat]
        if seat in state.alive and tonight.report:
            tonight.note(f"{tonight.name(seat)} has recovered.")
            tonight.tell(seat, "You have recovered, and may vote and give orders again.")
            if stay.attack:
                wolf = one_attacker(tonight, stay.attack, stay.attackers, stay.heal.to, "patient", seat)
                tonight.tell(seat, f"You remember one of your attackers: {wolf}.", wolf)


def _claim(tonight: Tonight) -> None:
    """The first scanner who found an apprentice, and has lived, becomes her master."""
    state = tonight.state
    for scan, calling in tonight.claims:
        if (
            scan.on not in state.masters
            and is_apprentice(state, scan.on)
            and {scan.on, scan.by} <= state.alive
        ):
            state.masters[scan.on] = scan.by, calling
            pupil, teacher = tonight.name(scan.on), tonight.name(scan.by)
            tonight.note(f"{pupil} becomes {teacher}'s apprentice.")
            tonight.tell(scan.on, f"You are an apprentice, and your master is {teacher}, a {calling}.")
            tonight.tell(scan.by, f"{pupil} is now your apprentice.")
