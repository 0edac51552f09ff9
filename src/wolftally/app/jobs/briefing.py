"""What a substitute is told on taking a seat: its role as it is now, its orders, and what it was told."""

from collections.abc import Container, Iterator

from msgspec.structs import replace

from ...counters.orders import options
from ...counters.replay import Replay
from ...counters.roles import teams
from ...counters.roles.cards import card
from ...data.game import Order
from ...data.layout import layout_of
from ...data.modifiers import KILL_POWERS
from ...data.names import as_words
from ...data.results.night import Message
from ...data.results.status import Seat
from ...data.roster import NOT_YET
from ...reports.document import paragraphs, render
from ...reports.layouts.role import role_message
from ...reports.status import order_words
from .dealing import state_at_the_deal
from .status import current_cycle, read_status


def briefing(replay: Replay, seat: str) -> Message:
    """Return the message for the seat's latest occupant.

    It has no results from the latest night, which the GM sends in the usual way.
    """
    today, names = current_cycle(replay), replay.roster.seats[seat]
    state, start = replay.state_at(today)[0], state_at_the_deal(replay.facts.game)
    state.post = NOT_YET
    known = card(state, seat)
    if teams.team_of(state, seat) == teams.team_of(start, seat):
        # The seat may not have been told of those who have come into a role since the deal.
        known = replace(known, knows=card(start, seat).knows)
    role = role_message(names[-1], known, state.name, layout_of(replay.game, replay.game.templates.role))
    sheet = read_status(replay).seats[replay.game.players.index(seat)]
    blocks = [
        [f"You take over from {names[-2]}."],
        _uses_left(sheet, {*known.orders, *KILL_POWERS}),
        _past_cycles(replay, seat, today),
        _orders_in_force(replay, seat, sheet, today),
    ]
    more = [[], *paragraphs([[line] for line in block] for block in blocks)]
    texts = {
        fmt: f"{text}\n{render(more, fmt).rstrip()}"
        for fmt, text in {"text": role.text, **role.formatted}.items()
    }
    return Message(role.to, texts.pop("text"), texts)


def _uses_left(sheet: Seat, known: Container[str]) -> Iterator[str]:
    """Yield what is left of the powers in `known`. A player isn't told that a trait has saved them."""
    left = {each.use: each.uses_left for each in sheet.usable if each.uses_left is not None}
    yield from (f"{as_words(use).capitalize()}: {count} left." for use, count in left.items())
    yield from (f"{as_words(spent).capitalize()}: none left." for spent in sheet.spent if spent in known)


def _past_cycles(replay: Replay, seat: str, today: int) -> Iterator[str]:
    """Yield the orders that the seat gave and the messages that it got, up to the end of the latest day."""
    nights = replay.nights()
    for number in range(today + 1):
        by_day = [order for order in replay.game.facts(number).orders if order.by == seat]
        by_night = [order for order in replay.game.night_facts(number).orders if order.by == seat]
        answers = options.day_results(replay.state_at(number)[0]) if by_day else []
        told_by_day = [text for order, text in answers if order.by == seat]
        end_of_day = replay.days[number].posts[-1].number if number in replay.days else 1
        yield from _lines(replay, end_of_day, f"Day {number}", by_day, told_by_day)
        messages = nights[number].messages if number < today else ()
        told = [each.text for each in messages if replay.roster.seat_named(each.to, end_of_day) == seat]
        yield from _lines(
            replay, end_of_day, f"Night {number}", by_night, [] if told == [" ".join(told_by_day)] else told
        )


def _lines(replay: Replay, post: int, phase: str, orders: list[Order], told: list[str]) -> Iterator[str]:
    def name_then(seat: str | None) -> str | None:
        return replay.roster.occupant(seat, post) if seat and seat in replay.roster.seats else seat

    for order in orders:
        named = replace(order, on=name_then(order.on), other=name_then(order.other))
        yield f"{phase}: the order was {order_words(named)}."
    yield from (f"{phase}: {text}" for text in told)


def _orders_in_force(replay: Replay, seat: str, sheet: Seat, today: int) -> Iterator[str]:
    for each in sheet.standing:
        yield f"Until you change it, this order holds: {order_words(each.order)}."
    next_night = replay.game.night_facts(today + 1)
    in_advance = [order for order in (*next_night.orders, *next_night.standing) if order.by == seat]
    yield from _lines(replay, NOT_YET, f"Sent in advance for night {today + 1}", in_advance, [])
