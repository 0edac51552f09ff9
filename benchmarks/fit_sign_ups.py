"""Fits the weights that read a post in a sign-up thread, and cross-validates them. Needs numpy.

usage: python benchmarks/fit_sign_ups.py [--write]

The posts in sign_up_posts.tsv are model-written and model-labelled. About a third have the
words of one label and mean another.
"""

from collections import Counter
from pathlib import Path

from fitting import FOLDS, fit, folds, main, read_posts

from wolftally.parsers.sign_ups.chances import LABELS, WEIGHTS_FILE, chances_of_post, features_of_post
from wolftally.parsers.sign_ups.forms import read_sign_up
from wolftally.parsers.sign_ups.place import Place

POSTS_FILE = Path(__file__).with_name("sign_up_posts.tsv")


def fit_sign_ups(posts):
    found = [(label, features_of_post(text, read_sign_up([text]))) for label, text in posts]
    return fit(found, LABELS, favours_the_rare=False)


def report(posts):
    """Print what becomes of posts that the weights have not seen, from a newcomer and from a player."""
    authors = {"newcomer": Place(), "player": Place("in")}
    verdicts = {author: Counter() for author in authors}
    for fitted, held_out in folds(posts):
        weights = fit_sign_ups(fitted)
        for label, text in held_out:
            chances = chances_of_post(text, read_sign_up([text]), weights)
            for author, before in authors.items():
                read, meant = before.after(chances), before.after({label: 1})
                is_right = meant.is_sure and (read.stance == "in") == (meant.stance == "in")
                verdicts[author]["asks" if not read.is_sure else "right" if is_right else "wrong"] += 1
    print(f"{len(posts):,} posts, {FOLDS} folds. Percent right / asks / wrong without asking:")
    for author, seen in verdicts.items():
        shares = (f"{100 * seen[verdict] / len(posts):.1f}" for verdict in ("right", "asks", "wrong"))
        print(f"  From a {author}: {' / '.join(shares)}")


if __name__ == "__main__":
    main(__doc__, read_posts(POSTS_FILE), fit_sign_ups, report, WEIGHTS_FILE)
