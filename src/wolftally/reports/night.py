"""Renders a resolved night: the GM's log, the public announcement and the private messages."""

from collections.abc import Iterator, Sequence
from typing import Any

from msgspec.structs import asdict

from ..data.results.night import Night
from ..data.results.tally import Flag
from .document import Document, Line, Piece, bold, faint, gm_only_title, sections

DRAW = "The game ends in a draw."


def night_document(night: Night) -> Document:
    body = sections(
        ("Result", _result_lines(night)),
        ("Refused orders", map(refusal_line, night.flags)),
        ("Log", _log_lines(night)),
        ("Public announcement", ([line] for line in night.announcement)),
        ("Private messages", _message_lines(night)),
    )
    return [gm_only_title(f"Night {night.night}"), *body]


def night_data(night: Night) -> dict[str, Any]:
    return asdict(night)


def refusal_line(flag: Flag) -> Line:
    return [f"{flag.player}: {flag.message}"]


def win_line(side: str, winners: Sequence[str]) -> Line:
    if not winners:
        return [Piece(DRAW, "alert")]
    return [Piece(f"The game is won by {side}:", "alert"), " ", ", ".join(winners)]


def _result_lines(night: Night) -> Iterator[Line]:
    yield [bold("Dead:"), " ", ", ".join(night.dead) or "nobody"]
    for label, names in (("Silenced", night.silenced), ("Turned", night.turned), ("Revived", night.revived)):
        if names:
            yield [bold(f"{label}:"), " ", ", ".join(names)]
    if night.winning_side:
        yield win_line(night.winning_side, night.winners)


def _log_lines(night: Night) -> Iterator[Line]:
    for step in night.log:
        yield [bold(step.title)]
        yield from ([f"  {line}"] for line in step.lines)


def _message_lines(night: Night) -> Iterator[Line]:
    for message in night.messages:
        death_note: Line = [" ", faint("(died tonight)")] if message.to in night.dead else []
        yield [bold(f"To {message.to}"), *death_note, f": {message.text}"]
