"""Who plays on and who falls silent, which is the evidence for a death that needs no vocabulary."""

from collections import Counter
from collections.abc import Mapping

from ...data.openings import Openings
from ...data.posts import Post
from ...data.roster import Roster
from ..timeline import Day
from .evidence import FEWEST_VOTERS, Evidence

_FAREWELLS = 3  # posts that a dead player may still write in a day
_PARTING_WORDS = 2  # posts that a player whom the GM has just put out may write in answer


class Activity:
    """The players' posts and votes, by seat and by day. Each `since` is a post's number."""

    def __init__(self, evidence: Evidence, days: Mapping[int, Day], roster: Roster) -> None:
        self.evidence, self.days, self.roster = evidence, days, roster
        self.day_of = Openings({number: day.posts[0].number for number, day in days.items()}).day_of
        self.day_after = dict(zip(days, list(days)[1:], strict=False))
        self.day_before = {later: earlier for earlier, later in self.day_after.items()}
        self.first_vote = {n: evidence.next_vote(day.posts[0].number - 1) for n, day in days.items()}
        self._seats = roster.seats
        self._playing: dict[tuple[int, int], set[str | None]] = {}

    def rest_of_day(self, since: int) -> tuple[int, int]:
        """Return the range of posts from that one to the close of its day."""
        day = self.day_of(since)
        return since, self.days[min(self.days) if day is None else day].posts[-1].number + 1

    def plays_on(self, seat: str, since: int) -> bool:
        """Whether the seat votes in the rest of the day, or posts more than a farewell."""
        if (span := self.rest_of_day(since)) not in self._playing:
            posts = Counter(post.author for post in self.evidence.posts_in(*span))
            authors = self.evidence.voters(*span) | {author for author in posts if posts[author] > _FAREWELLS}
            self._playing[span] = {self.roster.seat_of(author, post) for author in authors for post in span}
        return seat in self._playing[span]

    def is_heard_from(self, seat: str, since: int) -> bool:
        """Whether anyone who holds the seat ever posts after that post."""
        return any(self.evidence.posts_after(name, since) for name in self._seats.get(seat, ()))

    def says_only_farewell(self, seat: str, since: int) -> bool:
        """Whether the seat never votes after that post, and posts no more than a player who is out might."""
        names = self._seats.get(seat, ())
        latest = (number for name in names for number in self.evidence.posts_by(name)[-_PARTING_WORDS - 1 :])
        later = [number for number in latest if number > since]
        votes = (vote for number in later for vote in self.evidence.votes_in(number, number + 1))
        return len(later) <= _PARTING_WORDS and not any(votes)

    def is_voted_for(self, seat: str, since: int) -> bool:
        """Whether several players vote for the seat in the rest of the day."""
        votes = self.evidence.votes_in(*self.rest_of_day(since))
        on = ((vote, self.evidence.target_of(vote.typed)) for vote in votes)
        voters = {vote.voter for vote, name in on if name and self.roster.seat_named(name, vote.post) == seat}
        return len(voters) >= FEWEST_VOTERS

    def is_named_by_the_gm(self, seat: str, since: int) -> bool:
        """Whether a sentence of the GM's names the seat in the rest of the day, other than as dead."""
        for said in self.evidence.gm_posts(*self.rest_of_day(since)):
            names = said.people().keys() - {death.name for death in said.deaths if death.cause != "none"}
            if any(self.roster.seat_named(name, said.post.number) == seat for name in names):
                return True
        return False

    def first_votes(self, start: int, stop: int) -> dict[str, Post]:
        """Return each seat that votes in that range of posts, with its first such post."""
        first = {vote.voter: vote.post for vote in reversed(self.evidence.votes_in(start, stop))}
        seats = ((self.roster.seat_of(voter, number), number) for voter, number in first.items())
        return {seat: self.evidence.posts_in(number, number + 1)[0] for seat, number in seats if seat}

    def is_mid_day(self, post: Post, today: int) -> bool:
        """Whether the day goes on after the post. News after the last votes is the day's result instead."""
        day = self.days[today]
        if post.number > day.posts[-1].number:
            return False
        by_the_clock = day.deadline is not None and day.closed_at == day.deadline
        voters = self.evidence.voters(post.number, day.posts[-1].number + 1)
        return not day.closed or by_the_clock or len(voters) >= FEWEST_VOTERS
