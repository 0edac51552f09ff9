"""Guesses what a GM's words are about when they fit no set form.

The model is a logistic regression over words and pairs of words. benchmarks/fit_topics.py fits its weights.
A guess never changes the count by itself: it decides which questions the GM is asked.
"""

import re
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import pairwise
from math import exp, sqrt
from pathlib import Path

import msgspec

from ..negation import NEGATION

WEIGHTS_FILE = Path(__file__).with_name("topic_weights.json")
NAME = "NAME"  # stands for any player's name in the text that is scored
_WORD = re.compile(r"[^\W\d_]+(?:'[a-z]+)?|\d+|\?")
_DENIAL = re.compile(rf"{NEGATION}|no")
_DENIED = 4  # words from a denial on that it may apply to
_FEWEST_FEATURES = 12  # a text with fewer is too short to be sure of
_STEM = 4  # letters
_PASSAGE = 60  # words that are scored together, which is about the longest post that was fitted
TOPICS = ("aside", "close", "deadline", "death", "end", "none", "open", "quiet", "reset", "sub", "undo")

TopicWeights = Mapping[str, Sequence[int]]  # each feature's weight for each of TOPICS, in tenths


@cache
def fitted_weights() -> TopicWeights:
    return msgspec.json.decode(WEIGHTS_FILE.read_bytes(), type=dict[str, list[int]])


def features_of(text: str) -> dict[str, float]:
    """Return the text's words, stems and pairs of words, scaled so that a long text counts for no more."""
    typed = _WORD.findall(text.replace("’", "'"))
    words = [word if word == NAME else "0" if word.isdecimal() else word.lower() for word in typed]
    found = {*words, *(f"{word[:_STEM]}-" for word in words), *map(" ".join, pairwise(words))}
    denials = (place for place, word in enumerate(words) if _DENIAL.fullmatch(word))
    found |= {f"not {word[:_STEM]}-" for place in denials for word in words[place + 1 : place + _DENIED]}
    return dict.fromkeys(sorted(found), 1 / sqrt(max(len(found), _FEWEST_FEATURES))) | {"": 1}


def chances_of(text: str, weights: TopicWeights | None = None) -> dict[str, float]:
    """Return the chance of each topic. In a long text, it is that of the passage where it is highest."""
    weights, words = weights or fitted_weights(), text.split()
    chances = dict.fromkeys(TOPICS, 0.0)
    for start in range(0, len(words), _PASSAGE):
        features = features_of(" ".join(words[start : start + _PASSAGE]))
        rows = [(value / 10, weights[feature]) for feature, value in features.items() if feature in weights]
        odds = [exp(sum(value * row[place] for value, row in rows)) for place in range(len(TOPICS))]
        chances = {
            topic: max(chances[topic], own / sum(odds)) for topic, own in zip(TOPICS, odds, strict=True)
        }
    return chances
