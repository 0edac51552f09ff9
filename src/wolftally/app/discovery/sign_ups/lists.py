"""What a GM's list of players, and the names that a GM strikes out, say of people's places."""

import re
from collections.abc import Iterator
from functools import partial

from msgspec.structs import replace

from ....data.posts import Post
from ....parsers.sign_ups.chances import is_a_known_word
from ....parsers.sign_ups.others import is_about_confirming, section_in, sections_of
from ....parsers.sign_ups.place import Place
from ....parsers.tallies.listing import struck_texts
from ....parsers.word_model import words_in
from ..survey import Survey
from .events import DOUBT_A_PLAYER, DOUBT_AN_OUTSIDER, Event, Ledger, Step

_NUMBERING = re.compile(r"^(?:\d+\W+)?@?")
_REMARK = re.compile(r" [-–—(\[]| as |[,:]")
_LONGEST_REMARK = 3  # words; a longer struck-out text may be a joke that only starts with a name


def struck_names(survey: Survey, post: Post) -> dict[str, bool]:
    """Return each person whose name starts a struck-out text, and whether that is plainly their entry."""
    found = {}
    for text in struck_texts(post.html):
        typed, *remark = _REMARK.split(_NUMBERING.sub("", text.strip()), maxsplit=1)
        if typed and (name := survey.reader.player_named(typed)):
            is_short = len("".join(remark).split()) <= _LONGEST_REMARK
            found[name] = is_short and name == survey.reader.directory.whole(typed)
    return found


class GmList:
    """The players, reserves and struck-out names in one post of a GM's, which may have none.

    The first post's list may be kept up to date or abandoned. Unless its last edit is dated, it only starts
    the sign-ups off, and doubts those whom it has in the other part than they asked for.
    """

    def __init__(self, survey: Survey, post: Post, *, is_dated: bool) -> None:
        self._survey, self._post, self._is_dated = survey, post, is_dated
        self._lines, listed = survey.texts(post), survey.listed_in(post)
        self._listed = listed if len(listed) > 1 else {}
        everyone = {*listed, *survey.posts_by} - {*survey.gms}
        self._sections = sections_of(self._lines, everyone) if self._listed else {}
        self._struck = struck_names(survey, post)
        in_the_main_list = (name for name in self._listed if self._sections.get(name, "in") == "in")
        self._players = [name for name in in_the_main_list if name in survey.posts_by or _may_be_a_name(name)]

    def entries(self) -> Iterator[Event]:
        """Yield an event for each player in the list."""
        is_numbered = sum(line[:1].isdecimal() for line in self._lines) >= len(self._players)
        posters = self._survey.posts_by.keys() & self._players
        is_a_roster = is_numbered or 2 * len(posters) >= len(self._players)
        for name in self._players:
            step = Place.listed if name in posters else _for_a_stranger(name, is_a_roster)
            yield Event(self._post, name, step)

    def differences(self, ledger: Ledger) -> Iterator[Event]:
        """Yield an event for each person whose place, as of the post's last edit, the post has otherwise."""
        yield from self._in_the_other_part(ledger)
        yield from self._left_off(ledger)

    def _in_the_other_part(self, ledger: Ledger) -> Iterator[Event]:
        unlike_a_player = ("sub", "out") if self._is_dated else ("sub",)
        for name in self._players:
            if ledger.place_of(name).stance in unlike_a_player:
                yield Event(self._post, name, DOUBT_AN_OUTSIDER)
        for name, section in self._sections.items():
            if section in ("sub", "out", "maybe") and name in ledger.places:
                yield Event(self._post, name, DOUBT_A_PLAYER)

    def _left_off(self, ledger: Ledger) -> Iterator[Event]:
        """Yield an event for each player whom the post doesn't name, if its list has most of the players."""
        playing = ledger.with_stance("in") if self._players and self._is_dated else []
        if 2 * len({*self._players} & {*playing}) <= len(playing):
            return
        is_first = self._post is self._survey.posts[0]
        step = DOUBT_A_PLAYER if is_first else partial(_put_out, is_sure=False)
        named = {*self._listed, *self._sections, *self._struck}
        yield from (Event(self._post, name, step) for name in playing if name not in named)

    def strikes(self, ledger: Ledger) -> Iterator[Event]:
        """Yield an event for each struck-out name. It is unsure if the player may have come back since."""
        may_mark_confirmations = is_about_confirming(self._lines)
        for name, is_plain in self._struck.items():
            if name in self._listed or (may_mark_confirmations and not self._listed):
                continue
            bearing, first = ledger.posts.get(name, ()), self._survey.posts[0]
            has_news = any(first.number < self._post.number < post.number for post in bearing)
            may_be_back = ledger.place_of(name).stance == "in" and (has_news or ledger.own_words[name] > 1)
            is_sure = is_plain and not (may_be_back or may_mark_confirmations)
            yield Event(self._post, name, partial(_put_out, is_sure=is_sure))


def _may_be_a_name(entry: str) -> bool:
    """Whether an entry is more than a blank, or a heading such as "Backups"."""
    words = words_in(entry)
    return len(words) > 1 or bool(words and not section_in(entry))


def _for_a_stranger(name: str, is_a_roster: bool) -> Step:
    """Return the step for a listed name that no poster has, which may be a role, a free slot or a guest."""
    if all(map(is_a_known_word, words_in(name))):
        return DOUBT_AN_OUTSIDER
    return lambda _: Place("in", is_sure=is_a_roster)


def _put_out(before: Place, *, is_sure: bool) -> Place:
    return replace(before, stance="sub" if before.stance == "sub" else "out", is_sure=is_sure)
