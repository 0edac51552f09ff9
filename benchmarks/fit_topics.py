"""Fits the weights that guess the topic of a GM's loose words, and cross-validates them. Needs numpy.

usage: python benchmarks/fit_topics.py [--write]

The posts in gm_posts.tsv are model-written and model-labelled. Besides the kinds of news, a post can be
"undo", which takes back the GM's last post; "quiet", which tells of a night with no death; "aside", which
only sounds like news; or "none", which is chat.
"""

from pathlib import Path

from fitting import FOLDS, fit, folds, main, read_posts

from wolftally.data.statements import LooseWords
from wolftally.parsers.statements.topics import TOPICS, WEIGHTS_FILE, chances_of
from wolftally.parsers.word_model import features_of

POSTS_FILE = Path(__file__).with_name("gm_posts.tsv")
TESTS = LooseWords.may_tell_of, LooseWords.surely_tells_of
NO_NEWS = ("none", "aside")


def fit_topics(posts):
    return fit([(topic, features_of(text)) for topic, text in posts], TOPICS, favours_the_rare=True)


def report(posts):
    """Print how often each topic is suggested by posts that the weights have not seen."""
    guesses = []
    for fitted, held_out in folds(posts):
        weights = fit_topics(fitted)
        guesses += [(topic, LooseWords(text, chances_of(text, weights))) for topic, text in held_out]
    print(f"{len(posts):,} posts, {FOLDS} folds. Percent of posts that may / surely tell of each topic:")
    for topic in sorted({*TOPICS} - {*NO_NEWS}):
        shares = []
        for label in (topic, *NO_NEWS):
            own = [words for each, words in guesses if each == label]
            may, surely = (sum(test(words, topic) for words in own) for test in TESTS)
            shares.append(f"{label} {100 * may / len(own):.0f} / {100 * surely / len(own):.0f}")
        print(f"  {topic}: {', '.join(shares)}")


if __name__ == "__main__":
    main(__doc__, read_posts(POSTS_FILE), fit_topics, report, WEIGHTS_FILE)
