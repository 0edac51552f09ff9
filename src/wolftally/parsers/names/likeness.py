"""The evidence that a typed name is a shortened or mangled form of a player's."""

import re
from functools import cache, lru_cache
from itertools import accumulate, groupby
from types import ModuleType

from msgspec import Struct

from ...data.names import loose_key, unaccented

Likeness = dict[str, float]  # what was seen, and how much of it; the scorer has a weight for each

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+|[^\W\d_A-Za-z]+")
_DIGITS_AS_LETTERS = str.maketrans("013457", "oieast")
_NO_VOWELS = str.maketrans("", "", "aeiouy")
_TELLING = 6  # letters in common, past which more prove nothing more
_ABBREVIATION = 5  # letters at most
SMALL_WORDS = frozenset(
    {"the", "a", "an", "of", "and", "to", "in", "is", "for", "mr", "mrs", "ms", "dr", "that", "this", "one"}
    | {"guy", "you", "all", "not", "no", "my", "it", "he", "she", "i", "on", "so", "we", "be", "as", "at"}
)

# The evidence that can be given as the reason for a match, best first. Any reader can see the plain kinds.
PLAIN_REASONS = (
    *("whole name", "digits left off", "start of the name", "word of the name", "initials"),
    *("start of a word", "one letter wrong", "end of the name"),
)
REASONS = (
    *PLAIN_REASONS,
    *("part of the name", "some initials", "starts of words", "letters rearranged", "same consonants"),
    *("name inside a longer word", "initials of syllables", "letters left out"),
)


class Spelling(Struct, frozen=True, gc=False):
    """A name with its accents, letter case and punctuation taken off."""

    words: tuple[str, ...]
    whole: str
    letters: str  # without digits, if it has anything else
    unstretched: str  # with no letter twice in a row either
    consonants: str
    initials: str
    tails: tuple[str, ...]  # the name from each of its words on, but for small words
    runs: frozenset[str]  # of three letters
    capitals: bool
    spaces: int

    def clues(self) -> set[str]:
        """Spellings that share none of these are too unlike to be worth comparing."""
        short = len(self.letters) <= _ABBREVIATION
        return {*self.initials, *self.runs, self.letters[-2:] if short else "".join(sorted(self.letters))}


@lru_cache(maxsize=8192)
def spell(name: str) -> Spelling:
    text = unaccented(name).replace("'", "").replace("’", "")
    words, whole = tuple([word.casefold() for word in _WORD.findall(text)]), loose_key(name)
    letters = whole if whole.isalpha() else "".join([word for word in words if not word.isdigit()]) or whole
    unstretched = "".join([letter for letter, _ in groupby(letters)])
    return Spelling(
        words,
        whole,
        letters,
        unstretched,
        unstretched.translate(_NO_VOWELS),
        "".join([word if word.isdigit() else word[0] for word in words]),
        tuple(["".join(words[i:]) for i, word in enumerate(words) if word not in SMALL_WORDS]) or (whole,),
        frozenset([letters[i : i + 3] for i in range(len(letters) - 2)]),
        text.isupper(),
        text.strip().count(" "),
    )


def compare(typed: Spelling, name: Spelling) -> Likeness:
    """Neither may be empty."""
    seen: Likeness = {"any likeness": 1}
    if len(typed.whole) < 3:
        seen["one letter" if len(typed.whole) == 1 else "two letters"] = 1
    if typed.spaces >= len(name.words):
        seen["more words than the name"] = 1
    if typed.whole[0] in (name.whole[0], name.tails[0][0]):
        seen["same first letter"] = 1
    if typed.words[-1].isdigit() and typed.words[-1] in name.words:
        seen["same number"] = 1
    if typed.whole in name.whole:
        _as_part(typed, name, seen)
    elif len(typed.whole) > 1:
        _as_abbreviation(typed, name, seen)
    if len(typed.letters) > 2 and len(name.letters) > 1:
        _as_spelling(typed, name, seen)
    if typed.whole != name.whole and typed.whole in (name.letters, name.whole.translate(_DIGITS_AS_LETTERS)):
        seen["digits left off"] = 1
    return seen


