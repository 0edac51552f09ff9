"""The forms in which names are compared: strictly as accounts, and loosely as people type them."""

import re
import unicodedata
from functools import lru_cache

# Seeded draws and archives depend on `name_key`, so the characters that it drops must never change.
_NOT_IN_KEYS = r"\xad\u200b-\u200f\u2060\ufeff"
# Those characters, and all other joiners, direction marks, variation selectors, tags and blank fillers.
_INVISIBLE = re.compile(
    rf"[{_NOT_IN_KEYS}\u034f\u061c\u115f\u1160\u17b4\u17b5\u180b-\u180f\u202a-\u202e\u2061-\u206f"
    r"\u2800\u3164\ufe00-\ufe0f\uffa0\U000e0000-\U000e0fff]"
)
# Letters that Unicode doesn't take apart into a base and an accent.
_PLAIN_LETTERS = str.maketrans(
    dict(zip("øØłŁđĐðÐı", "oOlLdDdDi", strict=True))
    | {"æ": "ae", "Æ": "Ae", "œ": "oe", "Œ": "Oe", "þ": "th", "Þ": "Th", "ß": "ss"}
)


@lru_cache(maxsize=4096)
def name_key(name: str) -> str:
    """Return a key that is equal for any two spellings of one forum account."""
    return " ".join(re.sub(f"[{_NOT_IN_KEYS}]", "", unicodedata.normalize("NFKC", name)).casefold().split())


@lru_cache(maxsize=8192)
def loose_key(name: str) -> str:
    """Return a key that ignores accents, letter case, spaces and punctuation."""
    return "".join(filter(str.isalnum, unaccented(name).casefold()))


def unaccented(text: str) -> str:
    parts = unicodedata.normalize("NFKD", visible(text)).translate(_PLAIN_LETTERS)
    return parts if parts.isascii() else "".join(c for c in parts if not unicodedata.combining(c))


def normalized(text: str) -> str:
    """Return the visible text in one spelling, with accents joined to their letters and ordinary spaces."""
    return unicodedata.normalize("NFKC", visible(text))


def visible(text: str) -> str:
    """Return the text without the characters that take no room on a screen."""
    return text if text.isascii() else _INVISIBLE.sub("", text)


def as_words(key: str) -> str:
    """Return the name of a role, an order or a setting as it reads in a sentence, such as "seer scan"."""
    return key.replace("-", " ").replace("_", " ")
