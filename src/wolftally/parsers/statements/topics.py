"""Guesses what a GM's words are about when they fit no set form.

benchmarks/fit_topics.py fits the weights. A guess never changes the count by itself: it decides which
questions the GM is asked.
"""

from pathlib import Path

from ..word_model import Weights, features_of, label_chances, load_weights

WEIGHTS_FILE = Path(__file__).with_name("topic_weights.json")
_PASSAGE = 60  # words that are scored together, which is about the longest post that was fitted
TOPICS = ("aside", "close", "deadline", "death", "end", "none", "open", "quiet", "reset", "sub", "undo")


def is_a_known_word(word: str) -> bool:
    """Whether several of the sample posts have this word, as they have "Mafia" and "Sorry"."""
    return word.lower() in load_weights(WEIGHTS_FILE)


def chances_of(text: str, weights: Weights | None = None) -> dict[str, float]:
    """Return the chance of each topic. In a long text, it is that of the passage where it is highest."""
    weights, words = weights or load_weights(WEIGHTS_FILE), text.split()
    chances = dict.fromkeys(TOPICS, 0.0)
    for start in range(0, len(words), _PASSAGE):
        own = label_chances(features_of(" ".join(words[start : start + _PASSAGE])), weights, TOPICS)
        chances = {topic: max(chances[topic], own[topic]) for topic in TOPICS}
    return chances
