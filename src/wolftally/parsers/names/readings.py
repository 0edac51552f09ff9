"""Finds which of the words after "vote" may be the name, and which are a comment."""

import re
from collections.abc import Iterator
from itertools import islice

from ...data.names import loose_key
from .likeness import SMALL_WORDS, Likeness

LONGEST = 16  # the most words in a name
_FIRST_WORDS = 3  # how many leading words are tried together as a shortened name
_MOST_WORDS = 6  # how many words are tried one by one

_WORD_END = re.compile(r"(?<=\S)(?=\s|$)|(?<=\w)(?=[^\w\s])|(?<=[^\w\s])(?=[,.!?;])")
_COMMENT = re.compile(
    r"""(?<=\w{4})\.+\s | \.\. | -- | [,;!?] | [\[{|]/ | \s[(\[] | \s[-–—]\s
    | \s(?:because|since|for|as|until|again|please)\b | (?:['’]s|(?-i:(?<=[A-Z])s))?\s(?:slot|seat)\b""",
    re.I | re.X,
)
_IN_BRACKETS = re.compile(r"[(\[]([^()\[\]]+)[)\]]")
_BETWEEN_WORDS = re.compile(r"[\s/:_-]+")
_SOMEONE_ELSE = re.compile(
    r"\b(?:not|but|except|than|who|whoever|whichever|anyone|everyone|vs|\w+['’]s)\b", re.I
)


def before_comment(typed: str) -> str:
    comment = _COMMENT.search(typed, 1)
    return typed[: comment.start()] if comment else typed


def beginnings(typed: str) -> list[str]:
    """Return the text up to the end of each word, longest first."""
    return [typed[: end.start()] for end in islice(_WORD_END.finditer(typed), LONGEST)][::-1]


def readings(head: str) -> Iterator[tuple[str, Likeness]]:
    """Yield each stretch of `head` that may be the name, with evidence of what was left out to get it."""
    words = _BETWEEN_WORDS.split(head, _MOST_WORDS)
    points_elsewhere = len(words) > 1 and _SOMEONE_ELSE.search(head)
    yield head, {"words that point elsewhere": 1} if points_elsewhere else {}
    if head[:3].lower() == "the" and head[3:].strip():
        yield head[3:], {"without an article": 1}
    for count in range(1, min(len(words), _FIRST_WORDS + 1)):
        if _may_be_a_name(first := " ".join(words[:count])):
            yield first, {"words after it": 1}
    if points_elsewhere:
        return
    for word in words[1:_MOST_WORDS]:
        if _may_be_a_name(word):
            yield word, {"words before it": 1}


def last_resorts(typed: str) -> Iterator[tuple[str, Likeness]]:
    """Yield the text without its brackets, and then what they hold: either may be the name or a joke."""
    if aside := _IN_BRACKETS.search(typed):
        yield typed.replace(aside[0], ""), {"words after it": 1}
        if not _SOMEONE_ELSE.search(aside[1]):
            yield aside[1], {"words before it": 1}


def _may_be_a_name(text: str) -> bool:
    key = loose_key(text)
    return len(key) > 1 and key not in SMALL_WORDS
