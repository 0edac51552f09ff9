"""The night screen's forms: giving an order by hand or from a pasted message, passing, and taking back."""

from collections.abc import Iterable
from datetime import UTC, datetime

from flask import Response, render_template, request, url_for
from msgspec.structs import replace

from ...app.editing.orders import edits_to_pass, edits_to_record, why_forbidden
from ...app.jobs.roll_call import RollLine, roll_call
from ...data.edits import Edit
from ...data.game import Order
from ...data.names import as_words
from ...data.results.private_orders import ReadOrder, ReadOrders
from ...data.results.status import GivenOrder, Sheet, UsableOrder, order_entry
from ...data.ruleset import RuleSet
from ...errors import WolftallyError
from ...reports.document import render_text
from .. import forms
from ..current import change, forum_format, game_screen, risk_of_an_old_copy, typed_moment, with_game
from ..forms import FieldError, done
from ..records import in_words
from ..session.held_game import HeldGame

screen = game_screen("orders")
ROLLS = {"": "Let the desk roll", "yes": "It succeeded", "no": "It failed"}


@screen.app_template_filter()
def order_words(order: Order) -> str:
    return in_words("orders", order_entry(order))


@screen.app_template_filter()
def order_id(order: Order) -> str:
    return forms.short_id(order.by, order.use, order.on)


@screen.app_template_filter()
def line_id(line: RollLine) -> str:
    """Return a name for the line in requests, which stays the same when other lines come and go."""
    return forms.short_id(line.title, [each.use for each in line.usable if each.team])


@screen.app_template_global()
def choices_of(usable: UsableOrder) -> dict[str, str]:
    """Return the ways to give an order, as the values and labels of a list to choose from."""
    name = as_words(usable.use).capitalize() + (" (by day)" if usable.phase == "day" else "")
    choices = {f"{usable.use} {target}": f"{name}: {target}" for target in usable.targets}
    if not usable.targets or usable.optional_target:
        choices[usable.use] = f"{name}, with no target" if usable.targets else name
    return choices


def _line_shown(sheet: Sheet, rules: RuleSet) -> RollLine:
    for line in roll_call(sheet, rules):
        if line_id(line) == forms.text("line"):
            return line
    raise WolftallyError("That player has no order to give any more. Look again.")


def _refuse_to_replace_the_unseen(replaced: Iterable[GivenOrder], new: Order | None = None) -> None:
    """Raise if the page didn't show one of these orders, such as one that has come by the inbox."""
    known = {*request.args.get("seen", "").split("-"), order_id(new) if new else ""}
    if any(order_id(given.order) not in known for given in replaced):
        raise WolftallyError(
            "An order has come in on that line meanwhile, so nothing was changed. Look again."
        )


@screen.post("/night/<int:night>/choose")
@with_game
def choose(game: HeldGame, night: int) -> Response:
    """Record the order that the GM has chosen on a line of the roll call."""
    sheet, rules = game.status(night), game.game.rules_on(night)
    line = _line_shown(sheet, rules)
    offered = [value for usable in line.usable for value in choices_of(usable)]
    use, _, target = forms.choice("choice", offered, "Choose the order.").partition(" ")
    usable = next(each for each in line.usable if each.use == use)
    if usable.takes == "text" and not usable.targets:
        target = forms.text("named", None if usable.optional_target else "Type what the order names.")
    order = Order(
        forms.choice("by", line.senders, "Choose who carries it out."),
        use,
        target or None,
        post=_needed_number("post", usable),
        amount=_needed_number("amount", usable),
        other=_second_target(usable, target),
    )
    if (
        usable.takes == "text"
        and usable.phase == "night"
        and (why := why_forbidden(game.replay(), order, night))
    ):
        raise FieldError("named", why)
    _refuse_to_replace_the_unseen(line.given, order)
    if game.game.live.inbox:
        order = _with_its_time(order, line, sheet)
    with forms.about("choice"):
        return change(order_words(order), *edits_to_record(order, sheet, rules), secret=True)


