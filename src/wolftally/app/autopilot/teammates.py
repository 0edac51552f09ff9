"""Tells a player that a teammate's order has replaced theirs, as their receipt is no longer true."""

from ...counters.roles import teams
from ...data.results.private_orders import ReadOrders
from ...data.storage.mail import Received
from ...reports import receipts
from ..jobs.status import current_cycle
from .account import Account


def tell_the_overruled(account: Account, message: Received, read: ReadOrders) -> None:
    """Write to the teammate whose message gave an order that this message has replaced with another."""
    replay = account.replay
    replaced = [
        given.order
        for each in read.orders
        if each.edit and each.order
        for given in each.replaces
        if given.order.at and (given.order.by, given.order.on) != (each.order.by, each.order.on)
    ]
    for order in replaced:
        state = replay.state_at(current_cycle(replay))[0]
        team = teams.senders_as_one(state, str(replay.roster.seat_named(order.by, state.post)), order.use)
        others = {state.name(seat).casefold() for seat in team & state.alive} - {message.sender.casefold()}
        for earlier in account.store.rows(Received, cycle=message.cycle):
            # An order has the time of its message, but on phpBB two players' messages can share a minute.
            if earlier.sent == order.at and earlier.sender.casefold() in others:
                letter_id = f"replaced {message.id} {earlier.sender}"
                account.write_to(earlier.sender, letter_id, "your order", receipts.replaced(order))
