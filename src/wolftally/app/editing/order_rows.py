"""The GM's sheet as rows to fill in: one for each order that a player, or a pack together, may give now."""

from msgspec import Struct

from ...data.edits import Edit
from ...data.game import Order
from ...data.results.status import Given, Sheet, Usable
from ...data.ruleset import RuleSet

_ONE_FOR_ALL = ("last", "each-pack")


class OrderRow(Struct):
    usable: Usable
    givers: list[str]
    targets: list[str]  # that any of them may name
    given: list[Given]
    owed: bool


def order_rows(sheet: Sheet, rules: RuleSet) -> list[OrderRow]:
    """The expected come first. Orders that anyone may give have no rows, as they would fill a page."""
    rows: dict[tuple[str, ...], OrderRow] = {}
    for seat in sorted(sheet.seats, key=lambda seat: not seat.alive) if sheet.knows_roles else ():
        for usable in seat.usable:
            ability = rules.abilities[usable.use]
            if not ability.roles or (ability.any_time and usable.phase != ability.phase):
                continue
            whose = (seat.side, seat.pack) if ability.shared in _ONE_FOR_ALL else (seat.player,)
            owed = any(each.use == usable.use and seat.player in each.players for each in sheet.owed)
            row = rows.setdefault((usable.use, *whose), OrderRow(usable, [], list(usable.targets), [], False))
            if seat.alive or not row.givers:
                row.givers.append(seat.player)
                row.targets = [name for name in row.targets if name in usable.targets]
            row.given += (given for given in seat.given if given.order.use == usable.use)
            row.owed |= owed
    # A row keeps its place when its order comes in, or the next click would land on another.
    return sorted(rows.values(), key=lambda row: not rules.abilities[row.usable.use].expected)


def replaced(sheet: Sheet, rules: RuleSet, order: Order) -> list[Edit]:
    """Takes out the orders that this one's row has already."""
    rows = (row for row in order_rows(sheet, rules) if row.usable.use == order.use and order.by in row.givers)
    return [given.undo for row in rows for given in row.given]
