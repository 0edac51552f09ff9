"""Abilities that work on other orders: boosts, blocks, the Bat's delay and the Pyro's redirects."""

from ....data.game import Order
from ...night.tonight import Tonight
from .fray import BLOCKS, HEALS, KILLS, LOOKS, NEGATIVE, Fray, is_aimed

_STOPS = (*BLOCKS, "baseball-bat")
_REDIRECTS = ("air-blast", "flamethrower")
_BEFORE_REDIRECTS = ("disciplinary-action", "solemn-vow", "grenade-launcher", "baseball-bat")


def boost(tonight: Tonight, fray: Fray) -> None:
    for order in tonight.take("disciplinary-action"):
        fray.unblockable.add(str(order.on))
        fray.piercing.add(str(order.on))
        fray.hits.append(order)
        tonight.note(f"{tonight.label(order)} makes that player's orders unstoppable.")


def block(tonight: Tonight, fray: Fray, unblockable_kill: Order | None) -> None:
    def land(order: Order) -> None:
        target = str(order.on)
        fray.hits.append(order)
        if target in (fray.swift if order.use == "baseball-bat" else fray.unblockable):
            tonight.note(f"{tonight.label(order)} is shrugged off.")
        elif order.use == "baseball-bat":
            fray.stunned.add(target)
            tonight.note(f"{tonight.label(order)} delays that player's orders.")
        else:
            tonight.note(f"{tonight.label(order)} blocks.")
            if tonight.block(target, order, spare=lambda other: other is unblockable_kill):
                tonight.tell(target, "You were blocked tonight.")

    blasts, tonight.state.blasts = tonight.state.blasts, []
    for order in [*blasts, *(order for order in fray.late if order.use in _STOPS)]:
        land(order)
    for order in tonight.in_turn(*_STOPS, immune=fray.unblockable):
        if order.by not in fray.stunned:
            land(order)


def redirect(tonight: Tonight, fray: Fray) -> None:
    """A Sydney Sleeper has blocked by now, so only its effect on the vote moves."""
    pyros = [order for order in fray.late if order.use in _REDIRECTS]
    for order in tonight.in_turn(*_REDIRECTS, immune=fray.steady):
        order = _stray(tonight, fray, order, pyros)
        if order.by not in fray.stunned:
            tonight.note(f"{tonight.label(order)} takes hold.")
            pyros.append(order)
    for order in list(tonight.orders):
        if is_aimed(order) and order.use not in (*_REDIRECTS, *_BEFORE_REDIRECTS):
            _stray(tonight, fray, order, pyros)


def delay(tonight: Tonight, fray: Fray) -> list[Order]:
    """Swap the orders that the Bat holds back for last night's, and return them."""
    fray.moves = [order for order in tonight.orders if is_aimed(order)]
    landed = {(hit.by, hit.use) for hit in fray.hits if not any(hit is late for late in fray.late)}
    held = [o for o in tonight.orders if o.by in fray.stunned and (o.by, o.use) not in landed]
    for order in held:
        tonight.note(f"{tonight.label(order)} waits until the end of the next day.")
    tonight.orders = [*fray.late, *(order for order in tonight.orders if order not in held)]
    fray.hits += [o for o in tonight.orders if is_aimed(o) and o.use not in (*_STOPS, "disciplinary-action")]
    return held


def _stray(tonight: Tonight, fray: Fray, order: Order, pyros: list[Order]) -> Order:
    """Fire spoils its player's aim, and then an air blast may turn it away from where it was going."""
    if order.by in fray.steady:
        return order
    if fire := next((p for p in pyros if p.use == "flamethrower" and p.on == order.by), None):
        order = _send(tonight, order, fire, order.by)
    blast = next((p for p in pyros if p.use == "air-blast" and p.on == order.on), None)
    return _send(tonight, order, blast, str(order.on)) if blast and not fray.is_critical(order) else order


def _send(tonight: Tonight, order: Order, pyro: Order, but: str) -> Order:
    state = tonight.state
    spares_team = state.has(pyro.by, "mafia") and order.use in (*NEGATIVE, "sniper-rifle")
    allowed = {seat for seat in state.alive - {but} if not (spares_team and state.has(seat, "mafia"))}
    # Where one Pyro turns several orders, each may carry its own dice.
    recorded = pyro.to or (order.to if order.use not in _REDIRECTS and order.to != but else None)
    if not allowed or (recorded and recorded not in allowed):
        tonight.refuse(pyro, f"{tonight.label(order)} can't go to {tonight.name(recorded or 'anyone')}")
        return order
    if not (recorded or tonight.dice.seeded or _matters(tonight, order)):
        tonight.note(f"{tonight.label(order)} goes astray; where makes no difference.")
        return order
    target = tonight.dice.pick(recorded, allowed, pyro.use, pyro.by, order.use, order.by)
    return tonight.redirect(order, target, pyro)


def _matters(tonight: Tonight, order: Order) -> bool:
    """Whether anything hangs on where the order lands. If not, no seed is asked for."""
    if tonight.state.disguises or tonight.given("baseball-bat"):
        return True
    if order.use in HEALS:
        return bool(tonight.given(*KILLS, "fast-running", *(LOOKS if tonight.report else ())))
    if order.use in LOOKS and not tonight.report:
        # A Scout's life hangs on what he sees only if a second harmful ability is about.
        harmed = tonight.blocked or len(tonight.given(*NEGATIVE)) > 1
        return bool(harmed and tonight.given("fast-running"))
    return True
