"""One day from dawn to dusk, and what it leaves in the state."""

from collections.abc import Mapping

from msgspec import Struct
from msgspec.structs import replace

from ...data.game import DayFacts
from ...data.gamefile.keys import Key
from ...data.results.tally import Status
from ...data.speech import Names, PlayersPost
from ...data.statements import GmPost
from ..gm.day_news import DayNews
from ..gm.questions import Question
from ..state import Fate, State
from ..timeline import Day
from .disputes import dispute, lynch_of_the_dead, tally_dispute, votes_after_hammer
from .doubts import Doubts, weigh_doubts
from .gm_result import Result, gms_result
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
    result: Result | None = None  # the GM's, where his posts give one
    by_votes: Outcome | None = None  # where that differs from what the votes give
    questions: tuple[Question, ...] = ()  # those that could change the lynch

    @property
    def confirmed(self) -> bool:
        """Whether the GM has given the result himself, in the thread or in the game file."""
        return self.result.stated if self.result else self.today.public.facts.lynched is not None

    @property
    def status(self) -> Status:
        if not self.outcome.closed:
            return "open"
        unsettled = (
            self.doubts.choices
            or self.questions
            or self.outcome.tie_awaits_gm
            or self.today.public.day.unread
        )
        return "needs-ruling" if unsettled else "final"


def dawn(
    state: State,
    day: Day,
    facts: DayFacts,
    names: Names,
    gm: Mapping[str, GmPost],
    taught: Mapping[str, str],
    rests_on: tuple[int, ...],
) -> PublicDay:
    """Apply the deaths and revivals that the GM lists, and set out what the players know."""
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
        gm=gm,
        taught=taught,
        facts=replace(facts, orders=()),
        alive=frozenset(state.alive),
        silenced=frozenset(state.silenced | set(facts.silenced)),
        missed=dict(state.missed),
        rests_on=rests_on,
        post=state.post,
    )


def read_day(public: PublicDay, said: Mapping[str, PlayersPost], file: str) -> Voting:
    key = Key(file) / "day" / public.day.number
    return judge_day(public, said, find_rulings(public.day, public.facts, said, key))


def has_closed(today: SecretDay) -> bool:
    return today.public.day.closed or (today.public.rules.hammer and stand(today, {}).hammer is not None)


def count_day(today: SecretDay, news: DayNews) -> Count:
    """Where the GM has another result than the votes give, the day follows him and needs a ruling."""
    public, outcome = today.public, decide(today, {})
    if not outcome.closed or public.day.is_lynchless:
        if outcome.closed:
            role_powers.brutalize(today, outcome)
        return Count(today, outcome, Doubts({}, {}))
    ruled = public.facts.lynched is not None
    result = None if ruled else gms_result(today, news, outcome)
    agrees = bool(result and result.stated and result.seats == outcome.lynched and not outcome.tie_awaits_gm)
    breaks_tie = bool(result and result.stated and outcome.tie_awaits_gm and result.seats <= outcome.tied)
    # The GM has read the same posts, but can't know what one said before an edit.
    doubts = weigh_doubts(today, outcome, only_edits=agrees or breaks_tie)
    question, by_votes = None, None
    if result and not agrees:
        if not breaks_tie:
            by_votes, question = outcome, dispute(public, result, outcome.lynched, tie_of(outcome))
        facts = replace(public.facts, lynched=tuple(sorted(result.seats)))
        outcome = decide(followed := replace(today, public=replace(public, facts=facts)), {})
        outcome.events = outcome.events if breaks_tie else []
        role_powers.brutalize(followed, outcome)
    else:
        if ruled:
            question = lynch_of_the_dead(public)
        elif not result:
            question = votes_after_hammer(today, outcome) or tally_dispute(today, news, outcome)
        # This may draw, so it is kept out of `decide`, which runs again for each doubt.
        role_powers.brutalize(today, outcome)
    return Count(today, outcome, doubts, result, by_votes, (question,) if question else ())


def tie_of(outcome: Outcome) -> set[str]:
    return outcome.tied if outcome.tie_awaits_gm else set()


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
    state.survivors |= {seat: why for seat, why in outcome.survivors.items() if seat in state.alive}
    state.died_by_day |= {(day.number, seat) for seat in died}
    state.missed = outcome.missed
    state.missed_by = {seat: state.name(seat) for seat in outcome.missed}
    state.votes[day.number] = outcome.votes
    state.spent |= outcome.spent
    state.silenced = set()
    state.effects = [effect for effect in state.effects if effect.lasting]
    if day.dead_time:
        state.post = day.dead_time[-1].number
