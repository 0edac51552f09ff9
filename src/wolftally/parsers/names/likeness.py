"""The ways in which players shorten and mangle a name."""

import re
from collections.abc import Callable
from functools import cache, lru_cache
from itertools import accumulate, groupby

from msgspec import Struct

from ...data.names import loose_key, unaccented

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+|[^\W\d_A-Za-z]+")
_DIGITS_AS_LETTERS = str.maketrans("013457", "oieast")
_VOWELS = re.compile("[aeiouy]")
_PET_ENDING = re.compile("(?:ie|e?y|ster|kins)$")
_REPEATS = re.compile(r"(.)\1+")
SMALL_WORDS = frozenset(
    {"the", "a", "an", "of", "and", "to", "in", "is", "for", "mr", "mrs", "ms", "dr", "that", "this", "one"}
    | {"guy", "you", "all", "not", "no", "my", "it", "he", "she"}
)


class Spelling(Struct, frozen=True, gc=False):
    """A name with its accents, letter case and punctuation taken off."""

    words: tuple[str, ...]
    whole: str
    letters: str  # without digits
    unstretched: str  # with no letter twice in a row either

    def clues(self) -> set[str]:
        """Its initials and runs of three letters. Names that share none of them need not be compared."""
        letters = self.letters
        return {word[0] for word in self.words} | {letters[i : i + 3] for i in range(len(letters) - 2)}


@lru_cache(maxsize=8192)
def spell(name: str) -> Spelling:
    text = unaccented(name).replace("'", "").replace("’", "")
    words, whole = tuple([word.casefold() for word in _WORD.findall(text)]), loose_key(name)
    letters = whole if whole.isalpha() else "".join([word for word in words if not word.isdigit()])
    unstretched = "".join([letter for letter, _ in groupby(letters)])
    return Spelling(words, whole, letters, unstretched)


@cache
def _distance() -> Callable[[str, str], int]:
    from rapidfuzz.distance import OSA

    return OSA.distance


def _without_digits(typed: Spelling, name: Spelling) -> bool:
    return typed.whole in (name.letters, name.whole.translate(_DIGITS_AS_LETTERS))


def _start(typed: Spelling, name: Spelling) -> bool:
    return name.whole.startswith(typed.whole)


def _whole_words(typed: Spelling, name: Spelling) -> bool:
    if typed.whole not in name.whole:
        return False
    return any(typed.whole in accumulate(name.words[i:]) for i in range(1, len(name.words)))


def _initials(typed: Spelling, name: Spelling) -> bool:
    """The first letters of its words or capitals. Any but the first may be left out."""
    words = name.words[1:] if name.words[0] in SMALL_WORDS and typed.whole[0] != name.whole[0] else name.words
    if len(typed.whole) < 2 or not words or typed.whole[0] != words[0][0]:
        return False
    return _in_order(typed.whole, "".join([word if word.isdigit() else word[0] for word in words]))


def _in_order(some: str, letters: str) -> bool:
    rest = iter(letters)
    return all(letter in rest for letter in some)


def _inside(typed: Spelling, name: Spelling) -> bool:
    return len(typed.whole) > 2 and typed.whole in name.whole


def _starts_of_words(typed: Spelling, name: Spelling) -> bool:
    """A piece from the start of two or more words: "SilKing" for SilverBreamKing."""
    if len(name.words) < 2 or typed.whole[0] != name.whole[0]:
        return False
    reached = {0}
    for word in name.words:
        pieces = list(accumulate(word))
        reached |= {
            at + len(piece) for at in reached for piece in pieces if typed.whole.startswith(piece, at)
        }
    return len(typed.whole) > 2 and len(typed.whole) in reached


def _one_slip(typed: Spelling, name: Spelling) -> bool:
    if len(typed.whole) > 2 and typed.unstretched and typed.unstretched == name.unstretched:
        return True
    return max(len(typed.letters), len(name.letters)) > 3 and _within(1, typed.letters, name.letters)


