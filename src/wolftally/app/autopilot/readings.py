"""The reading of a message from the inbox, and each reason why it needs the GM."""

import re
from collections.abc import Iterator
from datetime import timedelta

from ...counters.replay import Replay
from ...data.results.private_orders import ReadOrders
from ...data.results.status import GivenOrder
from ...data.storage.mail import Received
from ...errors import WolftallyError
from ...parsers.orders.quotes import split_quotes
from ..editing.replacements import Replacements
from ..jobs.private_orders import read_orders

_JUST_AFTER_DAWN = timedelta(minutes=10)
_ONLY_THANKS = re.compile(
    r"""(?: \W | \b(?: ok(?:ay)? | thanks? | you | ty | thx | cheers | great | good | perfect | got | it | yes
    | confirm(?:ed)? | correct | right | cool | noted )\b )*""",
    re.I | re.X,
)


def reading_of(replay: Replay, message: Received) -> ReadOrders:
    try:
        return read_orders(replay, message.sender, message.text, sent=message.sent)
    except WolftallyError:  # the message is too long, or has too many orders
        return ReadOrders(sender=message.sender, cycle=message.cycle, orders=())


def orders_to_withdraw(replay: Replay, message: Received) -> list[GivenOrder]:
    """Return tonight's recorded orders that the sender could take back: their own, and their team's."""
    seat = replay.roster.seat_named(message.sender, replay.thread.posts[-1].number + 1) or ""
    replacements = Replacements(replay, replay.state_at(message.cycle)[0], seat)
    return [given for _, given in replacements.filed("night", message.cycle)]


def doubts_about(replay: Replay, message: Received, read: ReadOrders) -> Iterator[str]:
    """Yield each reason why the GM must say what becomes of the message."""
    yield from dict.fromkeys(each.doubt for each in read.orders if each.doubt)
    is_only_thanks = _ONLY_THANKS.fullmatch(split_quotes(message.text)[0])
    if not read.orders and not is_only_thanks and orders_to_withdraw(replay, message):
        yield "I find no order in it, but it may take one back."
    if read.edits:
        yield from _doubts_about_the_sender(replay, message)
        yield from _doubts_about_the_time(replay, message)


def _doubts_about_the_sender(replay: Replay, message: Received) -> Iterator[str]:
    next_post = replay.thread.posts[-1].number + 1
    if not (seat := replay.roster.seat_of(message.sender, next_post)):
        yield f"{message.sender} doesn't hold the seat now."
    news = replay.schedule.news.get(message.cycle)
    said_dead = (death.seat for death in news.results) if news else ()
    if seat and seat in {*said_dead, *replay.game.facts(message.cycle + 1).dead}:
        yield f"You have said that {message.sender} is out of the game."


def _doubts_about_the_time(replay: Replay, message: Received) -> Iterator[str]:
    day, sent = replay.days.get(message.cycle), message.sent or replay.now
    if not (day and sent):
        return
    opened = day.posts[0].time
    if day.number > 1 and not day.dusk and opened and sent < opened + _JUST_AFTER_DAWN:
        yield f"It came as day {day.number} opened, so it may be for night {day.number - 1}."
    has_own_night = day.night_deadline or replay.game.rules_on(day.number).separate_nights
    if not has_own_night and day.deadline and sent >= day.deadline:
        yield "It came after the deadline."
