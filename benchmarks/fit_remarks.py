"""Fits the weights that judge a remark beside an order, and cross-validates them. Needs numpy.

usage: python benchmarks/fit_remarks.py [--write]

The lines of order_remarks.tsv are model-written and model-labelled. In each, ORDER stands for the order.
"""

import re
from pathlib import Path

from fitting import FOLDS, fit, folds, main, read_posts

from wolftally.parsers.orders.remarks import LABELS, WEIGHTS_FILE, features_of_remark, may_bear_on_the_order

REMARKS_FILE = Path(__file__).with_name("order_remarks.tsv")


def read_remarks():
    """Return each remark's label, words and position. The longer side of ORDER gives the position."""
    remarks = []
    for label, text in read_posts(REMARKS_FILE):
        before, _, after = text.partition("ORDER")
        position = "same" if not re.match(r"\s*[.!;] ", after) else "later"
        has_more_before = len(before) > len(after)
        remarks.append((label, f"{before} {after}", "before" if has_more_before else position))
    return remarks


def fit_remarks(remarks):
    found = [(label, features_of_remark(words, position)) for label, words, position in remarks]
    return fit(found, LABELS, favours_the_rare=False)


def report(remarks):
    """Print how often a remark that the weights have not seen makes its order unsure."""
    verdicts = {}
    for fitted, held_out in folds(remarks):
        weights = fit_remarks(fitted)
        for label, words, position in held_out:
            verdicts.setdefault((position, label), []).append(may_bear_on_the_order(words, position, weights))
    print(f"{len(remarks):,} remarks, {FOLDS} folds. Percent that make the order unsure:")
    for (position, label), asked in sorted(verdicts.items()):
        print(f"  {position}, {label}: {100 * sum(asked) / len(asked):.0f}")


if __name__ == "__main__":
    main(__doc__, read_remarks(), fit_remarks, report, WEIGHTS_FILE)
