"""A logistic regression over words and pairs of words, for words that no set form accounts for.

The scripts in benchmarks/ fit its weights, for GMs' news, for sign-ups and for remarks beside an order.
"""

import re
from collections.abc import Collection, Mapping, Sequence
from functools import cache
from itertools import pairwise
from math import exp, sqrt
from pathlib import Path

import msgspec

from .negation import NEGATION

NAME = "NAME"  # stands for any player's name in the text that is scored
_WORD = re.compile(r"[^\W\d_]+(?:'[a-z]+)?|\d+|\?")
_DENIAL = re.compile(rf"{NEGATION}|no")
_DENIED = 4  # words from a denial on that it may apply to
_FEWEST_FEATURES = 12  # a text with fewer is too short to be sure of
_STEM = _RUN = 4  # letters
_RUN_WORTH = 0.7

Weights = Mapping[str, Sequence[int]]  # each feature's weight for each label, in tenths


@cache
def load_weights(path: Path) -> Weights:
    return msgspec.json.decode(path.read_bytes(), type=dict[str, list[int]])


def words_in(text: str) -> list[str]:
    typed = _WORD.findall(text.replace("’", "'"))
    return [word if word == NAME else "0" if word.isdecimal() else word.lower() for word in typed]


def scaled(features: Collection[str], worth: float = 1) -> dict[str, float]:
    """Return the features with values such that many of them count for no more than few."""
    return dict.fromkeys(sorted(features), worth / sqrt(max(len(features), _FEWEST_FEATURES)))


def features_of(text: str) -> dict[str, float]:
    """Return the text's words, stems and pairs of words, and the feature "" that every text has."""
    words = words_in(text)
    found = {*words, *(f"{word[:_STEM]}-" for word in words), *map(" ".join, pairwise(words))}
    denials = (place for place, word in enumerate(words) if _DENIAL.fullmatch(word))
    found |= {f"not {word[:_STEM]}-" for place in denials for word in words[place + 1 : place + _DENIED]}
    return scaled(found) | {"": 1}


def letter_runs(text: str) -> dict[str, float]:
    """Return the runs of letters in the text's words as features, so that a misspelt word is still known."""
    words = (f"<{word}>" for word in words_in(text))
    runs = {f"run:{word[start : start + _RUN]}" for word in words for start in range(len(word) - _RUN + 1)}
    return scaled(runs, _RUN_WORTH)


def label_chances(features: Mapping[str, float], weights: Weights, labels: Sequence[str]) -> dict[str, float]:
    rows = [(value / 10, weights[feature]) for feature, value in features.items() if feature in weights]
    odds = [exp(sum(value * row[place] for value, row in rows)) for place in range(len(labels))]
    return {label: own / sum(odds) for label, own in zip(labels, odds, strict=True)}
