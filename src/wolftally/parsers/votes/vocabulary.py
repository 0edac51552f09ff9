"""The words that vote in one game, and the names that can follow them."""

import re
from collections.abc import Iterable, Sequence

from ...data.names import loose_key, visible
from ...data.speech import Match
from ..names.matcher import Matcher

_VOTE = r"(?:re-?)?vote|vtoe|voet"
_UNVOTE = r"un[-_ .]?(?:vote|vtoe|voet)|unovte|uvnote"
_ABSENT = r"absen(?:t|ce)|v ?[/\\] ?la|vla"
# Players mostly use these in talk, so they make a vote only in bold and with a player's name.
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
        self._keys = set(map(loose_key, self._names)) - {""}
        self._named: dict[str, Match] = {}
        self._matcher = Matcher({name: [name] for name in self._names})
        votes, unvotes = _spellings(vote_words), _spellings(unvote_words)
        self.own_words, self.bare_names = (*votes, *unvotes), bare_names
        self.vote_style = vote_style
        # The quickest tests know only the usual words, and take "Vote Count" for a heading.
        self.is_usual = not (self.own_words or bare_names or any(k.startswith("count") for k in self._keys))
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
        return loose_key(text) in self._keys

    def player_named(self, text: str) -> Match:
        """Whom the text names if all of it is the name. Who is alive is for the count to say."""
        if text not in self._named:
            self._named[text] = self._matcher.match_alone(text, self._names)
        return self._named[text]


def lower_case(text: str) -> str:
    """The dotted capital I is the one letter that grows in lower case, which would shift all after it."""
    return text.replace("İ", "I").lower()


def _spellings(words: Sequence[str]) -> list[str]:
    """Longest first, as one word may start with another."""
    tidy = {" ".join(lower_case(visible(word)).split()).strip("#/!: ") for word in words}
    return sorted(tidy - {""}, key=lambda word: (-len(word), word))


def _pattern(word: str) -> str:
    return r"\s+".join(map(re.escape, word.split()))
