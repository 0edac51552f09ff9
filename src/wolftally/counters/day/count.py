"""One day from dawn to dusk, and what it leaves in the state."""

from collections.abc import Mapping

from msgspec import Struct
from msgspec.structs import replace

from ...data.gamefile.keys import Key
from ...data.speech import Names, Said
from ...data.tally import Status
from ..state import Fate, State
from ..timeline import Day
from .doubts import Doubts, weigh_doubts
from .judge import Voting, judge_day
from .outcome import decide, stand
from .public_day import PublicDay
from .rules import role_powers
from .rules.rulings import find_rulings
from .secret_day import Outcome, SecretDay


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
