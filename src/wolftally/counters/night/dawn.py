"""Applies what follows from a night's orders: bonds, revivals, patients, apprentices and spent traits."""

from collections.abc import Iterable

from ...data.game import Order
from ..books.hooks import scripts
from ..orders.limits import fill_notice
from ..roles.setup import fate_bonds, pairs
from ..roles.victory import is_apprentice, settle_victory, succeed
from ..state import PatientStay, State
from .attacks import admit_patient, one_attacker
from .tonight import Tonight, unordered_kill


def dawn(tonight: Tonight) -> None:
    tonight.step("Dawn")
    for script in scripts(tonight.state):
        script.dawn(tonight)
    follow_bonds(tonight)
    _revive(tonight)
    if not tonight.state.knows_roles:
        _admit_recorded_patients(tonight)
    _update_patients(tonight)
    _claim_apprentices(tonight)
    promote(tonight)


def follow_bonds(tonight: Tonight) -> None:
    """Kill each player whose fate is bound to someone who has died. No protection prevents such a death.

    One of a pair dies even if the game has ended, and a player with a bond of fate does not.
    """
    _follow(tonight, pairs(tonight.state), until_victory=False)
    _follow(tonight, fate_bonds(tonight.state), until_victory=True)


def _follow(tonight: Tonight, partners: dict[str, str], *, until_victory: bool) -> None:
    state, shared = tonight.state, tonight.memory.shared_deaths
    bonds = sorted(partners.items())
    while due := [
        (seat, partner)
        for seat, partner in bonds
        if partner in state.fates and (seat, state.fates[partner]) not in shared
    ]:
        if until_victory and settle_victory(state):
            return
        for seat, partner in due:
            shared.add((seat, state.fates[partner]))
            tonight.kill(seat, unordered_kill(partner, "bond"))


def promote(tonight: Tonight) -> None:
    """Let apprentices succeed their dead masters, and tell every heir who has not been told yet."""
    succeed(tonight.state)
    for heir, (master, calling) in tonight.state.heirs.items():
        tonight.note(f"{tonight.name(heir)} succeeds {tonight.name(master)} as {calling}.")
        tonight.tell(heir, f"Your master is dead, and you are now a {calling}.")
    tonight.state.heirs = {}


def only_source(state: State, order: Order) -> str | None:
    """Return the role that let the player give the order, or None unless exactly one of theirs did."""
    ability = state.rules.abilities.get(order.use)
    sources = [role for role in ability.roles if state.has(order.by, role)] if ability else []
    return sources[0] if len(sources) == 1 else None


def wear_out(state: State, orders: Iterable[Order]) -> None:
    """Take away the roles that these orders have used up."""
    for order in orders:
        if name := only_source(state, order):
            role = state.rules.roles[name]
            if role.once or (role.fades and _has_no_uses_left(state, order.by, name)):
                state.roles[order.by].discard(name)


def _has_no_uses_left(state: State, seat: str, role: str) -> bool:
    """Whether the player has used up every ability that this role gives."""
    uses = (use for use, ability in state.rules.abilities.items() if role in ability.roles)
    remaining = (state.uses_left(seat, use) for use in uses)
    return all(left is not None and left <= 0 for left in remaining)


def _revive(tonight: Tonight) -> None:
    state = tonight.state
    revivals = [act for act in tonight.acts if act.does("revive") and act.status == "done"]
    too_late = revivals and not tonight.won_before and settle_victory(state)
    for act in revivals:
        if too_late:
            tonight.drop(act, "the game was won in the night")
        elif act.on not in state.alive:
            state.revive(act.on)
            state.revived.add(act.on)
            tonight.revived.add(act.on)
            tonight.note(f"{tonight.label(act)} works.")
            tonight.announce(
                fill_notice(state, act.ability.announce or "{on} is back in the game.", act.order)
            )


def _admit_recorded_patients(tonight: Tonight) -> None:
    """Take a heal's recorded success to mean that its target was attacked. For games without [roles]."""
    for act in tonight.acts:
        saved = act.ability.patient != "no" and act.status == "done" and act.order.success
        if saved and act.on in tonight.state.alive - tonight.silenced:
            admit_patient(tonight, act.on, PatientStay(tonight.number, act.order))


def _update_patients(tonight: Tonight) -> None:
    """Announce tonight's new patients, and release last night's, who each learn one attacker's name."""
    state = tonight.state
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


def _claim_apprentices(tonight: Tonight) -> None:
    """Give each unclaimed apprentice a master: the first scanner who found them tonight and has lived."""
    state = tonight.state
    for scan, calling in tonight.claims:
        is_unclaimed = scan.on not in state.masters and is_apprentice(state, scan.on)
        if is_unclaimed and {scan.on, scan.by} <= state.alive:
            state.masters[scan.on] = scan.by, calling
            apprentice, master = tonight.name(scan.on), tonight.name(scan.by)
            tonight.note(f"{apprentice} becomes {master}'s apprentice.")
            tonight.tell(scan.on, f"You are an apprentice, and your master is {master}, a {calling}.")
            tonight.tell(scan.by, f"{apprentice} is now your apprentice.")
