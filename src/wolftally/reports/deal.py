"""Renders the dealt roles: each player's role message, and the GM's list of who has which role."""

from collections.abc import Iterator
from typing import Any

from ..data.results.deal import Deal, Hand
from .document import Document, Line, bold, gm_only_title, sections


def deal_document(deal: Deal) -> Document:
    messages = sections(*((f"To {message.to}", _lines(message.text)) for message in deal.messages))
    return [gm_only_title("The deal"), *map(_hand_line, deal.hands), *messages]


def deal_data(deal: Deal) -> dict[str, Any]:
    return {"messages": deal.messages, "hands": deal.hands}


def _hand_line(hand: Hand) -> Line:
    details = [", ".join(hand.roles)]
    if hand.pack:
        details.append(f"in {hand.pack}")
    if hand.bond:
        details.append(f"bound to {hand.bond}")
    return [bold(f"{hand.player}:"), " ", "; ".join(details)]


def _lines(text: str) -> Iterator[Line]:
    return ([line] if line else [] for line in text.split("\n"))
