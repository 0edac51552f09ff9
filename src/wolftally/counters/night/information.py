"""The effects that tell a player something."""

from ...data.book import TRAIT
from ...data.game import Order
from ..roles import scans
from .attacks import one_attacker
from .tonight import Act, Tonight


def inspect(tonight: Tonight, act: Act) -> None:
    state, roles = tonight.state, tonight.rules.roles
    if tonight.report or act.ability.script == "":  # a book's own reading may need a draw
        answer = scans.reading(state, act.order)
        tell_reading(tonight, act.order, answer)
        true_scanner = any(
            roles[role].kind != TRAIT and state.has(act.by, role) for role in act.ability.roles
        )
        if true_scanner and answer in roles and roles[answer].bond == "master":
            tonight.claims.append((act, state.calling(act.by)))
    for role in state.held(act.on).values() if tonight.report else ():
        if role.senses:
            _sense(tonight, act.order, *role.senses)


def tell_reading(tonight: Tonight, order: Order, answer: str) -> None:
    if tonight.state.knows_roles:
        tonight.note(f"{tonight.label(order)} reads: {answer}.")
        tonight.tell(order.by, scans.in_words(tonight.state, order, answer), answer)
    else:
        tonight.note(f"{tonight.label(order)} is yours to answer, as the game file has no [roles].")


def _sense(tonight: Tonight, scan: Order, of_kind: float, of_name: float) -> None:
    """On the scan, `success` records the roll for its kind, and `to` that the scanner was named as well."""
    target, dice, what = str(scan.on), tonight.dice, (scan.use, scan.by)
    recorded = scan.success is not None or scan.to is not None
    known = dice.chance(bool(scan.success or scan.to) if recorded else None, of_kind, "attuned", *what)
    named = known and dice.chance(bool(scan.to) if recorded else None, of_name, "attuned name", *what)
    scanner, kind = tonight.name(scan.by), scan.use.removesuffix("-scan")
    sensed = f"a {kind} scan" + f" by {scanner}" * named if known else "a scan"
    tonight.note(f"{tonight.name(target)} senses {sensed}.")
    tonight.tell(target, f"You sense {sensed} on you.", scanner if named else kind if known else None)


def sighting(tonight: Tonight, act: Act) -> set[str]:
    """Whom the target visited, for a tracker; who visited him, for a watcher."""
    moves = [
        m for m in tonight.moves() if m is not act and not m.unseen and m.use not in act.ability.blind_to
    ]
    if act.does("track"):
        return {move.on for move in moves if act.on in move.visitors} - {act.on}
    return {seat for move in moves if move.on == act.on for seat in move.visitors}


def look(tonight: Tonight, act: Act) -> None:
    names = tonight.listed(sighting(tonight, act) if act.sighting is None else act.sighting)
    text = f"{tonight.name(act.on)} {'targeted' if act.does('track') else 'was targeted by'} {names}."
    tonight.note(f"{tonight.name(act.by)}'s {act.use}: {text}")
    tonight.tell(act.by, text, names)


def last_words(tonight: Tonight, act: Act) -> None:
    kill, host = tonight.dead.get(act.on), tonight.name(act.on)
    if not (kill and act.concerns(kill)):
        tonight.note(f"{tonight.label(act)} learns nothing.")
        tonight.tell(act.by, f"You learn nothing from {host}.")
    elif tonight.report:
        killer = one_attacker(tonight, kill.order, kill.visitors, act.order.to, "padre", act.by)
        tonight.tell(act.by, f"With a last breath, {host} names a killer: {killer}.", killer)


def witness(tonight: Tonight, act: Act) -> None:
    """The chance grows by as much again with each night since the last try."""
    order, hunts = act.order, [kill for kill in tonight.attacks if act.concerns(kill)]
    # With no death the GM decides whether it was used. Rolling for it says that it was.
    if (
        act.ability.needs_death
        and order.success is None
        and not any(map(act.concerns, tonight.dead.values()))
    ):
        tonight.drop(act, "nobody was killed")
        tonight.tell(act.by, "There was no kill to see, so this try doesn't count.")
        return
    tries = (used.cycle for used in tonight.state.uses(act.by, act.use) if used.cycle < tonight.number)
    chance = min(1, round(act.ability.chance * (tonight.number - max(tries, default=-1)), 9))
    if tonight.report and hunts and tonight.dice.chance(order.success, chance, act.use, act.by):
        tonight.note(f"{tonight.label(act)} succeeds, at a chance of {chance:.0%}.")
        wolf = one_attacker(tonight, hunts[0].order, hunts[0].visitors, order.to, act.use, act.by)
        tonight.tell(act.by, f"You see the attack, and know one of the attackers: {wolf}.", wolf)
    else:
        why = f"fails, at a chance of {chance:.0%}" if hunts else "finds no attack to see"
        tonight.note(f"{tonight.label(act)} {why}.")
        tonight.tell(act.by, "You see nothing.")
