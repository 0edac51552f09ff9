"""Guesses whether a GM's words change how the day is decided, as "Rudd is immune today" does.

benchmarks/fit_rulings.py fits the weights. A guess never changes the count: it only makes a question.
"""

from collections.abc import Sequence
from pathlib import Path

from ...data.statements import PossibleRuling
from ..tallies.listing import Directory
from ..word_model import Weights, features_of, label_chances, load_weights
from .sentences import nameless, shortened

WEIGHTS_FILE = Path(__file__).with_name("ruling_weights.json")
LABELS = ("none", "ruling")
_MOST_SENTENCES = 60  # of one post; a longer one is scored by its start and its end
_FEW_SENTENCES = 3  # a post of no more than these is also scored whole


def chance_of_a_ruling(text: str, weights: Weights | None = None) -> float:
    return label_chances(features_of(text), weights or load_weights(WEIGHTS_FILE), LABELS)["ruling"]


def likeliest_ruling(sentences: Sequence[str], directory: Directory) -> PossibleRuling:
    """Return the part of a post that is most like a ruling."""
    half = _MOST_SENTENCES // 2
    parts = [*sentences[:half], *sentences[half:][-half:]]
    if 1 < len(parts) <= _FEW_SENTENCES:
        parts.append(" ".join(parts))
    scored = ((chance_of_a_ruling(nameless(part, directory)), part) for part in parts)
    chance, text = max(scored, default=(0, ""))
    return PossibleRuling(shortened(text), chance)