def _with_its_time(order: Order, line: RollLine, sheet: Sheet) -> Order:
    """Date an order that the GM chooses now, so that no older message in the inbox replaces it.

    An order that is on the line already keeps its time. After the deadline, a time would make it late.
    """
    now = datetime.now(UTC).replace(microsecond=0)
    is_in_time = not sheet.night_deadline or now < sheet.night_deadline
    filed = (given.order for given in line.given if replace(given.order, at=None) == order)
    return next(filed, replace(order, at=now) if is_in_time else order)


def _second_target(usable: UsableOrder, first: str) -> str | None:
    if "other" not in usable.needs:
        return None
    if forms.text("other") == first:
        raise FieldError("other", "Choose two different players.")
    return forms.choice("other", usable.targets, "This order names two players.")


def _time_sent() -> datetime | None:
    return typed_moment("sent", "") if forms.text("sent") else None


def _needed_number(key: str, usable: UsableOrder) -> int | None:
    if key not in usable.needs:
        return None
    return forms.whole_number(key, forms.text(key, "This order needs a number here."))


@screen.post("/night/<int:night>/pass")
@with_game
def record_pass(game: HeldGame, night: int) -> Response:
    sheet = game.status(night)
    line = _line_shown(sheet, game.game.rules_on(night))
    _refuse_to_replace_the_unseen(line.given)
    edits = edits_to_pass(sheet, line.senders, line.night_uses)
    return change(f"Night {night}: no order from {line.title}", *edits, secret=True)


@screen.post("/night/<int:night>/order")
@with_game
def give(game: HeldGame, night: int) -> Response:
    """Record any order. An order that the rules forbid is kept too, and shows as refused with its reason."""
    sheet, rules = game.status(night), game.game.rules_on(night)
    order = _order_from_form(sheet, rules)
    if order.at and sheet.night_deadline and order.at >= sheet.night_deadline:
        raise FieldError("sent", "That is after the night's deadline. To take it anyway, leave the time out.")
    standing = bool(forms.text("standing"))
    edits = edits_to_record(order, sheet, rules, standing=standing)
    if standing and edits[-1].path[0] == "day":
        raise FieldError("standing", "A day order holds for one day. Record it again on each day.")
    with forms.about("to" if order.to else "on"):
        return change(order_words(order), *edits, secret=True)


def _order_from_form(sheet: Sheet, rules: RuleSet) -> Order:
    by = forms.choice("by", [seat.player for seat in sheet.seats], "Choose who gave it.")
    use = forms.choice("use", rules.abilities, "Choose the order.")
    ability = rules.abilities[use]
    on = forms.text("on") if ability.target != "none" else ""
    if not on and ability.target != "none" and not ability.optional_target:
        raise FieldError("on", "This order needs a target.")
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
        other=forms.text("other") or None if ability.takes_two else None,
        at=_time_sent(),
    )


@screen.post("/night/<int:night>/withdraw")
@with_game
def withdraw(game: HeldGame, night: int) -> Response:
    for given in (given for seat in game.status(night).seats for given in seat.given):
        if (label := order_words(given.order)) == forms.text("order"):
            return change(f"Removed: {label}", given.undo, secret=True)
    raise WolftallyError("That order has been changed meanwhile. Look again.")


@screen.post("/night/<int:night>/end-standing")
@with_game
def end_standing(game: HeldGame, night: int) -> Response:
    for each in (each for seat in game.status(night).seats for each in seat.standing):
        if order_words(each.order) == forms.text("order"):
            ended = in_words("standing_ends", order_entry(each.order))
            return change(f"Night {night}: {ended}", each.end, secret=True)
    raise WolftallyError("That order no longer stands. Look again.")


@screen.post("/night/<int:night>/none-came")
@with_game
def none_came(game: HeldGame, night: int) -> Response:
    for owed in game.status(night).owed:
        if owed.sentence == forms.text("owed"):
            return change(f"Night {night}: no {as_words(owed.use)} order came", owed.none_came, secret=True)
    raise WolftallyError("That order is no longer owed. Look again.")


