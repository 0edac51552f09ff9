"""The edits that record an order or a pass which the GM enters by hand."""

from collections.abc import Iterator

from msgspec.structs import replace

from ...counters.orders.options import replaces, why_refused
from ...counters.replay import Replay
from ...data.edits import Edit
from ...data.game import Order
from ...data.results.status import Sheet, order_edit, order_entry
from ...data.ruleset import RuleSet


def edits_to_record(order: Order, sheet: Sheet, rules: RuleSet, *, standing: bool = False) -> list[Edit]:
    """Return the edits that file an order in the sheet's cycle, in place of whatever it replaces."""
    ability = rules.abilities[order.use]
    phase = ("day" if sheet.day_open else "night") if ability.any_time else ability.phase
    if standing and phase == "night":
        return [Edit("add", ("night", sheet.cycle, "standing"), order_entry(order))]
    own = (each for seat in sheet.seats if seat.player == order.by for each in seat.usable)
    usable = next((each for each in own if each.use == order.use), None)
    senders = usable.team if usable and usable.team else (order.by,)
    replaced = (
        given.undo
        for seat in sheet.seats
        for given in seat.given
        if (given.phase == phase or given.order.use == order.use)
        and replaces(order, given.order, senders, rules)
    )
    return [*replaced, *(usable.passes if usable else ()), order_edit(phase, sheet.cycle, order)]


def edits_to_pass(sheet: Sheet, senders: tuple[str, ...], uses: list[str]) -> Iterator[Edit]:
    """Yield the edits which record that these players give none of these night orders after all."""
    for seat in sheet.seats:
        if seat.player in senders:
            yield from (each.undo for each in seat.given if each.phase == "night" and each.order.use in uses)
    for use in uses:
        # A pass also holds back its own player's standing order, so each player who has one is named.
        with_standing = [
            seat.player
            for seat in sheet.seats
            if seat.player in senders and any(each.order.use == use for each in seat.standing)
        ]
        for player in with_standing or senders[:1]:
            yield Edit("add", ("night", sheet.cycle, "passes"), {"by": player, "use": use})


def why_forbidden(replay: Replay, order: Order, night: int) -> str | None:
    """Return why the rules would refuse a night order that takes text, whatever else is ordered."""
    state, nights = replay.state_at(night)
    nights.begin(night)
    sender = replay.roster.seat_named(order.by, state.post) or order.by
    return why_refused(state, replace(order, by=sender), "night", night)
