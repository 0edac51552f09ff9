"""A kill, and the layers that can stop it: protection, the victim's own traits, and then a Doctor."""

from ...data.game import Order
from ...data.rulefiles.naming import with_article
from ..books.hooks import script_of
from ..roles import teams
from ..state import Stay
from .tonight import Act, Tonight, blow


def attack(tonight: Tonight, act: Act, victim: str) -> None:
    """An attack that reaches a Doctor reaches his patients too."""
    state = tonight.state
    if tonight.rules.steps and victim not in state.alive:
        tonight.drop(act, f"{tonight.name(victim)} is dead already")
        return
    shield = _strike(tonight, act, victim)
    if shield and shield.does("arrest"):
        act.unseen = True
    else:
        tonight.attacks.append(act)
    for patient, stay in () if shield else sorted(state.patients.items()):
        if stay.heal.by == victim and stay.night < tonight.number and patient in state.alive:
            tonight.note(f"{tonight.name(patient)} is in {tonight.name(victim)}'s care, and is attacked too.")
            _strike(tonight, act, patient)


def _strike(tonight: Tonight, act: Act, victim: str) -> Act | None:
    """Returns the protection, if one kept the attackers away."""
    pierces = act.ability.pierces or tonight.resists(act, "protect")
    # A protection that is itself piercing holds even then.
    shields = [s for s in tonight.shields[victim] if s.concerns(act) and (s.ability.pierces or not pierces)]
    shields.sort(key=lambda shield: (not shield.ability.pierces, shield.ability.dies_instead))
    for shield in shields:
        if shield.ability.patient == "no" and _holds(tonight, act, victim, shield):
            if shield.ability.dies_instead:
                _strike(tonight, act, shield.by)
            return shield
    if not pierces and _withstands(tonight, act, victim):
        return None
    _fight_back(tonight, act, victim)
    for shield in shields:
        if shield.ability.patient != "no" and _holds(tonight, act, victim, shield):
            admit_patient(tonight, victim, Stay(tonight.number, shield.order, act.order, act.visitors))
            return None
    tonight.landed.append(act)
    tonight.kill(victim, act)
    return None


def _holds(tonight: Tonight, act: Act, victim: str, shield: Act) -> bool:
    # Custody stops every lone killer, but only one hunt.
    lasts = shield.ability.lasts or (shield.does("arrest") and not act.ability.is_packs)
    if not lasts:
        tonight.shields[victim].remove(shield)
    if not tonight.dice.works(shield.order, shield.ability.chance):
        tonight.note(f"{tonight.label(shield)} fails its {shield.ability.chance:.0%} chance.")
        return False
    tonight.saved.add(victim)
    tonight.note(f"{tonight.label(act)} is stopped by {tonight.name(shield.by)}'s {shield.use}.")
    script_of(tonight.state, shield.use).saved(tonight, act, shield)
    return True


def _answering(tonight: Tonight, act: Act, victim: str, *reactions: str) -> list[str]:
    held = tonight.state.held(victim)
    return [
        n for n, role in held.items() if role.attacked in reactions and act.use in (role.kills or [act.use])
    ]


def _withstands(tonight: Tonight, act: Act, victim: str) -> bool:
    """A blessing or a curse saves a player once in a night, even if he has both."""
    state, roles, dice = tonight.state, tonight.rules.roles, tonight.dice
    traits = [
        t
        for t in _answering(tonight, act, victim, "survive", "turn")
        if not state.has(victim, roles[t].becomes)
    ]
    traits = [t for t in traits if victim not in tonight.warded or not (roles[t].once or roles[t].becomes)]
    traits.sort(key=lambda trait: (roles[trait].attacked == "turn", roles[trait].once))
    tossed = len({roles[trait].attacked for trait in traits}) > 1 and tonight.rules.conflicts == "coin"
    if tossed and not dice.chance(act.order.success, 0.5, "blessing", victim):
        traits.reverse()
    for trait in traits:
        role = roles[trait]
        if role.chance >= 1 or dice.chance(act.order.success, role.chance, trait, victim):
            tonight.note(f"{tonight.name(victim)} is {trait}, and survives {tonight.label(act)}.")
            if role.once or role.becomes:
                tonight.warded.add(victim)
                state.roles[victim].discard(trait)
            if role.becomes:
                convert(tonight, victim, role.becomes, act.by)
            return True
    return False


def _fight_back(tonight: Tonight, act: Act, victim: str) -> None:
    for trait in _answering(tonight, act, victim, "fight-back"):
        order, role, foes = act.order, tonight.rules.roles[trait], act.visitors & tonight.state.alive
        # If the GM names the attacker who dies, the roll has succeeded.
        recorded = True if order.success is None and order.to else order.success
        if foes and tonight.dice.chance(recorded, role.chance, trait, victim):
            tonight.kill(tonight.dice.pick(order.to, foes, f"{trait}'s victim", victim), blow(victim, trait))
            if role.once:
                tonight.state.roles[victim].discard(trait)
        else:
            tonight.note(f"{tonight.name(victim)}'s {trait} fails its {role.chance:.0%} chance.")


def convert(tonight: Tonight, seat: str, role: str, by: str) -> None:
    """A player who comes over to a hostile team joins the pack of whoever turned him."""
    state, name = tonight.state, tonight.name(seat)
    tonight.turned.add(seat)
    tonight.note(f"{name} becomes {with_article(role)}.")
    tonight.tell(seat, f"You are now {with_article(role)}.")
    if teams.recruit(state, seat, role, by):
        pack = {s for s in teams.members(state, teams.faction(state, seat)) if teams.is_threat(state, s)}
        if mates := pack & state.alive - {seat}:
            tonight.tell(seat, f"Your pack: {tonight.listed(mates)}.")
        for mate in mates:
            tonight.tell(mate, f"{name} has joined your pack.")


def admit_patient(tonight: Tonight, seat: str, stay: Stay) -> None:
    state, name = tonight.state, tonight.name(seat)
    state.patients[seat] = stay
    state.barred[seat, tonight.number + 1] = f"{name} is recovering from an attack"
    silence(tonight, seat)
    tonight.tell(seat, "You were attacked, and a Doctor saved you. Sit out the next day and night.")


def silence(tonight: Tonight, seat: str) -> None:
    tonight.state.silenced.add(seat)
    tonight.silenced.add(seat)
    tonight.note(f"{tonight.name(seat)} is silenced for the next day.")


def one_attacker(
    tonight: Tonight, order: Order, attackers: frozenset[str], recorded: str | None, *what: str
) -> str:
    """The name that a player is given. With neither dice nor a seed, it is that of the order's sender."""
    sender = order.by if order.by in attackers else min(attackers)
    name = tonight.name(tonight.dice.choose(recorded, attackers, sender, *what))
    tonight.note(f"The {what[0]} learns the name {name} (attackers: {tonight.listed(attackers)}).")
    return name
