"""Finds who is in, who has dropped out and who would substitute, in a thread whose game has not begun."""

from msgspec import Struct

from ...counters.gm.signs import MOST_JOKERS
from ...data.names import name_key
from ...data.posts import Post
from ...parsers.sign_ups.place import Place
from .sign_up_events import Event, Forms, events_in, has_struck_a_sign_up, places_after, set_forms
from .survey import Survey

_MOST_POSTS_SHOWN = 3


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
    forms = set_forms(survey)
    joins = sum(form.stance == "in" if form else has_struck_a_sign_up(post) for post, form in forms)
    return _sign_ups(survey, forms) if joins > (len(voters) + 1 if voters else 0) else None


def read_sign_ups(survey: Survey) -> SignUps | None:
    """Return the state of the sign-ups for a game with no day yet, unless votes show that it has begun."""
    forms = set_forms(survey)
    spoken = sum(bool(form) for _, form in forms)
    return _sign_ups(survey, forms) if spoken and len(survey.votes) <= spoken + MOST_JOKERS else None


def _sign_ups(survey: Survey, forms: Forms) -> SignUps:
    """Each person's last word stands. Where a GM's post says otherwise, their place is unsure."""
    events = events_in(survey, forms)
    places = places_after(events)
    players, reserves, declined = (
        [name for name, place in places.items() if place.stance == stance] for stance in ("in", "sub", "out")
    )
    unsure = [name for name, place in places.items() if not place.is_sure]
    ever_in = {event.name for event in events if event.step(Place()).stance == "in"}
    ever_in |= {post.author for post, _ in forms if has_struck_a_sign_up(post)}
    dropped = [name for name in declined if name in ever_in]
    placed = {*players, *unsure, *dropped, *reserves}
    return SignUps(
        players=players,
        unsure=unsure,
        declined=declined,
        dropped=dropped,
        reserves=reserves,
        onlookers=[name for name in places if name not in placed and name in survey.posts_by],
        characters=_unique_characters(survey, events, players),
        posts=_posts_that_bear(events),
    )


def _posts_that_bear(events: list[Event]) -> dict[str, list[Post]]:
    """Return each person's own words on their place, with the posts of others that moved it or doubted it."""
    places: dict[str, Place] = {}
    posts: dict[str, dict[Post, None]] = {}
    for event in events:
        before = places.get(event.name, Place())
        places[event.name] = event.step(before)
        if event.is_own_word or places[event.name] != before:
            posts.setdefault(event.name, {})[event.post] = None
    return {name: list(bearing)[-_MOST_POSTS_SHOWN:] for name, bearing in posts.items()}


def _has_begun(survey: Survey, voters: set[str]) -> bool:
    """Whether more people vote than would as a joke, or a day has opened with a roster or a vote."""
    phases = (said.phase for said in survey.evidence.gm if said.post is not survey.posts[0])
    day_has_opened = any(phase and phase.sure and phase.kind == "day" for phase in phases)
    return len(voters) > MOST_JOKERS or (day_has_opened and bool(survey.listed or voters))


def _unique_characters(survey: Survey, events: list[Event], players: list[str]) -> dict[str, list[str]]:
    """Return each player's role-play name, unless it is also an account's name or someone else's choice."""
    asked = {event.name: event.character for event in events if event.character and event.name in players}
    taken = [name_key(name) for name in (*survey.posts_by, *asked.values())]
    return {name: [character] for name, character in asked.items() if taken.count(name_key(character)) == 1}
