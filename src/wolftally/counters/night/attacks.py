"""Resolves a night kill against the victim's defences: protection, their own traits, and then a Doctor."""

from ...data.game import Order
from ...data.rulefiles.naming import with_article
from ..books.hooks import script_of
from ..roles import modifiers, teams
from ..state import PatientStay
from .tonight import Act, Tonight, unordered_kill


def attack(tonight: Tonight, act: Act, victim: str) -> None:
    """Resolve the act's attack on the victim. An attack that reaches a Doctor reaches their patients too."""
    state = tonight.state
    if tonight.rules.steps and victim not in state.alive:
        tonight.drop(act, f"{tonight.name(victim)} is dead already")
        return
    shield = strike(tonight, act, victim)
    if shield and shield.does("arrest"):
        act.unseen = True
    else:
        tonight.attacks.append(act)
    if shield:
        return
    for patient, stay in sorted(state.patients.items()):
        if stay.heal.by == victim and stay.night < tonight.number and patient in state.alive:
            tonight.note(f"{tonight.name(patient)} is in {tonight.name(victim)}'s care, and is attacked too.")
            strike(tonight, act, patient)


def strike(tonight: Tonight, act: Act, victim: str) -> Act | None:
    """Kill the victim unless a defence works. Return the protection, if one kept the attackers away."""
    if victim in tonight.hiding or victim in tonight.away:
        tonight.note(f"{tonight.label(act)} fails, as {tonight.name(victim)} is not at home.")
        return None
    pierces = act.ability.pierces or tonight.resists(act, "protect")
    # Only a protection that is itself marked `pierces` holds against a piercing kill.
    shields = [s for s in tonight.shields[victim] if s.concerns(act) and (s.ability.pierces or not pierces)]
    if shields and modifiers.has(tonight.state, victim, "macho"):
        tonight.note(f"{tonight.name(victim)} is macho, and can't be protected.")
        shields = []
    shields.sort(key=lambda shield: (not shield.ability.pierces, shield.ability.dies_instead))
    for shield in shields:
        if shield.ability.patient == "no" and _try_shield(tonight, act, victim, shield):
            if shield.ability.dies_instead:
                strike(tonight, act, shield.by)
            return shield
    if not pierces and _survives_by_trait(tonight, act, victim):
        return None
    _fight_back(tonight, act, victim)
    for shield in shields:
        if shield.ability.patient != "no" and _try_shield(tonight, act, victim, shield):
            admit_patient(tonight, victim, PatientStay(tonight.number, shield.order, act.order, act.visitors))
            return None
    tonight.landed.append(act)
    tonight.kill(victim, act)
    return None


def _try_shield(tonight: Tonight, act: Act, victim: str, shield: Act) -> bool:
    """Roll a protection against the kill, spending it unless it lasts. Return whether the kill is stopped."""
    # Custody stops every lone killer, but only one hunt.
    lasts = shield.ability.lasts or (shield.does("arrest") and not act.ability.belongs_to_pack)
    if not lasts:
        tonight.shields[victim].remove(shield)
    if not tonight.dice.works(shield.order, shield.ability.chance):
        tonight.note(f"{tonight.label(shield)} fails its {shield.ability.chance:.0%} chance.")
        return False
    tonight.saved.add(victim)
    protection = f"{tonight.name(shield.by)}'s {tonight.rules.noun_for(shield.use)}"
    tonight.note(f"{tonight.label(act)} is stopped by {protection}.")
    script_of(tonight.state, shield.use).saved(tonight, act, shield)
    return True


def _reacting_roles(tonight: Tonight, act: Act, victim: str, *reactions: str) -> list[str]:
    """Return the victim's roles that meet this kind of kill with one of these reactions."""
    return [
        name
        for name, role in tonight.state.held(victim).items()
        if role.attacked in reactions and (not role.kills or act.use in role.kills)
        if modifiers.works(tonight.state, victim, name, tonight.number)
    ]


def _survives_by_trait(tonight: Tonight, act: Act, victim: str) -> bool:
    """Let one of the victim's traits save them, and apply what follows. Return whether a trait did so."""
    for trait in _saving_traits(tonight, act, victim):
        role = tonight.rules.roles[trait]
        if role.chance >= 1 or tonight.dice.chance(act.order.success, role.chance, trait, victim):
            tonight.note(f"{tonight.name(victim)} is {trait}, and survives {tonight.label(act)}.")
            modifiers.spend(tonight.state, victim, trait, tonight.number)
            if role.once or role.becomes:
                tonight.warded.add(victim)
                tonight.state.roles[victim].discard(trait)
            if role.becomes:
                convert(tonight, victim, role.becomes, act.by)
            return True
    return False


def _saving_traits(tonight: Tonight, act: Act, victim: str) -> list[str]:
    """Return the victim's traits that could save them from this kill, in the order to try them.

    A blessing or a curse saves a player only once in a night, even if the player has both.
    """
    roles = tonight.rules.roles
    reacting = _reacting_roles(tonight, act, victim, "survive", "turn")
    traits = [trait for trait in reacting if not tonight.state.has(victim, roles[trait].becomes)]
    if victim in tonight.warded:
        traits = [trait for trait in traits if not (roles[trait].once or roles[trait].becomes)]
    traits.sort(key=lambda trait: (roles[trait].attacked == "turn", roles[trait].once))
    needs_coin = len({roles[trait].attacked for trait in traits}) > 1 and tonight.rules.conflicts == "coin"
    if needs_coin and not tonight.dice.chance(act.order.success, 0.5, "blessing", victim):
        traits.reverse()
    return traits


def _fight_back(tonight: Tonight, act: Act, victim: str) -> None:
    """Roll each trait of the victim's that can kill an attacker. Fighting back doesn't save the victim."""
    for trait in _reacting_roles(tonight, act, victim, "fight-back"):
        order, role, attackers = act.order, tonight.rules.roles[trait], act.visitors & tonight.state.alive
        # If the GM names the attacker who dies, the roll has succeeded.
        recorded = True if order.success is None and order.to else order.success
        if attackers and tonight.dice.chance(recorded, role.chance, trait, victim):
            tonight.kill(
                tonight.dice.pick(order.to, attackers, f"{trait}'s victim", victim),
                unordered_kill(victim, trait),
            )
            modifiers.spend(tonight.state, victim, trait, tonight.number)
            if role.once:
                tonight.state.roles[victim].discard(trait)
        elif attackers:
            tonight.note(f"{tonight.name(victim)}'s {trait} fails its {role.chance:.0%} chance.")


def convert(tonight: Tonight, seat: str, role: str, by: str) -> None:
    """Give the player a new role. A convert to a hostile team joins the pack of `by`, who converted them."""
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


def admit_patient(tonight: Tonight, seat: str, stay: PatientStay) -> None:
    """Put a saved player in a Doctor's care, where they sit out the next day and night."""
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
    """Choose the attacker whose name a player learns, note the choice in the log, and return the name.

    With neither recorded dice nor a seed, the order's sender is chosen if they took part.
    """
    sender = order.by if order.by in attackers else min(attackers)
    name = tonight.name(tonight.dice.choose(recorded, attackers, sender, *what))
    tonight.note(f"The {what[0]} learns the name {name} (attackers: {tonight.listed(attackers)}).")
    return name
