"""The ordered strategies that match a typed name to a seat."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence, Set
from itertools import islice
from types import MappingProxyType
from typing import Any

from msgspec import Struct

from ...data.names import loose_key, name_key, visible
from ...data.posts import Post
from ...data.speech import NO_LYNCH, Match
from .introductions import Introductions
from .likeness import CLOSE, LOOSE, MISSPELT, PLAIN, SMALL_WORDS, TERSE, Spelling, Step, spell

_NONE: Mapping[str, Any] = MappingProxyType({})
_UNKNOWN = Match(())
_FOREVER = 2**62
_LONGEST = 16  # words of a name

_PLAINLY = {"punctuation or accents changed"} | {how for step in PLAIN for how, _ in step}
_NO_LYNCH = frozenset(
    {"nolynch", "nolynching", "nolynhc", "nolinch", "noelim", "noelimination", "noexecution"}
)
_NOBODY = frozenset({"nl", "nobody", "noone", "none", "nokill", "novote", "skip", "sleep", "abstain", "pass"})
_SELF = re.compile(r"^\W*(?:me|myself|self)\W*$|\((?:me|myself)\)", re.I)
_WORD_END = re.compile(r"(?<=\S)(?=\s|$)|(?<=\w)(?=[^\w\s])|(?<=[^\w\s])(?=[,.!?;])")
_COMMENT = re.compile(
    r"(?<=\w{4})\.+\s|\.\.|--|[,;!?]|[\[{|]/|\s[(\[]|\s[-–—]\s|\s(?:because|since|for|as|until|again"
    r"|please)\b",
    re.I,
)
_EITHER = re.compile(r"\s+(?:or|and|&)\s+|\s*/\s*", re.I)
_SOMEONE_ELSE = re.compile(
    r"\b(?:not|but|except|than|who|whoever|whichever|anyone|everyone|vs|\w+['’]s)\b", re.I
)


class _Name(Struct, frozen=True, gc=False):
    seat: str
    spelling: Spelling
    held: range  # the posts during which the seat goes by it


class _Question(Struct, frozen=True, gc=False):
    living: frozenset[str]
    post: int


class Matcher:
    """Matches typed names to seats. The order of the roster never matters."""

    def __init__(
        self,
        seats: Mapping[str, Sequence[str]],
        aliases: Mapping[str, Sequence[str]] = _NONE,
        *,
        posts: Sequence[Post] = (),
        joined: Mapping[str, int] = _NONE,
        exact_only: bool = False,
    ) -> None:
        self._exact_only = exact_only
        self._introductions = Introductions(posts)
        self._changes = sorted(joined.values())
        self._accounts: dict[str, set[_Name]] = defaultdict(set)
        self._aliases: dict[str, set[_Name]] = defaultdict(set)
        self._spellings: dict[str, set[_Name]] = defaultdict(set)
        self._by_clue: dict[str, set[_Name]] = defaultdict(set)
        self._known: dict[tuple[str, frozenset[str], int], Match] = {}
        for seat, occupants in seats.items():
            starts = [0, *(joined.get(name, 0) for name in occupants[1:])]
            for name, first, last in zip(occupants, starts, [*starts[1:], _FOREVER], strict=False):
                self._add(self._accounts, seat, name, range(first, last))
            for name in aliases.get(seat, ()):
                self._add(self._aliases, seat, name, range(_FOREVER))

    def _add(self, table: dict[str, set[_Name]], seat: str, written: str, held: range) -> None:
        name = _Name(seat, spell(written), held)
        table[_key(written)].add(name)
        if name.spelling.whole:
            self._spellings[name.spelling.whole].add(name)
        for clue in name.spelling.clues():
            self._by_clue[clue].add(name)

    def match(self, typed: str, living: Set[str], post: int) -> Match:
        """Whom `typed` means in post number `post`. The seat may be a dead one."""
        ask = _Question(frozenset(living), post)
        key = typed, ask.living, bisect_right(self._changes, post)
        if (found := self._known.get(key)) is None:
            found = self._known[key] = self._by_spelling(" ".join(visible(typed).split()), ask)
        return found if found.exact or self._exact_only else self._by_thread(typed, found, ask)

    def _by_spelling(self, typed: str, ask: _Question) -> Match:
        found = self._in_full(typed, ask)
        if found:
            return found
        head = _head(typed)
        readings = [typed[: end.start()] for end in islice(_WORD_END.finditer(typed), _LONGEST)][::-1]
        if self._exact_only:
            return next(filter(None, (self._in_full(reading, ask) for reading in readings)), None) or (
                Match((NO_LYNCH,), "exact") if loose_key(head) in _NOBODY else _UNKNOWN
            )
        return (
            self._either(head, ask)
            or self._before_comment(readings, head, ask)
            or self._nobody(head, ask)
            or self._alike(head, ask, PLAIN, CLOSE, MISSPELT)
            or self._first_words(readings, head, ask)
            or self._alike(head, ask, LOOSE)
            or self._among_words(head, ask)
            or self._without_article(head, ask)
            or _UNKNOWN
        )

    def _in_full(self, typed: str, ask: _Question) -> Match | None:
        key = _key(typed)
        unpunctuated = key.lstrip("@").rstrip(".,;:!?")
        for bare in key, unpunctuated, unpunctuated.strip("#\"'“”‘’*_()[]<> "):
            for table, how in (self._accounts, "exact"), (self._aliases, "alias"):
                if bare in table:
                    return _among(_bearers(table[bare], ask), ask, how)
        whole = loose_key(typed)
        if whole in self._spellings and not self._exact_only:
            return _among(_bearers(self._spellings[whole], ask), ask, "punctuation or accents changed")
        return Match((NO_LYNCH,), "exact") if whole in _NO_LYNCH else None

    def _either(self, head: str, ask: _Question) -> Match | None:
        """Two players joined by "or" or "and" get the vote no more than two who share a name."""
        parts = _EITHER.split(head)
        if len(parts) != 2 or self._in_full(head, ask):
            return None
        named = (self._in_full(part, ask) or self._alike(part, ask, PLAIN) or _UNKNOWN for part in parts)
        seats = {seat for found in named for seat in found.seats} & ask.living
        return _among(seats, ask, "two names") if len(seats) > 1 else None

    def _before_comment(self, readings: list[str], head: str, ask: _Question) -> Match | None:
        """The longest full name that the words start with, unless they go on to spell a longer one."""
        for index, reading in enumerate(readings):
            if found := self._in_full(reading, ask):
                for longer in readings[:index]:
                    if len(reading) + 3 < len(longer) <= len(head):
                        other = self._alike(longer, ask, PLAIN, CLOSE)
                        if other and other.seats != found.seats:
                            return other
                return found
        return None

    def _nobody(self, head: str, ask: _Question) -> Match | None:
        if loose_key(head) not in _NOBODY:
            return None
        players = ask.living.intersection((self._alike(head, ask, PLAIN) or _UNKNOWN).seats)
        return Match((*sorted(players), NO_LYNCH), "start of the name" if players else "exact")

    def _first_words(self, readings: list[str], head: str, ask: _Question) -> Match | None:
        """A shortened name, and then a comment with no punctuation before it."""
        shorter = [reading for reading in readings if len(reading) < len(head)][-3:]
        named = (self._alike(r, ask, PLAIN, CLOSE, MISSPELT) for r in shorter if not _is_slight(spell(r)))
        return next(filter(None, named), None)

    def _among_words(self, head: str, ask: _Question) -> Match | None:
        words = spell(head).words[:_LONGEST]
        if len(words) < 2 or _SOMEONE_ELSE.search(head):
            return None
        named = (self._alike(word, ask, PLAIN) or _UNKNOWN for word in words if len(word) > 2)
        seats = {seat for found in named for seat in found.seats}
        return _among(seats, ask, "name among other words") if seats else None

    def _without_article(self, head: str, ask: _Question) -> Match | None:
        return (
            self._alike(head[3:], ask, PLAIN, CLOSE) if len(head) > 6 and head[:3].lower() == "the" else None
        )

    def _alike(self, typed: str, ask: _Question, *tiers: Sequence[Step]) -> Match | None:
        """Within a tier the living come before the dead, and a seat's present name before its others."""
        spelling = spell(typed)
        if _is_slight(spelling):
            tiers = (TERSE,)
        clues = spelling.clues() | spell(typed[::-1]).clues() if LOOSE in tiers else spelling.clues()
        names = {name for clue in clues & self._by_clue.keys() for name in self._by_clue[clue]}
        living = [name for name in names if name.seat in ask.living]
        dead = [name for name in names if name.seat not in ask.living]
        for steps in tiers:
            for group in filter(None, (living, dead)):
                for step in steps:
                    fits = [
                        (name, how) for how, fit in step for name in group if fit(spelling, name.spelling)
                    ]
                    if fits:
                        fits = [(name, how) for name, how in fits if ask.post in name.held] or fits
                        return _among({name.seat for name, _ in fits}, ask, fits[0][1])
        return None

    def _by_thread(self, typed: str, found: Match, ask: _Question) -> Match:
        """What the thread adds where spelling gives no answer, or a weak one."""
        if _SELF.fullmatch(typed) or (not found.seats and _SELF.search(typed)):
            return self._seats_of(self._introductions.authors_of(ask.post), ask, "the voter") or found
        if found.how in _PLAINLY:
            return found
        head = _head(typed)
        if found.seats:
            # The GM's or a spectator's own name is no misspelling of a player's.
            return _UNKNOWN if self._introductions.has_posted(head, ask.post) else found
        return (
            self._seats_of(self._introductions.who_go_by(head, ask.post), ask, "nickname in the thread")
            or found
        )

    def _seats_of(self, authors: Iterable[str], ask: _Question, how: str) -> Match | None:
        seats = _bearers({name for author in authors for name in self._accounts.get(_key(author), ())}, ask)
        return _among(seats, ask, how) if seats else None


def _key(name: str) -> str:
    return name_key(visible(name))


def _is_slight(spelling: Spelling) -> bool:
    return len(spelling.whole) < 2 or spelling.whole in SMALL_WORDS


def _head(typed: str) -> str:
    """The words before the first sign of a comment."""
    comment = _COMMENT.search(typed, 1)
    return typed[: comment.start()] if comment else typed


def _bearers(names: Set[_Name], ask: _Question) -> set[str]:
    """A player who returns as a substitute has two seats; the later counts only once he holds it."""
    return {name.seat for name in names if name.held.start <= ask.post} or {name.seat for name in names}


def _among(seats: Set[str], ask: _Question, how: str) -> Match:
    return Match(tuple(sorted(seats & ask.living or seats)), how)
