"""Where days open that the GM never announced."""

import sys
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from ... import limits
from ...counters.timeline import find_openings
from ...data.game import Game
from ...data.openings import Openings
from .evidence import Evidence, Sighting


def find_all_openings(
    game: Game, evidence: Evidence, sightings: Sequence[Sighting]
) -> tuple[dict[int, int], list[int]]:
    """Each day's first post, and the days for which that is a guess."""
    posts = evidence.posts
    announced = {
        i: evidence.announced[p.number] for i, p in enumerate(posts) if p.number in evidence.announced
    }
    opens = {day: posts[index].number for day, index in find_openings(game, posts, announced).items()}
    guesser = _Guesser(evidence, dict(opens))
    tallies = [seen for seen in sightings if seen.tally]
    guesser.first_day(tallies)
    if not opens and not any(seen.day for seen in tallies):
        guesser.by_deadline(game)
    guesser.by_tallies(tallies)
    guesser.by_nights()
    return dict(sorted(guesser.opens.items())), sorted(guesser.opens.keys() - opens.keys())


class _Guesser:
    def __init__(self, evidence: Evidence, opens: dict[int, int]) -> None:
        self.evidence, self.opens = evidence, opens
        self._gm_posts = [post.number for post in evidence.gm_posts]
        self._votes = [vote.post for vote in evidence.votes]

    def first_day(self, tallies: Sequence[Sighting]) -> None:
        evidence, first = self.evidence, min(self.opens, default=None)
        start = (evidence.set_up[-1] if evidence.set_up and self._votes else evidence.posts[0]).number
        if first is None:
            headed = next((seen.day for seen in tallies[:1] if seen.day), 1)
            self.opens[headed] = start
        elif first > 1 and self._votes and self._votes[0] < self.opens[first]:
            early = (seen.day for seen in tallies[:1] if seen.day and seen.day < first)
            self.opens[next(early, 1 if evidence.listed else first - 1)] = start

    def by_deadline(self, game: Game) -> None:
        """With a daily deadline, the GM's first post after it opens the next day, if votes follow."""
        daily, (day, start) = game.rules.daily_deadline, next(iter(self.opens.items()))
        opened = next(post.time for post in self.evidence.posts if post.number == start)
        if not daily or not self._votes:
            return
        for post in self.evidence.gm_posts:
            due = opened and post.time and post.time >= daily.after(opened, game.rules.day_length)
            if due and start < post.number < self._votes[-1]:
                day, opened = day + 1, post.time
                self._open(day, post.number)

    def by_tallies(self, tallies: Sequence[Sighting]) -> None:
        for index, (before, after) in enumerate(pairwise(tallies), 1):
            if _is_new_day(before, after) and all(
                _is_later(before, t) for t in tallies[index + 1 : index + 2]
            ):
                day = self._day_at(after.post)
                # A tally with votes in a day's opening post belongs to the day before.
                if day is not None and self.opens[day] + bool(before.votes) <= before.post < after.post:
                    self._open(day + 1, self._dawn(before, after))

    def by_nights(self) -> None:
        """A night is over when the GM has posted again and several players vote."""
        for post, said in self.evidence.announced.items():
            day = self._day_at(post)
            if (
                said.phase != "night"
                or day is None
                or said.number not in (None, day)
                or day + 1 in self.opens
            ):
                continue
            end = min((start for start in self.opens.values() if start > post), default=sys.maxsize)
            after = bisect_right(self._gm_posts, post)
            update = self._gm_posts[after] if after < len(self._gm_posts) else end
            votes = self.evidence.votes[bisect_right(self._votes, update) : bisect_left(self._votes, end)]
            if len({vote.voter for vote in votes}) > 2:
                self._open(day + 1, self._last_gm_post(votes[0].post))

    def _day_at(self, post: int) -> int | None:
        return Openings(self.opens).day_of(post)

    def _open(self, day: int, post: int) -> None:
        if day <= limits.DAYS:
            self.opens.setdefault(day, post)

    def _last_gm_post(self, post: int) -> int:
        return self._gm_posts[bisect_right(self._gm_posts, post) - 1]

    def _dawn(self, before: Sighting, after: Sighting) -> int:
        """The GM's last post before voting starts again."""
        gone = set(before.names) - set(after.names) if after.whole else set()
        votes = self.evidence.votes[
            bisect_right(self._votes, before.post) : bisect_left(self._votes, after.post)
        ]
        old = (v.post for v in votes if v.voter in gone or self.evidence.player_named(v.typed) in gone)
        dusk = self._gm_posts[bisect_right(self._gm_posts, max(old, default=before.post))]
        resumed = next((vote.post for vote in votes if vote.post > dusk), after.post)
        return self._last_gm_post(resumed)


def _is_later(before: Sighting, after: Sighting) -> bool:
    if before.day and after.day:
        return after.day > before.day
    return len(after.names) < len(before.names)


def _is_new_day(before: Sighting, after: Sighting) -> bool:
    """With no day in their headings: fewer are alive, and the leader or all the votes have gone."""
    leaders = Counter(before.votes.values()).most_common(1)
    lynched = any(leader in before.names and leader not in after.names for leader, _ in leaders)
    afresh = after.whole and (lynched or not after.votes)
    return _is_later(before, after) and bool((before.day and after.day) or afresh)
