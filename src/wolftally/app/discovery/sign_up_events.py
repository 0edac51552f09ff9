"""All that a sign-up thread's posts say of people's places, each as a step that moves or doubts one place."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial

from msgspec import Struct
from msgspec.structs import replace

from ...data.names import loose_key
from ...data.posts import Post
from ...parsers.sign_ups.chances import LABELS, Chances, chances_of_post, is_a_known_word, with_a_doubt
from ...parsers.sign_ups.forms import SignUp, is_in_a_copied_list, read_sign_up
from ...parsers.sign_ups.others import (
    closes_the_sign_ups,
    is_about_confirming,
    mentions_in,
    section_in,
    sections_of,
)
from ...parsers.sign_ups.place import Place, may_move_a_place
from ...parsers.tallies.listing import struck_texts
from ...parsers.word_model import NAME, words_in
from .survey import Survey

Forms = Sequence[tuple[Post, SignUp | None]]
_NUMBERING = re.compile(r"^(?:\d+\W+)?@?")
_REMARK = re.compile(r" [-–—(\[]| as |[,:]")
_DOUBT_A_PLAYER = partial(Place.doubted, if_playing=True)
_DOUBT_AN_OUTSIDER = partial(Place.doubted, if_playing=False)


class Event(Struct, frozen=True):
    """What one post says of one person's place in the game."""

    post: Post
    turn: int  # the number of the post that it counts as following; an edit can be later than its post
    name: str
    step: Callable[[Place], Place]
    is_own_word: bool = False  # the person says something of their own place, and doesn't only chat
    character: str | None = None  # the role-play name that they ask for


def set_forms(survey: Survey) -> Forms:
    """Return each post that is no GM's, under its author's first spelling, with its set form."""
    return [
        (replace(post, author=author), read_sign_up(_lines_of(survey, post)))
        for author, posts in survey.posts_by.items()
        if author not in survey.gms
        for post in posts
    ]


def has_struck_a_sign_up(post: Post) -> bool:
    struck = read_sign_up(struck_texts(post.html))
    return bool(struck and struck.stance == "in")


def events_in(survey: Survey, forms: Forms) -> list[Event]:
    """Return all that the players and the GMs say of anyone's place, in the thread's order."""
    by_gms = [post for gm in survey.gms for post in survey.posts_by.get(gm, ())]
    mentions = (
        event for post in (*by_gms, *(post for post, _ in forms)) for event in _mentioned(survey, post)
    )
    said = _in_order((*_own_words(survey, forms), *mentions))
    from_lists = (event for post in by_gms for event in _from_lists(survey, post, said))
    struck = (event for post in by_gms for event in _struck_out(survey, post, said))
    return _in_order((*said, *from_lists, *struck, *_too_late(survey, by_gms, said)))


def places_after(events: Iterable[Event]) -> dict[str, Place]:
    """Return each person's place, with the players in the order in which they joined."""
    places: dict[str, Place] = {}
    for event in events:
        before = places.get(event.name, Place())
        if before.stance != "in":
            places.pop(event.name, None)
        places[event.name] = event.step(before)
    return places


def _in_order(events: Iterable[Event]) -> list[Event]:
    return sorted(events, key=lambda event: event.turn)


def _lines_of(survey: Survey, post: Post) -> list[str]:
    return [line.text for line in survey.lines(post)]


def _any_name(names: Iterable[str]) -> re.Pattern[str]:
    """Return a pattern for these names, apart from those that are everyday words too."""
    longest_first = sorted((name for name in names if not is_a_known_word(name)), key=len, reverse=True)
    return re.compile(rf"(?<![\w/])(?:{'|'.join(map(re.escape, longest_first)) or '(?!)'})(?!\w)")


def _own_words(survey: Survey, forms: Forms) -> Iterator[Event]:
    everyone = {*survey.posts_by, *survey.listed}
    people = set(map(loose_key, everyone))
    gms, others = _any_name(survey.gms), _any_name(everyone)
    for post, form in forms:
        lines = _lines_of(survey, post)
        text = ". ".join(lines)
        if not form and is_in_a_copied_list(lines, post.author, people):
            section = sections_of(lines, [post.author]).get(post.author, "in")
            chances: Chances = {section if section in LABELS else "chat": 1}
        elif not form and (has_struck_a_sign_up(post) or post.author in _struck_names(survey, post)):
            chances = with_a_doubt({"out": 1}) if words_in(text) else {"out": 1}
        else:
            chances = chances_of_post(others.sub(NAME, gms.sub("GM", text)), form)
            if not form and text.startswith(f"{post.author} "):  # "Pike is in", from Pike
                chances = with_a_doubt(chances)
        step, character = partial(Place.after, post=chances), form.character if form else None
        yield Event(post, post.number, post.author, step, may_move_a_place(chances), character)


def _mentioned(survey: Survey, post: Post) -> Iterator[Event]:
    """Yield what the post's sentences say of others. Only a GM's word can be sure, or bring someone in."""
    is_by_a_gm = post.author in survey.gms
    for mention in mentions_in(_lines_of(survey, post), survey.reader.directory):
        if mention.is_sure and is_by_a_gm:
            yield Event(post, post.number, mention.name, lambda _: Place("out"))
        elif mention.name != post.author and (mention.leaves or is_by_a_gm):
            step = _DOUBT_A_PLAYER if mention.leaves else _DOUBT_AN_OUTSIDER
            yield Event(post, post.number, mention.name, step)


