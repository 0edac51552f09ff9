"""Rows in which the GM enters orders: a row for each order that a player, or a whole pack, may give now."""

from msgspec import Struct

from ...data.edits import Edit
from ...data.game import Order
from ...data.results.status import GivenOrder, Sheet, UsableOrder, order_edit
from ...data.ruleset import RuleSet

_SHARED_BY_PACK = ("last", "each-pack")  # the values of `Ability.shared` for which a pack gets a single row


class OrderRow(Struct):
    usable: UsableOrder
    givers: list[str]
    targets: list[str]  # the targets that are lawful for every one of the givers
    given: list[GivenOrder]
    owed: bool


def order_rows(sheet: Sheet, rules: RuleSet) -> list[OrderRow]:
    """Return the sheet's rows, with those for expected orders first.

    Orders that anyone may give have no rows, as they would fill a page.
    """
    if not sheet.knows_roles:
        return []
    rows: dict[tuple[str, ...], OrderRow] = {}
    for seat in sorted(sheet.seats, key=lambda seat: not seat.alive):
        for usable in seat.usable:
            ability = rules.abilities[usable.use]
            if not ability.roles or (ability.any_time and usable.phase != ability.phase):
                continue
            owner = (seat.side, seat.pack) if ability.shared in _SHARED_BY_PACK else (seat.player,)
            owed = any(each.use == usable.use and seat.player in each.players for each in sheet.owed)
            row = rows.setdefault((usable.use, *owner), OrderRow(usable, [], list(usable.targets), [], False))
            if seat.alive or not row.givers:
                row.givers.append(seat.player)
                row.targets = [name for name in row.targets if name in usable.targets]
            row.given += (given for given in seat.given if given.order.use == usable.use)
            row.owed |= owed
    # A row keeps its place when its order comes in, or the GM's next click would land on another row.
    return sorted(rows.values(), key=lambda row: not rules.abilities[row.usable.use].expected)


def edits_to_clear_row(sheet: Sheet, rules: RuleSet, order: Order) -> list[Edit]:
    """Return the edits that remove the orders already given in the row that `order` belongs to."""
    rows = (row for row in order_rows(sheet, rules) if row.usable.use == order.use and order.by in row.givers)
    return [given.undo for row in rows for given in row.given]


def edits_to_record(order: Order, night: int, sheet: Sheet, rules: RuleSet, *, standing: bool) -> list[Edit]:
    """Return the edits that file the order under its phase. Tonight's replaces what its row held."""
    ability, is_tonight = rules.abilities[order.use], night == sheet.cycle
    phase = ability.phase
    if ability.any_time and is_tonight:
        phase = "day" if sheet.day_open else "night"
    edit = order_edit(phase, night, order)
    if standing and phase == "night":
        return [Edit("add", ("night", night, "standing"), edit.value)]
    return [*edits_to_clear_row(sheet, rules, order), edit] if is_tonight else [edit]
