"""What people say of their own place in the game, and what a post's sentences say of others'."""

import re
from collections.abc import Iterable, Iterator
from functools import partial

from ....data.names import loose_key
from ....data.posts import Post
from ....parsers.sign_ups.chances import Chances, chances_of_post, is_a_known_word, with_a_doubt
from ....parsers.sign_ups.forms import SignUp, is_in_a_copied_list, read_sign_up
from ....parsers.sign_ups.others import mentions_in, sections_of
from ....parsers.sign_ups.place import Place, may_move_a_place
from ....parsers.tallies.listing import struck_texts
from ....parsers.word_model import NAME, words_in
from ..survey import Survey
from .events import DOUBT_A_PLAYER, DOUBT_AN_OUTSIDER, Event
from .lists import struck_names


def has_struck_a_sign_up(post: Post) -> bool:
    struck = read_sign_up(struck_texts(post.html))
    return bool(struck and struck.stance == "in")


class OwnWords:
    """Reads the posts of those who are no GMs."""

    def __init__(self, survey: Survey) -> None:
        everyone = {*survey.posts_by, *survey.listed}
        self._survey, self._people = survey, set(map(loose_key, everyone))
        self._gms, self._others = _any_name(survey.gms), _any_name(everyone)

    def event(self, post: Post, form: SignUp | None) -> Event:
        """Return what the post, which holds this set form, says of its author's place."""
        chances = self._chances(post, form)
        return Event(post, post.author, partial(Place.after, post=chances), may_move_a_place(chances))

    def _chances(self, post: Post, form: SignUp | None) -> Chances:
        lines = self._survey.texts(post)
        text = ". ".join(lines)
        if not form and is_in_a_copied_list(lines, post.author, self._people):
            section = sections_of(lines, [post.author]).get(post.author, "in")
            return {section: 1} if section in ("in", "sub") else {"maybe": 1}
        if not form and (has_struck_a_sign_up(post) or post.author in struck_names(self._survey, post)):
            return with_a_doubt({"out": 1}) if words_in(text) else {"out": 1}
        chances = chances_of_post(self._others.sub(NAME, self._gms.sub("GM", text)), form)
        speaks_of_self_by_name = not form and text.startswith(f"{post.author} ")  # "Pike is in", from Pike
        return with_a_doubt(chances) if speaks_of_self_by_name else chances


def words_about_others(survey: Survey, post: Post) -> Iterator[Event]:
    """Yield what the post's sentences say of others. Only a GM's word can be sure, or bring someone in."""
    is_by_a_gm = post.author in survey.gms
    for mention in mentions_in(survey.texts(post), survey.reader.directory):
        if mention.is_sure and is_by_a_gm:
            yield Event(post, mention.name, lambda _: Place("out", own_word="out"))
        elif mention.name != post.author and (mention.leaves or is_by_a_gm):
            yield Event(post, mention.name, DOUBT_A_PLAYER if mention.leaves else DOUBT_AN_OUTSIDER)


def _any_name(names: Iterable[str]) -> re.Pattern[str]:
    """Return a pattern for these names, apart from those that are everyday words too."""
    longest_first = sorted((name for name in names if not is_a_known_word(name)), key=len, reverse=True)
    return re.compile(rf"(?<![\w/])(?:{'|'.join(map(re.escape, longest_first)) or '(?!)'})(?!\w)")