def _too_late(survey: Survey, by_gms: Iterable[Post], said: list[Event]) -> Iterator[Event]:
    """Yield a doubt about each player who joined after a GM said that the game was full."""
    later = (post for post in by_gms if post is not survey.posts[0])
    closing = next((post for post in later if closes_the_sign_ups(_lines_of(survey, post))), None)
    if not closing:
        return
    by_then = places_after(event for event in said if event.turn <= closing.number)
    for event in said:
        is_later_word = event.turn > closing.number and event.is_own_word
        if is_later_word and by_then.get(event.name, Place()).stance != "in":
            yield Event(closing, event.turn, event.name, _DOUBT_A_PLAYER)


def _last_edit(survey: Survey, post: Post) -> int | None:
    """Return the number of the last post from before this post's last edit, if the times tell."""
    edited = post.edited_at
    before = [each.number for each in survey.posts if edited and each.time and each.time <= edited]
    return max(before, default=None)


def _from_lists(survey: Survey, post: Post, said: list[Event]) -> Iterator[Event]:
    """Yield an event for each player in a GM's list, and for each person whose own word the list gainsays.

    The first post's list may be kept up to date or abandoned. So it only starts the sign-ups off, and raises
    doubts where it is known to be later than a person's word, or has a player among the reserves.
    """
    listed, lines = survey.listed_in(post), _lines_of(survey, post)
    if len(listed) < 2:
        return
    sections = sections_of(lines, {*listed, *survey.posts_by} - {*survey.gms})
    players = [name for name in listed if sections.get(name, "in") == "in" and _may_be_a_name(survey, name)]
    is_numbered = sum(line[:1].isdecimal() for line in lines) >= len(players)
    is_a_roster = is_numbered or 2 * len(survey.posts_by.keys() & players) >= len(players)
    for name in players:
        yield Event(post, post.number, name, _step_for_an_entry(survey, name, is_a_roster=is_a_roster))

    is_first, edited = post is survey.posts[0], _last_edit(survey, post)
    is_undated = is_first and not edited
    turn = edited or (survey.posts[-1].number if is_undated else post.number)
    places = places_after(event for event in said if event.turn <= turn)
    for name, place in places.items():
        if name in players and (place.stance == "sub" or (place.stance == "out" and not is_undated)):
            yield Event(post, turn, name, _DOUBT_AN_OUTSIDER)
        elif sections.get(name) in ("sub", "out", "maybe"):
            yield Event(post, turn, name, _DOUBT_A_PLAYER)

    signed_up = [name for name, place in places.items() if place.stance == "in"]
    if not is_undated and 2 * len({*players} & {*signed_up}) > len(signed_up):
        left_off = _DOUBT_A_PLAYER if is_first else partial(Place.listed_as, stance="out")
        named = {*listed, *sections, *_struck_names(survey, post)}
        yield from (Event(post, turn, name, left_off) for name in signed_up if name not in named)


def _may_be_a_name(survey: Survey, entry: str) -> bool:
    return entry in survey.posts_by or bool(words_in(entry) and not section_in(entry))


def _step_for_an_entry(survey: Survey, name: str, *, is_a_roster: bool) -> Callable[[Place], Place]:
    """Return what being listed does. A name that no poster has may be a role, a free slot or a guest."""
    if name not in survey.posts_by and all(map(is_a_known_word, words_in(name))):
        return _DOUBT_AN_OUTSIDER
    if name not in survey.posts_by and not is_a_roster:
        return lambda _: Place("in", is_sure=False)
    return partial(Place.listed_as, stance="in")


def _struck_names(survey: Survey, post: Post) -> dict[str, bool]:
    """Return each person whose name starts a struck-out text, and whether the name is given in full."""
    reader = survey.reader
    typed = (_REMARK.split(_NUMBERING.sub("", text.strip()))[0] for text in struck_texts(post.html))
    named = ((reader.player_named(each), reader.directory.whole(each)) for each in filter(None, typed))
    return {name: name == in_full for name, in_full in named if name}


def _struck_out(survey: Survey, post: Post, said: list[Event]) -> Iterator[Event]:
    """Yield an event for each name that the GM's post strikes out. `said` has people's own words, in order.

    A post shows at most when it was last edited, so the name counts as struck as late as it can have been.
    That is unsure if the player has come back since an earlier word of theirs, or since the post was made.
    """
    turn, listed = _last_edit(survey, post) or survey.posts[-1].number, survey.listed_in(post)
    ticks_off = is_about_confirming(_lines_of(survey, post))
    for name, is_in_full in _struck_names(survey, post).items():
        if name in listed or (ticks_off and not listed):
            continue
        own = [event for event in said if event.name == name and event.step(Place()).stance]
        last_joins = bool(own) and own[-1].step(Place()).stance == "in"
        may_be_back = last_joins and (len(own) > 1 or survey.posts[0].number < post.number < own[-1].turn)
        is_sure = is_in_full and not (may_be_back or ticks_off)
        yield Event(post, turn, name, partial(_struck, is_sure=is_sure))


def _struck(before: Place, *, is_sure: bool) -> Place:
    return Place("sub" if before.stance == "sub" else "out", is_sure)
