"""The night screen: the players' orders, what the night makes of them, and the GM's next post."""

from flask import Response, render_template

from ...app.editing.order_rows import edits_to_clear_row, edits_to_record, order_rows
from ...app.jobs.updating import dead_by_morning
from ...data.edits import Edit
from ...data.game import Order
from ...data.results.private_orders import ReadOrder, ReadOrders
from ...data.results.status import Sheet, order_edit
from ...data.ruleset import RuleSet
from ...errors import WolftallyError
from .. import forms
from ..current import change, game_screen, game_worker, private_message, with_game
from ..forms import done
from ..records import in_words, records
from ..session.held_game import HeldGame
from ..showing import capital, words
from .thread import wanted_pages

screen = game_screen("night")
_PLAIN_USES = {"weight": "Change a vote's weight", "needs": "Change the votes that a lynch needs"}
_ROLLS = {"": "Let the desk roll", "yes": "It succeeded", "no": "It failed"}


@screen.get("/night")
@screen.get("/night/<int:night>")
@with_game
def show(game: HeldGame, night: int | None = None) -> str:
    sheet = game.status()
    number = sheet.cycle if night is None else night
    rules = game.game.rules_on(number)
    result, is_latest = game.night(number), number == sheet.cycle
    day = game.days(gm=True).get(number)
    rows = order_rows(sheet, rules) if is_latest else []
    shown_in_rows = [given.undo.value for row in rows for given in row.given]
    filed = (record for record in records(game) if record.day == number)
    day_results = sheet.results if is_latest else ()
    messages = (*day_results, *result.messages)
    # Until the deadline, the night's answers could tell a player how to vote.
    awaits_deadline = is_latest and day and sheet.day_open and day.deadline
    seats = sorted(sheet.seats, key=lambda seat: (not seat.alive, seat.player.casefold()))
    return render_template(
        "night.html",
        number=number,
        latest=is_latest,
        sheet=sheet,
        rules=rules,
        day=day,
        rows=rows,
        records=[
            record
            for record in filed
            if (record.by_night or record.kind == "orders") and record.value not in shown_in_rows
        ],
        refused=sheet.refused if is_latest else result.flags,
        result=result,
        dead=dead_by_morning(game.replay(), result, day.through_post if day else -1),
        messages=[(message, private_message(game, message.text)) for message in messages],
        sendable=len(day_results) if awaits_deadline else len(messages),
        players=[seat.player for seat in seats],
        packs=list(game.game.packs),
        uses={use: _PLAIN_USES.get(use, capital(words(use))) for use in rules.abilities},
        rolls=_ROLLS,
        wanted=wanted_pages(game_worker()),
    )


@screen.app_template_filter()
def order_words(order: Order) -> str:
    return in_words("orders", order_edit("night", 0, order).value)


@screen.post("/night/<int:night>/order")
@with_game
def give(game: HeldGame, night: int) -> Response:
    """Record an order. An order that the rules forbid is kept too, and shows as refused with its reason."""
    sheet, rules = game.status(), game.game.rules_on(night)
    order = _order_from_form(sheet, rules)
    edits = edits_to_record(order, night, sheet, rules, standing=bool(forms.text("standing")))
    with forms.about("on"):
        return change(order_words(order), *edits, secret=True)


def _order_from_form(sheet: Sheet, rules: RuleSet) -> Order:
    by = forms.choice("by", [seat.player for seat in sheet.seats], "Choose who gave it.")
    use = forms.choice("use", rules.abilities, "Choose the order.")
    ability = rules.abilities[use]
    on = forms.text("on") if ability.target != "none" else ""
    if not on and ability.target != "none" and not ability.optional_target:
        raise forms.FieldError("on", "This order needs a target.")
    return Order(
        by,
        use,
        on or None,
        to=forms.text("to") or None,
        success={"yes": True, "no": False}.get(forms.text("success")),
        post=forms.number("post"),
        instead_of=forms.text("instead_of") or None,
        amount=forms.number("amount"),
        text=forms.text("text") or None,
    )


