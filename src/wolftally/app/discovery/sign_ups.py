"""Finds who is in, who has dropped out and who would substitute, in a thread whose game has not begun."""

import re
from collections.abc import Iterable, Iterator

from msgspec import Struct
from msgspec.structs import replace

from ...counters.gm.signs import MOST_JOKERS
from ...data.names import loose_key, name_key
from ...data.posts import Post
from ...parsers.sign_ups.chances import Chances, chances_of_post, is_a_known_word, with_a_doubt
from ...parsers.sign_ups.forms import SignUp, read_own_entry, read_sign_up
from ...parsers.sign_ups.place import Place
from ...parsers.statements.sentences import WHO, marked
from ...parsers.tallies.listing import struck_texts
from ...parsers.word_model import NAME
from .survey import Survey

_LEAVES = re.compile(
    rf"""^\W* {WHO} [ ] (?: is[ ]out | (?:has[ ]|had[ ]to[ ])?
      (?: (?:dropped|drop|pulled|backed)[ ]out | withdr[ae]wn? ) ) \W* (?: $ | so[ ] | of[ ]the[ ]game )""",
    re.I | re.X,
)
_MAY_LEAVE = re.compile(r"\b(?:(?:drop|pull|back|bow)\w* out|dropped|withdr[ae]w\w*|has left)\b", re.I)


class SignUps(Struct, frozen=True):
    players: list[str]
    unsure: list[str]  # those, players or not, whose words may mean something else than they were taken for
    dropped: list[str]
    reserves: list[str]  # they offered to substitute
    left_off: list[str]  # they signed up, and a later list of the GM's lacks them
    onlookers: list[str]  # they posted without signing up
    characters: dict[str, list[str]]  # role-play names, by player


class _Event(Struct, frozen=True):
    """What one post says of one person's place in the game."""

    post: int
    name: str
    chances: Chances
    character: str | None = None  # the role-play name that they ask for


def find_sign_ups(survey: Survey) -> SignUps | None:
    """Return the state of the sign-ups, or None if this is not a sign-up thread.

    Each person's last word stands, unless a list of the GM's comes after it.
    """
    voters = {vote.voter for vote in survey.votes}
    if _has_begun(survey, voters):
        return None
    forms = _set_forms(survey)
    signed_up = [post.author for post, form in forms if form and form.stance == "in"]
    signed_up += (post.author for post, form in forms if not form and _has_struck_a_sign_up(post))
    if len(signed_up) <= 2 * len(voters):
        return None
    events = sorted(_events(survey, forms), key=lambda event: event.post)
    first_list, last_list, last_list_post = _gm_lists(survey)
    listed, ever_in = Place("in"), {*first_list, *last_list, *signed_up}
    # The first post's list is kept up to date, or was abandoned, so everything else overrides it.
    latest = dict.fromkeys(first_list, listed)
    _follow(latest, ever_in, (event for event in events if event.post <= last_list_post))
    left_off = []
    if last_list:
        left_off = [name for name in _with_stance(latest, "in") if name not in last_list]
        others = {name: said for name, said in latest.items() if name not in (*last_list, *left_off)}
        latest = dict.fromkeys(last_list, listed) | others
    _follow(latest, ever_in, (event for event in events if event.post > last_list_post))

    players, unsure = _with_stance(latest, "in"), [name for name, said in latest.items() if not said.is_sure]
    dropped = [name for name in _with_stance(latest, "out") if name in ever_in]
    reserves = _with_stance(latest, "sub")
    placed = {*players, *unsure, *dropped, *reserves}
    return SignUps(
        players=players,
        unsure=unsure,
        dropped=dropped,
        reserves=reserves,
        left_off=[name for name in left_off if name not in placed],
        onlookers=[name for name in latest if name not in placed and name not in left_off],
        characters=_unique_characters(survey, events, players),
    )


def _follow(places: dict[str, Place], ever_in: set[str], events: Iterable[_Event]) -> None:
    """Bring the places up to date, keeping the players in the order in which they joined."""
    for event in events:
        before = places.get(event.name, Place())
        if before.stance != "in":
            places.pop(event.name, None)
        places[event.name] = before.after(event.chances)
        if places[event.name].stance == "in":
            ever_in.add(event.name)


