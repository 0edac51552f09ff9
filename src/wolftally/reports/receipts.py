"""What a player is told of the orders in their private message."""

from collections.abc import Sequence

from ..data.results.private_orders import ReadOrder, ReadOrders
from .document import Document, bold
from .status import order_words

UNSURE = "I am not sure what to do with your message, so nothing is recorded yet. The GM will look at it."
BE_PLAIN = "An order in a few plain words, with nothing else, is easiest for me to read."
NO_ORDER = "I found no order in your message, so nothing is recorded. I have passed it on to the GM."
IN_PLACE_OF_WAITING = "This takes the place of your earlier message, which was waiting for the GM."
NO_EDITS = "To change an order, send a new message. An edit is not read."
OUT_OF_DATE: Document = [
    [bold("This has changed since I wrote it."), " If you did not change it, ask the GM what stands now."]
]


def understood(read: ReadOrder, sender: str) -> str:
    """Return an order in words, with when it is for and who carries it out."""
    order = read.order
    when = (
        f"Every night from night {read.cycle}" if read.standing else f"{read.phase.capitalize()} {read.cycle}"
    )
    if not order:
        return f"{when}: no order"
    return f"{when}: {order_words(order)}" + (f", by {order.by}" if order.by != sender else "")


def receipt(read: ReadOrders) -> Document:
    """Return the receipt for a message whose every order is sure."""
    return [
        [bold("Recorded."), f" {understood(each, read.sender)}."]
        if each.edit
        else [bold("Not recorded."), f" {each.reply or 'It is no order that I can take.'}"]
        for each in read.orders
    ]


def read_by_the_gm(night: int, orders: Sequence[str]) -> str:
    """Return the receipt for a message that the GM has dealt with by hand. `orders` are those that stand."""
    on_record = (
        f". On record for night {night}: {'; '.join(orders)}" if orders else ", and has recorded no order"
    )
    return f"The GM has read your message{on_record}."


def replaced(order: str, *, by_none: bool) -> Document:
    if by_none:
        return [[f"A teammate has taken back the team's order, which was {order}. None stands now."]]
    return [[f"A teammate's later order has replaced yours, which was {order}."]]


def missed(night: int) -> Document:
    text = f"Night {night} ended before your message was dealt with, so nothing is recorded."
    return [[f"{text} The GM has been told. If it is for a later night, send it again."]]
