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

_EMPTY: Mapping[str, Any] = MappingProxyType({})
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
    held: range  # the posts during which the seat goes by this name


class _Context(Struct, frozen=True, gc=False):
    """The circumstances in which a name was typed."""

    living: frozenset[str]
    post: int
    in_vote: bool


class Matcher:
    """Says whom a typed name means. No answer depends on the roster's order, or on a later post."""

    def __init__(
        self,
        seats: Mapping[str, Sequence[str]],
        aliases: Mapping[str, Sequence[str]] = _EMPTY,
        *,
        posts: Sequence[Post] = (),
        joined: Mapping[str, int] = _EMPTY,
        exact_only: bool = False,
        weights: NameWeights | None = None,
    ) -> None:
        self._exact_only, self._weights = exact_only, weights
        self._introductions = Introductions(posts)
        self._substitution_posts = sorted(joined.values())
        self._accounts: dict[str, list[_Name]] = defaultdict(list)
        self._aliases: dict[str, list[_Name]] = defaultdict(list)
        self._spellings: dict[str, list[_Name]] = defaultdict(list)
        self._names: list[_Name] = []
        self._by_clue: dict[str, list[int]] = defaultdict(list)  # indexes into `_names`
        self._cache: dict[tuple[str, bool, frozenset[str], int], Match] = {}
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
        """Return whom `typed` means in post number `post`. `Names.match` explains the arguments."""
        context = _Context(frozenset(living), post, in_vote)
        key = typed, in_vote, context.living, bisect_right(self._substitution_posts, post)
        if (found := self._cache.get(key)) is None:
            found = self._cache[key] = self._by_spelling(" ".join(visible(typed).split()), context)
        if found.exact or self._exact_only:
            return found
        found = self._by_thread(typed, found, context)
        if taught and not found.sure and found.nickname in taught:
            return Match((taught[found.nickname],), "nickname in a tally", plain=False)
        return found

    def match_alone(self, text: str, living: Set[str]) -> Match:
        """Return whom the text names, taking all of it as the name. This tells a name from other words."""
        context = _Context(frozenset(living), post=0, in_vote=True)
        text = " ".join(visible(text).split())
        if found := self._in_full(text, context):
            return found
        fitting = (
            (seat, evidence)
            for seat, evidence in self._compared([(text, {})], context)
            if "some part" in evidence or "more words than the name" not in evidence
        )
        return decide(rank(fitting, self._weights or fitted_weights()), in_vote=False)

    def candidates(
        self, typed: str, living: Set[str], post: int, in_vote: bool
    ) -> Iterator[tuple[str, Likeness]]:
        """Return all the evidence that the scorer weighs, each piece with the seat that it speaks for."""
        return self._compared(readings(before_comment(typed)), _Context(frozenset(living), post, in_vote))

    def _by_spelling(self, typed: str, context: _Context) -> Match:
        if found := self._in_full(typed, context):
            return found
        head = before_comment(typed)
        found = (
            self._two_names(head, context)
            or self._leading_full_name(typed, head, context)
            or self._vote_for_nobody(head, context)
            or (_UNKNOWN if self._exact_only else self._weigh(readings(head), context))
        )
        if not found.seats and not self._exact_only:
            last_resort = self._weigh(last_resorts(typed), context)
            if last_resort.seats:
                found = replace(last_resort, plain=False, weak=True)
        return replace(found, nickname=loose_key(head))

    def _in_full(self, typed: str, context: _Context) -> Match | None:
        """Return the match if the text is a whole account name, an alias or a word for no lynch."""
        key = _key(typed)
        unpunctuated = key.lstrip("@").rstrip(".,;:!?")
        for bare in key, unpunctuated, unpunctuated.strip("#\"'“”‘’*_()[]<> "):
            if bare in self._accounts:
                return _match_among(_seats_named(self._accounts[bare], context), context, "exact")
            if bare in self._aliases:
                return _match_among(_seats_named(self._aliases[bare], context), context, "alias")
        whole = loose_key(typed)
        if whole in self._spellings and not self._exact_only:
            seats = _seats_named(self._spellings[whole], context)
            return _match_among(seats, context, "punctuation or accents changed")
        return Match((NO_LYNCH,), "exact") if whole in self._no_lynch else None

    def _two_names(self, head: str, context: _Context) -> Match | None:
        """Return an ambiguous match if the text joins two living players with "or", "and" or the like."""
        parts = _EITHER.split(head)
        if len(parts) != 2 or self._exact_only or self._in_full(head, context):
            return None
        named = (self._in_full(part, context) or self._by_likeness(part, context) for part in parts)
        seats = {seat for found in named if found.plain for seat in found.seats} & context.living
        return _match_among(seats, context, "two names") if len(seats) > 1 else None

    def _leading_full_name(self, typed: str, head: str, context: _Context) -> Match | None:
        """Match the longest full name that the text starts with, unless it goes on to spell a longer name.

        `head` is the text before any comment.
        """
        starts = [] if typed.isalnum() else beginnings(typed)
        for index, start in enumerate(starts):
            if not (found := self._in_full(start, context)):
                continue
            if self._exact_only:
                return found
            for longer in starts[:index]:
                if len(start) + 3 < len(longer) <= len(head):
                    other = self._by_likeness(longer, context)
                    if other.sure and other.plain and other.seats != found.seats:
                        return other
            return found
        return None

    def _vote_for_nobody(self, head: str, context: _Context) -> Match | None:
        """Match a word such as "skip" to no lynch, and to any living player whom it plainly fits as well."""
        if loose_key(head) not in _NOBODY:
            return None
        found = _UNKNOWN if self._exact_only else self._by_likeness(head, context)
        players = context.living.intersection(found.seats if found.plain else ())
        return Match((*sorted(players), NO_LYNCH), found.how if players else "exact")

    def _by_likeness(self, text: str, context: _Context) -> Match:
        return self._weigh([(text, {})], context)

    def _weigh(self, texts: Iterable[tuple[str, Likeness]], context: _Context) -> Match:
        fits = rank(self._compared(texts, context), self._weights or fitted_weights())
        return decide(fits, context.in_vote)

    def _compared(
        self, texts: Iterable[tuple[str, Likeness]], context: _Context
    ) -> Iterator[tuple[str, Likeness]]:
        """Yield a seat and the evidence for it, for each name that shares a clue with one of the texts."""
        for text, left_out in texts:
            typed = spell(text)
            clues = typed.clues() & self._by_clue.keys() if typed.words else ()
            # After "vote", even "all" or "is" is more likely to be a name than not.
            if typed.whole == "the" or (not context.in_vote and SMALL_WORDS.issuperset(typed.words)):
                left_out = {**left_out, "everyday word": 1}
            indexes = sorted({index for clue in clues for index in self._by_clue[clue]})
            compared = [
                (name, compare(typed, name.spelling)) for name in map(self._names.__getitem__, indexes)
            ]
            # Text that is the very start of one name is less likely to be a slip for another name.
            starts_a_living_name = len(typed.whole) > 3 and any(
                "start of the name" in evidence and name.seat in context.living for name, evidence in compared
            )
            for name, evidence in compared:
                evidence.update(left_out)
                if starts_a_living_name and "some part" not in evidence and "digits left off" not in evidence:
                    evidence["part of another name"] = 1
                if name.seat not in context.living:
                    evidence["dead player"] = 1
                if context.post not in name.held:
                    evidence["later occupant" if context.post < name.held.start else "earlier occupant"] = 1
                yield name.seat, evidence

    def _by_thread(self, typed: str, found: Match, context: _Context) -> Match:
        """Return the match as the thread's posts amend it, where spelling gave no answer or no plain one."""
        sure = found.sure
        if (myself := _SELF.search(typed)) and (not sure or myself[0] == typed):
            voters = self._introductions.authors_of(context.post)
            return self._match_authors(voters, context, "the voter") or found
        if sure and found.plain and found.how != "one letter wrong":
            return found
        # The GM's or a spectator's own name is no misspelling of a player's.
        if len(found.seats) < 2 and self._introductions.has_posted(found.nickname, context.post):
            return Match((), nickname=found.nickname)
        if sure:
            return found
        authors = self._introductions.who_go_by(found.nickname, context.post)
        if not authors:
            return found
        return self._match_authors(authors, context, "nickname in the thread") or found

    def _match_authors(self, authors: Iterable[str], context: _Context, how: str) -> Match | None:
        names = [name for author in authors for name in self._accounts.get(_key(author), ())]
        seats = _seats_named(names, context)
        return replace(_match_among(seats, context, how), plain=how == "the voter") if seats else None


def _key(name: str) -> str:
    return name_key(visible(name))


def _seats_named(names: Sequence[_Name], context: _Context) -> set[str]:
    """Return the seats that go by these names, preferring those that had taken the name by this post.

    A player who returns as a substitute has two seats, and the later seat counts only once they hold it.
    """
    return {name.seat for name in names if name.held.start <= context.post} or {name.seat for name in names}


def _match_among(seats: Set[str], context: _Context, how: str) -> Match:
    """Return a match of those seats that are alive, or of all the seats if none is."""
    return Match(tuple(sorted(seats & context.living or seats)), how)
