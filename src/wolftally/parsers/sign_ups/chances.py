"""Weighs all the words of a post in a sign-up thread, as people have endless ways to join and to leave.

benchmarks/fit_sign_ups.py fits the weights. The set form that a post holds is one of its features.
"""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from ..word_model import Weights, features_of, label_chances, letter_runs, load_weights, scaled, words_in
from .forms import SignUp, clauses_of, is_only_a_form

WEIGHTS_FILE = Path(__file__).with_name("weights.json")
# "chat" leaves its author's place as it was, and "maybe" leaves it open.
LABELS = ("chat", "in", "maybe", "out", "sub", "watch")
_LONGEST_POST = 60  # words; the weights were fitted on shorter posts
_COMMAND_MARK = re.compile(r"(?<![\w/])(?:/|##)(?=\w)")
# Weights for single words can't tell which part of a post is a joke, or is about another game.
_MAY_NOT_BE_MEANT = re.compile(r"\b(?:kidding|jok(?:e|ing)|j/?k|(?:other|wrong) (?:game|thread))\b", re.I)
_LAST_CLAUSE_WORTH = _FORM_WORTH = 0.5

Chances = Mapping[str, float]  # by label


def features_of_post(text: str, form: SignUp | None) -> dict[str, float]:
    text = _COMMAND_MARK.sub("slash ", text)
    last_clause = next(filter(None, map(words_in, reversed(clauses_of(text)))), [])
    return {
        **features_of(f"start {text} stop"),
        **scaled({f"last:{word}" for word in last_clause}, _LAST_CLAUSE_WORTH),
        **letter_runs(text),
        f"form:{form.stance}:{form.sure}" if form else "form:": _FORM_WORTH,
    }


def chances_of_post(lines: Sequence[str], form: SignUp | None, weights: Weights | None = None) -> Chances:
    """Return the chance of each label, given the post's set form. Names in the lines are replaced by NAME."""
    text = ". ".join(lines)
    if not words_in(text):
        return {"chat": 1}
    if len(text.split()) > _LONGEST_POST:
        return in_doubt(form.stance if form else "chat")
    if form and form.sure and is_only_a_form(text):
        return {form.stance: 1}
    chances = label_chances(features_of_post(text, form), weights or load_weights(WEIGHTS_FILE), LABELS)
    contradicts_the_form = form and (form.stance == "in") != (chances["in"] > 1 / 2)
    if contradicts_the_form or _MAY_NOT_BE_MEANT.search(text):
        return {label: (chance + (label == "maybe")) / 2 for label, chance in chances.items()}
    return chances


def in_doubt(label: str) -> Chances:
    """Return chances by which the label is the best guess, but is not sure."""
    return {label: 2 / 3, "maybe": 1 / 3}