@screen.post("/night/<int:night>/withdraw")
@with_game
def withdraw(game: HeldGame, night: int) -> Response:
    sheet = game.status()
    if night == sheet.cycle:
        for given in (given for seat in sheet.seats for given in seat.given):
            if (label := order_words(given.order)) == forms.text("order"):
                return change(f"Removed: {label}", given.undo, secret=True)
    raise WolftallyError("That order has been changed meanwhile. Look again.")


@screen.post("/night/<int:night>/end-standing")
@with_game
def end_standing(game: HeldGame, night: int) -> Response:
    """End a standing order. It stays in the game file, so the nights on which it acted don't change."""
    sheet = game.status()
    if night == sheet.cycle:
        for order in sheet.standing:
            if order_words(order) == forms.text("order"):
                ended = {"by": order.by, "use": order.use}
                edit = Edit("add", ("night", night, "standing_ends"), ended)
                return change(f"Night {night}: {in_words('standing_ends', ended)}", edit, secret=True)
    raise WolftallyError("That order no longer stands. Look again.")


@screen.post("/night/<int:night>/none-came")
@with_game
def none_came(game: HeldGame, night: int) -> Response:
    sheet = game.status()
    if night == sheet.cycle:
        for owed in sheet.owed:
            if owed.sentence == forms.text("owed"):
                return change(f"Night {night}: no {owed.use} order came", owed.none_came, secret=True)
    raise WolftallyError("That order is no longer owed. Look again.")


@screen.post("/night/<int:night>/turn")
@with_game
def whose_turn(game: HeldGame, night: int) -> Response:
    packs = forms.several("hunting", game.game.packs)
    path = ("night", night, "hunting")
    edit = Edit("set", path, packs) if packs else Edit("remove", path)
    return change(f"Night {night}: the turn of {', '.join(packs) or 'the usual pack'}", edit, secret=True)


def _read_pasted_message(game: HeldGame, night: int) -> ReadOrders:
    sender = forms.choice("sender", [seat.player for seat in game.status().seats], "Choose who sent it.")
    with forms.about("message"):
        read = game.read_orders(sender, forms.text("message", "Paste the message."))
    if read.cycle != night:
        raise WolftallyError(f"Day {read.cycle} has opened meanwhile. Look again.")
    return read


@screen.post("/night/<int:night>/message")
@with_game
def read_message(game: HeldGame, night: int) -> Response:
    read = _read_pasted_message(game, night)
    orders = [(each, private_message(game, each.reply)) for each in read.orders]
    return done(result=render_template("read_orders.html", read=read, orders=orders))


@screen.post("/night/<int:night>/confirm")
@with_game
def confirm(game: HeldGame, night: int) -> Response:
    """Record the best reading of every order in a pasted message, or the one reading that the GM picked."""
    read = _read_pasted_message(game, night)
    chosen = _chosen_readings(read)
    if not chosen:
        raise forms.FieldError("message", "The message reads differently now. Read it again.")
    sheet, rules = game.status(), game.game.rules_on(night)
    removals: list[Edit] = []
    for each, order, _ in chosen:
        removals += (given.undo for given in each.replaces)
        if order and each.cycle == night and not each.standing:
            removals += edits_to_clear_row(sheet, rules, order)
    once_each = (edit for place, edit in enumerate(removals) if edit not in removals[:place])
    labels = (reading_words(each, order) or f"{read.sender} gives no order" for each, order, _ in chosen)
    return change("; ".join(labels), *once_each, *(edit for _, _, edit in chosen), secret=True)


def _chosen_readings(read: ReadOrders) -> list[tuple[ReadOrder, Order | None, Edit]]:
    """Return what the clicked button stands for: every best reading, or one reading of one order."""
    best = [(each, each.order, each.edit) for each in read.orders if each.edit]
    if forms.text("all"):
        return best
    offered = [*best, *((each, *other) for each in read.orders for other in each.others)]
    clicked = forms.text("order")  # "" stands for giving no order
    return [reading for reading in offered if reading_words(*reading[:2]) == clicked][:1]


@screen.app_template_filter()
def reading_words(read: ReadOrder, order: Order | None) -> str:
    """Return the order in words that tell it from the same order for another night."""
    if not order:
        return ""
    if read.standing:
        return f"{order_words(order)}, every night"
    return f"{order_words(order)}, on night {read.cycle}" if read.is_ahead else order_words(order)
