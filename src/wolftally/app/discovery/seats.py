"""The players and their substitutes."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from msgspec import Struct
from msgspec.structs import replace

from ... import limits
from ...data.game import Sub
from ...data.roster import name_key
from ...data.speech import NO_LYNCH
from ...parsers.names.matcher import Matcher
from ...parsers.tallies.listing import Directory
from ...parsers.tallies.notices import read_replacements
from .evidence import Evidence, Sighting


class Seats(Struct, frozen=True):
    players: list[str]
    subs: list[Sub]
    aliases: dict[str, list[str]]  # for accounts that the GM's list or tallies call something else
    source: str  # where the players' names come from
    sightings: list[Sighting]  # with those other names put right


def find_seats(evidence: Evidence) -> Seats:
    renamed = _renamed(evidence)
    sightings = [
        replace(
            seen,
            names=tuple(renamed.get(name, name) for name in seen.names),
            votes={renamed.get(voter, voter): renamed.get(on, on) for voter, on in seen.votes.items()},
        )
        for seen in evidence.sightings
    ]
    people, source = _people(evidence, [renamed.get(name, name) for name in evidence.listed], sightings)
    players, subs = _Succession(evidence, people[: 2 * limits.PLAYERS], sightings).seats()
    seated = {*players, *(sub.newcomer for sub in subs)}
    aliases: dict[str, list[str]] = {}
    for old, name in (evidence.characters | renamed).items():
        if name in seated:
            aliases.setdefault(name, []).append(old)
    return Seats(players, subs, aliases, source, sightings)


def _renamed(evidence: Evidence) -> dict[str, str]:
    """A voter in the tallies who never posts is the account that they lack, if it votes the same way."""
    votes = evidence.votes[::-1]
    latest: dict[str, str] = {}
    shown, alike = Counter[str](), Counter[tuple[str, str]]()
    for seen in evidence.sightings:
        while votes and votes[-1].post < seen.post:
            vote = votes.pop()
            latest[vote.voter] = vote.typed
        unknown = {voter: on for voter, on in seen.votes.items() if voter not in evidence.posts_by}
        shown.update(unknown.keys())
        for author in sorted(latest.keys() - seen.names) if unknown else ():
            target = evidence.player_named(latest[author])
            alike.update((voter, author) for voter, on in unknown.items() if on == target)
    together = {(a, b) for seen in evidence.sightings for a in shown.keys() & seen.names for b in seen.names}
    renamed: dict[str, str] = {}
    for (old, author), times in alike.most_common():
        if times > 1 and 2 * times > shown[old] and (old, author) not in together:
            renamed.setdefault(old, author)
    return renamed


def _people(evidence: Evidence, listed: list[str], sightings: Sequence[Sighting]) -> tuple[list[str], str]:
    """Everyone who plays at some time, and how that is known."""
    times = Counter(name for seen in sightings for name in seen.names)
    wholes = sum(seen.whole for seen in sightings)
    voters = dict.fromkeys(vote.voter for vote in evidence.votes)
    # A name that never posts, and that the tallies lack at first or mostly, is a slip of the keys.
    first = next((seen.names for seen in sightings if seen.whole), ())
    steady = {name for name in times if name in first or 3 * times[name] > len(sightings)}
    sighted = [name for name in times if name in evidence.posts_by or name in steady]
    if wholes > 2:
        listed = [name for name in listed if name in times or name in voters]
    if wholes:
        return list(dict.fromkeys((*listed, *sighted))), "the GM's lists and tallies"
    suspects = _suspects(evidence)
    # A list that lacks most of those who vote was never finished.
    if listed and not (2 * len(voters.keys() - listed) > len(voters) > 2):
        wanted = [name for name in voters if suspects[name] > 1]
        return list(dict.fromkeys((*listed, *sighted, *wanted))), "the GM's list"
    last = evidence.votes[-1].post if evidence.votes else evidence.posts[-1].number
    posters = [name for name, posts in evidence.posts_by.items() if posts[0].number <= last]
    targets = [name for name, voters in suspects.items() if name in evidence.posts_by or voters > 1]
    everyone = dict.fromkeys((*listed, *voters, *sighted, *targets, *posters))
    return [name for name in everyone if name not in evidence.gms], "those who post and vote"


def _suspects(evidence: Evidence) -> Counter[str]:
    """How many have voted for each name. One that fits no account counts only if it is short."""
    nobody, spelt = Matcher({}), dict[str, str]()
    pairs: dict[tuple[str, str], None] = {}
    for vote in evidence.votes:
        name = evidence.player_named(vote.typed)
        if not name and len(vote.typed) < 30 and vote.typed.count(" ") < 3 and not evidence.fits(vote.typed):
            name = spelt.setdefault(name_key(vote.typed), vote.typed)
        if (
            name
            and name_key(name)
            and name != vote.voter
            and nobody.match(name, set(), 0).seats != (NO_LYNCH,)
        ):
            pairs[name, vote.voter] = None
    return Counter(name for name, _ in pairs)


class _Succession:
    """Who took whose seat: by the GM's word, or else by who gives way to whom in the tallies."""

    def __init__(self, evidence: Evidence, people: list[str], sightings: Sequence[Sighting]) -> None:
        self._evidence, self._people = evidence, dict.fromkeys(people)
        self._wholes = [seen for seen in sightings if seen.whole]
        self._seen: dict[str, set[int]] = {}
        for index, seen in enumerate(self._wholes):
            for name in seen.names:
                self._seen.setdefault(name, set()).add(index)
        self._subs: dict[str, Sub] = {}  # by who goes out
        self._newcomers: set[str] = set()
        self._returning: set[str] = set()  # dead players who came back in another seat

    def seats(self) -> tuple[list[str], list[Sub]]:
        for out, newcomer, post in self._stated():
            self._add(out, newcomer, post)
        for out, newcomer, post in self._implied():
            self._add(out, newcomer, post)
        players = [name for name in self._people if name not in self._newcomers - self._returning]
        players, subs = players[: limits.PLAYERS], list[Sub]()
        for name in players:
            since, sub = -1, self._subs.get(name) if name not in self._returning else None
            while sub and len(subs) < limits.PLAYERS:
                since = max(since, sub.post or 0)
                subs.append(replace(sub, post=since))
                sub = self._subs.get(sub.newcomer)
        return players, subs

    def _stated(self) -> Iterator[tuple[str, str, int | None]]:
        evidence = self._evidence
        directory = Directory([*self._people, *sorted(evidence.known)])
        # The opening posts are edited as the game goes on, so they don't say when.
        undated = {post.number for post in evidence.set_up}
        for post in sorted(evidence.gm_posts, key=lambda post: post.number in undated):
            for out, newcomer in read_replacements(evidence.lines[post.number], directory):
                yield out, newcomer, None if post.number in undated else post.number

    def _implied(self) -> Iterator[tuple[str, str, int]]:
        spans = {name: (min(seen), max(seen)) for name, seen in self._seen.items() if name in self._people}
        for index, (before, after) in enumerate(pairwise(self._wholes)):
            for newcomer in after.names:
                if newcomer in spans and spans[newcomer][0] == index + 1 and newcomer not in self._newcomers:
                    gone = [n for n in before.names if n in spans and spans[n][1] == index]
                    # Overnight the dead leave too. The lynched had the most votes.
                    votes = Counter(before.votes.values())
                    for out in sorted(gone, key=lambda name: votes[name]):
                        yield out, newcomer, after.post

    def _add(self, out: str, newcomer: str, known_at: int | None) -> None:
        if out in self._subs or newcomer in self._newcomers or self._leads_to(newcomer, out):
            return
        if out not in self._people and newcomer not in self._people:
            return
        if len(self._seen.get(out, set()) & self._seen.get(newcomer, set())) > 1:
            before = [self._wholes[index].post for index in self._seen[out]]
            if known_at is None or max(before) > known_at or newcomer in self._subs:
                return
            self._returning.add(newcomer)
        self._people |= dict.fromkeys((out, newcomer))
        self._subs[out] = Sub(out, newcomer, self._since(out, newcomer, known_at))
        self._newcomers.add(newcomer)

    def _leads_to(self, name: str, other: str) -> bool:
        while name != other and name in self._subs:
            name = self._subs[name].newcomer
        return name == other

    def _since(self, out: str, newcomer: str, known_at: int | None) -> int:
        """A newcomer often posts before the GM says so."""
        by, end = self._evidence.posts_by, self._evidence.posts[-1].number + 1
        old, new = ([post.number for post in by.get(name, ())] for name in (out, newcomer))
        if known_at is None:
            return new[0] if new else end if old else 0
        left = max(old[: bisect_right(old, known_at)], default=-1)
        if newcomer in self._returning:
            return known_at
        return min([known_at, *new[bisect_right(new, left) :][:1]])
