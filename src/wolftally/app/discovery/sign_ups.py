"""Finds who is in, who has dropped out and who would substitute, in a thread whose game has not begun."""

import re
from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from ...counters.gm.signs import MOST_JOKERS
from ...data.names import name_key
from ...data.posts import Post
from ...parsers.sign_ups import (
    SignUp,
    is_plainly_no_sign_up,
    may_change_a_sign_up,
    read_own_entry,
    read_sign_up,
)
from ...parsers.statements.sentences import WHO, marked
from ...parsers.tallies.listing import struck_texts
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
    """Someone's signing up, dropping out or offering to substitute."""

    post: int
    name: str
    sign_up: SignUp


def find_sign_ups(survey: Survey) -> SignUps | None:
    """Return the state of the sign-ups, or None if this is not a sign-up thread.

    Each person's last word stands, unless a list of the GM's comes after it.
    """
    voters = {vote.voter for vote in survey.votes}
    if _has_begun(survey, voters):
        return None
    events = sorted(_events(survey), key=lambda event: event.post)
    signed_up = [event.name for event in events if event.sign_up.stance == "in"]
    if len(signed_up) <= 2 * len(voters):
        return None
    first_list, last_list, last_list_post = _gm_lists(survey)
    # The first post's list is kept up to date, or was abandoned, so everything else overrides it.
    latest = {name: SignUp("in") for name in first_list}
    latest |= {event.name: event.sign_up for event in events if event.post <= last_list_post}
    left_off = []
    if last_list:
        left_off = [name for name in _with_stance(latest, "in") if name not in last_list]
        others = {name: said for name, said in latest.items() if name not in (*last_list, *left_off)}
        latest = {name: SignUp("in") for name in last_list} | others
    latest |= {event.name: event.sign_up for event in events if event.post > last_list_post}

    players = _with_stance(latest, "in")
    ever_in = {*first_list, *last_list, *signed_up}
    onlookers = [name for name in survey.posts_by if name not in (*survey.gms, *latest, *left_off)]
    may_be_in = [name for name in onlookers if _may_have_signed_up(survey, name)]
    return SignUps(
        players=players,
        unsure=[name for name, said in latest.items() if not said.sure] + may_be_in,
        dropped=[name for name in _with_stance(latest, "out") if name in ever_in],
        reserves=_with_stance(latest, "sub"),
        left_off=[name for name in left_off if name not in latest],
        onlookers=[name for name in onlookers if name not in may_be_in],
        characters=_unique_characters(survey, latest),
    )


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


def _with_stance(sign_ups: dict[str, SignUp], stance: str) -> list[str]:
    return [name for name, said in sign_ups.items() if said.stance == stance]


def _unique_characters(survey: Survey, sign_ups: dict[str, SignUp]) -> dict[str, list[str]]:
    """Return each player's role-play name, unless it is also an account's name or someone else's choice."""
    characters = (said.character or "" for said in sign_ups.values())
    taken = [name_key(name) for name in (*survey.posts_by, *characters)]
    return {
        name: [said.character]
        for name, said in sign_ups.items()
        if said.stance == "in" and said.character and taken.count(name_key(said.character)) == 1
    }


def _events(survey: Survey) -> Iterator[_Event]:
    for author, posts in survey.posts_by.items():
        latest: SignUp | None = None
        for post in posts:
            lines = [line.text for line in survey.lines(post)]
            if author in survey.gms:
                yield from _removals_by_gm(survey, post, lines)
            elif said := read_sign_up(lines) or read_own_entry(lines, author):
                yield _Event(post.number, author, latest := said)
            elif (struck := read_sign_up(struck_texts(post.html))) and struck.stance == "in":
                # The author signed up, and has since struck that out.
                yield _Event(post.number, author, struck)
                yield _Event(post.number, author, latest := SignUp("out"))
            elif latest and may_change_a_sign_up(lines):
                yield _Event(post.number, author, replace(latest, sure=False))


def _may_have_signed_up(survey: Survey, name: str) -> bool:
    """Whether someone who took no stance has words that may yet mean "in"."""
    posts = ([line.text for line in survey.lines(post)] for post in survey.posts_by[name])
    return not all(map(is_plainly_no_sign_up, posts))


def _removals_by_gm(survey: Survey, post: Post, lines: list[str]) -> Iterator[_Event]:
    """Yield an event for each name that the GM's post strikes out, or says has dropped out."""
    directory = survey.reader.directory
    # A name that the GM has struck out is off the list, whenever the edit was made.
    after_every_post = survey.posts[-1].number + 1
    for struck in struck_texts(post.html):
        name = directory.whole(re.sub(r"^\d+\W+", "", struck))
        if name and name not in survey.listed_in(post):
            yield _Event(after_every_post, name, SignUp("out"))
    for line in lines:
        text, names = marked(line, directory)
        for sentence in re.split(r"(?<=[.!]) ", text):
            if leaves := _LEAVES.match(sentence):
                yield _Event(post.number, names[int(leaves[1])], SignUp("out"))
            elif _MAY_LEAVE.search(sentence):
                for named in re.finditer(WHO, sentence, re.X):
                    yield _Event(post.number, names[int(named[1])], SignUp("out", sure=False))
