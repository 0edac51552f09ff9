"""Guesses whether a remark beside an order bears on it, as "still deciding" does and "good luck" does not.

benchmarks/fit_remarks.py fits the weights.
"""

from pathlib import Path
from typing import Literal

from ..word_model import Weights, features_of, label_chances, letter_runs, load_weights

WEIGHTS_FILE = Path(__file__).with_name("remark_weights.json")
LABELS = ("bears", "chat")

# Where a remark stands: before the order, in the rest of the order's sentence, or in a later sentence.
Position = Literal["before", "same", "later"]
# Above this chance that a remark bears on the order, the order is unsure.
_MOST_CHANCE: dict[Position, float] = {"before": 0.75, "same": 0.1, "later": 0.5}


def features_of_remark(words: str, position: Position) -> dict[str, float]:
    """Return the remark's features. Its position is given as a word before it, and "stop" marks its end."""
    return features_of(f"{position}mark {words} stop") | letter_runs(words)


def may_bear_on_the_order(words: str, position: Position, weights: Weights | None = None) -> bool:
    chances = label_chances(
        features_of_remark(words, position), weights or load_weights(WEIGHTS_FILE), LABELS
    )
    return chances["bears"] > _MOST_CHANCE[position]
