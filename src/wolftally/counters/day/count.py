"""Counts one day from dawn to dusk, and records its result in the game's state."""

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
    result: Result | None = None  # the GM's own result, where their posts give one
    by_votes: Outcome | None = None  # what the votes give, where the GM's result differs
    questions: tuple[Question, ...] = ()  # the questions whose answers could change the lynch

    @property
    def confirmed(self) -> bool:
        """Whether the GM has given the result outright, in the thread or in the game file."""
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


def open_day(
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
    # A death after the previous day's count waits until now, so that the player's night orders still ran.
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
    """Return the day's ballots, with the GM's rulings applied. `file` names the game file in errors."""
    key = Key(file) / "day" / public.day.number
    return judge_day(public, said, find_rulings(public.day, public.facts, said, key))


def has_closed(today: SecretDay) -> bool:
    return today.public.day.closed or (today.public.rules.hammer and stand(today, {}).hammer is not None)


def count_day(today: SecretDay, news: DayNews) -> Count:
    """Count the day. If the GM's result differs from the votes', the day follows the GM and needs a ruling.

    A Brutal's victim may take a draw, so `brutalize` runs here and not in `decide`, which runs again for
    each doubt.
    """
    public, outcome = today.public, decide(today, {})
    if not outcome.closed or public.day.is_lynchless:
        if outcome.closed:
            role_powers.brutalize(today, outcome)
        return Count(today, outcome, Doubts({}, {}))
    ruled = public.facts.lynched is not None
    result = None if ruled else gms_result(today, news, outcome)
    if result:
        return _count_with_gms_result(today, outcome, result)
    doubts = weigh_doubts(today, outcome)
    if ruled:
        question = lynch_of_the_dead(public)
    else:
        question = votes_after_hammer(today, outcome) or tally_dispute(today, news, outcome)
    role_powers.brutalize(today, outcome)
    return Count(today, outcome, doubts, questions=(question,) if question else ())


def _count_with_gms_result(today: SecretDay, by_votes: Outcome, result: Result) -> Count:
    """Finish the count of a day whose result the GM's posts give. `by_votes` is what the votes give."""
    public = today.public
    agrees = result.stated and result.seats == by_votes.lynched and not by_votes.tie_awaits_gm
    breaks_tie = result.stated and by_votes.tie_awaits_gm and result.seats <= by_votes.tied
    # The GM has read the same posts, but can't know what a post said before an edit.
    doubts = weigh_doubts(today, by_votes, only_edits=agrees or breaks_tie)
    if agrees:
        role_powers.brutalize(today, by_votes)
        return Count(today, by_votes, doubts, result)
    facts = replace(public.facts, lynched=tuple(sorted(result.seats)))
    as_ruled = replace(today, public=replace(public, facts=facts))
    outcome = decide(as_ruled, {})
    if breaks_tie:
        role_powers.brutalize(as_ruled, outcome)
        return Count(today, outcome, doubts, result)
    outcome.events = []
    role_powers.brutalize(as_ruled, outcome)
    question = dispute(public, result, by_votes.lynched, tie_of(by_votes))
    return Count(today, outcome, doubts, result, by_votes, (question,))


def tie_of(outcome: Outcome) -> set[str]:
    """Return the tied players, if it is for the GM to break the tie."""
    return outcome.tied if outcome.tie_awaits_gm else set()


def close_day(state: State, count: Count) -> None:
    """Record a closed day's deaths and votes in the state, and clear what lasted only for that day."""
    public, outcome = count.today.public, count.outcome
    day, died = public.day, public.alive - outcome.standing.alive
    for causes in (
        dict.fromkeys(died, "gm"),
        dict.fromkeys(outcome.lynched, "lynch"),
        {seat: outcome.causes.get(seat, "brutal") for seat in outcome.also_dead},
        dict.fromkeys(outcome.autolynched, "autolynch"),
    ):
        for seat, cause in sorted(causes.items()):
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
