"""A resolved night: the GM's log, the public announcement and the private messages."""

from collections.abc import Iterator
from typing import Any

from msgspec.structs import asdict

from ..data.night import Night
from .document import Document, Line, Piece, bold, faint


def night_document(night: Night) -> Document:
    document: Document = [[Piece(f"Night {night.night}", "title"), " ", Piece("(for the GM only)", "alert")]]
    for title, lines in (
        ("Result", _result(night)),
        ("Refused orders", ([f"{flag.player}: {flag.message}"] for flag in night.flags)),
        ("Log", _log(night)),
        ("Public announcement", ([line] for line in night.announcement)),
        ("Private messages", _messages(night)),
    ):
        if section := list(lines):
            document += [[], [Piece(title, "title")], *section]
    return document


def night_data(night: Night) -> dict[str, Any]:
    return asdict(night)


def _result(night: Night) -> Iterator[Line]:
    yield [bold("Dead:"), " ", ", ".join(night.dead) or "nobody"]
    for label, names in (("Silenced", night.silenced), ("Turned", night.turned), ("Revived", night.revived)):
        if names:
            yield [bold(f"{label}:"), " ", ", ".join(names)]
    if night.winning_side:
        yield [Piece(f"The game is won by {night.winning_side}:", "alert"), " ", ", ".join(night.winners)]


def _log(night: Night) -> Iterator[Line]:
    for step in night.log:
        yield [bold(step.title)]
        yield from ([f"  {line}"] for line in step.lines)


def _messages(night: Night) -> Iterator[Line]:
    for message in night.messages:
        late: Line = [" ", faint("(died tonight)")] if message.to in night.dead else []
        yield [bold(f"To {message.to}"), *late, f": {message.text}"]
