"""Matches a typed name to a seat: full names by rule, and all others by the weight of the evidence."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from types import MappingProxyType
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from ...data.names import loose_key, name_key, visible
from ...data.posts import Post
from ...data.speech import NO_LYNCH, Match
from .introductions import Introductions
from .likeness import SMALL_WORDS, Likeness, Spelling, compare, spell
from .readings import before_comment, beginnings, last_resorts, readings
from .scorer import NameWeights, decide, fitted_weights, rank

_NONE: Mapping[str, Any] = MappingProxyType({})
_UNKNOWN = Match(())
_FOREVER = 2**62

_NO_LYNCH = frozenset(
    {"nolynch", "nolynching", "nolynhc", "nolinch", "noelim", "noelimination", "noexecution"}
)
_NOBODY = frozenset({"nl", "nobody", "noone", "none", "nokill", "novote", "skip", "sleep", "abstain", "pass"})
_SELF = re.compile(r"^\W*(?:me|myself|self)\W*$|\((?:me|myself)\)", re.I)
_EITHER = re.compile(r"\s+(?:or|and|&)\s+|\s*/\s*", re.I)


class _Name(Struct, frozen=True, gc=False):
    seat: str
    spelling: Spelling
    held: range  # the posts during which the seat goes by it


class _Question(Struct, frozen=True, gc=False):
    living: frozenset[str]
    post: int
    in_vote: bool


class Matcher:
    """The order of the roster never matters, and no answer depends on a later post."""

    def __init__(
        self,
        seats: Mapping[str, Sequence[str]],
        aliases: Mapping[str, Sequence[str]] = _NONE,
        *,
        posts: Sequence[Post] = (),
        joined: Mapping[str, int] = _NONE,
        exact_only: bool = False,
        weights: NameWeights | None = None,
    ) -> None:
        self._exact_only, self._weights = exact_only, weights
        self._introductions = Introductions(posts)
        self._changes = sorted(joined.values())
        self._accounts: dict[str, list[_Name]] = defaultdict(list)
        self._aliases: dict[str, list[_Name]] = defaultdict(list)
        self._spellings: dict[str, list[_Name]] = defaultdict(list)
        self._names: list[_Name] = []
        self._by_clue: dict[str, list[int]] = defaultdict(list)  # places in `_names`
        self._known: dict[tuple[str, bool, frozenset[str], int], Match] = {}
        for seat, occupants in seats.items():
            starts = [0, *(joined.get(name, 0) for name in occupants[1:])]
            for name, first, last in zip(occupants, starts, [*starts[1:], _FOREVER], strict=False):
                self._add(self._accounts, seat, name, range(first, last))
            for name in aliases.get(seat, ()):
                self._add(self._aliases, seat, name, range(_FOREVER))
        self._no_lynch = _NO_LYNCH.union(filter(None, map(loose_key, aliases.get(NO_LYNCH, ()))))

    def _add(self, table: dict[str, list[_Name]], seat: str, written: str, held: range) -> None:
        name = _Name(seat, spell(written), held)
        table[_key(written)].append(name)
        if name.spelling.words:
            self._spellings[name.spelling.whole].append(name)
            for clue in name.spelling.clues() | spell(written[::-1]).runs:
                self._by_clue[clue].append(len(self._names))
            self._names.append(name)

    def match(
        self,
        typed: str,
        living: Set[str],
        post: int,
        taught: Mapping[str, str] | None = None,
        *,
        in_vote: bool = False,
    ) -> Match:
        """As `Names.match`."""
        ask = _Question(frozenset(living), post, in_vote)
        key = typed, in_vote, ask.living, bisect_right(self._changes, post)
        if (found := self._known.get(key)) is None:
            found = self._known[key] = self._by_spelling(" ".join(visible(typed).split()), ask)
        if found.exact or self._exact_only:
            return found
        found = self._by_thread(typed, found, ask)
        if taught and not found.sure and found.nickname in taught:
            return Match((taught[found.nickname],), "nickname in a tally", plain=False)
        return found

    def match_alone(self, text: str, living: Set[str]) -> Match:
        """Whom the text names if all of it is the name. It is for telling a name from other words."""
        ask, text = _Question(frozenset(living), 0, True), " ".join(visible(text).split())
        if found := self._in_full(text, ask):
            return found
        compared = self._compared([(text, {})], ask)
        fitting = (
            each for each in compared if "some part" in each[1] or "more words than the name" not in each[1]
        )
        return decide(rank(fitting, self._weights or fitted_weights()), in_vote=False)

    def candidates(
        self, typed: str, living: Set[str], post: int, in_vote: bool
    ) -> Iterator[tuple[str, Likeness]]:
        """All the evidence that the scorer weighs, each piece with the seat that it speaks for."""
        return self._compared(readings(before_comment(typed)), _Question(frozenset(living), post, in_vote))

    def _by_spelling(self, typed: str, ask: _Question) -> Match:
        if found := self._in_full(typed, ask):
            return found
        head = before_comment(typed)
        found = (
            self._either(head, ask)
            or self._before_comment(typed, head, ask)
            or self._nobody(head, ask)
            or (_UNKNOWN if self._exact_only else self._weigh(readings(head), ask))
        )
        if not (found.seats or self._exact_only) and (aside := self._weigh(last_resorts(typed), ask)).seats:
            found = replace(aside, plain=False, weak=True)
        return replace(found, nickname=loose_key(head))

    def _in_full(self, typed: str, ask: _Question) -> Match | None:
        key = _key(typed)
        unpunctuated = key.lstrip("@").rstrip(".,;:!?")
        for bare in key, unpunctuated, unpunctuated.strip("#\"'“”‘’*_()[]<> "):
            if bare in self._accounts:
                return _among(_bearers(self._accounts[bare], ask), ask, "exact")
            if bare in self._aliases:
                return _among(_bearers(self._aliases[bare], ask), ask, "alias")
        whole = loose_key(typed)
        if whole in self._spellings and not self._exact_only:
            return _among(_bearers(self._spellings[whole], ask), ask, "punctuation or accents changed")
        return Match((NO_LYNCH,), "exact") if whole in self._no_lynch else None

    def _either(self, head: str, ask: _Question) -> Match | None:
        """Two players joined by "or" or "and" get the vote no more than two who share a name."""
        parts = _EITHER.split(head)
        if len(parts) != 2 or self._exact_only or self._in_full(head, ask):
            return None
        named = (self._in_full(part, ask) or self._alike(part, ask) for part in parts)
        seats = {seat for found in named if found.plain for seat in found.seats} & ask.living
        return _among(seats, ask, "two names") if len(seats) > 1 else None

    def _before_comment(self, typed: str, head: str, ask: _Question) -> Match | None:
        """The longest full name that the words start with, unless they go on to spell a longer one."""
        starts = [] if typed.isalnum() else beginnings(typed)
        for index, start in enumerate(starts):
            if found := self._in_full(start, ask):
                for longer in () if self._exact_only else starts[:index]:
                    if len(start) + 3 < len(longer) <= len(head):
                        other = self._alike(longer, ask)
                        if other.sure and other.plain and other.seats != found.seats:
                            return other
                return found
        return None

    def _nobody(self, head: str, ask: _Question) -> Match | None:
        if loose_key(head) not in _NOBODY:
            return None
        found = _UNKNOWN if self._exact_only else self._alike(head, ask)
        players = ask.living.intersection(found.seats if found.plain else ())
        return Match((*sorted(players), NO_LYNCH), found.how if players else "exact")

    def _alike(self, text: str, ask: _Question) -> Match:
        return self._weigh([(text, {})], ask)

    def _weigh(self, texts: Iterable[tuple[str, Likeness]], ask: _Question) -> Match:
        return decide(rank(self._compared(texts, ask), self._weights or fitted_weights()), ask.in_vote)

    def _compared(
        self, texts: Iterable[tuple[str, Likeness]], ask: _Question
    ) -> Iterator[tuple[str, Likeness]]:
        for text, left_out in texts:
            typed = spell(text)
            clues = typed.clues() & self._by_clue.keys() if typed.words else ()
            # After "vote", even "all" or "is" is more likely to be a name than not.
            if typed.whole == "the" or (not ask.in_vote and SMALL_WORDS.issuperset(typed.words)):
                left_out = {**left_out, "everyday word": 1}
            places = sorted({place for clue in clues for place in self._by_clue[clue]})
            compared = [
                (name, compare(typed, name.spelling)) for name in map(self._names.__getitem__, places)
            ]
            # What is the very start of one name is less likely to be a slip for another.
            claimed = len(typed.whole) > 3 and any(
                "start of the name" in evidence and name.seat in ask.living for name, evidence in compared
            )
            for name, evidence in compared:
                evidence.update(left_out)
                if claimed and "some part" not in evidence and "digits left off" not in evidence:
                    evidence["part of another name"] = 1
                if name.seat not in ask.living:
                    evidence["dead player"] = 1
                if ask.post not in name.held:
                    evidence["later occupant" if ask.post < name.held.start else "earlier occupant"] = 1
                yield name.seat, evidence

    def _by_thread(self, typed: str, found: Match, ask: _Question) -> Match:
        """What the thread adds where spelling gives no answer, or not a plain one."""
        sure = found.sure
        if (said := _SELF.search(typed)) and (not sure or said[0] == typed):
            return self._seats_of(self._introductions.authors_of(ask.post), ask, "the voter") or found
        if sure and found.plain and found.how != "one letter wrong":
            return found
        # The GM's or a spectator's own name is no misspelling of a player's.
        if len(found.seats) < 2 and self._introductions.has_posted(found.nickname, ask.post):
            return Match((), nickname=found.nickname)
        if sure:
            return found
        authors = self._introductions.who_go_by(found.nickname, ask.post)
        return (self._seats_of(authors, ask, "nickname in the thread") if authors else None) or found

    def _seats_of(self, authors: Iterable[str], ask: _Question, how: str) -> Match | None:
        seats = _bearers([name for author in authors for name in self._accounts.get(_key(author), ())], ask)
        return replace(_among(seats, ask, how), plain=how == "the voter") if seats else None


def _key(name: str) -> str:
    return name_key(visible(name))


def _bearers(names: Sequence[_Name], ask: _Question) -> set[str]:
    """A player who returns as a substitute has two seats; the later counts only once he holds it."""
    return {name.seat for name in names if name.held.start <= ask.post} or {name.seat for name in names}


def _among(seats: Set[str], ask: _Question, how: str) -> Match:
    return Match(tuple(sorted(seats & ask.living or seats)), how)