def _has_begun(survey: Survey, voters: set[str]) -> bool:
    """Whether more people vote than would as a joke, or a day has opened with a roster or a vote."""
    phases = (said.phase for said in survey.evidence.gm if said.post is not survey.posts[0])
    day_has_opened = any(phase and phase.sure and phase.kind == "day" for phase in phases)
    return len(voters) > MOST_JOKERS or (day_has_opened and bool(survey.listed or voters))


def _gm_lists(survey: Survey) -> tuple[list[str], list[str], int]:
    """Return the names in the GM's first list, the names in the last, and the last list's post number.

    A list in the thread's first post never counts as the last. With no last list, the number is 0.
    """
    lists = [
        (post, list(listed))
        for post in survey.posts
        if post.author in survey.gms and len(listed := survey.listed_in(post)) > 1
    ]
    first_list = lists[0][1] if lists else []
    later = [(post.number, names) for post, names in lists if post is not survey.posts[0]]
    last_list_post, last_list = max(later, key=lambda pair: pair[0]) if later else (0, [])
    return first_list, last_list, last_list_post


def _with_stance(places: dict[str, Place], stance: str) -> list[str]:
    return [name for name, place in places.items() if place.stance == stance]


def _unique_characters(survey: Survey, events: list[_Event], players: list[str]) -> dict[str, list[str]]:
    """Return each player's role-play name, unless it is also an account's name or someone else's choice."""
    asked = {event.name: event.character for event in events if event.character and event.name in players}
    taken = [name_key(name) for name in (*survey.posts_by, *asked.values())]
    return {name: [character] for name, character in asked.items() if taken.count(name_key(character)) == 1}


def _lines_of(survey: Survey, post: Post) -> list[str]:
    return [line.text for line in survey.lines(post)]


def _set_forms(survey: Survey) -> list[tuple[Post, SignUp | None]]:
    """Return each post that is no GM's, under its author's first spelling, with its set form."""
    return [
        (replace(post, author=author), read_sign_up(_lines_of(survey, post)))
        for author, posts in survey.posts_by.items()
        if author not in survey.gms
        for post in posts
    ]


def _has_struck_a_sign_up(post: Post) -> bool:
    struck = read_sign_up(struck_texts(post.html))
    return bool(struck and struck.stance == "in")


def _events(survey: Survey, forms: list[tuple[Post, SignUp | None]]) -> Iterator[_Event]:
    everyone = sorted({*survey.posts_by, *survey.listed}, key=len, reverse=True)
    people = set(map(loose_key, everyone))
    patterns = "|".join(re.escape(name) for name in everyone if not is_a_known_word(name))
    names = re.compile(rf"(?<![\w/])(?:{patterns or '(?!)'})(?!\w)")
    for post in (post for gm in survey.gms for post in survey.posts_by.get(gm, ())):
        yield from _removals_by_gm(survey, post, _lines_of(survey, post))
    for post, form in forms:
        lines = _lines_of(survey, post)
        text = ". ".join(lines)
        if not form and (entry := read_own_entry(lines, post.author, people)):
            chances: Chances = {entry.stance: 1}
        elif not form and _has_struck_a_sign_up(post):
            chances = {"out": 1}
        else:
            chances = chances_of_post(names.sub(NAME, text), form)
            if not form and text.startswith(f"{post.author} "):  # "Pike is in", from Pike
                chances = with_a_doubt(chances)
        yield _Event(post.number, post.author, chances, form.character if form else None)


def _removals_by_gm(survey: Survey, post: Post, lines: list[str]) -> Iterator[_Event]:
    """Yield an event for each name that the GM's post strikes out, or says has dropped out."""
    directory = survey.reader.directory
    # A name that the GM has struck out is off the list, whenever the edit was made.
    after_every_post = survey.posts[-1].number + 1
    for struck in struck_texts(post.html):
        name = directory.whole(re.sub(r"^\d+\W+", "", struck))
        if name and name not in survey.listed_in(post):
            yield _Event(after_every_post, name, {"out": 1})
    for line in lines:
        text, names = marked(line, directory)
        for sentence in re.split(r"(?<=[.!]) ", text):
            if leaves := _LEAVES.match(sentence):
                yield _Event(post.number, names[int(leaves[1])], {"out": 1})
            elif _MAY_LEAVE.search(sentence):
                for named in re.finditer(WHO, sentence, re.X):
                    yield _Event(post.number, names[int(named[1])], with_a_doubt({"out": 1}))
