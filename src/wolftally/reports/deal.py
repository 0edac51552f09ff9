"""The deal: each player's role message, and the GM's list of who has what."""

from collections.abc import Callable, Iterator
from typing import Any

from ..counters.roles.cards import Card
from ..data.results.deal import Deal, Hand
from .document import Document, Line, bold, gm_only_title, sections
from .tally import both


def role_message(player: str, card: Card, name: Callable[[str], str], title: str | None) -> str:
    """It is written from the card alone, which holds only what the player may know."""
    lines = [f"{player}, this is your role" + f" in {title}" * bool(title) + ". Keep it to yourself.", ""]
    lines += [f"{role}: {description}" if description else role for role, description in card.roles.items()]
    lines += [card.goal] * bool(card.goal) + [f"Your pack is {card.pack}."] * bool(card.pack)
    if card.knows:
        lines += ["", f"You know {both([f'{name(seat)} ({what})' for seat, what in card.knows.items()])}."]
    if card.orders:
        lines += ["", "Your orders:", *(f"{use}: {limits}" for use, limits in card.orders.items())]
    return "\n".join(lines)


def deal_document(deal: Deal) -> Document:
    messages = sections(*((f"To {message.to}", _lines(message.text)) for message in deal.messages))
    return [gm_only_title("The deal"), *map(_hand, deal.hands), *messages]


def deal_data(deal: Deal) -> dict[str, Any]:
    return {"messages": deal.messages, "hands": deal.hands}


def _hand(hand: Hand) -> Line:
    more = [f"in {hand.pack}"] * bool(hand.pack) + [f"bound to {hand.bond}"] * bool(hand.bond)
    return [bold(f"{hand.player}:"), " ", "; ".join([", ".join(hand.roles), *more])]


def _lines(text: str) -> Iterator[Line]:
    return ([line] if line else [] for line in text.split("\n"))
