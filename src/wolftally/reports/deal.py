"""Renders the dealt roles: each player's role message, and the GM's list of who has which role."""

from collections.abc import Callable, Iterator
from typing import Any

from ..counters.roles.cards import Card
from ..data.names import as_words
from ..data.results.deal import Deal, Hand
from .document import Document, Line, bold, gm_only_title, sections
from .tally import joined_with_and


def role_message(player: str, card: Card, name: Callable[[str], str], title: str | None) -> str:
    """Return a player's role message. It is written from the card, which holds only what they may know."""
    in_game = f" in {title}" if title else ""
    lines = [f"{player}, this is your role{in_game}. Keep it to yourself.", ""]
    lines += [f"{role}: {description}" if description else role for role, description in card.roles.items()]
    if card.goal:
        lines.append(card.goal)
    if card.pack:
        lines.append(f"Your pack is {card.pack}.")
    if card.knows:
        lines += [
            "",
            f"You know {joined_with_and([f'{name(seat)} ({what})' for seat, what in card.knows.items()])}.",
        ]
    if card.orders:
        lines += [
            "",
            "Your orders:",
            *(f"{as_words(use).capitalize()}: {limits}" for use, limits in card.orders.items()),
        ]
    return "\n".join(lines)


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
