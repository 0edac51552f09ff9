"""The words that cast a vote in one game, and the names that can follow them."""

import re
from collections.abc import Iterable, Sequence

from ...data.names import loose_key, visible
from ...data.speech import Match
from ..names.matcher import Matcher

_VOTE = r"(?:re-?)?vote|vtoe|voet"
_UNVOTE = r"un[-_ .]?(?:vote|vtoe|voet)|unovte|uvnote"
_ABSENT = r"absen(?:t|ce)|v ?[/\\] ?la|vla"
# Players mostly use these words in talk, so they make a vote only in bold and with a player's name.
TALK_WORDS = ("voting", "lynch", "eliminate", "execute", "hang")


class Vocabulary:
    def __init__(
        self,
        names: Iterable[str] = (),
        vote_words: Sequence[str] = (),
        unvote_words: Sequence[str] = (),
        bare_names: bool = False,
        vote_style: str = "bold",
    ) -> None:
        self._names = frozenset(names)
        self._name_keys = set(map(loose_key, self._names)) - {""}
        self._matches: dict[str, Match] = {}
        self._matcher = Matcher({name: [name] for name in self._names})
        votes, unvotes = _spellings(vote_words), _spellings(unvote_words)
        self.own_words, self.bare_names = (*votes, *unvotes), bare_names
        self.vote_style = vote_style
        # The prefilter's quickest tests know only the usual words, and take "Vote Count" for a heading.
        has_player_called_count = any(key.startswith("count") for key in self._name_keys)
        self.is_usual = not (self.own_words or bare_names or has_player_called_count)
        verbs = {
            "unvote": [*map(_pattern, unvotes), _UNVOTE],
            "vote": [*map(_pattern, votes), _VOTE],
            "absent": [_ABSENT],
            "talk": TALK_WORDS,
        }
        groups = "|".join(f"(?P<{verb}>{'|'.join(words)})" for verb, words in verbs.items())
        # Naming the first letters lets the regex engine skip ahead.
        first_letters = re.escape("aehlruv" + "".join(word[0] for word in self.own_words))
        self.keywords = re.compile(f"(?=[{first_letters}])(?:{groups})")

    def has_player(self, text: str) -> bool:
        """Whether the text is a player's name in full."""
        return loose_key(text) in self._name_keys

    def player_named(self, text: str) -> Match:
        """Return whom the text names, taking all of it as the name. Every player is treated as alive."""
        if text not in self._matches:
            self._matches[text] = self._matcher.match_alone(text, self._names)
        return self._matches[text]


def lower_case(text: str) -> str:
    """Return the text in lower case, with every character at the position that it had.

    The dotted capital I is the only letter that becomes two characters, so it is replaced first.
    """
    return text.replace("İ", "I").lower()


def _spellings(words: Sequence[str]) -> list[str]:
    """Return the words tidied and in lower case, longest first, as one word may start with another."""
    tidy = {" ".join(lower_case(visible(word)).split()).strip("#/!: ") for word in words}
    return sorted(tidy - {""}, key=lambda word: (-len(word), word))


def _pattern(word: str) -> str:
    return r"\s+".join(map(re.escape, word.split()))
