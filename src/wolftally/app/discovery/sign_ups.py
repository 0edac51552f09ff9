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
from ...parsers.sign_ups.place import Place, may_move_a_place
from ...parsers.statements.sentences import WHO, marked
from ...parsers.tallies.listing import struck_texts
from ...parsers.word_model import NAME
from .survey import Survey

_MOST_POSTS_SHOWN = 3
_LEAVES = re.compile(
    rf"""^\W* {WHO} [ ] (?: is[ ]out | (?:has[ ]|had[ ]to[ ])?
      (?: (?:dropped|drop|pulled|backed)[ ]out | withdr[ae]wn? ) ) \W* (?: $ | so[ ] | of[ ]the[ ]game )""",
    re.I | re.X,
)
_MAY_LEAVE = re.compile(r"\b(?:(?:drop|pull|back|bow)\w* out|dropped|withdr[ae]w\w*|has left)\b", re.I)


class SignUps(Struct, frozen=True):
    players: list[str]
    # Those, players or not, whose place may have been misread, each with the latest posts that bear on it.
    unsure: dict[str, list[Post]]
    dropped: list[str]
    declined: list[str]  # all whose last word is that they won't play, whether or not they had signed up
    reserves: list[str]  # they offered to substitute
    left_off: list[str]  # they signed up, and a later list of the GM's lacks them
    onlookers: list[str]  # they posted without signing up
    characters: dict[str, list[str]]  # role-play names, by player


class _Event(Struct, frozen=True):
    """What one post says of one person's place in the game."""

    post: Post
    name: str
    chances: Chances
    character: str | None = None  # the role-play name that they ask for
    edited_after: int = (
        0  # for words that were edited in, the number of the post that they count as following
    )

    @property
    def turn(self) -> int:
        return self.edited_after or self.post.number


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
    if len(signed_up) <= 2 * len(voters) and (voters or not any(form for _, form in forms)):
        return None
    events = _events(survey, forms)
    first_list, last_list, last_list_post = _gm_lists(survey)
    listed, ever_in = Place("in"), {*first_list, *last_list, *signed_up}
    # The first post's list is kept up to date, or was abandoned, so everything else overrides it.
    latest = dict.fromkeys(first_list, listed)
    _follow(latest, ever_in, (event for event in events if event.turn <= last_list_post))
    left_off = []
    if last_list:
        left_off = [name for name in _with_stance(latest, "in") if name not in last_list]
        others = {name: said for name, said in latest.items() if name not in (*last_list, *left_off)}
        latest = dict.fromkeys(last_list, listed) | others
    _follow(latest, ever_in, (event for event in events if event.turn > last_list_post))

    players, unsure = _with_stance(latest, "in"), [name for name, said in latest.items() if not said.is_sure]
    dropped = [name for name in _with_stance(latest, "out") if name in ever_in]
    reserves = _with_stance(latest, "sub")
    placed = {*players, *unsure, *dropped, *reserves}
    return SignUps(
        players=players,
        unsure={name: _posts_that_bear_on(name, events) for name in unsure},
        dropped=dropped,
        declined=[*_with_stance(latest, "out"), *reserves],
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


def _posts_that_bear_on(name: str, events: list[_Event]) -> list[Post]:
    bearing = (event.post for event in events if event.name == name and may_move_a_place(event.chances))
    return list(dict.fromkeys(bearing))[-_MOST_POSTS_SHOWN:]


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


def _any_name(names: Iterable[str]) -> re.Pattern[str]:
    """Return a pattern for these names, apart from those that are everyday words too."""
    longest_first = sorted((name for name in names if not is_a_known_word(name)), key=len, reverse=True)
    return re.compile(rf"(?<![\w/])(?:{'|'.join(map(re.escape, longest_first)) or '(?!)'})(?!\w)")


def _events(survey: Survey, forms: list[tuple[Post, SignUp | None]]) -> list[_Event]:
    """Return all that the players and the GMs say of anyone's place, in the thread's order."""
    by_gms = [post for gm in survey.gms for post in survey.posts_by.get(gm, ())]
    removals = (event for post in by_gms for event in _removals_by_gm(survey, post))
    said = sorted((*_own_words(survey, forms), *removals), key=lambda event: event.turn)
    struck = (event for post in by_gms for event in _struck_out(survey, post, said))
    return sorted((*said, *struck), key=lambda event: event.turn)


def _own_words(survey: Survey, forms: list[tuple[Post, SignUp | None]]) -> Iterator[_Event]:
    everyone = {*survey.posts_by, *survey.listed}
    people = set(map(loose_key, everyone))
    gms, others = _any_name(survey.gms), _any_name(everyone)
    for post, form in forms:
        lines = _lines_of(survey, post)
        text = ". ".join(lines)
        if not form and (entry := read_own_entry(lines, post.author, people)):
            chances: Chances = {entry.stance: 1}
        elif not form and _has_struck_a_sign_up(post):
            chances = {"out": 1}
        else:
            chances = chances_of_post(others.sub(NAME, gms.sub("GM", text)), form)
            if not form and text.startswith(f"{post.author} "):  # "Pike is in", from Pike
                chances = with_a_doubt(chances)
        yield _Event(post, post.author, chances, form.character if form else None)


def _struck_out(survey: Survey, post: Post, said: list[_Event]) -> Iterator[_Event]:
    """Yield an event for each name that the GM's post strikes out. `said` has the other events, in order.

    A post shows at most when it was last edited, so the name counts as struck as late as it can have been.
    That is unsure if the player has come back since an earlier word of theirs, or since the post was made.
    """
    edited = post.edited_at
    since_the_edit = (each.number for each in survey.posts if edited and each.time and each.time > edited)
    struck_after = next(since_the_edit, survey.posts[-1].number + 2) - 1
    for struck in struck_texts(post.html):
        name = survey.reader.directory.whole(re.sub(r"^\d+\W+", "", struck))
        if not name or name in survey.listed_in(post):
            continue
        own = [event for event in said if event.name == name and Place().after(event.chances).stance]
        last_joins = bool(own) and Place().after(own[-1].chances).stance == "in"
        may_be_back = last_joins and (len(own) > 1 or survey.posts[0].number < post.number < own[-1].turn)
        chances = with_a_doubt({"out": 1}) if may_be_back else {"out": 1}
        yield _Event(post, name, chances, edited_after=struck_after)


def _removals_by_gm(survey: Survey, post: Post) -> Iterator[_Event]:
    """Yield an event for each player whom the GM's post says has dropped out."""
    for line in _lines_of(survey, post):
        text, names = marked(line, survey.reader.directory)
        for sentence in re.split(r"(?<=[.!]) ", text):
            if leaves := _LEAVES.match(sentence):
                yield _Event(post, names[int(leaves[1])], {"out": 1})
            elif _MAY_LEAVE.search(sentence):
                for named in re.finditer(WHO, sentence, re.X):
                    yield _Event(post, names[int(named[1])], with_a_doubt({"out": 1}))
