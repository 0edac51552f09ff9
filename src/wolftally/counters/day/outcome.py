"""Runs the day's rules in order, from the ballots to who is lynched."""

from collections import Counter

from ...data.speech import NO_LYNCH
from .ballots import Standing, play
from .rules import missed, role_powers, ties
from .rules.hammer import Hammer
from .secret_day import Outcome, SecretDay, Settled


def stand(today: SecretDay, settled: Settled) -> Standing:
    """Play the day's events, and return the votes that stand before any closing rule is applied."""
    hammers = today.public.rules.hammer and not today.public.day.is_lynchless
    return play(today.events, today.public.alive, Hammer(today.weights) if hammers else None, settled)


def decide(today: SecretDay, settled: Settled) -> Outcome:
    """Play the day as far as the lynch, reading each doubtful ballot as `settled` says."""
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
    holds_a_lynch = outcome.closed and not public.day.is_lynchless
    role_powers.cast_secret_votes(today, outcome)
    if outcome.closed:
        role_powers.kill_by_day(today, outcome)
    if holds_a_lynch:
        missed.count_misses(today, outcome)
    if outcome.closed and public.rules.autolynch_first:
        missed.autolynch_before_votes(today, outcome)
    role_powers.redirect_votes(today, outcome)
    role_powers.douse(today, outcome, settled)
    totals = outcome.weights.totals(outcome.votes)
    outcome.totals = Counter({on: n for on, n in totals.items() if on in outcome.alive or on == NO_LYNCH})
    if len(top := ties.highest(outcome.totals, outcome.weights)) > 1:
        outcome.tied = top
    if holds_a_lynch:
        ties.choose(today, outcome)
        role_powers.redirect_lynch(today, outcome)
    if outcome.closed:
        _apply_gm_verdict(today, outcome)
        if not public.rules.autolynch_first:
            missed.autolynch(today, outcome)
    return outcome


def _apply_gm_verdict(today: SecretDay, outcome: Outcome) -> None:
    """Replace the lynch with the one that the GM has ruled, if the two differ."""
    public = today.public
    if public.facts.lynched is not None and set(public.facts.lynched) != outcome.lynched:
        outcome.lynched, outcome.spent = set(public.facts.lynched), set()
        outcome.events = [f"The {public.rules.gm_word} ruled on the {public.rules.lynch_word}."]