def possible_senders(game: HeldGame, sheet: Sheet) -> list[str]:
    """Return the players, the living first, and with them each substitute who starts at the next post."""
    roster, last_post = game.replay().roster, game.replay().thread.posts[-1].number
    is_out = {seat.player: not seat.alive for seat in sheet.seats}
    for seat in roster.seats:
        is_out.setdefault(
            roster.occupant(seat, last_post + 1), is_out.get(roster.occupant(seat, last_post), True)
        )
    return sorted(is_out, key=lambda name: (is_out[name], name.casefold()))


def _read_pasted_message(game: HeldGame, night: int) -> ReadOrders:
    sender = forms.choice("sender", possible_senders(game, game.status()), "Choose who sent it.")
    with forms.about("message"):
        read = game.read_orders(sender, forms.text("message", "Paste the message."), sent=_time_sent())
    if read.cycle != night:
        raise WolftallyError(
            f"Day {read.cycle} has opened meanwhile, so nothing was recorded. Paste the message again."
        )
    return read


@screen.post("/night/<int:night>/message")
@with_game
def read_message(game: HeldGame, night: int) -> Response:
    read = _read_pasted_message(game, night)
    orders = [(each, render_text(each.reply, forum_format(game))) for each in read.orders]
    seen = "-".join(order_id(given.order) for each in read.orders for given in each.replaces)
    confirm_url = url_for(".confirm", night=night, seen=seen)
    return done(result=render_template("read_orders.html", read=read, orders=orders, confirm=confirm_url))


@screen.post("/night/<int:night>/confirm")
@with_game
def confirm(game: HeldGame, night: int) -> Response:
    """Record the best reading of every order in a pasted message, or the one reading that the GM picked."""
    read = _read_pasted_message(game, night)
    chosen = _chosen_readings(read)
    if not chosen:
        raise FieldError("message", "The message reads differently now. Read it again.")
    for each, order, _ in chosen:
        _refuse_to_replace_the_unseen(each.replaces, order)
    removals = (edit for each, _, _ in chosen for edit in each.removals)
    labels = (reading_words(each, order) or f"{read.sender} gives no order" for each, order, _ in chosen)
    # A message with more orders stays in its box, so that the GM can go on to the next of them.
    more_to_record = len(chosen) < sum(bool(each.edit or each.others) for each in read.orders)
    edits = (edit for _, _, edit in chosen)
    last_post, risk = game.replay().thread.posts[-1].number, ""
    if any(order and order.post == last_post for _, order, _ in chosen):
        risk = risk_of_an_old_copy(game, "The order would be dated to then, before any vote since.")
    return change("; ".join(labels), *removals, *edits, secret=True, again=more_to_record, risk=risk)


def _chosen_readings(read: ReadOrders) -> list[tuple[ReadOrder, Order | None, Edit]]:
    """Return what the clicked button stands for: every best reading, or one reading of one order."""
    best = [(each, each.order, each.edit) for each in read.orders if each.edit]
    if forms.text("all"):
        return best
    offered = [*best, *((each, *other) for each in read.orders for other in each.others)]
    clicked = forms.text("order")  # "" stands for giving no order
    return [reading for reading in offered if reading_words(*reading[:2]) == clicked][:1]


@screen.app_template_test()
def is_corrected(read: ReadOrder) -> bool:
    """Whether another of the order's readings is recorded, which "Record all" would replace with the best."""
    recorded = {order_words(given.order) for given in read.replaces}
    return any(order_words(other) in recorded for other, _ in read.others)


@screen.app_template_filter()
def reading_words(read: ReadOrder, order: Order | None) -> str:
    """Return the order in words that tell it from the same order for another night."""
    if not order:
        return ""
    if read.standing:
        return f"{order_words(order)}, every night"
    return f"{order_words(order)}, on night {read.cycle}" if read.is_ahead else order_words(order)
