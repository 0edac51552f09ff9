"""Finds everyone who plays at some time in a thread, and the other names that the GM has for them."""

from collections import Counter
from collections.abc import Sequence

from msgspec import Struct

from ... import limits
from ...data.names import name_key
from ...data.speech import NO_LYNCH
from ...data.statements import Listing
from ...parsers.names.matcher import Matcher
from .survey import Survey


class Seats(Struct, frozen=True):
    players: list[str]
    source: str  # where the players' names come from


def find_seats(survey: Survey) -> Seats:
    if renamed := _renamed_accounts(survey):
        survey.learn_names(renamed)
    people, source = _find_players(
        survey, [renamed.get(name, name) for name in survey.listed], survey.listings
    )
    return Seats([name for name in people if name not in survey.gms][: limits.PLAYERS], source)


def _renamed_accounts(survey: Survey) -> dict[str, str]:
    """Return the account behind each name that votes in the GM's tallies but never posts.

    Such a name is taken for an account that those tallies lack, if the two mostly vote the same way and are
    never listed together.
    """
    unread_votes = survey.votes[::-1]
    latest_vote: dict[str, str] = {}  # the target as typed, by account
    times_listed, times_alike = Counter[str](), Counter[tuple[str, str]]()
    for listing in survey.listings:
        while unread_votes and unread_votes[-1].post < listing.post:
            vote = unread_votes.pop()
            latest_vote[vote.voter] = vote.typed
        unknown = {voter: on for voter, on in listing.votes.items() if voter not in survey.posts_by}
        if not unknown:
            continue
        times_listed.update(unknown.keys())
        for author in sorted(latest_vote.keys() - listing.names):
            target = survey.reader.player_named(latest_vote[author])
            times_alike.update((voter, author) for voter, on in unknown.items() if on == target)
    together = {
        (name, other)
        for listing in survey.listings
        for name in times_listed.keys() & listing.names
        for other in listing.names
    }
    renamed: dict[str, str] = {}
    for (old, author), times in times_alike.most_common():
        if times > 1 and 2 * times > times_listed[old] and (old, author) not in together:
            renamed.setdefault(old, author)
    return renamed


def _find_players(survey: Survey, listed: list[str], listings: Sequence[Listing]) -> tuple[list[str], str]:
    """Return everyone who plays at some time, and a few words on where the names come from.

    `listed` is the GM's roster from before the game, and `listings` are the tallies and lists of the living.
    """
    times_listed = Counter(name for listing in listings for name in listing.names)
    full_lists = [listing.names for listing in listings if listing.whole]
    voters = dict.fromkeys(vote.voter for vote in survey.votes)
    # A name that never posts is a typo, unless the first full list or over a third of the listings have it.
    first_full_list = full_lists[0] if full_lists else ()
    in_listings = [
        name
        for name, times in times_listed.items()
        if name in survey.posts_by or name in first_full_list or 3 * times > len(listings)
    ]
    if len(full_lists) > 2:
        listed = [name for name in listed if name in times_listed or name in voters]
    if full_lists:
        return list(dict.fromkeys((*listed, *in_listings))), "the GM's lists and tallies"
    voters_against = _voters_against(survey)
    # A roster that lacks most of those who vote was never finished.
    is_unfinished = len(voters) > 2 and 2 * len(voters.keys() - listed) > len(voters)
    if listed and not is_unfinished:
        voted_on = [name for name in voters if voters_against[name] > 1]
        return list(dict.fromkeys((*listed, *in_listings, *voted_on))), "the GM's list"
    last = survey.votes[-1].post if survey.votes else survey.posts[-1].number
    posters = [name for name, posts in survey.posts_by.items() if posts[0].number <= last]
    targets = [name for name, count in voters_against.items() if name in survey.posts_by or count > 1]
    everyone = dict.fromkeys((*listed, *voters, *in_listings, *targets, *posters))
    return [name for name in everyone if name not in survey.gms], "those who post and vote"


def _voters_against(survey: Survey) -> Counter[str]:
    """Return how many other people have voted for each name.

    A name that fits no account counts only if it is short.
    """
    no_lynch_matcher = Matcher({})  # with no players, it can match nothing else
    first_spellings: dict[str, str] = {}
    pairs: dict[tuple[str, str], None] = {}  # of target and voter, as an ordered set
    for vote in survey.votes:
        typed = vote.typed
        name = survey.reader.player_named(typed)
        if not name and len(typed) < 30 and typed.count(" ") < 3 and not survey.reader.fits(typed):
            name = first_spellings.setdefault(name_key(typed), typed)
        if not name or not name_key(name) or name == vote.voter:
            continue
        if no_lynch_matcher.match(name, set(), 0).seats != (NO_LYNCH,):
            pairs[name, vote.voter] = None
    return Counter(name for name, _ in pairs)
