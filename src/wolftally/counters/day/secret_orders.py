"""Takes the secret orders of a day, before its votes are weighed."""

from functools import partial

from msgspec.structs import replace

from ...data.book import WEIGHING
from ...data.game import Order
from ...data.results.tally import Flag
from ..books.hooks import objection, script_of, scripts
from ..draws import NoSeedError
from ..orders.limits import admit, affected, refusal_flag
from ..roles import modifiers, scans, teams
from ..state import State
from .ballots import Ballot, Event, Remark
from .judge import Voting
from .public_day import PublicDay
from .rules import house, role_powers
from .secret_day import SecretDay
from .weights import Weights

_FORBIDDEN = Remark("forbidden", "Lovers can't vote for each other.")


def add_secrets(state: State, public: PublicDay, voting: Voting) -> tuple[SecretDay, list[Flag]]:
    """Accept the day's secret orders into `state`. Return the `SecretDay`, and a flag for each refusal."""
    day, abilities = public.day.number, state.rules.abilities
    refusals: list[Flag] = []
    state.today, state.answers = [], {}
    if given := state.game.facts(day).orders:
        # The orders marked `first` can decide who may give the others.
        refusals += _accept(state, public, [order for order in given if abilities[order.use].first])
        for script in scripts(state):
            refusals += script.open_day([o for o in state.today if script_of(state, o.use) is script], day)
        refusals += _accept(state, public, [order for order in given if not abilities[order.use].first])
    for order in state.today:
        _carry_out(state, order)
    weights = Weights([*house.public_effects(state.rules), *state.effects, *modifiers.vote_effects(state)])
    events = _void_lovers_votes(state, voting.events)
    return SecretDay(public, state, state.today, weights, events, voting.absent), refusals


def _accept(state: State, public: PublicDay, orders: list[Order]) -> list[Flag]:
    """Add the orders that are allowed and that work to `state.today`. Return a flag for each refusal."""
    day = public.day.number
    allowed, refusals = admit(state, orders, "day", day, partial(objection, state, "day", day))
    state.today += [order for order in allowed if _works(state, public, order, refusals)]
    return refusals


def _works(state: State, public: PublicDay, order: Order, refusals: list[Flag]) -> bool:
    """Whether the order passes its chance. If an open day has no seed to roll with, add to `refusals`."""
    if state.rules.abilities[order.use].when == "lynched":
        return True  # its chance is rolled only if the sender is lynched
    try:
        return role_powers.works(state, order, public.day.number)
    except NoSeedError:
        if public.day.closed:
            raise
        # An error here would show a secret order in an open day's public count.
        refusals.append(refusal_flag(state, order, "its chance needs a seed, or success = true or false"))
        return False


def _carry_out(state: State, order: Order) -> None:
    ability = state.rules.abilities[order.use]
    for effect in ability.effect:
        if effect in WEIGHING:
            house.weigh(state, order, effect)
        elif effect == "inspect" and order.on:
            state.answers[order] = scans.reading(state, order)
        elif effect == "side":
            state.sides[order.by] = str(teams.side_named(state, order))
        elif effect == "convert" and (role := ability.becomes or state.calling(order.by)):
            for seat in affected(state, order, ability):
                teams.recruit(state, seat, role, order.by)
    script_of(state, order.use).take_day_order(order)


def _void_lovers_votes(state: State, events: list[Event]) -> list[Event]:
    """Return the events, with each vote for a player whom the voter loves made void."""
    if not state.knows_roles:
        return list(events)
    partners: dict[str | None, set[str]] = {}
    for name, role in state.rules.roles.items():
        if role.loves:
            for seat in state.holders(name):
                partners.setdefault(seat, set()).update(state.holders(*role.loves) - {seat})
    return [
        _void_votes_for(event, partners[event.seat])
        if isinstance(event, Ballot) and event.seat in partners
        else event
        for event in events
    ]


def _void_votes_for(ballot: Ballot, partners: set[str]) -> Ballot:
    marks = (
        replace(mark, void=_FORBIDDEN) if mark.target in partners and not mark.void else mark
        for mark in ballot.marks
    )
    others = (choice for choice in ballot.alternatives if choice not in partners)
    return replace(ballot, marks=tuple(marks), alternatives=tuple(others))
