"""Weighs all the words of a post in a sign-up thread, as people have endless ways to join and to leave.

benchmarks/fit_sign_ups.py fits the weights. The set form that a post holds is one of its features.
"""

import re
from collections.abc import Mapping
from pathlib import Path

from ..word_model import Weights, features_of, label_chances, letter_runs, load_weights, scaled, words_in
from . import cues
from .forms import SignUp, clauses_of, is_only_a_form

WEIGHTS_FILE = Path(__file__).with_name("weights.json")
# "chat" says nothing of its author's place, "watch" asks only to spectate, and "maybe" leaves the place open.
LABELS = ("chat", "in", "maybe", "out", "sub", "watch")
_LONGEST_POST = 60  # words; the weights were fitted on shorter posts
_LONGEST_REPLY = 3  # words; so short a post may be the answer to anything
_COMMAND_MARK = re.compile(r"(?<![\w/])(?:/|##)(?=\w)")
_LAST_CLAUSE_WORTH = _FORM_WORTH = 0.5  # how much these features count, where the post's words count 1

Chances = Mapping[str, float]  # by label


def features_of_post(text: str, form: SignUp | None) -> dict[str, float]:
    """Return the post's features. The words "start" and "stop" mark its first and last word."""
    text = _COMMAND_MARK.sub("slash ", text)
    last_clause = next(filter(None, map(words_in, reversed(clauses_of(text)))), [])
    return {
        **features_of(f"start {text} stop"),
        **scaled({f"last:{word}" for word in last_clause}, _LAST_CLAUSE_WORTH),
        **letter_runs(text),
        f"form:{form.stance}:{form.sure}" if form else "form:": _FORM_WORTH,
    }


def chances_of_post(text: str, form: SignUp | None, weights: Weights | None = None) -> Chances:
    """Return the chance of each label, given the post's set form. The text has NAME for people's names."""
    words = len(words_in(text))
    if not words:  # a raised hand or a picture
        return with_a_doubt({"chat": 1}, "in")
    if cues.is_only_courtesy(text):
        return with_a_doubt({"chat": 1}, "in") if cues.may_assent(text) else {"chat": 1}
    if words > _LONGEST_POST:
        return with_a_doubt({form.stance if form else "chat": 1})
    may_not_be_meant = cues.may_not_be_meant(text) or (
        cues.may_be_for_another(text) if form else cues.echoes_another_post(text)
    )
    if form and form.sure and is_only_a_form(text) and not may_not_be_meant:
        return {form.stance: 1}
    chances = label_chances(features_of_post(text, form), weights or load_weights(WEIGHTS_FILE), LABELS)
    contradicts_the_form = form and (form.stance == "in") != (chances["in"] > 1 / 2)
    only_asks_to_leave = form and form.stance != "in" and words <= _LONGEST_REPLY and text.endswith("?")
    if contradicts_the_form or only_asks_to_leave or may_not_be_meant:
        return with_a_doubt(chances)
    if form:
        return chances
    if words <= _LONGEST_REPLY and chances["chat"] < 1 / 2:
        return with_a_doubt(chances, "chat")
    if cues.ASKS_TO_LEAVE.search(text):
        return with_a_doubt(chances, "out")
    return with_a_doubt(chances, "in") if cues.ASKS_TO_JOIN.search(text) else chances


def with_a_doubt(chances: Chances, label: str = "maybe") -> Chances:
    """Return the chances with a fifth of each given to that label, so that no other reading is sure."""
    return {each: chances.get(each, 0) * 4 / 5 + (each == label) / 5 for each in LABELS}


def is_a_known_word(word: str) -> bool:
    """Whether the weights know the word, which then must not be taken for someone's name."""
    return word.lower() in load_weights(WEIGHTS_FILE)
