"""Turns the evidence about a typed name into a chance for each seat, and decides whom the name means.

Each seat is weighed against the others, and against the name meaning nobody. The model is a conditional
logit. benchmarks/fit_names.py fits its weights.
"""

import json
from collections.abc import Iterable, Mapping
from functools import cache
from itertools import repeat
from math import exp
from operator import mul
from pathlib import Path

from msgspec import Struct

from ...data.speech import Match
from .likeness import PLAIN_REASONS, REASONS, Likeness

WEIGHTS_FILE = Path(__file__).with_name("weights.json")
SURE = 0.8  # the lowest chance at which a reading raises no doubt
SURE_IF_SHORTENED = 0.5  # replaces SURE in a vote whose whole name is short for just one player
LIKELY = 0.5  # the lowest chance at which text is taken for a name
LIKELY_IN_A_VOTE = 0.2  # replaces LIKELY, as the words after "vote" are nearly always a name
PLAUSIBLE = 0.1  # the lowest chance at which a reading is offered to the GM
CLEAR_LEAD = 3  # a name is ambiguous unless its best reading is this many times as likely as the next

_PLAIN_FITS = {"start of the name", "word of the name", "initials"}
SHORTENINGS = {*_PLAIN_FITS, "digits left off", "start of a word", "initials of syllables"}
_WORDS_LEFT_OUT = {"without an article", "words after it", "words before it"}
_CIRCUMSTANCES = {
    *("dead player", "earlier occupant", "later occupant", "digits left off", "whole name"),
    *_WORDS_LEFT_OUT,
}

NameWeights = Mapping[str, float]


class Fit(Struct, frozen=True, gc=False):
    """How well a typed name fits one seat."""

    seat: str
    chance: float
    evidence: Likeness


@cache
def fitted_weights() -> NameWeights:
    weights: NameWeights = json.loads(WEIGHTS_FILE.read_bytes())
    return weights


def score(evidence: Likeness, weights: NameWeights) -> float:
    return float(sum(map(mul, map(weights.get, evidence, repeat(0)), evidence.values())))


def rank(candidates: Iterable[tuple[str, Likeness]], weights: NameWeights) -> list[Fit]:
    """Return each seat's fit by its best evidence, likeliest first.

    The chances add up to less than 1. The rest is the chance that the name means nobody.
    """
    best: dict[str, tuple[float, Likeness]] = {}
    for seat, evidence in candidates:
        odds = exp(score(evidence, weights))
        if seat not in best or odds > best[seat][0]:
            best[seat] = odds, evidence
    total = 1 + sum(sorted(odds for odds, _ in best.values()))
    fits = [Fit(seat, odds / total, evidence) for seat, (odds, evidence) in best.items()]
    return sorted(fits, key=lambda fit: (-fit.chance, fit.seat))


def decide(fits: list[Fit], in_vote: bool) -> Match:
    """Return the match that the ranked fits amount to: a sure, likely, ambiguous or unknown name."""
    if not fits or fits[0].chance < PLAUSIBLE:
        return Match(())
    best, chance_of_anybody = fits[0], sum(fit.chance for fit in fits)
    if best.chance < (LIKELY_IN_A_VOTE if in_vote else LIKELY) and chance_of_anybody < SURE:
        return Match((), guess=best.seat)
    how = _reason(best.evidence)
    rivals = [fit for fit in fits[1:] if fit.chance >= PLAUSIBLE or _fits_as_plainly(fit, best)]
    if any(fit.chance * CLEAR_LEAD > best.chance or _fits_as_plainly(fit, best) for fit in rivals):
        seats = tuple(sorted(fit.seat for fit in (best, *rivals)))
        living = [fit for fit in (best, *rivals) if "dead player" not in fit.evidence]
        if living == [best] and in_vote:  # a voter seldom means a dead player, so this is no tie
            return Match((best.seat,), how, plain=False, rivals=tuple(fit.seat for fit in rivals))
        return Match(seats, how, guess=best.seat if best.chance > fits[1].chance else None)
    is_shortened = in_vote and not rivals and how in SHORTENINGS and _WORDS_LEFT_OUT.isdisjoint(best.evidence)
    if best.chance >= (SURE_IF_SHORTENED if is_shortened else SURE):
        plain = how in PLAIN_REASONS and "words before it" not in best.evidence
        return Match((best.seat,), how, plain)
    weak = 1 - chance_of_anybody >= PLAUSIBLE or not rivals
    return Match((best.seat,), how, plain=False, rivals=tuple(fit.seat for fit in rivals), weak=weak)


def _fits_as_plainly(rival: Fit, best: Fit) -> bool:
    """Whether the typed name fits the rival as plainly as it fits the best seat, whatever their chances.

    Two names that both start with the typed name fit it equally, though one of them may be shorter.
    """
    for_best, for_rival = best.evidence.keys(), rival.evidence.keys()
    both_are_plain = bool(for_best & _PLAIN_FITS and for_rival & _PLAIN_FITS)
    return both_are_plain and _CIRCUMSTANCES.isdisjoint(for_best ^ for_rival)


def _reason(evidence: Likeness) -> str:
    if "words before it" in evidence:
        return "name among other words"
    return next((reason for reason in REASONS if reason in evidence), "similar spelling")
