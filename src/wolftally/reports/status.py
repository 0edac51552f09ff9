"""The GM's sheet."""

from collections.abc import Iterator
from typing import Any

from msgspec.structs import asdict

from ..data.game import Order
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
        (f"Still to come for night {sheet.cycle}", _to_come(sheet)),
        ("To send now", map(_result, sheet.results)),
        ("Orders so far", _given(sheet)),
        ("Standing orders", ([f"{order.by}: {order_words(order)}"] for order in sheet.standing)),
        ("Refused orders", map(refusal_line, sheet.refused)),
        (f"Living ({len(living)})", map(_seat, living)),
        (f"Dead ({len(dead)})", map(_seat, dead)),
        ("The race", _races(sheet)),
    )
    return [gm_only_title(f"{when} status"), *body]


def status_data(sheet: Sheet) -> dict[str, Any]:
    return asdict(sheet)


def order_words(order: Order) -> str:
    return order.use + f" on {order.on}" * bool(order.on) + f' ("{order.text}")' * bool(order.text)


def _to_come(sheet: Sheet) -> Iterator[Line]:
    if sheet.hunting and not sheet.winners:
        yield [f"It is the turn of {' and '.join(sheet.hunting)}."]
    for owed in sheet.owed:
        yield [Piece("Owed:", "alert"), f" {owed.sentence}"]
    for seat in sheet.seats:
        if seat.to_come:
            yield [bold(f"{seat.player}:"), " ", ", ".join(seat.to_come)]


def _result(message: Message) -> Line:
    return [bold(f"To {message.to}"), f": {message.text}"]


def _given(sheet: Sheet) -> Iterator[Line]:
    for seat in sheet.seats:
        for given in seat.given:
            how = f"by {given.phase}" + ", does not stand" * (not given.stands)
            yield [bold(f"{seat.player}:"), f" {order_words(given.order)} ", faint(f"({how})")]


def _seat(seat: Seat) -> Line:
    parts = [", ".join(seat.roles), f"in {seat.pack}" * bool(seat.pack), seat.fate]
    if seat.alive:
        parts += [*seat.notes, f"spent: {', '.join(seat.spent)}" * bool(seat.spent)]
        parts += (f"{u.use}: {u.uses_left} left" for u in seat.usable if u.uses_left and seat.roles)
        parts += (f"no {u.use} on {' or '.join(u.not_again)} again" for u in seat.usable if u.not_again)
        parts.append(f"missed votes: {seat.missed}" * bool(seat.missed))
    details = "; ".join(filter(None, parts))
    return [bold(f"{seat.player}:"), " ", details] if details else [bold(seat.player)]


def _races(sheet: Sheet) -> Iterator[Line]:
    if sheet.winning_side:
        yield win_line(sheet.winning_side, sheet.winners)
    for race in () if sheet.winning_side else sheet.races:
        deaths = counted(race.deaths_to_go, "death")
        yield [
            bold(f"{race.side[:1].upper()}{race.side[1:]}:"),
            f" {len(race.living)} alive, {deaths} from a win",
        ]
