"""Fits the weights of the model in wolftally.parsers.word_model, and writes them. Needs numpy."""

import argparse
import json
import re
from collections import Counter

import numpy as np

from wolftally.parsers.word_model import NAME

FOLDS = 5
STEPS = 300
STEP_SIZE = 12
MOMENTUM = 0.9
SHRINKAGE = 2e-5  # how hard each weight is pulled to zero
FEWEST_USES = 3  # a feature that fewer posts have gets no weight


def read_posts(path):
    """Return each line's label and text, with a mark in place of the four names that the files use."""
    rows = (line.split("\t") for line in path.read_text("utf-8").splitlines())
    return [(label, re.sub(r"(?i)\b(?:pike|rudd|tench|sedge)", NAME, text)) for label, text in rows]


def fit(posts, labels, *, favours_the_rare):
    """Gradient descent on the mean log loss. It starts from zero, so every run gives the same weights.

    Each post is a label and its features. With `favours_the_rare`, a post with a rare label counts for more.
    """
    found = [features for _, features in posts]
    uses = Counter(feature for each in found for feature in each)
    features = sorted(feature for feature, count in uses.items() if count >= FEWEST_USES)
    # A rare feature is scaled up, so that it is pulled less hard to zero.
    rarity = np.log(len(posts) / np.array([uses[feature] for feature in features], np.float32)) / 4 + 0.25
    rows = np.array([[each.get(feature, 0) for feature in features] for each in found], np.float32) * rarity
    right = np.array([[label == each for each in labels] for label, _ in posts], np.float32)
    worth = right @ (right.mean(0)[:, None] * len(labels)) ** (-0.5 if favours_the_rare else 0)
    weights = np.zeros((len(features), len(labels)), np.float32)
    step = np.zeros_like(weights)
    for _ in range(STEPS):
        odds = np.exp(rows @ weights)
        slope = (
            rows.T @ (worth * (odds / odds.sum(1, keepdims=True) - right)) / len(rows) + SHRINKAGE * weights
        )
        step = MOMENTUM * step - STEP_SIZE * slope
        weights += step
    tenths = np.rint(10 * weights * rarity[:, None]).astype(int)
    return dict(zip(features, tenths.tolist(), strict=True))


def write_weights(path, weights):
    lines = (f"{json.dumps(key)}:{json.dumps(row, separators=',:')}" for key, row in weights.items())
    path.write_text("{\n" + ",\n".join(lines) + "\n}\n", "utf-8")


def folds(rows):
    """Yield the rows to fit on and the rows that are held out, for each fold."""
    for fold in range(FOLDS):
        yield [row for place, row in enumerate(rows) if place % FOLDS != fold], rows[fold::FOLDS]


def main(usage, rows, fit_rows, report, weights_file):
    """Print the report, or with --write fit on all the rows and replace the weights file."""
    parser = argparse.ArgumentParser(description=usage)
    parser.add_argument("--write", action="store_true", help="replace the weights that wolftally ships")
    if parser.parse_args().write:
        write_weights(weights_file, fit_rows(rows))
    else:
        report(rows)
