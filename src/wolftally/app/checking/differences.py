"""Finds how one posted tally differs from the recount, and the post that explains each difference."""

from collections.abc import Iterator

from ...counters.replay import Replay
from ...data.results.check import Checked, Difference, WrongTotal
from ...data.results.tally import Attempt, Change
from ...data.speech import NO_LYNCH
from ...parsers.tallies.reader import PostedTally, PostedWagon
from .recount import Recount, Votes

_COUNTED_FATES = ("standing", "replaced", "unvote", "lapsed")


class Comparison:
    """Compares a posted tally with the votes as they stood at one post. It names players by their seats."""

    def __init__(self, replay: Replay, posted: PostedTally, recount: Recount, votes: Votes) -> None:
        self._replay, self._posted, self._recount, self._votes = replay, posted, recount, votes
        self._unknown_names: set[str] = set()  # the posted names that fit no one player
        self._wagons = [
            PostedWagon(
                self._target(wagon.target),
                list(dict.fromkeys(map(self._seat, wagon.voters))),
                wagon.total,
            )
            for wagon in posted.wagons
        ]
        # The targets that the posted tally lists each voter under. None stands for not voting.
        self._posted_targets: dict[str, list[str | None]] = {}
        for wagon in self._wagons:
            for voter in wagon.voters:
                self._posted_targets.setdefault(voter, []).append(wagon.target)

    def result(self) -> Checked:
        misplaced = list(self._misplaced())
        moved = {target for voter, posted in misplaced for target in (posted, self._votes.votes.get(voter))}
        return Checked(
            post=None,
            day=self._recount.tally.day,
            as_of=self._votes.post,
            differences=tuple(self._difference(voter, posted) for voter, posted in misplaced),
            wrong_totals=tuple(self._wrong_totals(moved)),
            notes=tuple(self._notes()),
        )

    def _target(self, typed: str | None) -> str | None:
        """Return the seat that a row of the tally is for, or None for the row of those not voting.

        Where the rules allow no vote for no lynch, a row such as "Nobody" holds those who have not voted.
        """
        seat = typed and self._seat(typed)
        rules = self._replay.game.rules_on(self._recount.tally.day)
        return None if seat == NO_LYNCH and not rules.no_lynch else seat

    def _seat(self, typed: str) -> str:
        """Return the seat that a posted name stands for. A name that fits no one player stays as typed."""
        seats = self._replay.names.match(typed, self._votes.living, self._votes.post).seats
        if len(seats) == 1:
            return seats[0]
        if typed != NO_LYNCH:
            self._unknown_names.add(typed)
        return typed

    def _name(self, seat: str) -> str:
        return self._replay.roster.occupant(seat, self._votes.post)

    def _misplaced(self) -> Iterator[tuple[str, str | None]]:
        """Yield each voter whom the posted tally has in the wrong place, with the target that it gives."""
        votes = self._votes.votes
        # A tally of totals alone names no voters on its wagons, so it can't be said to leave any out.
        voters = [*self._posted_targets] if self._posted.totals_only else [*self._posted_targets, *votes]
        for voter in dict.fromkeys(voters):
            for posted in self._posted_targets.get(voter, [None]):
                if posted != votes.get(voter):
                    yield voter, posted

    def _difference(self, voter: str, posted: str | None) -> Difference:
        counted = self._votes.votes.get(voter)
        post, url, reason = self._reason(voter, posted, counted)
        if voter not in self._posted_targets:
            reason += ", and the tally leaves that out"
        elif len(self._posted_targets[voter]) > 1:
            reason += ", and is listed more than once"
        if posted in self._unknown_names:
            reason += f'; "{posted}" fits no one player'
        names = posted and self._name(posted), counted and self._name(counted)
        return Difference(self._name(voter), *names, post, url, reason)

    def _reason(
        self, voter: str, posted: str | None, counted: str | None
    ) -> tuple[int | None, str | None, str]:
        """Return why the recount has the voter where it does: a post's number, its URL, and the reason."""
        recount, name = self._recount, self._name(voter)
        change = recount.last_change(voter, self._votes.post)
        attempt = recount.last_attempt(voter, self._votes.post)
        as_cast = change and change.target and recount.seat(change.target)
        if as_cast != counted:
            final = f"on {self._name(counted)}" if counted else "with no vote"
            return None, None, f"The final count has {name} {final}"
        if attempt and self._follows_void_attempt(attempt, change, posted):
            why = attempt.reason.removesuffix(".")
            return (
                attempt.post,
                attempt.url,
                f'{name}\'s "{attempt.text}" in #{attempt.post} did not count. {why}',
            )
        if change:
            return change.post, change.url, self._describe_change(voter, change, counted)
        if voter in self._unknown_names:
            return None, None, f'"{voter}" fits no one player. If it is a nickname, add it under [aliases]'
        if voter not in self._votes.living:
            return None, None, f"{name} is out of the game"
        return None, None, f"{name} has cast no vote"

    def _follows_void_attempt(self, attempt: Attempt, change: Change | None, posted: str | None) -> bool:
        """Whether the posted tally seems to follow a void attempt, made since the vote last changed."""
        if attempt.fate in _COUNTED_FATES or (change and change.post > attempt.post):
            return False
        target_is_unread = attempt.verb == "vote" and not attempt.target
        if target_is_unread and posted:
            return True
        return (attempt.target and self._recount.seat(attempt.target)) == posted

    def _describe_change(self, voter: str, change: Change, counted: str | None) -> str:
        name = self._name(voter)
        if change.cause != "vote":
            return f"{name}'s vote lapsed with a {change.cause} in #{change.post}"
        if not counted:
            return f"{name} unvoted in #{change.post}"
        before = self._recount.last_change(voter, change.post - 1)
        return f"{name} {'moved to' if before else 'voted for'} {self._name(counted)} in #{change.post}"

    def _wrong_totals(self, moved: set[str | None]) -> Iterator[WrongTotal]:
        """Yield the wrong totals that no misplaced voter explains. `moved` is those voters' targets."""
        votes, totals_only = self._votes, self._posted.totals_only
        for wagon in self._wagons:
            target, stated = wagon.target, wagon.total
            counted = votes.totals.get(target, 0) if target else len(votes.may_vote - votes.votes.keys())
            explained = stated == len(wagon.voters) and (target in moved or not target)
            if stated is not None and stated != counted and not explained:
                yield WrongTotal(target and self._name(target), stated, counted)
        if totals_only:
            listed = {wagon.target for wagon in self._wagons}
            for target, counted in votes.totals.items():
                if counted > 0 and target not in listed:
                    yield WrongTotal(self._name(target), 0, counted)

    def _notes(self) -> Iterator[str]:
        """Yield the slips in the list of those not voting, which move no vote."""
        votes = self._votes
        not_voting = [voter for wagon in self._wagons if not wagon.target for voter in wagon.voters]
        for voter in not_voting:
            if voter not in votes.living:
                fault = "fits no one player" if voter in self._unknown_names else "is out of the game"
                yield f"{self._name(voter)} is listed as not voting, but {fault}."
        if not_voting:
            for voter in sorted(votes.may_vote - votes.votes.keys() - self._posted_targets.keys()):
                yield f"{self._name(voter)} has no vote, and is missing from those not voting."
