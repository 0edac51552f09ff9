"""Whom the GM's tallies and lists of one day have alive."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice

from ...data.posts import Post
from ...data.statements import GmPost, Listing
from .activity import Activity

SAMPLE = 3  # how many lists stand for the start or the end of a day
LOOK_THROUGH = 8  # how many of the GM's posts are searched for those lists


class DayLists:
    """A GM's list can omit a player by mistake, so a player counts as alive if most of a few lists agree."""

    def __init__(self, activity: Activity, day: int) -> None:
        evidence, opening = activity.evidence, activity.days[day].posts[0].number
        posts = evidence.gm_posts(*activity.rest_of_day(opening))
        self._posts = [said for said in posts if not (evidence.may_be_kept_up(said) or said.retracted)]
        self._opening = opening
        self._first_vote, self._roster = activity.first_vote[day], activity.roster
        # A cache for `seats`, keyed by each listing's `id()`. Its post keeps the listing in memory.
        self._seats: dict[int, frozenset[str | None]] = {}

    def _read(self, posts: Sequence[GmPost]) -> Iterator[tuple[Post, Listing]]:
        for said in posts[:LOOK_THROUGH]:
            # A tally with votes, before anyone has voted, is the last day's. So is the count in an update.
            yield from (
                (said.post, each)
                for each in said.listings()
                if not each.votes or each.post > self._first_vote
                if not (each.tally and each.is_ours and each.post == self._opening)
            )

    def after(self, post: int) -> list[tuple[Post, Listing]]:
        """Return the first few lists after that post, each with the post that holds it."""
        lists = self._read([said for said in self._posts if said.post.number > post])
        return list(islice(lists, SAMPLE))

    @cached_property
    def first(self) -> list[tuple[Post, Listing]]:
        return self.after(-1)

    @cached_property
    def last(self) -> list[tuple[Post, Listing]]:
        return list(islice(self._read(self._posts[::-1]), SAMPLE))

    def seats(self, listing: Listing) -> frozenset[str | None]:
        """Return the seats that the list names. None stands for a name that fits no seat."""
        if (seats := self._seats.get(id(listing))) is None:
            named = (self._roster.seat_named(name, listing.post) for name in listing.names)
            seats = self._seats[id(listing)] = frozenset(named)
        return seats

    def by_the_gm_has(self, seat: str, lists: Sequence[tuple[Post, Listing]]) -> bool | None:
        """Answer as `has` does, but without pasted counts, which only repeat what wolftally assumed."""
        return self.has(seat, [(post, each) for post, each in lists if not each.is_ours])

    def has(self, seat: str, lists: Sequence[tuple[Post, Listing]]) -> bool | None:
        """Whether most of these lists have the seat alive. None if none of them says."""
        having = sum(seat in self.seats(each) for _, each in lists)
        lacking = sum(each.whole and seat not in self.seats(each) for _, each in lists)
        return having > lacking if having or lacking else None
