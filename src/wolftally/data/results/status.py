"""The GM's sheet of roles and orders, all of it secret. Players go by their seats' current occupants."""

from datetime import datetime
from typing import Literal

from msgspec import Struct

from ..book import Phase
from ..edits import Edit
from ..game import Order
from ..names import as_words
from .night import Message
from .tally import Flag


def order_entry(order: Order) -> dict[str, object]:
    """Return an order as the game file writes it."""
    fields = ((name, getattr(order, name)) for name in Order.__struct_fields__)
    return {name: value for name, value in fields if value is not None}


def order_edit(phase: Phase, cycle: int, order: Order) -> Edit:
    """Return the edit that puts an order into the game file."""
    return Edit("add", (phase, cycle, "orders"), order_entry(order))


class UsableOrder(Struct, frozen=True, kw_only=True):
    """An order that a player may give now."""

    phase: Phase
    use: str
    takes: Literal["player", "text", "nothing"]  # what the order's `on` holds
    optional_target: bool
    targets: tuple[str, ...]  # every target that the rules allow; for text, the choices if they are fixed
    needs: tuple[str, ...]  # more keys of the order: "other", "post", "amount"
    uses_left: int | None  # as this cycle began; None is no limit
    not_again: tuple[str, ...]  # the last cycle's target, where it can't be repeated
    limits: str  # the order's limits, in words
    team: tuple[str, ...] = ()  # the teammates who give this order as one, the player included
    passes: tuple[Edit, ...] = ()  # each edit takes out an entry which says that no such order is coming


class GivenOrder(Struct, frozen=True):
    """An order of this day or night in the game file."""

    phase: Phase
    order: Order
    stands: bool  # the order is neither refused nor replaced by a later order of the player's
    undo: Edit  # takes the order out of the file
    note: str = ""  # why an order that stands will not be carried out as it was given


class StandingOrder(Struct, frozen=True):
    """An order that holds from night to night: a standing order, or a revenge that waits for its moment."""

    order: Order
    acts: bool  # the order is in force on this night
    end: Edit  # ends the order from this night on
    is_revenge: bool = False  # a pass doesn't hold it back


class OwedOrder(Struct, frozen=True):
    """An order that the book expects tonight, such as the hunt, and that has not come."""

    use: str
    players: tuple[str, ...]  # the players who may give the order; empty in a game without [roles]
    none_came: Edit  # records that the order never came

    @property
    def sentence(self) -> str:
        from_whom = f" from {', '.join(self.players)}" if self.players else ""
        return f"No {as_words(self.use)} order stands{from_whom}."


class Seat(Struct, frozen=True, kw_only=True):
    player: str
    alive: bool
    fate: str  # how a dead player left: "lynch, day 2"
    roles: tuple[str, ...]  # the titles of the player's present roles
    side: str
    pack: str
    spent: tuple[str, ...]  # the roles that the player has lost, and the orders that they have used up
    missed: int
    notes: tuple[str, ...]  # such as a bond, a master, or why the player can't act
    usable: tuple[UsableOrder, ...]  # a dead player has only the orders that outlive their sender
    given: tuple[GivenOrder, ...]
    to_come: tuple[str, ...]  # the night orders that the player's roles give, and that they may still send
    standing: tuple[StandingOrder, ...] = ()


class Race(Struct, frozen=True):
    """A side that can still win."""

    side: str
    living: tuple[str, ...]
    deaths_to_go: int  # the fewest deaths that would give this side the game


class Sheet(Struct, frozen=True, kw_only=True):
    cycle: int  # orders go under this day and night; it is 0 before day 1
    day_open: bool
    knows_roles: bool
    seats: tuple[Seat, ...]
    hunting: tuple[str, ...]  # the packs whose turn it is
    owed: tuple[OwedOrder, ...]
    refused: tuple[Flag, ...]
    results: tuple[Message, ...]  # the answers to today's scans, to send at once
    races: tuple[Race, ...]
    winning_side: str | None
    winners: tuple[str, ...]
    night_deadline: datetime | None = None
    standing: tuple[Order, ...] = ()  # given on earlier nights, and still in force
    warnings: tuple[str, ...] = ()
