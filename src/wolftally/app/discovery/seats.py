"""Everyone who plays at some time, and the other names that the GM has for them."""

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
    if renamed := _renamed(survey):
        survey.learn_names(renamed)
    people, source = _people(survey, [renamed.get(name, name) for name in survey.listed], survey.listings)
    return Seats([name for name in people if name not in survey.gms][: limits.PLAYERS], source)


def _renamed(survey: Survey) -> dict[str, str]:
    """A voter in the tallies who never posts is the account that they lack, if it votes the same way."""
    votes = survey.votes[::-1]
    latest: dict[str, str] = {}
    shown, alike = Counter[str](), Counter[tuple[str, str]]()
    for seen in survey.listings:
        while votes and votes[-1].post < seen.post:
            vote = votes.pop()
            latest[vote.voter] = vote.typed
        unknown = {voter: on for voter, on in seen.votes.items() if voter not in survey.posts_by}
        shown.update(unknown.keys())
        for author in sorted(latest.keys() - seen.names) if unknown else ():
            target = survey.reader.player_named(latest[author])
            alike.update((voter, author) for voter, on in unknown.items() if on == target)
    together = {(a, b) for seen in survey.listings for a in shown.keys() & seen.names for b in seen.names}
    renamed: dict[str, str] = {}
    for (old, author), times in alike.most_common():
        if times > 1 and 2 * times > shown[old] and (old, author) not in together:
            renamed.setdefault(old, author)
    return renamed


def _people(survey: Survey, listed: list[str], listings: Sequence[Listing]) -> tuple[list[str], str]:
    """Everyone who plays at some time, and how that is known."""
    times = Counter(name for seen in listings for name in seen.names)
    wholes = sum(seen.whole for seen in listings)
    voters = dict.fromkeys(vote.voter for vote in survey.votes)
    # A name that never posts, and that the tallies lack at first or mostly, is a slip of the keys.
    first = next((seen.names for seen in listings if seen.whole), ())
    steady = {name for name in times if name in first or 3 * times[name] > len(listings)}
    sighted = [name for name in times if name in survey.posts_by or name in steady]
    if wholes > 2:
        listed = [name for name in listed if name in times or name in voters]
    if wholes:
        return list(dict.fromkeys((*listed, *sighted))), "the GM's lists and tallies"
    suspects = _suspects(survey)
    # A list that lacks most of those who vote was never finished.
    if listed and not (2 * len(voters.keys() - listed) > len(voters) > 2):
        wanted = [name for name in voters if suspects[name] > 1]
        return list(dict.fromkeys((*listed, *sighted, *wanted))), "the GM's list"
    last = survey.votes[-1].post if survey.votes else survey.posts[-1].number
    posters = [name for name, posts in survey.posts_by.items() if posts[0].number <= last]
    targets = [name for name, voters in suspects.items() if name in survey.posts_by or voters > 1]
    everyone = dict.fromkeys((*listed, *voters, *sighted, *targets, *posters))
    return [name for name in everyone if name not in survey.gms], "those who post and vote"


def _suspects(survey: Survey) -> Counter[str]:
    """How many have voted for each name. One that fits no account counts only if it is short."""
    nobody, spelt = Matcher({}), dict[str, str]()
    pairs: dict[tuple[str, str], None] = {}
    for vote in survey.votes:
        name = survey.reader.player_named(vote.typed)
        if (
            not name
            and len(vote.typed) < 30
            and vote.typed.count(" ") < 3
            and not survey.reader.fits(vote.typed)
        ):
            name = spelt.setdefault(name_key(vote.typed), vote.typed)
        if (
            name
            and name_key(name)
            and name != vote.voter
            and nobody.match(name, set(), 0).seats != (NO_LYNCH,)
        ):
            pairs[name, vote.voter] = None
    return Counter(name for name, _ in pairs)
