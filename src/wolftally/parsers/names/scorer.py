"""Weighs the evidence for each seat against the others, and against the name meaning none of them.

The model is a conditional logit. benchmarks/fit_names.py fits its weights.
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
SURE = 0.8  # the chance from which a reading is no doubt
SURE_IF_SHORTENED = 0.5  # the same, for a vote whose whole name is short for one player and no other
LIKELY = 0.5  # the chance from which text is taken for a name
LIKELY_IN_A_VOTE = 0.2  # lower, as the words after "vote" are nearly always a name
PLAUSIBLE = 0.1  # the chance from which a reading is offered to the GM
CLEAR_LEAD = 3  # how many times as likely as the next a reading must be, or else the name is ambiguous

_PLAIN_FITS = {"start of the name", "word of the name", "initials"}
_SHORTENINGS = {*_PLAIN_FITS, "digits left off", "start of a word", "initials of syllables"}
_LEFT_OUT = {"without an article", "words after it", "words before it"}
_CIRCUMSTANCES = {
    *("dead player", "earlier occupant", "later occupant", "digits left off", "whole name"),
    *_LEFT_OUT,
}

NameWeights = Mapping[str, float]


class Fit(Struct, frozen=True, gc=False):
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
    """Each seat by its best evidence, likeliest first. What the chances lack of 1 is that of nobody."""
    best: dict[str, tuple[float, Likeness]] = {}
    for seat, evidence in candidates:
        odds = exp(score(evidence, weights))
        if seat not in best or odds > best[seat][0]:
            best[seat] = odds, evidence
    total = 1 + sum(sorted(odds for odds, _ in best.values()))
    fits = [Fit(seat, odds / total, evidence) for seat, (odds, evidence) in best.items()]
    return sorted(fits, key=lambda fit: (-fit.chance, fit.seat))


def decide(fits: list[Fit], in_vote: bool) -> Match:
    """A sure, likely, ambiguous or unknown name."""
    if not fits or fits[0].chance < PLAUSIBLE:
        return Match(())
    best, somebody = fits[0], sum(fit.chance for fit in fits)
    if best.chance < (LIKELY_IN_A_VOTE if in_vote else LIKELY) and somebody < SURE:
        return Match((), guess=best.seat)
    how = _reason(best.evidence)
    rivals = [fit for fit in fits[1:] if fit.chance >= PLAUSIBLE or _as_plain(fit, best)]
    if any(fit.chance * CLEAR_LEAD > best.chance or _as_plain(fit, best) for fit in rivals):
        seats = tuple(sorted(fit.seat for fit in (best, *rivals)))
        living = [fit for fit in (best, *rivals) if "dead player" not in fit.evidence]
        if living == [best] and in_vote:  # a voter seldom means the dead, so this is no tie
            return Match((best.seat,), how, False, tuple(fit.seat for fit in rivals))
        return Match(seats, how, guess=best.seat if best.chance > fits[1].chance else None)
    shortened = in_vote and not rivals and how in _SHORTENINGS and _LEFT_OUT.isdisjoint(best.evidence)
    if best.chance >= (SURE_IF_SHORTENED if shortened else SURE):
        return Match((best.seat,), how, how in PLAIN_REASONS and "words before it" not in best.evidence)
    weak = 1 - somebody >= PLAUSIBLE or not rivals
    return Match((best.seat,), how, False, tuple(fit.seat for fit in rivals), weak)


def _as_plain(rival: Fit, best: Fit) -> bool:
    """Two names that both start with the typed one fit it equally, though one may be shorter."""
    ours, theirs = best.evidence.keys(), rival.evidence.keys()
    return bool(ours & _PLAIN_FITS and theirs & _PLAIN_FITS) and not (ours ^ theirs) & _CIRCUMSTANCES


def _reason(evidence: Likeness) -> str:
    if "words before it" in evidence:
        return "name among other words"
    return next((reason for reason in REASONS if reason in evidence), "similar spelling")
