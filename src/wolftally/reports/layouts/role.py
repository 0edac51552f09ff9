"""A role message in the GM's own layout. Its template gets what that one player may know, and no more."""

from collections.abc import Callable

from ...counters.roles.cards import Card
from ...data.layout import Layout
from ...data.names import as_words
from ...data.results.night import Message
from ..tally import joined_with_and
from .templating import filled, finished


def role_message(player: str, card: Card, name: Callable[[str], str], layout: Layout) -> Message:
    """Return a player's role message. `name` gives the player who holds a seat."""
    values = {
        "player": player,
        "role_name": card.name,
        "roles": [
            {"title": title, "description": text} for title, text in (*card.roles.items(), *card.modifiers)
        ],
        "goal": card.goal,
        "pack": card.pack,
        "knows": joined_with_and([f"{name(seat)} ({what})" for seat, what in card.knows.items()]),
        "orders": [
            {"name": as_words(use).capitalize(), "limits": limits} for use, limits in card.orders.items()
        ],
    }
    text, bbcode, markdown = (
        finished(filled(layout, "role", values, fmt), fmt).rstrip() for fmt in ("text", "bbcode", "markdown")
    )
    return Message(player, text, {"bbcode": bbcode, "markdown": markdown})
