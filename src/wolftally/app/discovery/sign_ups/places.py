"""Finds who is in, who has dropped out and who would substitute, in a thread whose game has not begun."""

from collections import defaultdict
from collections.abc import Callable, Iterable

from msgspec import Struct
from msgspec.structs import replace

from ....counters.gm.signs import MOST_JOKERS
from ....data.names import name_key
from ....data.posts import Post
from ....parsers.sign_ups.forms import SignUp, read_sign_up
from ....parsers.sign_ups.others import closes_the_sign_ups
from ..survey import Survey
from .events import DOUBT_A_PLAYER, Event, Ledger
from .lists import GmList
from .words import OwnWords, has_struck_a_sign_up, words_about_others

_MOST_POSTS_SHOWN = 3
_Forms = dict[str, tuple[Post, SignUp | None]]  # by id, each post that is no GM's, with its set form


class SignUps(Struct, frozen=True):
    players: list[str]
    unsure: list[str]  # those, players or not, whose place may have been misread
    declined: list[str]  # they won't play, and haven't offered to substitute
    dropped: list[str]  # those who have declined after signing up
    reserves: list[str]  # they offered to substitute
    onlookers: list[str]  # they posted without signing up
    characters: dict[str, list[str]]  # role-play names, by player
    posts: dict[str, list[Post]]  # the latest posts that bear on each person's place


def find_sign_ups(survey: Survey) -> SignUps | None:
    """Return the state of the sign-ups, or None if this is not a sign-up thread."""
    voters = {vote.voter for vote in survey.votes}
    if _has_begun(survey, voters):
        return None
    forms = _set_forms(survey)
    joins = sum(form.stance == "in" if form else has_struck_a_sign_up(post) for post, form in forms.values())
    return _sign_ups(survey, forms) if joins > (len(voters) + 1 if voters else 0) else None


def sign_ups_before_day_one(survey: Survey) -> SignUps | None:
    """Return the state of the sign-ups for a game with no day yet, unless votes show that it has begun."""
    forms = _set_forms(survey)
    spoken = sum(bool(form) for _, form in forms.values())
    return _sign_ups(survey, forms) if spoken and len(survey.votes) <= spoken + MOST_JOKERS else None


def with_deleted_sign_ups(found: SignUps | None, undeleted: SignUps | None) -> SignUps | None:
    """Return the sign-ups with a doubt on each person who would be in but for a deleted post.

    `undeleted` was read from the thread with its deleted posts put back.
    """
    if not (found and undeleted):
        return found
    placed = {*found.players, *found.declined, *found.reserves, *found.unsure}
    gone = {name: undeleted.posts.get(name, []) for name in undeleted.players if name not in placed}
    return replace(found, unsure=[*found.unsure, *gone], posts=found.posts | gone)


def _set_forms(survey: Survey) -> _Forms:
    return {
        post.id: (replace(post, author=author), read_sign_up(survey.texts(post)))
        for author, posts in survey.posts_by.items()
        if author not in survey.gms
        for post in posts
    }


def _sign_ups(survey: Survey, forms: _Forms) -> SignUps:
    ledger = _follow_the_thread(survey, forms)
    players, reserves, declined = map(ledger.with_stance, ("in", "sub", "out"))
    unsure = [name for name, place in ledger.places.items() if not place.is_sure]
    ever_in = ledger.ever_in | {post.author for post, _ in forms.values() if has_struck_a_sign_up(post)}
    dropped = [name for name in declined if name in ever_in]
    placed = {*players, *unsure, *dropped, *reserves}
    return SignUps(
        players=players,
        unsure=unsure,
        declined=declined,
        dropped=dropped,
        reserves=reserves,
        onlookers=[name for name in ledger.places if name not in placed and name in survey.posts_by],
        characters=_unique_characters(survey, forms, players),
        posts={name: list(posts)[-_MOST_POSTS_SHOWN:] for name, posts in ledger.posts.items()},
    )


def _follow_the_thread(survey: Survey, forms: _Forms) -> Ledger:
    """Take in each post in turn.

    A GM's list is set beside the places as of its last edit. An edit may leave no note, so with none, the
    first post's list and any struck-out name count as of the thread's end.
    """
    ledger, own_words, closing, end = Ledger(), OwnWords(survey), None, len(survey.posts) - 1
    due: defaultdict[int, list[Callable[[Ledger], Iterable[Event]]]] = defaultdict(list)
    for index, post in enumerate(survey.posts):
        if post.id in forms:
            post, form = forms[post.id]
            was_in = ledger.place_of(post.author).stance == "in"
            ledger.follow([own_words.event(post, form)])
            if closing and not was_in and ledger.place_of(post.author).stance == "in":
                ledger.follow([Event(closing, post.author, DOUBT_A_PLAYER)])
        elif name_key(post.author):  # a GM's post, as one with no author is nobody's
            edited = _last_edit(survey, index)
            listed = GmList(survey, post, is_dated=index > 0 or edited is not None)
            ledger.follow(listed.entries())
            due[(index or end) if edited is None else edited].append(listed.differences)
            due[end if edited is None else edited].append(listed.strikes)
            if index and not closing and closes_the_sign_ups(survey.texts(post)):
                closing = post
        ledger.follow(words_about_others(survey, post))
        for events in due.pop(index, ()):
            ledger.follow(events(ledger))
    return ledger


def _last_edit(survey: Survey, index: int) -> int | None:
    """Return the index of the last post from before this post's last edit, if the times tell."""
    if not (edited := survey.posts[index].edited_at):
        return None
    later = enumerate(survey.posts[index:], index)
    return max((place for place, post in later if post.time and post.time <= edited), default=None)


def _has_begun(survey: Survey, voters: set[str]) -> bool:
    """Whether more people vote than would as a joke, or a day has opened with a roster or a vote."""
    phases = (said.phase for said in survey.evidence.gm if said.post is not survey.posts[0])
    day_has_opened = any(phase and phase.sure and phase.kind == "day" for phase in phases)
    return len(voters) > MOST_JOKERS or (day_has_opened and bool(survey.listed or voters))


def _unique_characters(survey: Survey, forms: _Forms, players: list[str]) -> dict[str, list[str]]:
    """Return each player's role-play name, unless it is also an account's name or someone else's choice."""
    of_players = ((post.author, form) for post, form in forms.values() if post.author in players)
    asked = {name: form.character for name, form in of_players if form and form.character}
    taken = [name_key(name) for name in (*survey.posts_by, *asked.values())]
    return {name: [character] for name, character in asked.items() if taken.count(name_key(character)) == 1}
