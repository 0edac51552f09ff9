"""Fits the weights that guess the topic of a GM's loose words, and cross-validates them. Needs numpy.

usage: python benchmarks/fit_topics.py [--write]

The posts in gm_posts.tsv are model-written and model-labelled. Besides the kinds of news, a post can be
"undo", which takes back the GM's last post; "quiet", which tells of a night with no death; "aside", which
only sounds like news; or "none", which is chat.
"""

import argparse
from pathlib import Path

from fitting import fit, read_posts, write_weights

from wolftally.data.statements import LooseWords
from wolftally.parsers.statements.topics import TOPICS, WEIGHTS_FILE, chances_of
from wolftally.parsers.word_model import features_of

POSTS_FILE = Path(__file__).with_name("gm_posts.tsv")
FOLDS = 5
TESTS = LooseWords.may_tell_of, LooseWords.surely_tells_of
NO_NEWS = ("none", "aside")


def fit_topics(posts):
    return fit([(topic, features_of(text)) for topic, text in posts], TOPICS, favours_the_rare=True)


def report(posts):
    """Print how often each topic is suggested by posts that the weights have not seen."""
    guesses = []
    for fold in range(FOLDS):
        weights = fit_topics([post for place, post in enumerate(posts) if place % FOLDS != fold])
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
        write_weights(WEIGHTS_FILE, fit_topics(read_posts(POSTS_FILE)))
    else:
        report(read_posts(POSTS_FILE))
