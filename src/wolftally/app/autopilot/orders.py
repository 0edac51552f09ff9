"""Records the sure orders in a player's message, or leaves it for the GM, and tells the player which.

An order is written to the game file before its message is marked as dealt with. If the run dies between the
two, the message is read again, and its order replaces itself.
"""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from ...data.storage.mail import Received
from ...data.storage.store import digest
from ...reports import receipts
from ...reports.document import Document, bold, faint
from ..jobs.status import current_cycle, night_deadline, read_status
from ..private_orders.reading import LONGEST_MESSAGE
from .account import Account
from .readings import Decision, decisions_in, doubts_about, orders_to_withdraw, reading_of, was_sent_before
from .stale_receipts import queue_receipt
from .teammates import tell_the_overruled


def take_orders(account: Account, message: Received) -> None:
    replay = account.replay
    read = reading_of(replay, message)
    opened = replay.days[message.cycle].posts[0].time if message.cycle else None
    if read.orders and was_sent_before(message, opened):
        _give_up(account, message, message.cycle - 1)
    elif not (message.cycle or replay.rules.opening_night or read.edits):
        _pass_on(account, message)  # a player who confirms as "Doctor" gives no order
    elif any(doubts_about(replay, message, read)):
        advice = "" if read.sure else f" {receipts.BE_PLAIN}"
        _finish(account, replace(message, is_waiting=True), [[f"{receipts.UNSURE}{advice}"]])
    elif not read.orders:
        _pass_on(account, message)
    else:
        decisions = decisions_in(read)
        superseded = list(_superseded(account, message, decisions))
        if read.edits:
            account.edit(*read.edits)
        with account.store.db.atomic():
            account.store.save(*superseded)
            tell_the_overruled(account, message, decisions)
            in_place: Document = [[receipts.IN_PLACE_OF_WAITING]] if superseded else []
            _finish(account, message, [*receipts.receipt(read), *in_place], decisions)
            if not read.edits and _is_late(account, message):
                _tell_the_gm_it_is_late(account, message)


def look_again(account: Account) -> None:
    """Deal with each message whose doubts have gone, whose night has ended, or that is no longer late."""
    state, cycle = account.store.recall("state"), current_cycle(account.replay)
    for message in account.store.rows(Received, is_waiting=True):
        if message.cycle < cycle:
            _give_up(account, message, message.cycle)
        elif not any(doubts_about(account.replay, message, reading_of(account.replay, message))):
            take_orders(account, replace(message, is_waiting=False))
    for message in account.store.rows(Received, cycle=cycle):
        if state.get(f"late {message.id}") and not _is_late(account, message):
            take_orders(account, message)
            account.store.remember("state", {f"late {message.id}": ""})


def _is_late(account: Account, message: Received) -> bool:
    deadline = night_deadline(account.replay, message.cycle)
    return bool(message.sent and deadline and message.sent >= deadline)


def _tell_the_gm_it_is_late(account: Account, message: Received) -> None:
    heading = f"This came from {message.sender} after the night's deadline, and counts only if you move that:"
    account.store.remember("state", {f"late {message.id}": "yes"})
    account.tell_the_gm(f"late {message.id}", f"from {message.sender}", _quoted(heading, message))


def _superseded(account: Account, message: Received, decisions: Sequence[Decision]) -> Iterator[Received]:
    """Yield the sender's waiting messages that these sure orders put right, marked as dealt with."""
    settled = {(each.use, each.cycle) for each in decisions}
    for earlier in account.store.rows(Received, is_waiting=True, sender=message.sender, cycle=message.cycle):
        read = reading_of(account.replay, earlier)
        at_stake = {(use, each.cycle) for each in read.orders for use in each.uses}
        if not at_stake:  # words with no order of their own may take back any that has been recorded
            at_stake = {
                (given.order.use, earlier.cycle) for given in orders_to_withdraw(account.replay, earlier)
            }
        if earlier.id != message.id and at_stake and at_stake <= settled and not _is_newer(earlier, message):
            yield replace(earlier, is_waiting=False)


def _is_newer(message: Received, other: Received) -> bool:
    return bool(message.sent and other.sent and message.sent > other.sent)


def _give_up(account: Account, message: Received, night: int) -> None:
    """Tell the GM and the sender that the night which a message was for has ended without it."""
    lines = _quoted(f"Night {night} ended without this message from {message.sender}:", message)
    with account.store.db.atomic():
        account.store.save(replace(message, is_waiting=False))
        account.tell_the_gm(f"missed {message.id}", f"from {message.sender}", lines)
        account.write_to(message.sender, f"too late {message.id}", "your order", receipts.missed(night))


def _quoted(heading: str, message: Received) -> Document:
    return [[bold(heading)], *([line] for line in message.text[:LONGEST_MESSAGE].split("\n"))]


def _pass_on(account: Account, message: Received) -> None:
    """Forward a message with no order in it. Before the first day, such a message only confirms a role."""
    lines = _quoted(f"{message.sender} writes:", message)
    seats = read_status(account.replay).seats
    is_awaited = any(seat.to_come and seat.player.casefold() == message.sender.casefold() for seat in seats)
    if message.cycle or "?" in message.text:
        account.tell_the_gm(f"forward {message.id}", f"from {message.sender}", lines)
    else:
        account.report(lines)
    if message.cycle and is_awaited:
        account.write_to(message.sender, f"receipt {message.id}", "your message", [[receipts.NO_ORDER]])
    account.store.save(message)


def _finish(
    account: Account, message: Received, receipt: Document, decisions: Sequence[Decision] = ()
) -> None:
    with account.store.db.atomic():
        account.store.save(message)
        letter_id = f"receipt {message.id} {digest(receipt)}"  # a second reading may give a new receipt
        queue_receipt(
            account, message.sender, letter_id, [*receipt, [], [faint(receipts.NO_EDITS)]], decisions
        )
        if not message.is_waiting:
            account.report([[bold(f"To {message.sender}:"), " ", *line] for line in receipt])
