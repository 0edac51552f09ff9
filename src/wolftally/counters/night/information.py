"""The night effects that tell a player something: scans, tracking, watching, last words and witnessing."""

from msgspec.structs import replace

from ...data.book import TRAIT
from ...data.game import Order
from ..roles import scans, teams
from .attacks import one_attacker
from .tonight import Act, Tonight


def inspect(tonight: Tonight, act: Act) -> None:
    """Answer a scan, record any apprentice that it finds, and let a target who senses scans feel it."""
    state, roles = tonight.state, tonight.rules.roles
    # A script's answer may need a draw, so a scripted scan is answered only for a report.
    if tonight.report or act.ability.script == "":
        frame = tonight.frames.get(act.on, {})
        answer = frame.get(act.use) or frame.get("all") or scans.reading(state, act.order)
        tell_reading(tonight, act.order, answer, act.aimed_at)
        can_be_master = any(
            roles[role].kind != TRAIT and state.has(act.by, role) for role in act.ability.roles
        )
        if can_be_master and answer in roles and roles[answer].bond == "master":
            tonight.claims.append((act, state.calling(act.by)))
    if tonight.report:
        for role in state.held(act.on).values():
            if role.senses:
                _sense(tonight, act.order, *role.senses)


def tell_reading(tonight: Tonight, order: Order, answer: str, aimed_at: str | None = None) -> None:
    """Give a scanner their answer. After a swap it is told of `aimed_at`, or it would give the swap away."""
    if tonight.state.knows_roles:
        tonight.note(f"{tonight.label(order)} reads: {answer}.")
        tonight.tell(
            order.by, scans.in_words(tonight.state, replace(order, on=aimed_at or order.on), answer), answer
        )
    else:
        tonight.note(f"{tonight.label(order)} is yours to answer, as the roles have not been given.")


def _sense(tonight: Tonight, scan: Order, kind_chance: float, name_chance: float) -> None:
    """Tell the target that they were scanned and, with luck, the kind of scan and then the scanner's name.

    On the scan's order, `success` records the roll for the kind, and `to` that the scanner was named as well.
    """
    target, dice, what = str(scan.on), tonight.dice, (scan.use, scan.by)
    has_dice = scan.success is not None or scan.to is not None
    kind_roll = bool(scan.success or scan.to) if has_dice else None
    name_roll = bool(scan.to) if has_dice else None
    scanner, kind = tonight.name(scan.by), scan.use.removesuffix("-scan")
    if not dice.chance(kind_roll, kind_chance, "attuned", *what):
        sensed, answer = "a scan", None
    elif dice.chance(name_roll, name_chance, "attuned name", *what):
        sensed, answer = f"a {kind} scan by {scanner}", scanner
    else:
        sensed, answer = f"a {kind} scan", kind
    tonight.note(f"{tonight.name(target)} senses {sensed}.")
    tonight.tell(target, f"You sense {sensed} on you.", answer)


def sighting(tonight: Tonight, act: Act) -> set[str]:
    """Return the players whom the target visited (for a tracker), or who visited the target (otherwise)."""
    moves = [
        m for m in tonight.moves() if m is not act and not m.unseen and m.use not in act.ability.blind_to
    ]
    if act.does("track"):
        return {seat for move in moves if act.on in move.visitors for seat in move.targets} - {act.on}
    return {seat for move in moves if act.on in move.targets for seat in move.visitors}


def look(tonight: Tonight, act: Act) -> None:
    """Tell a tracker or watcher what they saw."""
    names = tonight.listed(sighting(tonight, act) if act.sighting is None else act.sighting)
    verb = "targeted" if act.does("track") else "was targeted by"
    text = f"{tonight.name(act.aimed_at or act.on)} {verb} {names}."
    tonight.note(f"{tonight.name(act.by)}'s {tonight.rules.noun_for(act.use)}: {text}")
    tonight.tell(act.by, text, names)


def confirm(tonight: Tonight, act: Act) -> None:
    """Tell the target which side the giver is on."""
    giver, side = tonight.name(act.by), teams.side_title(tonight.state, act.by)
    tonight.note(f"{tonight.label(act)} is delivered.")
    tonight.tell(act.on, f"You learn that {giver} is with {side}.", giver)


def last_words(tonight: Tonight, act: Act) -> None:
    """Tell the visitor one killer's name, if their host died tonight of a kill that the ability covers."""
    kill, host = tonight.dead.get(act.on), tonight.name(act.on)
    if not (kill and act.concerns(kill)):
        tonight.note(f"{tonight.label(act)} learns nothing.")
        tonight.tell(act.by, f"You learn nothing from {host}.")
    elif tonight.report:
        killer = one_attacker(tonight, kill.order, kill.visitors, act.order.to, "padre", act.by)
        tonight.tell(act.by, f"With a last breath, {host} names a killer: {killer}.", killer)


def witness(tonight: Tonight, act: Act) -> None:
    """Roll for the Witness to learn the name of one of tonight's attackers.

    The chance is the ability's own, multiplied by the number of nights since the player's last try.
    """
    order, hunts = act.order, [kill for kill in tonight.attacks if act.concerns(kill)]
    someone_died = any(map(act.concerns, tonight.dead.values()))
    # With no death, the GM decides whether the try counts. A recorded roll says that it does.
    if act.ability.needs_death and not someone_died and order.success is None:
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
