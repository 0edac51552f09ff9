"""Which orders a player may still give, who takes over a dead player's, and what the day's scans found."""

from collections.abc import Collection, Iterable, Iterator

from msgspec import Struct
from msgspec.structs import replace

from ...data.book import Phase
from ...data.edits import Edit
from ...data.game import Game, Order
from ...data.results.status import order_entry
from ...data.ruleset import RuleSet
from ..books.hooks import objection
from ..roles import modifiers, scans, teams
from ..state import State
from .limits import refusal


class OrderOption(Struct, frozen=True):
    """An order that a player may give now."""

    use: str
    targets: tuple[str, ...]  # the seats that `on` may name; empty if the order names no player
    uses_left: int | None  # None is no limit
    not_again: tuple[str, ...] = ()  # the last cycle's targets, if a target can't be repeated


def why_refused(state: State, order: Order, phase: Phase, cycle: int) -> str | None:
    """Return why the order would be refused, by the rule set's limits or by a book's script, or else None."""
    order = handed_on(state, order, cycle) if phase == "night" else order
    if phase == "night" and is_orphan(state, order, cycle) and not state.knows_roles:
        return None if order.on in state.alive else "its target is out of the game"
    return refusal(state, order, phase, cycle) or objection(state, phase, cycle, order)


def is_orphan(state: State, order: Order, night: int) -> bool:
    """Whether this is a team's order that needs someone to carry it out, and its sender died that day."""
    ability, fate = state.rules.abilities[order.use], state.fates.get(order.by)
    shared = ability.shared in ("last", "each-pack") and not ability.belongs_to_pack and order.on is not None
    return shared and fate is not None and (fate.phase, fate.cycle) == ("day", night)


def handed_on(state: State, order: Order, night: int) -> Order:
    """Return an orphaned order (see `is_orphan`) as a teammate's, and any other order unchanged.

    The order goes to the first teammate in the list of players who can carry it out.
    """
    if not (is_orphan(state, order, night) and state.can(order.by, state.rules.abilities[order.use])):
        return order
    own, abilities = state.rules.abilities[order.use], state.rules.abilities
    # A kill with the sender's own weapon becomes the team's usual kill.
    usual_uses = (
        use
        for use, ability in abilities.items()
        if ability.expected and ability.shared != "no" and ability.effect == own.effect
    )
    for use in (order.use, *usual_uses):
        crew = teams.crew(state, order.by, abilities[use]) & state.alive
        for seat in state.game.players:
            if seat in crew and seat != order.on and (seat, night) not in state.barred:
                return replace(order, by=seat, use=use)
    return order


def with_names(state: State, order: Order) -> Order:
    """Return the order with each seat replaced by the name of its present occupant."""
    seats = {key: getattr(order, key) for key in ("by", "on", "other", "to", "instead_of")}
    return replace(order, **{key: seat and state.name(seat) for key, seat in seats.items()})


def options(state: State, seat: str, phase: Phase, cycle: int) -> list[OrderOption]:
    """Return the orders that the player may give in this phase.

    For a night, the state must be at its nightfall: see `Nights.begin`.
    """
    found = []
    for use, ability in state.rules.abilities.items():
        if not state.can(seat, ability):
            continue
        # An order that anyone may give, and that needs a number, is the GM's own tool. Trying it with no
        # number has it refused, so that it is not offered to a player.
        trial = Order(seat, use, post=0, amount=1 if ability.roles else None)
        targets = _allowed_targets(state, trial, phase, cycle)
        needs_no_player = _is_allowed_without_a_player(state, trial, phase, cycle)
        if targets or needs_no_player:
            left = _uses_left(state, seat, use, cycle)
            found.append(OrderOption(use, targets, left, _barred_repeats(state, seat, use, cycle)))
    return found


def _allowed_targets(state: State, order: Order, phase: Phase, cycle: int) -> tuple[str, ...]:
    if not state.rules.abilities[order.use].names_player:
        return ()
    spare = sorted(state.alive - {order.by})[:2] if state.rules.abilities[order.use].takes_two else []

    def aimed_at(on: str) -> Order:
        """Return the order on that player, with any other as its second target if it needs one."""
        return replace(order, on=on, other=next((seat for seat in spare if seat != on), None))

    return tuple(on for on in state.roles if not why_refused(state, aimed_at(on), phase, cycle))


