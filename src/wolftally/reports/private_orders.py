"""Renders the orders that were read from a player's private message."""

from ..data.game import Order
from ..data.results.private_orders import ReadOrder, ReadOrders
from .document import Document, Piece, bold, faint
from .status import order_words


def orders_document(read: ReadOrders) -> Document:
    document: Document = [[Piece(f"Orders from {read.sender}", "title")]]
    for each in read.orders:
        document += [[], [bold(_meaning(each, read.sender)), " ", faint(f'from "{each.words}"')]]
        replaced = (_with_its_carrier(given.order, read.sender) for given in each.replaces if each.edit)
        document += ([f"It replaces {words}."] for words in replaced)
        if each.doubt:
            document.append([Piece("Unsure:", "alert"), f" {each.doubt}"])
        if each.others:
            others = (_with_its_carrier(order, read.sender) for order, _ in each.others)
            document.append([f"It could be: {'; '.join(others)}"])
        if each.refused:
            document.append([Piece("Refused:", "alert"), f" {each.refused}."])
            document.append([bold(f"To {read.sender}"), f": {each.reply}"])
    if not read.orders:
        document.append(["No order was found. wolftally status lists who may give which."])
    return document


def _with_its_carrier(order: Order, sender: str) -> str:
    """Return the order in words, with who carries it out if that is not the sender."""
    return order_words(order) + ("" if order.by == sender else f", carried out by {order.by}")


def _meaning(read: ReadOrder, sender: str) -> str:
    if read.order:
        what = _with_its_carrier(read.order, sender)
    elif read.passes:
        what = "no order"
    else:
        what = "not read"
    when = f"{read.phase.title()} {read.cycle}"
    return f"{when} and every night after: {what}" if read.standing else f"{when}: {what}"
