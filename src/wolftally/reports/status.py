"""Renders the GM's status sheet: the orders, each seat, and how near each side is to a win."""

from collections.abc import Iterator
from typing import Any

from msgspec.structs import asdict

from ..data.game import Order
from ..data.names import as_words
from ..data.results.night import Message
from ..data.results.status import Seat, Sheet
from .document import Document, Line, Piece, bold, faint, gm_only_title, sections
from .night import refusal_line, win_line
from .wording import counted


def status_document(sheet: Sheet) -> Document:
    when = f"Day {sheet.cycle}" if sheet.day_open else f"Night {sheet.cycle}"
    living = [seat for seat in sheet.seats if seat.alive]
    dead = [seat for seat in sheet.seats if not seat.alive]
    body = sections(
        (f"Still to come for night {sheet.cycle}", _awaited_orders(sheet)),
        ("To send now", map(_message_line, sheet.results)),
        ("Orders so far", _given_orders(sheet)),
        ("Standing orders", _standing_orders(sheet)),
        ("Refused orders", map(refusal_line, sheet.refused)),
        (f"Living ({len(living)})", map(_seat_line, living)),
        (f"Dead ({len(dead)})", map(_seat_line, dead)),
        ("The race", _race_lines(sheet)),
    )
    return [gm_only_title(f"{when} status"), *body]


def status_data(sheet: Sheet) -> dict[str, Any]:
    return asdict(sheet)


def order_words(order: Order) -> str:
    target = f" on {' and '.join(filter(None, (order.on, order.other)))}" if order.on else ""
    text = f' ("{order.text}")' if order.text else ""
    return f"{as_words(order.use)}{target}{text}"


def _awaited_orders(sheet: Sheet) -> Iterator[Line]:
    if sheet.night_deadline:
        yield [f"The deadline is {sheet.night_deadline:%a %d %b %Y, %H:%M} UTC."]
    if sheet.hunting and not sheet.winners:
        yield [f"It is the turn of {' and '.join(sheet.hunting)}."]
    for owed in sheet.owed:
        yield [Piece("Owed:", "alert"), f" {owed.sentence}"]
    for seat in sheet.seats:
        if seat.to_come:
            yield [bold(f"{seat.player}:"), " ", ", ".join(map(as_words, seat.to_come))]


def _message_line(message: Message) -> Line:
    return [bold(f"To {message.to}"), f": {message.text}"]


def _given_orders(sheet: Sheet) -> Iterator[Line]:
    for seat in sheet.seats:
        for given in seat.given:
            how = f"by {given.phase}" if given.stands else f"by {given.phase}, does not stand"
            sent = f", sent {given.order.at:%a %d %b, %H:%M} UTC" if given.order.at else ""
            yield [bold(f"{seat.player}:"), f" {order_words(given.order)} ", faint(f"({how}{sent})")]


def _standing_orders(sheet: Sheet) -> Iterator[Line]:
    for seat in sheet.seats:
        for each in seat.standing:
            yield [f"{seat.player}: {order_words(each.order)}", "" if each.acts else faint(" (not tonight)")]


def _seat_line(seat: Seat) -> Line:
    parts = [", ".join(seat.roles), f"in {seat.pack}" if seat.pack else "", seat.fate]
    if seat.alive:
        parts += _living_seat_notes(seat)
    details = "; ".join(filter(None, parts))
    return [bold(f"{seat.player}:"), " ", details] if details else [bold(seat.player)]


def _living_seat_notes(seat: Seat) -> Iterator[str]:
    yield from seat.notes
    if seat.spent:
        yield f"spent: {', '.join(map(as_words, seat.spent))}"
    for ability in seat.usable:
        if ability.uses_left and seat.roles:
            yield f"{as_words(ability.use)}: {ability.uses_left} left"
    for ability in seat.usable:
        if ability.not_again:
            yield f"no {as_words(ability.use)} on {' or '.join(ability.not_again)} again"
    if seat.missed:
        yield f"missed votes: {seat.missed}"


def _race_lines(sheet: Sheet) -> Iterator[Line]:
    """Yield the winners, or else how many deaths each side is from a win."""
    if sheet.winning_side:
        yield win_line(sheet.winning_side, sheet.winners)
        return
    for race in sheet.races:
        side = race.side[:1].upper() + race.side[1:]
        deaths = counted(race.deaths_to_go, "death")
        yield [bold(f"{side}:"), f" {len(race.living)} alive, {deaths} from a win"]
