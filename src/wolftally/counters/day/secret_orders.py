"""Takes the secret orders of a day, before its votes are weighed."""

from functools import partial

from msgspec.structs import replace

from ...data.book import WEIGHING
from ...data.game import Order
from ...data.results.tally import Flag
from ..books.hooks import objection, script_of, scripts
from ..draws import NoSeedError
from ..orders.limits import admit, affected, refused
from ..roles import scans, teams
from ..state import State
from .ballots import Ballot, Event, Remark
from .judge import Voting
from .public_day import PublicDay
from .rules import house, role_powers
from .secret_day import SecretDay
from .weights import Weights

_FORBIDDEN = Remark("forbidden", "Lovers can't vote for each other.")


def add_secrets(state: State, public: PublicDay, voting: Voting) -> tuple[SecretDay, list[Flag]]:
    """Apply the day's secret orders and rules. Also returns a flag for each refused order."""
    day, abilities = public.day.number, state.rules.abilities
    given, refusals = state.game.facts(day).orders, list[Flag]()
    state.today, state.answers = [], {}
    # The orders marked `first` can decide who may give the others.
    for first in (True, False) if given else ():
        wanted = (order for order in given if abilities[order.use].first == first)
        orders, flags = admit(state, wanted, "day", day, partial(objection, state, "day", day))
        refusals += flags
        state.today += [order for order in orders if _works(state, public, order, refusals)]
        for script in scripts(state) if first else ():
            refusals += script.open_day([o for o in state.today if script_of(state, o.use) is script], day)
    for order in state.today:
        _take(state, order)
    weights = Weights([*house.public_effects(state.rules), *state.effects])
    return SecretDay(
        public, state, state.today, weights, _void_votes(state, voting.events), voting.absent
    ), refusals


def _works(state: State, public: PublicDay, order: Order, refusals: list[Flag]) -> bool:
    if state.rules.abilities[order.use].when == "lynched":
        return True  # it is rolled if it comes to that
    try:
        return role_powers.works(state, order, public.day.number)
    except NoSeedError:
        if public.day.closed:
            raise
        # An error here would show a secret order in an open day's public count.
        refusals.append(refused(state, order, "its chance needs a seed, or success = true or false"))
        return False


def _take(state: State, order: Order) -> None:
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


def _void_votes(state: State, events: list[Event]) -> list[Event]:
    partners: dict[str | None, set[str]] = {}
    for name, role in state.rules.roles.items() if state.knows_roles else ():
        for seat in state.holders(name) if role.loves else ():
            partners.setdefault(seat, set()).update(state.holders(*role.loves) - {seat})
    return [_void(e, partners[e.seat]) if isinstance(e, Ballot) and e.seat in partners else e for e in events]


def _void(ballot: Ballot, partners: set[str]) -> Ballot:
    marks = (
        replace(mark, void=_FORBIDDEN) if mark.target in partners and not mark.void else mark
        for mark in ballot.marks
    )
    others = (choice for choice in ballot.alternatives if choice not in partners)
    return replace(ballot, marks=tuple(marks), alternatives=tuple(others))
