"""Which orders a player may give now, and what the day's orders have brought so far."""

from collections.abc import Iterable, Iterator

from msgspec import Struct
from msgspec.structs import replace

from ...data.book import Phase
from ...data.game import Order
from ..books.hooks import objection
from ..roles import scans, teams
from ..state import State
from .limits import refusal


class OrderOption(Struct, frozen=True):
    use: str
    targets: tuple[str, ...]  # the seats that `on` may name; empty if it takes none, or takes text
    uses_left: int | None  # None is no limit
    not_again: tuple[str, ...] = ()  # the last cycle's targets, where it can't be repeated


def why_refused(state: State, order: Order, phase: Phase, cycle: int) -> str | None:
    order = handed_on(state, order, cycle) if phase == "night" else order
    if phase == "night" and is_orphan(state, order, cycle) and not state.knows_roles:
        return None if order.on in state.alive else "its target is out of the game"
    return refusal(state, order, phase, cycle) or objection(state, phase, cycle, order)


def is_orphan(state: State, order: Order, night: int) -> bool:
    """Whether this is a team's order that needs someone to carry it out, and its sender died that day."""
    ability, fate = state.rules.abilities[order.use], state.fates.get(order.by)
    shared = ability.shared in ("last", "each-pack") and not ability.is_packs and order.on is not None
    return shared and fate is not None and (fate.phase, fate.cycle) == ("day", night)


def handed_on(state: State, order: Order, night: int) -> Order:
    """Such an order stands. The first of the team in the list of players who can takes it over."""
    if not (is_orphan(state, order, night) and state.can(order.by, state.rules.abilities[order.use])):
        return order
    own, abilities = state.rules.abilities[order.use], state.rules.abilities
    # A kill with the sender's own weapon becomes the team's usual one.
    alike = (
        use for use, a in abilities.items() if a.expected and a.shared != "no" and a.effect == own.effect
    )
    for use in (order.use, *alike):
        crew = teams.crew(state, order.by, abilities[use]) & state.alive
        for seat in state.game.players:
            if seat in crew and seat != order.on and (seat, night) not in state.barred:
                return replace(order, by=seat, use=use)
    return order


def with_names(state: State, order: Order) -> Order:
    """With each seat's present occupant."""
    seats = {key: getattr(order, key) for key in ("by", "on", "to", "instead_of")}
    return replace(order, **{key: seat and state.name(seat) for key, seat in seats.items()})


def options(state: State, seat: str, phase: Phase, cycle: int) -> list[OrderOption]:
    """For a night, the state must be at its nightfall: see `Nights.begin`."""
    found = []
    for use, ability in state.rules.abilities.items():
        if not state.can(seat, ability):
            continue
        # An order that anyone may give, and that needs a number, is the GM's own tool.
        amount = 1 if ability.roles else None
        aimed = (Order(seat, use, on, post=0, amount=amount) for on in state.roles if ability.names_player)
        targets = tuple(str(order.on) for order in aimed if not why_refused(state, order, phase, cycle))
        # No text can be tried for every book, so such an order is judged by its limits alone.
        worded = ability.target == "text" and Order(seat, use, next(iter(teams.sides(state)), "somewhere"))
        bare = (
            refusal(state, worded, phase, cycle)
            if worded
            else why_refused(state, Order(seat, use, post=0, amount=amount), phase, cycle)
        )
        if targets or not bare:
            once = [state.rules.roles[role].once for role in ability.roles if state.has(seat, role)]
            left = 1 if once and all(once) else teams.uses_left(state, seat, use, cycle)
            past = teams.crew_uses(state, seat, use)
            last = {used.order.on for used in past if used.cycle == cycle - 1} & state.alive
            again = () if ability.same_target_twice_running else tuple(sorted(map(str, last)))
            found.append(OrderOption(use, targets, left, again))
    return found


def spent(state: State, seat: str, cycle: int) -> Iterator[str]:
    """The titles of the roles that the player has lost, and the orders that he had used up by this cycle."""
    lost = (role for role in state.game.roles.get(seat, ()) if not state.has(seat, role))
    yield from map(state.rules.role_title, lost)
    for use, ability in state.rules.abilities.items():
        used_up = (seat, use) in state.spent or teams.uses_left(state, seat, use, cycle) == 0
        if used_up and state.can(seat, ability):
            yield use


def to_come(state: State, seat: str, night: int, usable: Iterable[str]) -> Iterator[str]:
    """Those of his own night orders that neither he nor his team has sent, once the night's are judged."""
    none_came = set(state.game.night_facts(night).no_order)
    for use in usable if state.knows_roles and seat in state.alive else ():
        ability = state.rules.abilities[use]
        crew = {seat} if ability.shared == "most-votes" else teams.crew(state, seat, ability)
        sent = any(used.cycle == night for mate in crew for used in state.uses(mate, use))
        others = (state.rules.abilities[used.order.use] for used in state.in_cycle(seat, night))
        busy = state.rules.one_ability_a_cycle and not ability.free and not all(a.free for a in others)
        if ability.roles and not (sent or busy or none_came & {use, *crew}):
            yield use


def day_results(state: State) -> list[tuple[Order, str]]:
    """What to tell the giver of each of the day's scans. It is there as soon as the order is taken."""
    answers = state.answers.items() if state.knows_roles else ()
    return [(order, scans.in_words(state, order, answer)) for order, answer in answers]