def _misspelling(typed: Spelling, name: Spelling) -> bool:
    shorter, longer = sorted((len(typed.letters), len(name.letters)))
    return longer > 5 and _within((shorter + longer) // 6, typed.letters, name.letters)


def _within(slips: int, a: str, b: str) -> bool:
    return abs(len(a) - len(b)) <= slips and _distance()(a, b) <= slips


def _same_consonants(typed: Spelling, name: Spelling) -> bool:
    """Spelt by ear: "Steckalbock" for stickleback."""
    consonants = _VOWELS.sub("", typed.unstretched)
    return len(consonants) > 3 and consonants == _VOWELS.sub("", name.unstretched)


def _misspelt_part(typed: Spelling, name: Spelling) -> bool:
    stump = typed.unstretched
    if len(stump) < 3:
        return False
    for word in name.words:
        if word[0] == stump[0]:
            part = _REPEATS.sub(r"\1", name.letters[name.letters.find(word) :])
            slips = 0 if len(stump) < 4 else 1 if len(stump) < 8 else 2
            if any(_within(slips, stump, part[: len(stump) + more]) for more in (0, 1, -1)):
                return True
    return False


def _syllables(typed: Spelling, name: Spelling) -> bool:
    """Letters of the name in order, from its first: "STB" for stickleback."""
    if len(typed.whole) > 5 or typed.whole[0] != name.whole[0]:
        return False
    if len(typed.whole) > 3 and sum(c in "aeiou" for c in typed.whole[1:]) > 1:
        return False
    return _in_order(typed.whole, name.whole)


def _rearranged(typed: Spelling, name: Spelling) -> bool:
    if len(typed.letters) < 6:
        return False
    same_length = len(typed.letters) == len(name.letters)
    return typed.letters[::-1] in name.letters or (
        same_length and sorted(typed.letters) == sorted(name.letters)
    )


def _same_start(typed: Spelling, name: Spelling) -> bool:
    """It starts right and ends in a pun, a pet name or a slip: "Stickybuns" for stickleback."""
    if len(typed.letters) == len(name.letters) == 3:
        return typed.letters[:2] == name.letters[:2]
    if len(name.letters) <= 3 or name.words[0] in SMALL_WORDS:
        return False
    return typed.letters[:4] == name.letters[:4]


def _same_first_syllable(typed: Spelling, name: Spelling) -> bool:
    """The last resort. A shared first word won't do, as it is often a title."""
    if name.words[0] in SMALL_WORDS or len(typed.words) > 2 or len(typed.words[0]) < 4:
        return False
    return typed.letters[:3] == name.letters[:3]


def _pet_name(typed: Spelling, name: Spelling) -> bool:
    """Its first or last syllable with a fond ending: "Backy" for stickleback."""
    stem = _PET_ENDING.sub("", typed.unstretched)
    fond = stem != typed.unstretched and len(stem) > 2
    return fond and (name.unstretched.startswith(stem) or name.unstretched.endswith(stem))


Strategy = tuple[str, Callable[[Spelling, Spelling], bool]]
# The strategies of one step are equally good, so a name that fits two players there is ambiguous.
Step = tuple[Strategy, ...]

PLAIN: tuple[Step, ...] = (
    (("digits left off", _without_digits),),
    (("start of the name", _start), ("word of the name", _whole_words), ("initials", _initials)),
)
CLOSE: tuple[Step, ...] = (
    (("part of the name", _inside), ("one letter wrong", _one_slip), ("starts of words", _starts_of_words)),
)
# The only strategies tried on a single letter, or on an everyday word such as "is".
TERSE: tuple[Step, ...] = ((("digits left off", _without_digits), ("initials", _initials)),)
MISSPELT: tuple[Step, ...] = ((("misspelling", _misspelling),),)
LOOSE: tuple[Step, ...] = (
    (("same consonants", _same_consonants),),
    (("misspelt part of the name", _misspelt_part),),
    (("initials of syllables", _syllables),),
    (("letters rearranged", _rearranged), ("same start", _same_start), ("pet name", _pet_name)),
    (("same first syllable", _same_first_syllable),),
)
