"""`status`: the GM's sheet for the latest day and its night, with the orders that have come so far."""

from collections.abc import Iterator
from typing import Literal

from msgspec.structs import replace

from ...counters.night.course import accept_orders
from ...counters.night.tonight import Tonight
from ...counters.orders import options
from ...counters.replay import Replay
from ...counters.roles import cards, teams, victory
from ...counters.state import State
from ...data.book import Ability, Phase
from ...data.game import Game, Order
from ...data.results.night import Message
from ...data.results.status import GivenOrder, OwedOrder, Race, Seat, Sheet, UsableOrder, order_edit
from ...errors import WolftallyError


def current_cycle(replay: Replay) -> int:
    """Return the number of the day and night that new orders belong to."""
    if replay.facts.withheld:
        raise WolftallyError("The archive lacks this game's roles and orders. Use its game file.")
    return max(replay.days, default=0)


def owed_in(replay: Replay, night: int) -> tuple[OwedOrder, ...]:
    """Return the orders that the night is still waiting for. None are owed once the game is won."""
    state, nights = replay.state_at(night)
    if victory.settle_victory(state):
        return ()
    accept_orders(tonight := nights.begin(night))
    return teams.owed_orders(state, night, tonight.owed)


def read_status(replay: Replay) -> Sheet:
    cycle = current_cycle(replay)
    state, nights = replay.state_at(cycle)
    day = replay.tally(cycle, gm=True) if cycle in replay.days else None
    won = victory.settle_victory(state)
    results = [Message(state.name(order.by), text) for order, text in options.day_results(state)]
    # The GM often types the day's orders after it has closed, a lynched Brutal's among them.
    with state.before_dusk(cycle):
        by_day = {seat: _usable(state, seat, "day", cycle) for seat in state.roles if day and not won}
    tonight = nights.begin(cycle)
    at_night = {seat: _usable(state, seat, "night", cycle) for seat in state.roles if not won}
    accept_orders(tonight)
    seats = (
        _seat(state, seat, cycle, (*by_day.get(seat, ()), *at_night.get(seat, ())), replay.facts.game)
        for seat in state.roles
    )
    gave_day_orders = {state.name(order.by) for order in state.game.facts(cycle).orders}
    day_flags = day.flags if day else ()
    refused = (flag for flag in day_flags if flag.kind == "order-refused" and flag.player in gave_day_orders)
    unsettled = day and day.status == "needs-ruling"
    provisional = [f"Day {cycle} needs a ruling, so all this is provisional."] if unsettled else []
    return Sheet(
        cycle=cycle,
        day_open=bool(day and day.status == "open"),
        knows_roles=state.knows_roles,
        seats=tuple(seats),
        hunting=teams.hunting(state, cycle),
        owed=() if won else teams.owed_orders(state, cycle, tonight.owed),
        refused=(*refused, *tonight.flags),
        results=tuple(results),
        races=tuple(
            Race(race.side, state.roster.named(race.living, state.post), race.deaths_to_go)
            for race in victory.contenders(state)
        ),
        winning_side=won.side if won else None,
        winners=state.roster.named(won.seats, state.post) if won else (),
        standing=tuple(_standing(state, tonight)),
        warnings=(*replay.facts.notes, *nights.warnings, *provisional),
    )


def _standing(state: State, tonight: Tonight) -> Iterator[Order]:
    """Yield the living players' standing orders from earlier nights, unless tonight's replace them."""
    renewed = {(order.by, order.use) for order in tonight.facts.standing}
    for (seat, use), orders in tonight.memory.standing.items():
        if seat in state.alive and (seat, use) not in renewed:
            # An entry that lacks its target only cancels the list before it.
            ability = state.rules.abilities[use]
            needs_no_target = ability.target == "none" or ability.optional_target
            yield from (options.with_names(state, order) for order in orders if order.on or needs_no_target)


def _usable(state: State, seat: str, phase: Phase, cycle: int) -> list[UsableOrder]:
    """Return the orders that a seat may give in this phase."""
    found = []
    for option in options.options(state, seat, phase, cycle):
        ability = state.rules.abilities[option.use]
        if "side" in ability.effect:
            targets = tuple(teams.sides(state))
        else:
            targets = state.roster.named(option.targets, state.post)
        found.append(
            UsableOrder(
                phase=phase,
                use=option.use,
                takes=_target_kind(ability),
                optional_target=ability.optional_target,
                targets=targets,
                needs=tuple(_extra_keys(ability)),
                uses_left=option.uses_left,
                not_again=state.roster.named(option.not_again, state.post),
                limits=cards.limits(ability),
            )
        )
    return found


def _target_kind(ability: Ability) -> Literal["player", "text", "nothing"]:
    if ability.names_player:
        return "player"
    return "text" if ability.target == "text" else "nothing"


def _extra_keys(ability: Ability) -> Iterator[str]:
    """Yield the keys that an order for this ability needs besides its target."""
    if "douse" in ability.effect:
        yield "post"
    if {"weight", "needs"}.intersection(ability.effect) and ability.amount is None:
        yield "amount"


def _seat(state: State, seat: str, cycle: int, usable: tuple[UsableOrder, ...], filed: Game) -> Seat:
    fate = state.fates.get(seat)
    return Seat(
        player=state.name(seat),
        alive=seat in state.alive,
        fate=f"{fate.cause.replace('gm', state.rules.gm_word)}, {fate.phase} {fate.cycle}" if fate else "",
        roles=cards.titles(state, seat) if state.knows_roles else (),
        side=teams.side_title(state, seat) if state.knows_roles else "",
        pack=state.packs.get(seat, ""),
        spent=tuple(options.spent(state, seat, cycle)),
        missed=state.missed.get(seat, 0),
        notes=tuple(_notes(state, seat, cycle)),
        usable=usable,
        given=tuple(_given(state, seat, cycle, filed)),
        to_come=tuple(options.to_come(state, seat, cycle, [u.use for u in usable if u.phase == "night"])),
    )


def _notes(state: State, seat: str, cycle: int) -> Iterator[str]:
    if seat in state.masters:
        yield f"apprentice to {state.name(state.masters[seat][0])}"
    elif seat in state.game.bonds:
        yield f"bound to {state.name(state.game.bonds[seat])}"
    if seat in state.sides:
        yield f"has sided with {state.rules.team_title(state.sides[seat])}"
    if why := state.barred.get((seat, cycle)):
        yield why


def _given(state: State, seat: str, cycle: int, filed: Game) -> Iterator[GivenOrder]:
    """Yield the orders that a seat has given in this cycle, each with the edit that removes it.

    `filed` has the orders as the GM typed them, which is the form in which an edit must name them.
    """
    phases: tuple[tuple[Phase, tuple[Order, ...], tuple[Order, ...]], ...] = (
        ("day", state.game.facts(cycle).orders, filed.facts(cycle).orders),
        ("night", state.game.night_facts(cycle).orders, filed.night_facts(cycle).orders),
    )
    for phase, orders, typed in phases:
        for order, as_typed in zip(orders, typed, strict=True):
            if order.by == seat:
                taken = options.handed_on(state, order, cycle)
                stands = any(u.order == taken and u.phase == phase for u in state.in_cycle(taken.by, cycle))
                undo = replace(order_edit(phase, cycle, as_typed), verb="remove")
                yield GivenOrder(phase, options.with_names(state, order), stands, undo)
