"""Guesses whether a GM's words change how the day is decided, as "Rudd is immune today" does.

benchmarks/fit_rulings.py fits the weights. A guess never changes the count: it only makes a question.
"""

from collections.abc import Sequence
from pathlib import Path

from ...data.statements import PossibleRuling
from ..tallies.listing import Directory
from ..word_model import Weights, features_of, label_chances, load_weights
from .called_off import may_call_off_the_lynch
from .sentences import nameless, shortened

WEIGHTS_FILE = Path(__file__).with_name("ruling_weights.json")
LABELS = ("none", "ruling")
_CALLED_OFF = 0.7  # what words that call off the lynch add to the chance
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
    chance, text = max(((_chance(part, directory), part) for part in parts), default=(0, ""))
    return PossibleRuling(shortened(text), chance)


def _chance(text: str, directory: Directory) -> float:
    """Words that call off the lynch are the commonest ruling, so they don't rest on the weights alone."""
    chance = chance_of_a_ruling(nameless(text, directory))
    return min(1, chance + _CALLED_OFF) if may_call_off_the_lynch(text) else chance
