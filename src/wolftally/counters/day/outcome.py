"""The order of the day: from ballots to who is lynched."""

from collections import Counter
from collections.abc import Mapping

from ...data.speech import NO_LYNCH
from .ballots import Ballot, Choice, Standing, play
from .rules import brutal, degreaser, jarate, leader, missed, plotter, ties
from .rules.hammer import Hammer
from .secret_day import Outcome, SecretDay

Settled = Mapping[Ballot, Choice]


def stand(today: SecretDay, settled: Settled) -> Standing:
    hammers = today.public.rules.hammer and not today.public.day.sham
    return play(today.events, today.public.alive, Hammer(today.weights) if hammers else None, settled)


def decide(today: SecretDay, settled: Settled) -> Outcome:
    """The day as far as the lynch, with the doubts in `settled` settled that way."""
    public, standing = today.public, stand(today, settled)
    outcome = Outcome(
        standing,
        today.weights,
        closed=public.day.closed or standing.hammer is not None,
        votes=dict(standing.votes),
        alive=set(standing.alive),
        excused=standing.lapsed | today.absent,
        missed=dict(public.missed),
    )
    counts = outcome.closed and not public.day.sham
    plotter.cast_secret_votes(today, outcome)
    if counts:
        missed.count_misses(today, outcome)
    if outcome.closed and public.rules.autolynch_first:
        missed.autolynch_before_votes(today, outcome)
    degreaser.redirect(today, outcome)
    jarate.douse(today, outcome, settled)
    totals = outcome.weights.totals(outcome.votes)
    outcome.totals = Counter({on: n for on, n in totals.items() if on in outcome.alive or on == NO_LYNCH})
    if len(top := ties.highest(outcome.totals, outcome.weights)) > 1:
        outcome.tied = top
    if counts:
        ties.choose(today, outcome)
        leader.redirect_lynch(today, outcome)
    if outcome.closed:
        _last_word(today, outcome)
        if not public.rules.autolynch_first:
            missed.autolynch(today, outcome)
    return outcome


def finish(today: SecretDay, outcome: Outcome) -> None:
    """What follows from the lynch. It is kept out of `decide`, as it may draw."""
    brutal.brutalize(today, outcome)
    outcome.autolynched -= outcome.also_dead


def _last_word(today: SecretDay, outcome: Outcome) -> None:
    public = today.public
    if public.facts.lynched is not None and set(public.facts.lynched) != outcome.lynched:
        outcome.lynched, outcome.spent = set(public.facts.lynched), set()
        outcome.events = [f"The {public.rules.gm_word} ruled on the {public.rules.lynch_word}."]
