"""`status`: the GM's sheet for the latest day and its night, with the orders that have come so far."""

from collections.abc import Iterator, Mapping
from datetime import datetime
from typing import Literal

from msgspec.structs import replace

from ...counters.night.course import accept_orders, overridden
from ...counters.night.tonight import Tonight
from ...counters.orders import options
from ...counters.replay import Replay
from ...counters.roles import cards, teams, victory
from ...counters.state import State
from ...data.book import Ability, Phase
from ...data.edits import Edit
from ...data.game import Game, Order
from ...data.gamefile.writing import toml_value
from ...data.results.night import Message
from ...data.results.status import (
    GivenOrder,
    OwedOrder,
    Race,
    Seat,
    Sheet,
    StandingOrder,
    UsableOrder,
    order_edit,
    order_entry,
)
from ...errors import Notice, WolftallyError


def night_deadline(replay: Replay, night: int) -> datetime | None:
    return replay.days[night].night_deadline if night else replay.game.night_facts(0).deadline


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


def read_status(replay: Replay, cycle: int | None = None) -> Sheet:
    """Return the sheet for a day and its night, by default the latest."""
    latest, filed = current_cycle(replay), replay.facts.game
    cycle = latest if cycle is None else cycle
    if cycle > latest:
        raise WolftallyError(f"Night {cycle} follows day {cycle}, which has not opened in the thread.")
    state, nights = replay.state_at(cycle)
    day = replay.tally(cycle, gm=True) if cycle in replay.days else None
    won = victory.settle_victory(state)
    results = [Message(state.name(order.by), text) for order, text in options.day_results(state)]
    # The GM often types the day's orders after it has closed, a lynched Brutal's among them.
    # Such an order can undo a win by the bare votes.
    takes_day_orders = day and not (won and (replay.game.finished or replay.schedule.has_ended))
    with state.before_dusk(cycle):
        by_day = {seat: _usable(state, seat, "day", cycle, filed) for seat in state.roles if takes_day_orders}
    tonight = nights.begin(cycle)
    at_night = {seat: _usable(state, seat, "night", cycle, filed) for seat in state.roles if not won}
    accept_orders(tonight)
    outranked = overridden(tonight)
    seats = (
        _seat(tonight, seat, (*by_day.get(seat, ()), *at_night.get(seat, ())), filed, outranked)
        for seat in state.roles
    )
    gave_day_orders = {state.name(order.by) for order in state.game.facts(cycle).orders}
    day_flags = day.flags if day else ()
    refused = (flag for flag in day_flags if flag.kind == "order-refused" and flag.player in gave_day_orders)
    unsettled = day and day.status == "needs-ruling"
    provisional = [f"Day {cycle} needs a ruling, so all this is provisional."] if unsettled else []
    if day and (hint := replay.days[cycle].night_hint):
        ruling = f"{toml_value(hint.ruling.value)} to rulings under [day.{cycle}]"
        provisional.append(Notice(hint.sentence, f"Give deadline under [night.{cycle}], or add {ruling}."))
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
        night_deadline=state.night_deadline,
        standing=tuple(options.with_names(state, order) for order in _standing_from_earlier(tonight)),
        warnings=(*replay.facts.notes, *nights.warnings, *provisional),
    )


def _standing_lists(tonight: Tonight) -> Iterator[Order]:
    """Yield the orders in the living players' standing lists."""
    for (seat, use), orders in tonight.memory.standing.items():
        if seat in tonight.state.alive:
            # An entry that lacks its target only cancels the list before it.
            ability = tonight.rules.abilities[use]
            needs_no_target = ability.target == "none" or ability.optional_target
            yield from (order for order in orders if order.on or needs_no_target)


def _standing_from_earlier(tonight: Tonight) -> Iterator[Order]:
    renewed = {(order.by, order.use) for order in tonight.facts.standing}
    return (order for order in _standing_lists(tonight) if (order.by, order.use) not in renewed)


def _standing(tonight: Tonight, seat: str, filed: Game) -> Iterator[StandingOrder]:
    """Yield a seat's standing orders, and then any revenge that it ordered on an earlier night."""
    state = tonight.state
    acting = {(order.use, order.on): order for order in tonight.carried_over if order.by == seat}
    for order in _standing_lists(tonight):
        if order.by == seat:
            acts = acting.pop((order.use, order.on), None) is not None
            yield StandingOrder(options.with_names(state, order), acts, _end_of(tonight, order, filed))
    for revenge in acting.values():
        yield StandingOrder(options.with_names(state, revenge), True, _end_of(tonight, revenge, filed), True)


def _end_of(tonight: Tonight, standing: Order, filed: Game) -> Edit:
    """Return the edit that ends a standing order, and leaves alone the earlier nights on which it acted."""
    night = tonight.number
    for order, as_typed in zip(tonight.facts.standing, filed.night_facts(night).standing, strict=True):
        if (order.by, order.use, order.on) == (standing.by, standing.use, standing.on):
            return Edit("remove", ("night", night, "standing"), order_entry(as_typed))
    return Edit(
        "add", ("night", night, "standing_ends"), {"by": tonight.name(standing.by), "use": standing.use}
    )


def _usable(state: State, seat: str, phase: Phase, cycle: int, filed: Game) -> list[UsableOrder]:
    """Return the orders that a seat may give in this phase."""
    found = []
    for option in options.options(state, seat, phase, cycle):
        ability = state.rules.abilities[option.use]
        if "side" in ability.effect:
            targets = tuple(teams.sides(state))
        else:
            targets = state.roster.named(option.targets, state.post)
        team = teams.senders_as_one(state, seat, option.use)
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
                team=state.roster.named(team, state.post) if len(team) > 1 else (),
                passes=tuple(options.passes_on(state, filed, seat, option.use, cycle)),
            )
        )
    return found


def _target_kind(ability: Ability) -> Literal["player", "text", "nothing"]:
    if ability.names_player:
        return "player"
    return "text" if ability.target == "text" else "nothing"


def _extra_keys(ability: Ability) -> Iterator[str]:
    """Yield the keys that an order for this ability needs besides its target."""
    if ability.takes_two:
        yield "other"
    if "douse" in ability.effect:
        yield "post"
    if {"weight", "needs"}.intersection(ability.effect) and ability.amount is None:
        yield "amount"


def _seat(
    tonight: Tonight, seat: str, usable: tuple[UsableOrder, ...], filed: Game, outranked: Mapping[Order, str]
) -> Seat:
    state, cycle = tonight.state, tonight.number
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
        given=tuple(_given(state, seat, cycle, filed, outranked)),
        to_come=tuple(options.to_come(state, seat, cycle, [u.use for u in usable if u.phase == "night"])),
        standing=tuple(_standing(tonight, seat, filed)),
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


def _given(
    state: State, seat: str, cycle: int, filed: Game, outranked: Mapping[Order, str]
) -> Iterator[GivenOrder]:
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
                note = f"{state.name(taken.by)} carries it out" if stands and taken.by != seat else ""
                note = outranked.get(taken, note)
                yield GivenOrder(phase, options.with_names(state, order), stands, undo, note)
