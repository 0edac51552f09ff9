"""Renders the orders that were read from a player's private message."""

from ..data.results.private_orders import ReadOrder, ReadOrders
from .document import Document, Piece, bold, faint
from .status import order_words


def orders_document(read: ReadOrders) -> Document:
    document: Document = [[Piece(f"Orders from {read.sender}", "title")]]
    for each in read.orders:
        document += [[], [bold(_meaning(each, read.sender)), " ", faint(f'from "{each.words}"')]]
        document += ([f"It replaces {order_words(given.order)}."] for given in each.replaces if each.edit)
        if each.doubt:
            document.append([Piece("Unsure:", "alert"), f" {each.doubt}"])
        if each.others:
            document.append([f"It could be: {', '.join(order_words(order) for order, _ in each.others)}"])
        if each.refused:
            document.append([Piece("Refused:", "alert"), f" {each.refused}."])
            document.append([bold(f"To {read.sender}"), f": {each.reply}"])
    if not read.orders:
        document.append(["No order was found. wolftally status lists who may give which."])
    return document


def _meaning(read: ReadOrder, sender: str) -> str:
    if read.order:
        what = order_words(read.order)
        if read.order.by != sender:
            what += f", carried out by {read.order.by}"
    elif read.passes:
        what = "no order"
    else:
        what = "not read"
    when = f"{read.phase.title()} {read.cycle}"
    return f"{when} and every night after: {what}" if read.standing else f"{when}: {what}"
