"""Abilities that work on other orders: boosts, blocks, the Bat's delay and the Pyro's redirects."""

from ....data.game import Order
from ...night.tonight import Tonight
from .night_state import BLOCKS, HARMFUL, HEALS, KILLS, LOOKS, NightState, is_aimed, teammates

_STOPS = (*BLOCKS, "baseball-bat")
_REDIRECTS = ("air-blast", "flamethrower")
_BEFORE_REDIRECTS = ("disciplinary-action", "solemn-vow", "grenade-launcher", "baseball-bat")


def boost(tonight: Tonight, night: NightState) -> None:
    for order in tonight.take("disciplinary-action"):
        night.unblockable.add(str(order.on))
        night.piercing.add(str(order.on))
        night.hits.append(order)
        tonight.note(f"{tonight.label(order)} makes that player's orders unstoppable.")


def block(tonight: Tonight, night: NightState, blasts: list[Order], unblockable_kill: Order | None) -> None:
    def land(order: Order) -> None:
        target = str(order.on)
        night.hits.append(order)
        if target in (night.undelayable if order.use == "baseball-bat" else night.unblockable):
            tonight.note(f"{tonight.label(order)} is shrugged off.")
        elif order.use == "baseball-bat":
            night.delayed.add(target)
            tonight.note(f"{tonight.label(order)} delays that player's orders.")
        else:
            tonight.note(f"{tonight.label(order)} blocks.")
            if tonight.block(target, order, spare=lambda other: other is unblockable_kill):
                tonight.tell(target, "You were blocked tonight.")

    for order in [*blasts, *(order for order in night.late if order.use in _STOPS)]:
        land(order)
    for order in tonight.in_turn(*_STOPS, immune=night.unblockable):
        if order.by not in night.delayed:
            land(order)


def redirect(tonight: Tonight, night: NightState) -> None:
    """A Sydney Sleeper has blocked by now, so only its effect on the vote moves."""
    pyros = [order for order in night.late if order.use in _REDIRECTS]
    for order in tonight.in_turn(*_REDIRECTS, immune=night.unredirectable):
        order = _apply_pyros(tonight, night, order, pyros)
        if order.by not in night.delayed:
            tonight.note(f"{tonight.label(order)} takes hold.")
            pyros.append(order)
    for order in list(tonight.orders):
        if is_aimed(order) and order.use not in (*_REDIRECTS, *_BEFORE_REDIRECTS):
            _apply_pyros(tonight, night, order, pyros)


def delay(tonight: Tonight, night: NightState) -> list[Order]:
    """Hold back and return the orders that the Bat delays. Those delayed last night act now."""
    night.moves = [order for order in tonight.orders if is_aimed(order)]
    landed = {(hit.by, hit.use) for hit in night.hits if not any(hit is late for late in night.late)}
    held = [o for o in tonight.orders if o.by in night.delayed and (o.by, o.use) not in landed]
    for order in held:
        tonight.note(f"{tonight.label(order)} waits until the end of the next day.")
    tonight.orders = [*night.late, *(order for order in tonight.orders if order not in held)]
    night.hits += [o for o in tonight.orders if is_aimed(o) and o.use not in (*_STOPS, "disciplinary-action")]
    return held


def _apply_pyros(tonight: Tonight, night: NightState, order: Order, pyros: list[Order]) -> Order:
    """A Flamethrower on the sender redirects the order first, and then an Air Blast on its target."""
    if order.by in night.unredirectable:
        return order
    if fire := next((p for p in pyros if p.use == "flamethrower" and p.on == order.by), None):
        order = _send(tonight, night, order, fire, order.by)
    blast = next((p for p in pyros if p.use == "air-blast" and p.on == order.on), None)
    if blast and not night.is_critical(order):
        order = _send(tonight, night, order, blast, str(order.on))
    return order


def _send(tonight: Tonight, night: NightState, order: Order, pyro: Order, but: str) -> Order:
    state = tonight.state
    spared = teammates(state, pyro.by) if order.use in (*HARMFUL, "sniper-rifle") else set()
    allowed = state.alive - {but} - spared
    # Where one Pyro turns several orders, each may carry its own dice.
    recorded = pyro.to or (order.to if order.use not in _REDIRECTS and order.to != but else None)
    if not allowed or (recorded and recorded not in allowed):
        tonight.refuse(pyro, f"{tonight.label(order)} can't go to {tonight.name(recorded or 'anyone')}")
        return order
    if not (recorded or tonight.dice.seeded or _matters(tonight, night, order)):
        tonight.note(f"{tonight.label(order)} is redirected, and its new target makes no difference.")
        return order
    target = tonight.dice.pick(recorded, allowed, pyro.use, pyro.by, order.use, order.by)
    return tonight.redirect(order, target, pyro)


def _matters(tonight: Tonight, night: NightState, order: Order) -> bool:
    """Whether the order's new target can affect anything. If not, the draw is skipped."""
    if night.disguised or tonight.given("baseball-bat"):
        return True
    if order.use in HEALS:
        return bool(tonight.given(*KILLS, "fast-running", *(LOOKS if tonight.report else ())))
    if order.use in LOOKS and not tonight.report:
        # A Scout's life depends on what he sees only if two harmful abilities are in play.
        harmed = tonight.blocked or len(tonight.given(*HARMFUL)) > 1
        return bool(harmed and tonight.given("fast-running"))
    return True
