"""Reads the orders in a message from the inbox, and finds each reason why the GM must look at it."""

import re
from collections.abc import Iterator
from datetime import datetime, timedelta

from msgspec import Struct
from msgspec.structs import replace

from ...counters.replay import Replay
from ...data.game import Order
from ...data.names import as_words, name_key
from ...data.results.private_orders import ReadOrders
from ...data.results.status import GivenOrder
from ...data.storage.mail import Received
from ...errors import WolftallyError
from ...parsers.orders.quotes import split_quotes
from ...reports.status import order_words
from ...scraper.mail.mailbox import Incoming
from ..editing.replacements import Replacements
from ..jobs.removed_players import said_to_be_out
from ..private_orders.reading import read_orders

_JUST_AFTER_DAWN = timedelta(minutes=10)
_MINUTE = timedelta(minutes=1)  # phpBB shows no seconds
_THANKS = r"thanks? | you | ty | thx | cheers | much | very | so | a[ ]lot | appreciated?"
_ASSENT = (
    r"ok(?:ay)? | great | good | perfect | got[ ]it | yes | confirm(?:ed)? | correct | right | cool | noted"
)
_GREETING = (
    r"hi | hello | hey | good[ ]?(?:night | morning | evening | luck) | bye | sleep[ ]well | gm | mod | host"
)
_ONLY_THANKS = re.compile(rf"(?: \W | \b(?: {_GREETING} | {_THANKS} | {_ASSENT} )\b )*+", re.I | re.X)


class Decision(Struct, frozen=True):
    """What a player's message settles about one ability: an order, or that there is none."""

    use: str
    cycle: int
    target: str | None  # None if there is no order, and "" for an order that takes no target
    words: str  # the decision as a player is told it, such as "kill on Esme"


def decision_of(order: Order, cycle: int) -> Decision:
    return Decision(order.use, cycle, order.on or "", order_words(order))


def decision_against(use: str, cycle: int) -> Decision:
    return Decision(use, cycle, None, f"no {as_words(use)}")


def decisions_in(read: ReadOrders) -> tuple[Decision, ...]:
    """Return what recording the message would settle."""
    recordable = [each for each in read.orders if each.edit]
    orders = (decision_of(each.order, each.cycle) for each in recordable if each.order)
    passes = (decision_against(use, each.cycle) for each in recordable if each.passes for use in each.uses)
    return (*orders, *passes)


def is_only_thanks(text: str) -> bool:
    return bool(_ONLY_THANKS.fullmatch(split_quotes(text)[0]))


def with_subject(replay: Replay, message: Received, subject: str) -> Received:
    """Return the message with its subject as the first line, if that changes what the message does."""

    def effect_of(each: Received) -> tuple[set[Decision], bool]:
        read = reading_of(replay, each)
        return set(decisions_in(read)), any(doubts_about(replay, each, read))

    whole = replace(message, text=f"{subject}\n{message.text}")
    return message if effect_of(whole) == effect_of(message) else whole


def was_sent_before(message: Received | Incoming, moment: datetime | None) -> bool:
    """Whether the message surely came before the moment, though the forum may show it without its seconds."""
    return bool(message.sent and moment and message.sent + _MINUTE <= moment)


def present_seat(replay: Replay, name: str) -> str | None:
    """Return the seat that this account holds now, or else a seat that it has held or will hold."""
    return replay.roster.seat_named(name, replay.thread.posts[-1].number + 1)


def reading_of(replay: Replay, message: Received) -> ReadOrders:
    try:
        return read_orders(replay, message.sender, message.text, sent=message.sent)
    except WolftallyError:  # the message is too long, or has too many orders
        return ReadOrders(sender=message.sender, cycle=message.cycle, orders=())


def _filed_orders(replay: Replay, message: Received) -> Iterator[tuple[Order, GivenOrder]]:
    seat = present_seat(replay, message.sender) or ""
    return Replacements(replay, replay.state_at(message.cycle)[0], seat).filed("night", message.cycle)


def orders_on_record(replay: Replay, message: Received) -> list[str]:
    """Return in words the orders that the sender and their team have for the message's night."""
    return [order_words(given.order) for _, given in _filed_orders(replay, message)]


def orders_to_withdraw(replay: Replay, message: Received) -> list[GivenOrder]:
    """Return tonight's earlier orders that the sender could take back: their own, and their team's."""
    filed = _filed_orders(replay, message)
    return [given for order, given in filed if not (order.at and message.sent and order.at > message.sent)]


def doubts_about(replay: Replay, message: Received, read: ReadOrders) -> Iterator[str]:
    """Yield each reason why the GM must say what becomes of the message."""
    yield from dict.fromkeys(each.doubt for each in read.orders if each.doubt)
    if not read.orders and not is_only_thanks(message.text) and orders_to_withdraw(replay, message):
        yield "I find no order in it, but it may take one back."
    if read.edits:
        yield from _doubts_about_the_sender(replay, message)
        yield from _doubts_about_the_time(replay, message)
        yield from _doubts_about_the_gms_entries(message, read)


def _doubts_about_the_sender(replay: Replay, message: Received) -> Iterator[str]:
    next_post = replay.thread.posts[-1].number + 1
    if not (seat := replay.roster.seat_of(message.sender, next_post)):
        yield f"{message.sender} doesn't hold the seat now."
    elif _may_have_been_replaced(replay, message):
        yield f"A post of yours may say that {message.sender} has been replaced."
    if seat in said_to_be_out(replay, message.cycle):
        yield f"You have said that {message.sender} is out of the game."


def _may_have_been_replaced(replay: Replay, message: Received) -> bool:
    posts = replay.schedule.activity.evidence.gm_posts(replay.schedule.opens.get(message.cycle, 0))
    return any(name_key(sub.out) == name_key(message.sender) for said in posts for sub in said.subs)


def _doubts_about_the_time(replay: Replay, message: Received) -> Iterator[str]:
    day, sent = replay.days.get(message.cycle), message.sent or replay.now
    if not (day and sent):
        return
    opened = day.posts[0].time
    is_by_day = not day.dusk or was_sent_before(message, day.dusk.time)
    if day.number > 1 and is_by_day and opened and sent < opened + _JUST_AFTER_DAWN:
        yield f"It came as day {day.number} opened, so it may be for night {day.number - 1}."
    has_own_night = day.night_deadline or replay.game.rules_on(day.number).separate_nights
    if not has_own_night and day.deadline and sent >= day.deadline:
        yield "It came after the deadline."


def _doubts_about_the_gms_entries(message: Received, read: ReadOrders) -> Iterator[str]:
    """An order with no time was recorded by the GM, perhaps while this message lay unread."""
    for each in read.orders:
        if message.sent and each.edit and (new := each.order):
            for old in (given.order for given in each.replaces):
                if not old.at and old != replace(new, at=None):
                    yield f"You have recorded {order_words(old)} yourself, which may be the later order."
