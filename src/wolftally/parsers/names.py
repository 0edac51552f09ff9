"""Whom a typed name means."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterable, Mapping, Sequence, Set
from types import MappingProxyType
from typing import Any

from msgspec import Struct

from ..data.posts import Post
from ..data.speech import NO_LYNCH, Match
from . import likeness
from .likeness import Spelling, spell
from .wording import visible

_NONE: Mapping[str, Any] = MappingProxyType({})
_UNKNOWN = Match(())
_NOBODY = frozenset(
    {
        "nolynch",
        "nolynching",
        "nl",
        "noelim",
        "noelimination",
        "noexecution",
        "nokill",
        "nobody",
        "noone",
        "none",
    }
    | {"skip", "sleep", "abstain", "pass"}
)
_WORD_END = re.compile(r"(?<=\S)(?=\s|$)|(?<=\w)(?=[^\w\s])|(?<=[)\].])(?=[^\w\s])")
_COMMENT = re.compile(
    r"(?<=\w{3})\.+\s|\.\.|[,;!?]|\s[(\[]|\s[-–—]+\s|\s(?:because|since|for|as|until|again|please)\b", re.I
)
_LONGEST = 12  # words


class _Name(Struct, frozen=True):
    seat: str
    key: str
    spelling: Spelling
    alias: bool
    held: range  # the posts during which it is the seat's present name


def _key(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", visible(name)).casefold().split())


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
        self._names: list[_Name] = []
        forever = 2**62
        for seat, occupants in seats.items():
            starts = [joined.get(name, 0) for name in occupants]
            for name, first, last in zip(occupants, starts, [*starts[1:], forever], strict=False):
                self._names.append(_Name(seat, _key(name), spell(name), False, range(first, last)))
            for name in aliases.get(seat, ()):
                self._names.append(_Name(seat, _key(name), spell(name), True, range(forever)))
        self._changes = sorted(joined.values())
        self._posts = posts
        self._exact_only = exact_only
        self._known: dict[tuple[str, frozenset[str], int], Match] = {}

    def match(self, typed: str, living: Set[str], post: int) -> Match:
        question = typed, frozenset(living), bisect_right(self._changes, post)
        if question not in self._known:
            self._known[question] = self._match(" ".join(visible(typed).split()), living, post)
        return self._known[question]

    def _match(self, typed: str, living: Set[str], post: int) -> Match:
        readings = [typed[: end.start()] for end in _WORD_END.finditer(typed)][: 2 * _LONGEST][::-1]
        comment = _COMMENT.search(typed, 1)
        head = typed[: comment.start()] if comment else typed
        for reading in readings:
            if found := self._in_full(reading, living):
                return found
            phrase = not self._exact_only and " " in reading and len(reading) <= len(head)
            if phrase and (found := self._alike(reading, likeness.PLAIN, living, post)):
                return found
        if self._exact_only:
            return _UNKNOWN
        for steps in likeness.PLAIN, likeness.LOOSE:
            if found := self._alike(head, steps, living, post):
                return found
        named = [
            f
            for word in head.split()[:_LONGEST]
            if len(word) > 2 and (f := self._alike(word, likeness.PLAIN[:2], living, post))
        ]
        if named:
            return Match(
                tuple(sorted({seat for found in named for seat in found.seats})), "name among other words"
            )
        return _UNKNOWN

    def _in_full(self, typed: str, living: Set[str]) -> Match | None:
        keys = _key(typed), _key(typed.lstrip("@\"'“‘*_ "))
        for key in keys:
            for alias, how in (False, "exact"), (True, "alias"):
                if names := [name for name in self._names if name.key == key and name.alias == alias]:
                    return _among(names, living, how)
        whole = spell(typed).whole
        if (
            whole
            and not self._exact_only
            and (names := [n for n in self._names if n.spelling.whole == whole])
        ):
            return _among(names, living, "punctuation or accents changed")
        return Match((NO_LYNCH,), "exact") if whole in _NOBODY else None

    def _alike(
        self, typed: str, steps: Iterable[Iterable[likeness.Strategy]], living: Set[str], post: int
    ) -> Match | None:
        spelling = spell(typed)
        if not spelling.whole:
            return None
        for alive in True, False:
            names = [name for name in self._names if (name.seat in living) == alive]
            for step in steps:
                fits = [(name, how) for how, fit in step for name in names if fit(spelling, name.spelling)]
                if fits := [(name, how) for name, how in fits if post in name.held] or fits:
                    return _among([name for name, _ in fits], living, fits[0][1])
        return None


def _among(names: Iterable[_Name], living: Set[str], how: str) -> Match:
    seats = {name.seat for name in names}
    return Match(tuple(sorted(seats & set(living) or seats)), how)
