"""Takes the secret orders of a day, before its votes are weighed."""

from ...data.game import Order
from ...data.tally import Flag
from ..books.index import day_books
from ..orders import admit
from ..state import State
from .judge import Voting
from .public_day import PublicDay
from .rules import house
from .secret_day import SecretDay
from .weights import Weights


def add_secrets(state: State, public: PublicDay, voting: Voting) -> tuple[SecretDay, list[Flag]]:
    """Apply the day's secret orders and rules. Also returns a flag for each refused order."""
    day, books, events = public.day.number, day_books(state), voting.events

    def objection(order: Order) -> str | None:
        reasons = (book.day_objection(order, day) for book in books)
        return house.objection(order) or next(filter(None, reasons), None)

    given, abilities = state.game.facts(day).orders, state.rules.abilities
    # The orders marked `first` can decide who may give the others.
    first, refusals = admit(state, (o for o in given if abilities[o.use].first), "day", day, objection)
    refusals += [flag for book in books for flag in book.open_day(first, day)]
    rest, more = admit(state, (o for o in given if not abilities[o.use].first), "day", day, objection)
    orders = first + rest
    for order in orders:
        house.take_order(state, order)
        for book in books:
            book.take_day_order(order)
    for book in books:
        events = book.void_votes(events)
    weights = Weights([*house.public_effects(state.rules), *state.effects])
    return SecretDay(public, state, orders, weights, events, voting.absent), refusals + more
