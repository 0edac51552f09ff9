"""Reads the account's new private messages, and hands on those from the GMs and from living players."""

import re
from datetime import UTC, datetime

from ...data.names import name_key
from ...data.storage.mail import Letter, Received
from ...errors import ThreadError
from ...parsers.markup.typed_text import as_typed
from ...scraper.mail.mailbox import Envelope, Incoming
from ..jobs.status import current_cycle
from .account import Account, reference_in
from .answers import follow_message
from .orders import look_again, take_orders
from .readings import present_seat, was_sent_before, with_subject

_REPLY = re.compile(r"(?:re: *)+", re.I)
_LONG_AGO = datetime(1970, 1, 1, tzinfo=UTC)


def new_envelopes(account: Account) -> list[Envelope]:
    """Return the envelopes that no run has seen, oldest first. With none, this takes one request."""
    seen = {row.id for row in account.store.rows(Received)}
    found: list[Envelope] = []
    for page in account.mailbox.inbox():
        found += (each for each in page if _row_id(each) not in seen)
        if any(_row_id(each) in seen for each in page[-1:]):
            break
    return found[::-1]


def _row_id(envelope: Envelope) -> str:
    return f"envelope {envelope.key}"


def _forget_strangers_who_joined(account: Account) -> None:
    """Forget the unopened envelopes of people who have since joined the game, so that they are now read.

    The row of an unopened envelope has the names of its people as its text.
    """
    joined = {name_key(name) for name in account.replay.roster.joined}
    for row in account.store.rows(Received, sender="") if joined else ():
        if not joined.isdisjoint(map(name_key, row.text.split("\n"))):
            account.store.remove(Received, "id = ?", row.id)


def read_inbox(account: Account) -> None:
    """Deal with every new message, in the order in which they were sent."""
    _forget_strangers_who_joined(account)
    envelopes = new_envelopes(account)
    since = _start_of_the_inbox(account, envelopes)
    seen = {row.id for row in account.store.rows(Received)}
    unseen = [each for each in envelopes if _row_id(each) not in seen]
    subjects = {letter.subject for letter in account.store.rows(Letter)}
    wanted = [each for each in unseen if _concerns_the_game(account, each, subjects)]
    if account.rehearsal is not None:  # opening marks these as read, but the GM has not read them
        account.mirror.store.remember("state", {f"rehearsed {each.key}": "" for each in wanted})
    opened = [
        (message, envelope, place == 0)
        for envelope in wanted
        for place, message in enumerate(account.mailbox.open(envelope))
    ]
    for message, envelope, is_first in sorted(opened, key=lambda each: each[0].sent or _LONG_AGO):
        if message.id not in seen and not was_sent_before(message, since):
            _deal_with(account, message, envelope, is_first=is_first)
    look_again(account)
    with account.store.db.atomic():
        for each in unseen:
            strangers = "" if each in wanted else "\n".join(each.people)
            account.store.save(Received(id=_row_id(each), text=strangers))
    if account.mailbox.problem:
        raise ThreadError(f"The inbox may lack orders. {account.mailbox.problem}")


def _start_of_the_inbox(account: Account, envelopes: list[Envelope]) -> datetime:
    """Return the time from which messages count. The first run passes over those that the GM has read."""
    state = account.store.recall("state")
    if start := state.get("inbox from"):
        return datetime.fromisoformat(start)
    replay, cycle = account.replay, current_cycle(account.replay)
    since = (replay.days[cycle].posts if cycle else replay.thread.posts)[0].time or _LONG_AGO
    read = (each for each in envelopes if not each.is_unread and f"rehearsed {each.key}" not in state)
    with account.store.db.atomic():
        account.store.save(*(Received(id=_row_id(each)) for each in read))
        account.store.remember("state", {"inbox from": since.isoformat()})
    return since


def _seat_alive_at_dawn(account: Account, name: str) -> str | None:
    """Return the seat that this account holds, held or will hold, if it was alive when the day opened."""
    replay = account.replay
    seat = present_seat(replay, name)
    fate = account.fates.get(seat) if seat else None
    return seat if not fate or (fate.phase, fate.cycle) == ("day", current_cycle(replay)) else None


def _concerns_the_game(account: Account, envelope: Envelope, subjects: set[str]) -> bool:
    """Whether a living player or a GM may have written in the envelope. Opening it marks it as read.

    `subjects` are the subjects of the messages that the account has written for this game.
    """
    reference = reference_in(envelope.subject)
    if reference and reference not in map(reference_in, subjects):
        return False  # it is a reply to another game's message
    others = [name for name in envelope.people if not account.is_own_name(name)]
    if not others:  # the GM may use the account too, and write to it
        return envelope.subject not in subjects
    return any(account.replay.roster.is_gm(name) or _seat_alive_at_dawn(account, name) for name in others)


def _deal_with(account: Account, incoming: Incoming, envelope: Envelope, *, is_first: bool) -> None:
    """Deal with one message. Only the first in its envelope has a subject of its sender's choosing."""
    roster, text, cycle = account.replay.roster, as_typed(incoming.html), current_cycle(account.replay)
    message = Received(id=incoming.id, sender=incoming.sender, sent=incoming.sent, text=text, cycle=cycle)
    has_own_subject = is_first and not _REPLY.match(incoming.subject)
    subject = re.sub(re.escape(account.title), "", incoming.subject, flags=re.I) if has_own_subject else ""
    if roster.is_gm(message.sender):
        # A conversation lists what wolftally itself has sent, and what a GM says to a player is for them.
        is_ours = has_own_subject and account.is_own_name(message.sender) and reference_in(incoming.subject)
        if not is_ours and all(roster.is_gm(name) or account.is_own_name(name) for name in envelope.people):
            follow_message(account, message, incoming.subject, own_subject=subject)
    elif _may_give_orders(account, message):
        take_orders(account, with_subject(account.replay, message, subject) if subject else message)
        return
    elif _seat_alive_at_dawn(account, message.sender):
        account.report([[f"{message.sender} is out of the game, so their message was passed over."]])
    account.store.save(Received(id=message.id))


def _may_give_orders(account: Account, message: Received) -> bool:
    """Whether the sender's seat is alive, or was so when they wrote."""
    seat, replay = _seat_alive_at_dawn(account, message.sender), account.replay
    if not seat or account.is_own_name(message.sender):
        return False
    if seat not in account.fates:
        return True
    if (tally := replay.tally()).status == "open":
        return replay.roster.occupant(seat, tally.through_post) in tally.living
    day = replay.days[message.cycle]
    hammer = next((post for post in day.posts if post.number == tally.hammer_post), None)
    died = hammer.time if hammer else day.closed_at
    return was_sent_before(message, died)