def _as_part(typed: Spelling, name: Spelling, seen: Likeness) -> None:
    part = typed.whole
    seen["some part"] = 1
    if part == name.whole:
        seen["whole name"] = 1
    if name.whole.startswith(part):
        seen["start of the name"] = 1
        seen["start in one or two letters"] = len(part) < 3
    elif any(tail.startswith(part) for tail in name.tails):
        seen["start of a word"] = 1
    elif len(part) > 2:
        seen["end of the name" if name.letters.endswith(part) else "part of the name"] = 1
    if any(part in accumulate(name.words[i:]) for i in range(len(name.words))):
        seen["word of the name"] = 1
    if len(part) > 1 and part == name.initials:
        seen["initials"] = 1


def _as_abbreviation(typed: Spelling, name: Spelling, seen: Likeness) -> None:
    short = typed.whole
    if len(short) <= len(name.initials):
        if short in (name.initials, name.initials.rstrip("0123456789"), "".join([t[0] for t in name.tails])):
            seen["initials"] = 1
        elif _in_order(short, name.initials):
            seen["some initials"] = 1
        elif sorted(short) == sorted(name.initials):
            seen["letters rearranged"] = 1
    if not any(tail[0] == short[0] and _in_order(short, tail) for tail in (name.whole, *name.tails)):
        return
    if len(short) > 2 and _is_starts_of_words(short, name):
        seen["starts of words"] = 1
    # Where it is neither in capitals nor very short, vowels make it look like a word.
    spoken = len(short) > 2 and not typed.capitals and sum(map(short[1:].count, "aeiou")) > len(short) // 4
    if spoken or len(typed.letters) > _ABBREVIATION:
        seen["letters left out"] = min(len(short), _TELLING) / _TELLING
    else:
        seen["initials of syllables"] = 1
        seen["three or more initials"] = len(short) > 2
        seen["initials in capitals"] = typed.capitals
    if len(name.initials) > 1 and _in_order(name.initials, short):
        seen["every initial"] = 1


def _as_spelling(typed: Spelling, name: Spelling, seen: Likeness) -> None:
    measure, ours, theirs = _measures(), typed.letters, name.letters
    longer = max(len(ours), len(theirs))
    slips = min(measure.OSA.distance(ours, theirs), measure.OSA.distance(typed.unstretched, name.unstretched))
    swapped = ours[0] == theirs[0] and sorted(ours) == sorted(theirs)
    if slips <= (longer > 3 or swapped) and ours not in theirs:
        seen["one letter wrong"] = 1
    # Any two names have some letters in common, so only what is well above chance is evidence.
    seen["letters right"] = _above(0.4, 1 - slips / longer)
    seen["letters near their place"] = _above(0.6, measure.JaroWinkler.similarity(ours, theirs))
    start = max([measure.Prefix.similarity(ours, tail) for tail in name.tails])
    seen["same start"] = _above(1 / _TELLING, min(start, _TELLING) / _TELLING)
    seen["same first syllable"] = start > 2
    size = len(ours)
    cuts = [tail[: size + more] for tail in name.tails if tail[0] == ours[0] for more in (-1, 0, 1)]
    if cuts:
        best = max([measure.OSA.normalized_similarity(ours, cut) for cut in cuts])
        seen["misspelt part"] = _above(0.4, best) * min(size, _TELLING) / _TELLING
    if shared := len(typed.runs & name.runs):
        seen["runs in common"] = min(shared, _TELLING) / _TELLING
        seen["share of runs"] = shared / len(typed.runs)
        if 3 < len(theirs) < size and theirs in ours:
            seen["name inside a longer word"] = 1
    if len(typed.consonants) > 2 and typed.consonants == name.consonants:
        seen["same consonants"] = 1
    if ours not in theirs and (
        swapped or (size > 4 and (ours[::-1] in theirs or sorted(ours) == sorted(theirs)))
    ):
        seen["letters rearranged"] = 1


def _above(chance: float, share: float) -> float:
    return (share - chance) / (1 - chance) if share > chance else 0


@cache
def _measures() -> ModuleType:
    from rapidfuzz import distance  # slow to load, and exact names don't need it

    return distance


def _in_order(some: str, letters: str) -> bool:
    return bool(_measures().LCSseq.similarity(some, letters) == len(some))


def _is_starts_of_words(typed: str, name: Spelling) -> bool:
    """A piece from the start of each of several words: "SilKing" for SilverBreamKing."""
    reached = {0}
    for word in name.words:
        pieces = list(accumulate(word))
        reached |= {at + len(piece) for at in reached for piece in pieces if typed.startswith(piece, at)}
    return len(typed) in reached
