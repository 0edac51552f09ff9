"""Tells a player that a teammate's order has replaced theirs, as their receipt is no longer true."""

from collections.abc import Iterable

import msgspec

from ...counters.roles import teams
from ...data.storage.mail import Received
from ...reports import receipts
from .account import Account
from .readings import Decision, present_seat
from .stale_receipts import queue_receipt


def tell_the_overruled(account: Account, message: Received, decisions: Iterable[Decision]) -> None:
    """Remember what the message has settled for a team, and write to the teammate who had said otherwise."""
    replay, state = account.replay, account.replay.state_at(message.cycle)[0]
    seat = present_seat(replay, message.sender) or ""
    for decision in decisions:
        team = teams.senders_as_one(state, seat, decision.use)
        if len(team) < 2:
            continue
        key = f"decided {decision.cycle} {decision.use} {min(team)}"
        if stored := account.store.recall("state").get(key):
            teammate, earlier = msgspec.json.decode(stored, type=tuple[str, Decision])
            if teammate in (team & state.alive) - {seat} and earlier.target != decision.target:
                letter_id = f"replaced {message.id} {decision.use}"
                lines = receipts.replaced(earlier.words, by_none=decision.target is None)
                queue_receipt(account, state.name(teammate), letter_id, lines, [decision])
        account.store.remember("state", {key: msgspec.json.encode((seat, decision)).decode()})
