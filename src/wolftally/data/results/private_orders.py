"""The orders in a player's private message, as they were read, for the GM to confirm."""

from msgspec import Struct

from ..book import Phase
from ..edits import Edit
from ..game import Order
from .status import GivenOrder


class ReadOrder(Struct, frozen=True, kw_only=True):
    words: str  # the part of the message that the order was read from
    phase: Phase
    cycle: int  # the day or night that the order is for
    order: Order | None  # the best reading; None where the player passes, or nothing fits
    uses: tuple[str, ...] = ()  # the abilities that the words may be about
    passes: bool = False  # the sender says that they give no order tonight
    is_ahead: bool = False  # the message names the night after the coming one
    standing: bool = False  # the order is for every night from `cycle` on
    doubt: str = ""  # why the GM should look twice
    refused: str = ""  # why the rules forbid the order, for the GM alone
    reply: str = ""  # what the sender may be told of the refusal
    edit: Edit | None = None  # records the order; None if it is refused or unreadable
    others: tuple[tuple[Order, Edit], ...] = ()  # lawful readings besides the best
    replaces: tuple[GivenOrder, ...] = ()  # the sender's earlier orders, which recording this one takes out
    cancelled_passes: tuple[Edit, ...] = ()  # each takes out an entry which says that no such order is coming

    @property
    def removals(self) -> tuple[Edit, ...]:
        """The edits that go with any reading of this order."""
        return (*(given.undo for given in self.replaces), *self.cancelled_passes)


class ReadOrders(Struct, frozen=True, kw_only=True):
    sender: str
    cycle: int  # the day or night that the orders are for, unless one names the next
    orders: tuple[ReadOrder, ...]
    warnings: tuple[str, ...] = ()

    @property
    def edits(self) -> tuple[Edit, ...]:
        removals = (edit for read in self.orders if read.edit for edit in read.removals)
        return (*removals, *(read.edit for read in self.orders if read.edit))

    @property
    def sure(self) -> bool:
        return bool(self.orders) and not any(read.doubt or read.refused for read in self.orders)
