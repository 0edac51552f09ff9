"""Reads a request that gives no order, such as "no kill tonight"."""

from msgspec.structs import replace

from ...counters.orders import options
from ...counters.roles import teams
from ...data.edits import Edit
from ...data.names import as_words
from ...data.results.private_orders import ReadOrder
from ...parsers.orders.reading import OrderRequest
from ...reports.status import order_words
from .doubts import doubts_about_a_change
from .sender import MAY_BE_LATE, Sender


def read_pass(sender: Sender, request: OrderRequest, uses: list[str]) -> ReadOrder | None:
    """Read a request such as "no kill tonight", which either passes or takes an order back."""
    accepted = (used.order for used in sender.night.in_cycle(sender.seat, sender.cycle))
    own = (order for order in accepted if order not in sender.carried_over)
    filed = (order for order, _ in sender.replacements.filed("night", sender.cycle))
    revenges = (
        order
        for order in sender.carried_over
        if order.by == sender.seat and sender.abilities[order.use].when == "killed"
    )
    given = [order for order in (*own, *filed, *revenges) if order.use in uses or not request.uses]
    if given or request.target:
        doubt = "This may take an order back."
        if given:
            doubt += (
                f" Take {order_words(options.with_names(sender.day, given[0]))} out yourself, if it does."
            )
        return without_an_order(sender, request, doubt)
    passed, deadline = replace(without_an_order(sender, request), passes=True), sender.night.night_deadline
    if sender.sent and deadline and sender.sent >= deadline:
        late = "it was sent after the night's deadline"
        return replace(passed, refused=late, reply=f"I can't take your pass: {late}.")
    expected = [use for use, ability in sender.own_abilities.items() if ability.expected]
    if not request.uses:
        # To lose a team's kill by mistake costs more than to wait for it.
        uses = _optional_orders(sender) or expected or uses
    doubt, edit = _pass_doubt(sender, request, expected), _pass_edit(sender, request, uses, expected)
    return replace(passed, uses=tuple(uses), doubt=doubt, edit=edit)


def without_an_order(sender: Sender, request: OrderRequest, doubt: str = "") -> ReadOrder:
    return ReadOrder(words=request.words, phase="night", cycle=sender.cycle, order=None, doubt=doubt)


def _pass_doubt(sender: Sender, request: OrderRequest, expected: list[str]) -> str:
    if request.doubt:
        return request.doubt
    if request.standing or request.night not in (None, sender.cycle):
        return "It may be about other nights."
    if sender.may_be_late():
        return MAY_BE_LATE
    if expected and not request.uses and _optional_orders(sender):
        return f"It is taken to be about their own order, and not about the {expected[0]}."
    for use in (use for use in expected if use in request.uses or not request.uses):
        team = teams.senders_as_one(sender.day, sender.seat, use) & sender.day.alive
        if request.is_in_the_first_person and sender.day.knows_roles and len(team) > 1:
            return f"It may mean only that a teammate is to do the {as_words(use)}."
    if request.uses and all(sender.abilities[use].phase == "day" for use in request.uses):
        return "It is about a power that acts by day."
    return next(doubts_about_a_change(sender), "") if request.is_a_change else ""


def _optional_orders(sender: Sender) -> list[str]:
    """Return the night orders that the sender's roles give, apart from those that the team owes."""
    return [
        use
        for use, ability in sender.own_abilities.items()
        if sender.day.knows_roles and ability.roles and ability.phase == "night" and not ability.expected
    ]


def _pass_edit(sender: Sender, request: OrderRequest, uses: list[str], expected: list[str]) -> Edit | None:
    """Return the edit that records that no order is coming, or None if the pass doesn't settle that."""
    team_uses = [use for use in expected if use in uses]
    for order in sender.carried_over:
        if order.use in uses and order.by in teams.senders_as_one(sender.day, sender.seat, order.use):
            held_back = {"by": sender.day.name(order.by), "use": order.use}
            return Edit("add", ("night", sender.cycle, "passes"), held_back)
    if not sender.day.knows_roles:
        # Without [roles], a player's name can't say which order is meant, so the ability is recorded.
        is_named = team_uses and request.uses
        return Edit("add", ("night", sender.cycle, "no_order"), team_uses[0]) if is_named else None
    if expected and uses:
        use = (team_uses or uses)[0]
        return (
            teams.pass_edit(sender.day, sender.seat, use, sender.cycle)
            if use in sender.own_abilities
            else None
        )
    return Edit("add", ("night", sender.cycle, "no_order"), sender.day.name(sender.seat))
