"""One day from dawn to dusk, and what it leaves in the state."""

from collections.abc import Mapping

from msgspec import Struct
from msgspec.structs import replace

from ...data.game import Order
from ...data.gamefile.keys import Key
from ...data.speech import Names, Said
from ...data.tally import Flag, Status
from ..books.index import day_books
from ..orders import admit
from ..state import Fate, State
from ..timeline import Day
from .doubts import Doubts, weigh_doubts
from .judge import Voting, judge_day
from .outcome import decide, stand
from .public_day import PublicDay
from .rules import house, role_powers
from .rules.rulings import find_rulings
from .secret_day import Outcome, SecretDay
from .weights import Weights


class Count(Struct, frozen=True):
    """A day counted with its secrets."""

    today: SecretDay
    outcome: Outcome
    doubts: Doubts

    @property
    def status(self) -> Status:
        if not self.outcome.closed:
            return "open"
        unsettled = self.doubts.choices or self.outcome.tie_awaits_gm or self.today.public.day.unread
        return "needs-ruling" if unsettled else "final"


def dawn(state: State, day: Day, names: Names, rests_on: tuple[int, ...]) -> PublicDay:
    """Apply the deaths and revivals that the GM lists, and set out what the players know."""
    facts = state.game.facts(day.number)
    if day.posts:
        state.post = day.posts[-1].number
    # A death after the last count waits until now, so that the player's night orders still ran.
    for death in state.game.facts(day.number - 1).deaths:
        if (day.number - 1, death.player) not in state.died_by_day:
            state.kill(death.player, Fate("gm", "night", day.number - 1))
    for seat in facts.dead:
        state.kill(seat, Fate("gm", "night", day.number - 1))
    for seat in facts.revived:
        state.revive(seat)
    state.missed = {seat: n for seat, n in state.missed.items() if state.missed_by[seat] == state.name(seat)}
    return PublicDay(
        day=day,
        rules=state.rules,
        roster=state.roster,
        names=names,
        facts=replace(facts, orders=()),
        alive=frozenset(state.alive),
        silenced=frozenset(state.silenced | set(facts.silenced)),
        missed=dict(state.missed),
        rests_on=rests_on,
        post=state.post,
    )


def read_day(public: PublicDay, said: Mapping[str, Said], file: str) -> Voting:
    key = Key(file) / "day" / public.day.number
    return judge_day(public, said, find_rulings(public.day, public.facts, said, key))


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


def has_closed(today: SecretDay) -> bool:
    return today.public.day.closed or (today.public.rules.hammer and stand(today, {}).hammer is not None)


def count_day(today: SecretDay) -> Count:
    outcome = decide(today, {})
    weighs = outcome.closed and not today.public.day.sham
    doubts = weigh_doubts(today, outcome) if weighs else Doubts({}, {})
    if outcome.closed:
        # This may draw, so it is kept out of `decide`, which runs again for each doubt.
        role_powers.brutalize(today, outcome)
    return Count(today, outcome, doubts)


def dusk(state: State, count: Count) -> None:
    public, outcome = count.today.public, count.outcome
    day, died = public.day, public.alive - outcome.standing.alive
    for cause, seats in (
        ("gm", died),
        ("lynch", outcome.lynched),
        ("brutal", outcome.also_dead),
        ("autolynch", outcome.autolynched),
    ):
        for seat in sorted(seats):
            state.kill(seat, Fate(cause, "day", day.number))
    state.died_by_day |= {(day.number, seat) for seat in died}
    state.missed = outcome.missed
    state.missed_by = {seat: state.name(seat) for seat in outcome.missed}
    state.votes[day.number] = outcome.votes
    state.spent |= outcome.spent
    state.silenced = set()
    state.effects = [effect for effect in state.effects if effect.lasting]
    if day.dead_time:
        state.post = day.dead_time[-1].number
