"""Fits the weights that guess the topic of a GM's loose words, and cross-validates them. Needs numpy.

usage: python benchmarks/fit_topics.py [--write]

The posts in gm_posts.tsv are model-written and model-labelled. Besides the kinds of news, a post can be
"undo", which takes back the GM's last post; "quiet", which tells of a night with no death; "aside", which
only sounds like news; or "none", which is chat.
"""

import argparse
import json
import re
from collections import Counter
from pathlib import Path

import numpy as np

from wolftally.data.statements import LooseWords
from wolftally.parsers.statements.topics import NAME, TOPICS, WEIGHTS_FILE, chances_of, features_of

POSTS_FILE = Path(__file__).with_name("gm_posts.tsv")
FOLDS = 5
STEPS = 300
STEP_SIZE = 12
MOMENTUM = 0.9
SHRINKAGE = 2e-5  # how hard each weight is pulled to zero
FEWEST_USES = 3  # a feature that fewer posts have gets no weight
TESTS = LooseWords.may_tell_of, LooseWords.surely_tells_of
NO_NEWS = ("none", "aside")


def read_posts():
    rows = (line.split("\t") for line in POSTS_FILE.read_text("utf-8").splitlines())
    return [(topic, re.sub(r"(?i)\b(?:pike|rudd|tench|sedge)", NAME, text)) for topic, text in rows]


def fit(posts):
    """Gradient descent on the mean log loss. It starts from zero, so every run gives the same weights."""
    found = [features_of(text) for _, text in posts]
    uses = Counter(feature for each in found for feature in each)
    features = sorted(feature for feature, count in uses.items() if count >= FEWEST_USES)
    # A rare feature is scaled up, so that it is pulled less hard to zero.
    rarity = np.log(len(posts) / np.array([uses[feature] for feature in features], np.float32)) / 4 + 0.25
    rows = np.array([[each.get(feature, 0) for feature in features] for each in found], np.float32) * rarity
    right = np.array([[topic == each for each in TOPICS] for topic, _ in posts], np.float32)
    worth = right @ (right.mean(0)[:, None] * len(TOPICS)) ** -0.5  # a post on a rare topic counts for more
    weights = np.zeros((len(features), len(TOPICS)), np.float32)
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


def report(posts):
    """Print how often each topic is suggested by posts that the weights have not seen."""
    guesses = []
    for fold in range(FOLDS):
        weights = fit([post for place, post in enumerate(posts) if place % FOLDS != fold])
        guesses += [
            (topic, LooseWords(text, chances_of(text, weights))) for topic, text in posts[fold::FOLDS]
        ]
    print(f"{len(posts):,} posts, {FOLDS} folds. Percent of posts that may / surely tell of each topic:")
    for topic in sorted({*TOPICS} - {*NO_NEWS}):
        shares = []
        for label in (topic, *NO_NEWS):
            own = [words for each, words in guesses if each == label]
            may, surely = (sum(test(words, topic) for words in own) for test in TESTS)
            shares.append(f"{label} {100 * may / len(own):.0f} / {100 * surely / len(own):.0f}")
        print(f"  {topic}: {', '.join(shares)}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--write", action="store_true", help="replace the weights that wolftally ships")
    if parser.parse_args().write:
        lines = (
            f"{json.dumps(key)}:{json.dumps(row, separators=',:')}" for key, row in fit(read_posts()).items()
        )
        WEIGHTS_FILE.write_text("{\n" + ",\n".join(lines) + "\n}\n", "utf-8")
    else:
        report(read_posts())
