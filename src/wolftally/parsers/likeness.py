"""The ways in which players shorten and mangle a name."""

import re
import unicodedata
from collections.abc import Callable
from functools import lru_cache

from msgspec import Struct

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+|[^\W\d_]+")
# Letters that Unicode doesn't take apart into a base and an accent.
_PLAIN_LETTERS = str.maketrans(
    {
        "ø": "o",
        "Ø": "O",
        "ł": "l",
        "Ł": "L",
        "đ": "d",
        "ð": "d",
        "þ": "th",
        "æ": "ae",
        "Æ": "Ae",
        "œ": "oe",
        "ı": "i",
    }
)
_LEET = str.maketrans("013457", "oieast")
_REPEATS = re.compile(r"(.)\1+")
_SMALL_WORDS = frozenset({"the", "a", "an", "of", "and", "to", "in", "mr", "mrs", "ms", "dr", "is", "for"})


class Spelling(Struct, frozen=True):
    """A name with its accents, letter case and punctuation taken off."""

    words: tuple[str, ...]
    whole: str
    letters: str


@lru_cache(maxsize=8192)
def spell(name: str) -> Spelling:
    if not name.isascii():
        parts = unicodedata.normalize("NFKD", name.translate(_PLAIN_LETTERS))
        name = "".join(c for c in parts if not unicodedata.combining(c))
    words = tuple(word.casefold() for word in _WORD.findall(name))
    return Spelling(words, "".join(words), "".join(word for word in words if not word.isdigit()))


def without_digits(typed: Spelling, name: Spelling) -> bool:
    return typed.whole in (name.letters, name.whole.translate(_LEET))


def start(typed: Spelling, name: Spelling) -> bool:
    return len(typed.whole) > 1 and name.whole.startswith(typed.whole) and typed.whole not in _SMALL_WORDS


def later_word(typed: Spelling, name: Spelling) -> bool:
    if typed.whole in _SMALL_WORDS or len(typed.whole) < 2:
        return False
    if len(typed.whole) == 2:
        return typed.whole in name.words
    return any("".join(name.words[i:]).startswith(typed.whole) for i in range(1, len(name.words)))


def initials(typed: Spelling, name: Spelling) -> bool:
    if len(typed.whole) < 2:
        return False
    forms = (
        [word if word.isdigit() else word[0] for word in name.words],
        [word[0] for word in name.words],
        [word[0] for word in name.words if not word.isdigit()],
        [word[0] for word in name.words if not word.isdigit() and word not in _SMALL_WORDS],
    )
    return any(typed.whole == "".join(form) for form in forms)


def inside(typed: Spelling, name: Spelling) -> bool:
    if typed.whole in _SMALL_WORDS:
        return False
    return len(typed.whole) > 2 and (typed.whole in name.whole or typed.whole in name.whole.translate(_LEET))


def _distance(a: str, b: str) -> int:
    from rapidfuzz.distance import OSA

    return OSA.distance(a, b)


def one_slip(typed: Spelling, name: Spelling) -> bool:
    if _REPEATS.sub(r"\1", typed.whole) == _REPEATS.sub(r"\1", name.letters):
        return True
    return (
        max(len(typed.whole), len(name.letters)) > 3
        and min(_distance(typed.whole, name.whole), _distance(typed.letters, name.letters)) <= 1
    )


def misspelling(typed: Spelling, name: Spelling) -> bool:
    length = max(len(typed.letters), len(name.letters))
    return length > 5 and _distance(typed.letters, name.letters) <= length // 3


def misspelt_part(typed: Spelling, name: Spelling) -> bool:
    stump = _REPEATS.sub(r"\1", typed.letters)
    for i in range(len(name.words)):
        part = _REPEATS.sub(r"\1", "".join(name.words[i:]))
        if len(stump) > 2 and part.startswith(stump):
            return True
        if len(stump) > 3 and part[0] == stump[0]:
            slips = 1 if len(stump) < 8 else 2
            if any(_distance(stump, part[: len(stump) + more]) <= slips for more in (-1, 0, 1)):
                return True
    return False


def syllables(typed: Spelling, name: Spelling) -> bool:
    """Letters of the name in order, from its first: "QF" for quillfeather."""
    if not 2 <= len(typed.whole) <= 5 or typed.whole in _SMALL_WORDS:
        return False
    if len(typed.whole) > 3 and sum(c in "aeiou" for c in typed.whole[1:]) > 1:
        return False
    rest = iter(name.whole)
    return typed.whole[0] == name.whole[:1] and all(c in rest for c in typed.whole)


def same_start(typed: Spelling, name: Spelling) -> bool:
    """It starts right and ends in a pun or a pet name: "Marmaduke" for Marmalade."""
    return len(name.letters) > 2 and typed.letters.startswith(name.letters[:4])


Strategy = tuple[str, Callable[[Spelling, Spelling], bool]]

# In order. The strategies of one step are equally good, so a name that fits two players there is ambiguous.
PLAIN: tuple[tuple[Strategy, ...], ...] = (
    (("digits left off", without_digits),),
    (("start of the name", start), ("part of the name", later_word), ("initials", initials)),
    (("misspelling", one_slip), ("part of the name", inside)),
)
LOOSE: tuple[tuple[Strategy, ...], ...] = (
    (("misspelling", misspelling),),
    (("misspelt part of the name", misspelt_part),),
    (("initials of syllables", syllables),),
    (("same start", same_start),),
)
