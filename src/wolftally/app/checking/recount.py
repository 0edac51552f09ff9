"""Recounts a day's votes as they stood at any post.

A recount is built from a tally, so a recount of the public tally holds no secret.
"""

from bisect import bisect_right
from collections.abc import Mapping
from itertools import chain
from operator import attrgetter

from msgspec import Struct

from ...counters.day.rules.house import public_effects
from ...counters.day.weights import Weights
from ...counters.replay import Replay
from ...data.results.tally import Attempt, Change, Tally
from ...parsers.tallies.listing import Directory

_POST = attrgetter("post")


def directory_of(replay: Replay) -> Directory:
    """Return a directory of every name that a GM may list a player by."""
    return Directory(chain(*replay.roster.seats.values(), *replay.game.aliases.values()))


class Votes(Struct, frozen=True):
    """The votes and totals as of one post. Players are named by their seats."""

    post: int
    votes: Mapping[str, str]
    totals: Mapping[str, int]
    living: frozenset[str]
    may_vote: frozenset[str]


class Recount:
    def __init__(self, replay: Replay, tally: Tally) -> None:
        self.tally = tally
        self._roster = replay.roster
        self._last_post = replay.days[tally.day].posts[-1].number
        self._weights = Weights(public_effects(replay.game.rules_on(tally.day)))
        self._deaths = replay.game.facts(tally.day).deaths
        self._living = frozenset(map(self.seat, tally.living))
        self._silenced = frozenset(map(self.seat, tally.silenced))
        self._changes: dict[str, list[Change]] = {}
        self._attempts: dict[str, list[Attempt]] = {}
        for change in tally.history:
            self._changes.setdefault(self.seat(change.voter), []).append(change)
        for attempt in tally.attempts:
            self._attempts.setdefault(self.seat(attempt.player or attempt.author), []).append(attempt)

    def seat(self, name: str) -> str:
        """Return the seat for a name in the tally. No Lynch keeps its name."""
        return self._roster.seat_named(name, self._last_post) or name

    def living_at(self, post: int) -> frozenset[str]:
        return self._living | {death.player for death in self._deaths if post < death.post <= self._last_post}

    def as_cast(self, post: int) -> Votes:
        """Return the votes that stood after the post, with totals by the public rules."""
        latest = ((voter, self.last_change(voter, post)) for voter in self._changes)
        votes = {voter: self.seat(change.target) for voter, change in latest if change and change.target}
        living = self.living_at(post)
        return Votes(post, votes, self._weights.totals(votes), living, living - self._silenced)

    def at_close(self, post: int) -> Votes | None:
        """Return the day's final count, or None if the day is open or a vote moved after the post."""
        tally = self.tally
        if tally.status == "open" or (tally.history and post < tally.history[-1].post):
            return None
        votes = {self.seat(voter): self.seat(target) for voter, target in tally.votes.items()}
        totals = {self.seat(target): total for target, total in tally.totals.items()}
        may_vote = frozenset(map(self.seat, tally.not_voting)).union(votes)
        return Votes(post, votes, totals, self._living, may_vote)

    def last_change(self, voter: str, post: int) -> Change | None:
        changes = self._changes.get(voter, [])
        index = bisect_right(changes, post, key=_POST)
        return changes[index - 1] if index else None

    def last_attempt(self, voter: str, post: int) -> Attempt | None:
        attempts = self._attempts.get(voter, [])
        index = bisect_right(attempts, post, key=_POST)
        return attempts[index - 1] if index else None