def _is_allowed_without_a_player(state: State, order: Order, phase: Phase, cycle: int) -> bool:
    if state.rules.abilities[order.use].target != "text":
        return not why_refused(state, order, phase, cycle)
    # No sample text suits every book's script, so an order that takes text is judged by its limits alone.
    text = next(iter(teams.sides(state)), "somewhere")
    return not refusal(state, Order(order.by, order.use, text), phase, cycle)


def _uses_left(state: State, seat: str, use: str, cycle: int) -> int | None:
    """Return the uses left, which is 1 if the player has the ability only from roles that work once."""
    roles = [state.rules.roles[role] for role in state.rules.abilities[use].roles if state.has(seat, role)]
    if roles and all(role.once for role in roles):
        return 1
    return teams.uses_left(state, seat, use, cycle)


def _barred_repeats(state: State, seat: str, use: str, cycle: int) -> tuple[str, ...]:
    """Return the last cycle's living targets, if the ability can't have the same target twice running."""
    if state.rules.abilities[use].same_target_twice_running:
        return ()
    last_targets = {used.order.on for used in teams.crew_uses(state, seat, use) if used.cycle == cycle - 1}
    return tuple(sorted(map(str, last_targets & state.alive)))


def spent(state: State, seat: str, cycle: int) -> Iterator[str]:
    """Yield the title of each role that the player has lost, then each ability or power that is used up."""
    lost = (role for role in state.game.roles.get(seat, ()) if not state.has(seat, role))
    yield from map(state.rules.role_title, lost)
    for use, ability in state.rules.abilities.items():
        used_up = (seat, use) in state.spent or teams.uses_left(state, seat, use, cycle) == 0
        if used_up and state.can(seat, ability):
            yield use
    yield from modifiers.spent_powers(state, seat)


def to_come(state: State, seat: str, night: int, usable: Iterable[str]) -> Iterator[str]:
    """Yield the `usable` night orders that the player's roles give, and that are still to be sent.

    A teammate's order counts as sent. The night's orders must have been judged already.
    """
    if not state.knows_roles or seat not in state.alive:
        return
    for use in usable:
        ability, crew = state.rules.abilities[use], teams.senders_as_one(state, seat, use)
        sent = any(used.cycle == night for mate in crew for used in state.uses(mate, use))
        others = (state.rules.abilities[used.order.use] for used in state.in_cycle(seat, night))
        busy = state.rules.one_ability_a_cycle and not ability.free and not all(a.free for a in others)
        if ability.roles and not (sent or busy or any(passes_on(state, state.game, seat, use, night))):
            yield use


def passes_on(state: State, filed: Game, seat: str, use: str, night: int) -> Iterator[Edit]:
    """Yield the edit that removes each entry which says that the player gives no such order that night.

    `filed` has the entries as the GM typed them, which is the form in which an edit must name them.
    """
    seated, typed = state.game.night_facts(night), filed.night_facts(night)
    if not (seated.no_order or seated.passes):
        return
    crew = teams.senders_as_one(state, seat, use)
    for entry, as_typed in zip(seated.no_order, typed.no_order, strict=True):
        if entry == use or entry in crew:
            yield Edit("remove", ("night", night, "no_order"), as_typed)
    for order, typed_order in zip(seated.passes, typed.passes, strict=True):
        if order.use == use and order.by in crew:
            yield Edit("remove", ("night", night, "passes"), order_entry(typed_order))


def replaces(new: Order, old: Order, senders: Collection[str], rules: RuleSet) -> bool:
    """Whether a new order takes the place of an old one that was given in the same day or night.

    `senders` are those who give the new order as one. Where a player has one ability a cycle, their second
    order is a change of mind, and no second use.
    """
    if old.use == new.use:
        return old.by in senders
    are_exclusive = not (rules.abilities[new.use].free or rules.abilities[old.use].free)
    return rules.one_ability_a_cycle and are_exclusive and old.by == new.by


def day_results(state: State) -> list[tuple[Order, str]]:
    """Return each of the day's scans with what to tell its sender, which is known once it is accepted."""
    answers = state.answers.items() if state.knows_roles else ()
    return [(order, scans.in_words(state, order, answer)) for order, answer in answers]
