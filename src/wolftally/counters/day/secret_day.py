"""A day with its secrets, and the outcome that its rules fill in one after another."""

from collections import Counter
from collections.abc import Iterable, Mapping

from msgspec import Struct, field

from ...data.game import Order
from ...data.results.tally import Flag
from ..gm.announcements import SignOfLife
from ..orders.limits import refusal_flag
from ..state import State
from .ballots import Ballot, Choice, Event, Standing
from .public_day import PublicDay
from .weights import Weights

MISSED_VOTES = "missed votes"  # the cause of an autolynch
Settled = Mapping[Ballot, Choice]  # doubtful ballots, and what each is taken to mean


class SecretDay(Struct, frozen=True):
    public: PublicDay
    state: State
    orders: list[Order]  # the orders that were accepted, and did not fail their chance
    weights: Weights
    events: list[Event]
    absent: frozenset[str]

    def given(self, effect: str, when: str = "ordered") -> list[Order]:
        """Return the day's orders that have this effect, and that work at the moment that `when` names."""
        abilities = self.state.rules.abilities
        return [o for o in self.orders if effect in abilities[o.use].effect and abilities[o.use].when == when]


class Outcome(Struct):
    """How a day comes out. Rules write here and never to the state, so a day can be tried in several ways."""

    standing: Standing
    weights: Weights
    closed: bool
    votes: dict[str, str]
    alive: set[str]
    excused: set[str]  # the players who miss no vote by having none
    totals: Counter[str] = field(default_factory=Counter)
    missed: dict[str, int] = field(default_factory=dict)  # each seat's missed votes, today's included
    missing: set[str] = field(default_factory=set)  # the players who missed today's vote
    secret_votes: set[str] = field(default_factory=set)  # the voters whose vote is a secret order
    redirected: set[str] = field(default_factory=set)  # the voters whose vote an order has moved
    tied: set[str] = field(default_factory=set)
    tie_awaits_gm: bool = False
    lynched: set[str] = field(default_factory=set)
    also_dead: set[str] = field(default_factory=set)
    causes: dict[str, str] = field(default_factory=dict)  # by seat, for a death by a day kill or a bond
    autolynched: set[str] = field(default_factory=set)
    spent: set[tuple[str, str]] = field(default_factory=set)
    events: list[str] = field(default_factory=list)  # sentences that are public once the day is final
    refusals: list[Flag] = field(default_factory=list)
    survivors: dict[str, tuple[str, SignOfLife]] = field(default_factory=dict)  # as `State.survivors`

    def dying(self, today: SecretDay, seats: Iterable[str], cause: str) -> set[str]:
        """Return which of these players die, and record as survivors any whom the GM has living on."""
        announced, dead = today.state.announced, {*self.lynched, *self.also_dead, *self.autolynched}
        signs = {
            seat: announced.escapes_the_autolynch(seat)
            if cause == MISSED_VOTES
            else announced.survives_the_day(seat, dead)
            for seat in seats
        }
        cause = f"{cause}, day {today.public.day.number}"
        self.survivors |= {seat: (cause, sign) for seat, sign in signs.items() if sign}
        return {seat for seat, sign in signs.items() if not sign}

    def refuse(self, today: SecretDay, order: Order, why: str) -> None:
        self.refusals.append(refusal_flag(today.state, order, why))
