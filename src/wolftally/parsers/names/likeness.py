"""The evidence that a typed name is a shortened or mangled form of a player's."""

import re
from functools import cache, lru_cache
from itertools import accumulate, groupby
from types import ModuleType

from msgspec import Struct

from ...data.names import loose_key, unaccented

Likeness = dict[str, float]  # the strength of each kind of evidence; the scorer has a weight for each kind

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+|[^\W\d_A-Za-z]+")
_DIGITS_AS_LETTERS = str.maketrans("013457", "oieast")
_NO_VOWELS = str.maketrans("", "", "aeiouy")
_ENOUGH_LETTERS = 6  # more letters in common than this add no more evidence
_LONGEST_ABBREVIATION = 5  # letters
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
    whole: str  # all the letters and digits, run together
    letters: str  # `whole` without its digits, unless it is all digits
    unstretched: str  # `letters` with no letter twice in a row
    consonants: str
    initials: str
    tails: tuple[str, ...]  # the name from each of its words to its end, except from small words
    runs: frozenset[str]  # every three letters in a row
    capitals: bool  # the name was written all in capitals
    spaces: int  # how many spaces the name was written with

    def clues(self) -> set[str]:
        """Return keys to index this spelling by. Spellings that share no key are too unlike to compare."""
        short = len(self.letters) <= _LONGEST_ABBREVIATION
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
    """Return the evidence that the typed text means this name. Neither spelling may be empty."""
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
        _note_part(typed, name, seen)
    elif len(typed.whole) > 1:
        _note_abbreviation(typed, name, seen)
    if len(typed.letters) > 2 and len(name.letters) > 1:
        _note_misspelling(typed, name, seen)
    if typed.whole != name.whole and typed.whole in (name.letters, name.whole.translate(_DIGITS_AS_LETTERS)):
        seen["digits left off"] = 1
    return seen


def _note_part(typed: Spelling, name: Spelling, seen: Likeness) -> None:
    """Add to `seen` the evidence from typed text that stands unchanged inside the name."""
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


def _note_abbreviation(typed: Spelling, name: Spelling, seen: Likeness) -> None:
    """Add to `seen` the evidence that the typed text is the name's initials, or some of its letters."""
    short = typed.whole
    if len(short) <= len(name.initials):
        main_initials = "".join([tail[0] for tail in name.tails])  # without those of small words
        if short in (name.initials, name.initials.rstrip("0123456789"), main_initials):
            seen["initials"] = 1
        elif _in_order(short, name.initials):
            seen["some initials"] = 1
        elif sorted(short) == sorted(name.initials):
            seen["letters rearranged"] = 1
    if not any(tail[0] == short[0] and _in_order(short, tail) for tail in (name.whole, *name.tails)):
        return
    if len(short) > 2 and _is_starts_of_words(short, name):
        seen["starts of words"] = 1
    # Text with many vowels looks like a word and not like initials, unless it is in capitals or very short.
    is_wordlike = (
        len(short) > 2 and not typed.capitals and sum(map(short[1:].count, "aeiou")) > len(short) // 4
    )
    if is_wordlike or len(typed.letters) > _LONGEST_ABBREVIATION:
        seen["letters left out"] = min(len(short), _ENOUGH_LETTERS) / _ENOUGH_LETTERS
    else:
        seen["initials of syllables"] = 1
        seen["three or more initials"] = len(short) > 2
        seen["initials in capitals"] = typed.capitals
    if len(name.initials) > 1 and _in_order(name.initials, short):
        seen["every initial"] = 1


def _note_misspelling(typed: Spelling, name: Spelling, seen: Likeness) -> None:
    """Add to `seen` the evidence that the typed text is the name misspelt."""
    distance, typed_letters, name_letters = _distances(), typed.letters, name.letters
    longer = max(len(typed_letters), len(name_letters))
    slips = min(
        distance.OSA.distance(typed_letters, name_letters),
        distance.OSA.distance(typed.unstretched, name.unstretched),
    )
    is_anagram = len(typed_letters) == len(name_letters) and sorted(typed_letters) == sorted(name_letters)
    is_shuffled = is_anagram and typed_letters[0] == name_letters[0]
    allowed_slips = 1 if longer > 3 or is_shuffled else 0
    if slips <= allowed_slips and typed_letters not in name_letters:
        seen["one letter wrong"] = 1
    # Any two names have some letters in common, so only what is well above chance is evidence.
    seen["letters right"] = _above_chance(0.4, 1 - slips / longer)
    nearness = distance.JaroWinkler.similarity(typed_letters, name_letters)
    seen["letters near their place"] = _above_chance(0.6, nearness)
    common_start = max([distance.Prefix.similarity(typed_letters, tail) for tail in name.tails])
    seen["same start"] = _above_chance(
        1 / _ENOUGH_LETTERS, min(common_start, _ENOUGH_LETTERS) / _ENOUGH_LETTERS
    )
    seen["same first syllable"] = common_start > 2
    size = len(typed_letters)
    name_starts = [
        tail[: size + more] for tail in name.tails if tail[0] == typed_letters[0] for more in (-1, 0, 1)
    ]
    if name_starts:
        best = max([distance.OSA.normalized_similarity(typed_letters, cut) for cut in name_starts])
        seen["misspelt part"] = _above_chance(0.4, best) * min(size, _ENOUGH_LETTERS) / _ENOUGH_LETTERS
    if shared := len(typed.runs & name.runs):
        seen["runs in common"] = min(shared, _ENOUGH_LETTERS) / _ENOUGH_LETTERS
        seen["share of runs"] = shared / len(typed.runs)
        if 3 < len(name_letters) < size and name_letters in typed_letters:
            seen["name inside a longer word"] = 1
    if len(typed.consonants) > 2 and typed.consonants == name.consonants:
        seen["same consonants"] = 1
    is_reversed_or_anagram = size > 4 and (typed_letters[::-1] in name_letters or is_anagram)
    if typed_letters not in name_letters and (is_shuffled or is_reversed_or_anagram):
        seen["letters rearranged"] = 1


def _above_chance(chance: float, share: float) -> float:
    """Return how far `share` is above `chance`, on a scale from 0 to 1."""
    return (share - chance) / (1 - chance) if share > chance else 0


@cache
def _distances() -> ModuleType:
    from rapidfuzz import distance  # slow to load, and exact names don't need it

    return distance


def _in_order(some: str, letters: str) -> bool:
    """Whether all the letters of `some` occur in `letters` in the same order, with any gaps between."""
    return bool(_distances().LCSseq.similarity(some, letters) == len(some))


def _is_starts_of_words(typed: str, name: Spelling) -> bool:
    """Whether the typed text is made of the starts of the name's words: "SilKing" for SilverBreamKing."""
    reached = {0}
    for word in name.words:
        pieces = list(accumulate(word))
        reached |= {at + len(piece) for at in reached for piece in pieces if typed.startswith(piece, at)}
    return len(typed) in reached
