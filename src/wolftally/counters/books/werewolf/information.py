"""Those who learn something in the night: scanners, the Padre and the Witness."""

from collections.abc import Container, Sequence

from ....data.game import Order
from ...night.tonight import Attack, Tonight


def one_attacker(tonight: Tonight, attack: Attack, recorded: str | None, *what: str) -> str:
    """The name that a player is given. With neither dice nor a seed, it is that of the order's sender."""
    sender = attack.order.by if attack.order.by in attack.attackers else min(attack.attackers)
    name = tonight.name(tonight.dice.choose(recorded, attack.attackers, sender, *what))
    tonight.note(f"The {what[0]} learns the name {name} (attackers: {tonight.listed(attack.attackers)}).")
    return name


def scan(tonight: Tonight, order: Order, visible: Sequence[str]) -> str:
    """Any role but those `visible` reads as a villager."""
    answer = next((role for role in visible if tonight.state.has(str(order.on), role)), "villager")
    tonight.inspect(order, answer, f"{'an' if answer == 'apprentice' else 'a'} {answer}")
    return answer


def padre_visit(tonight: Tonight, visit: Order, causes: Container[str]) -> None:
    if not tonight.report:
        return
    attack, host = tonight.dead.get(str(visit.on)), tonight.name(str(visit.on))
    if attack and attack.order.use in causes:
        killer = one_attacker(tonight, attack, visit.to, "padre", visit.by)
        tonight.tell(visit.by, f"With a last breath, {host} names a killer: {killer}.", killer)
    else:
        tonight.note(f"{tonight.label(visit)} learns nothing.")
        tonight.tell(visit.by, f"You learn nothing from {host}.")


def witness(tonight: Tonight, order: Order, hunts: Sequence[Attack], rise: int, origin: int) -> None:
    """The chance grows by `rise` per cent a night, from the last try or else from night `origin`."""
    if not tonight.report:
        return
    tries = (used.cycle for used in tonight.state.uses(order.by, order.use) if used.cycle < tonight.number)
    percent = min(100, rise * (tonight.number - max(tries, default=origin)))
    if hunts and tonight.dice.chance(order.success, percent / 100, "witness", order.by):
        tonight.note(f"{tonight.label(order)} succeeds, at a chance of {percent}%.")
        wolf = one_attacker(tonight, hunts[0], order.to, "witness", order.by)
        tonight.tell(order.by, f"You see the hunt, and know one of the wolves: {wolf}.", wolf)
    else:
        why = f"fails, at a chance of {percent}%" if hunts else "finds no hunt to see"
        tonight.note(f"{tonight.label(order)} {why}.")
        tonight.tell(order.by, "You see nothing.")
