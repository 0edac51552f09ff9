"""Marks a receipt as out of date, if its orders change while it waits to be sent."""

from collections.abc import Sequence

import msgspec

from ...counters.replay import Replay
from ...data.storage.mail import Letter
from ...reports import receipts
from ...reports.document import Document, render
from ..editing.replacements import Replacements
from ..jobs.status import current_cycle
from .account import Account
from .readings import Decision, present_seat


def queue_receipt(
    account: Account, recipient: str, letter_id: str, lines: Document, decisions: Sequence[Decision]
) -> None:
    """Queue a letter that tells a player of these decisions, and remember them for when it is sent."""
    account.write_to(recipient, letter_id, "your order", lines)
    if decisions:
        account.store.remember("state", {f"tells of {letter_id}": msgspec.json.encode(decisions).decode()})


def body_to_send(account: Account, letter: Letter) -> str:
    """Return the letter's text, under a warning if the game no longer has the orders that it tells of."""
    stored = account.store.recall("state").get(f"tells of {letter.id}", "[]")
    decisions = msgspec.json.decode(stored, type=list[Decision])
    if all(_still_stands(account.replay, letter.recipient, each) for each in decisions):
        return letter.body
    return f"{render(receipts.OUT_OF_DATE, account.format).rstrip()}\n\n{letter.body}"


def _still_stands(replay: Replay, sender: str, decision: Decision) -> bool:
    seat = present_seat(replay, sender)
    ability = replay.game.rules_on(decision.cycle).abilities.get(decision.use)
    if not (seat and ability):
        return False
    state = replay.state_at(min(decision.cycle, current_cycle(replay)))[0]
    has_standing_orders = ability.phase == "night" and decision.target is not None
    targets = [
        order.on or ""
        for key in (("orders", "standing") if has_standing_orders else ("orders",))
        for order, _ in Replacements(replay, state, seat).filed(ability.phase, decision.cycle, key)
        if order.use == decision.use
    ]
    if decision.target is None:
        return not targets
    return decision.target in targets or present_seat(replay, decision.target) in targets
