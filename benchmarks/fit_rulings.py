"""Fits the weights that notice a ruling in a GM's words, and cross-validates them. Needs numpy.

usage: python benchmarks/fit_rulings.py [--write]

The lines of gm_rulings.tsv are model-written and model-labelled. Those labelled "none" use a ruling's words
and change nothing. The posts of gm_posts.tsv are added as further examples of what is no ruling.
"""

from collections import defaultdict
from pathlib import Path

from fitting import FOLDS, fit, folds, main, read_posts

from wolftally.parsers.statements.rulings import LABELS, WEIGHTS_FILE, chance_of_a_ruling
from wolftally.parsers.word_model import features_of

CHANCES = 0.1, 0.6, 0.95  # those at which counters/gm/rulings_in_prose.py asks


def read_samples():
    """Return each sample's kind and text."""
    own = read_posts(Path(__file__).with_name("gm_rulings.tsv"))
    others = read_posts(Path(__file__).with_name("gm_posts.tsv"))
    return [("ruling" if label == "ruling" else "like a ruling", text) for label, text in own] + [
        ("chat" if label == "none" else "other news", text) for label, text in others
    ]


def fit_rulings(samples):
    found = [("ruling" if kind == "ruling" else "none", features_of(text)) for kind, text in samples]
    return fit(found, LABELS, favours_the_rare=True)


def report(samples):
    """Print how often text that the weights have not seen is taken for a ruling."""
    chances = defaultdict(list)
    for fitted, held_out in folds(samples):
        weights = fit_rulings(fitted)
        for kind, text in held_out:
            chances[kind].append(chance_of_a_ruling(text, weights))
    print(f"{len(samples):,} samples, {FOLDS} folds. Percent with a chance of at least {CHANCES}:")
    for kind, own in chances.items():
        shares = (100 * sum(chance >= least for chance in own) / len(own) for least in CHANCES)
        print(f"  {kind}: {' / '.join(f'{share:.0f}' for share in shares)}")


if __name__ == "__main__":
    main(__doc__, read_samples(), fit_rulings, report, WEIGHTS_FILE)
