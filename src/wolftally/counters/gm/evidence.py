"""The GM's posts and the players' votes, in order, as evidence of where the game stands."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from itertools import dropwhile, takewhile
from operator import attrgetter

from msgspec.structs import replace

from ...data.game import Game
from ...data.names import name_key
from ...data.posts import Post
from ...data.statements import GmPost, PhaseNotice, VoteSighting

END = 2**62  # a post number after every other
FEWEST_VOTERS = 2  # how many voters it takes to show that the voting goes on
_POST, _NUMBER, _GM_NUMBER = attrgetter("post"), attrgetter("number"), attrgetter("post.number")


class Evidence:
    """`target_of` gives the account that a typed name means. `stand_ins` are posts that may be a co-GM's."""

    def __init__(
        self,
        posts: Sequence[Post],
        gm: Sequence[GmPost],
        votes: Sequence[VoteSighting],
        target_of: Callable[[str], str | None],
        stand_ins: Sequence[GmPost] = (),
    ) -> None:
        self.stand_ins = stand_ins
        self.posts, self.gm, self.votes, self.target_of = posts, gm, votes, target_of
        # GMs keep a thread's first post up to date, so it records no one day. A part of a thread has none.
        self.first_post = next((post for post in posts[:1] if post.number <= 1), None)

    def may_be_kept_up(self, said: GmPost) -> bool:
        """Whether this is the thread's first post, and not simply the opening that wolftally wrote."""
        post = said.post
        return post is self.first_post and bool(not said.is_our_opening or post.edited or post.earlier)

    def heeded(self, game: Game) -> "Evidence":
        """Return the evidence without what the game file rules out, and with its GMs and its dusks."""
        ignored: dict[str, set[str | None]] = {}
        for ruling in (ruling for facts in game.day.values() for ruling in facts.rulings if ruling.ignore):
            for post in self.posts_named(ruling.post, ruling.id):
                ignored.setdefault(post.id, set()).add(ruling.about)
        told = sorted([*self.gm, *(s for s in self.stand_ins if s.post.author in game.gm)], key=_GM_NUMBER)
        gm = [_without(said, ignored[said.post.id]) if said.post.id in ignored else said for said in told]
        for night, facts in game.night.items():
            if dusk := facts.dusk:
                call = PhaseNotice("night", night)
                gm = [replace(said, phase=call) if dusk.names(said.post) else said for said in gm]
        unsettled = [s for s in self.stand_ins if s.post.author not in game.gm and s.post.id not in ignored]
        return Evidence(self.posts, gm, self.votes, self.target_of, unsettled)

    def with_gm_posts(self, gm: Sequence[GmPost]) -> "Evidence":
        return Evidence(self.posts, gm, self.votes, self.target_of, self.stand_ins)

    def with_history(self) -> "Evidence":
        """Mark each deleted post of the GM's that was still there when the game moved on from it."""
        gm = [replace(said, is_history=True) if self._is_history(said) else said for said in self.gm]
        return self.with_gm_posts(gm)

    def _is_history(self, said: GmPost) -> bool:
        """Whether the deleted post was last seen after a later day opened, or after its own day's votes."""
        post, seen = said.post, said.post.last_seen
        if not (post.deleted and seen):
            return False
        beside_it = takewhile(lambda later: later.time and later.time <= seen, self.posts_in(post.number))
        # A post that came after the deletion has taken over the deleted post's number, so only ids will do.
        numbers = {later.id: later.number for later in beside_it}
        stop = max(numbers.values(), default=post.number) + 1
        if said.opens_day and len(self.voters(post.number, stop)) >= FEWEST_VOTERS:
            return True
        from_it = list(dropwhile(lambda other: other is not said, self.gm_posts(post.number, stop)))
        return any(later.opens_day and later.post.id in numbers for later in from_it[1:])

    # Each of these takes the posts from `first` up to, but not including, `stop`.
    def gm_posts(self, first: int, stop: int = END) -> Sequence[GmPost]:
        return self.gm[
            bisect_left(self.gm, first, key=_GM_NUMBER) : bisect_left(self.gm, stop, key=_GM_NUMBER)
        ]

    def votes_in(self, first: int, stop: int = END) -> Sequence[VoteSighting]:
        return self.votes[
            bisect_left(self.votes, first, key=_POST) : bisect_left(self.votes, stop, key=_POST)
        ]

    def voters(self, first: int, stop: int = END) -> set[str]:
        return {vote.voter for vote in self.votes_in(first, stop)}

    def totals(self, votes: Iterable[VoteSighting]) -> Counter[str | None]:
        """Return how many of these votes each account has, taking each voter's last, and no rules."""
        return Counter({vote.voter: self.target_of(vote.typed) for vote in votes}.values())

    def leaders(self, votes: Iterable[VoteSighting]) -> set[str | None]:
        totals = self.totals(votes)
        most = max(totals.values(), default=0)
        return {target for target, total in totals.items() if total == most}

    def posts_in(self, first: int, stop: int = END) -> Sequence[Post]:
        return self.posts[
            bisect_left(self.posts, first, key=_NUMBER) : bisect_left(self.posts, stop, key=_NUMBER)
        ]

    def posts_by(self, name: str) -> list[int]:
        """Return the numbers of that account's posts."""
        return self._numbers_by_author.get(name_key(name), [])

    @cached_property
    def _numbers_by_author(self) -> dict[str, list[int]]:
        numbers: dict[str, list[int]] = {}
        for post in self.posts:
            numbers.setdefault(name_key(post.author), []).append(post.number)
        return numbers

    def posts_after(self, name: str, post: int) -> bool:
        """Whether that account ever posts after that post."""
        return self.posts_by(name)[-1:] > [post]

    def posts_named(self, number: int, post_id: str | None) -> list[Post]:
        """Return the posts that an entry of the game file means. Deleted and merged ones share a number."""
        numbered = self.posts_in(number, number + 1)
        return [post for post in numbered if not post_id or post.id == post_id]

    def next_day(self, after: int) -> int:
        """Return the number of the GM's next post that opens a day."""
        return next((said.post.number for said in self.gm_posts(after + 1) if said.opens_day), END)

    def next_vote(self, after: int) -> int:
        place = bisect_right(self.votes, after, key=_POST)
        return self.votes[place].post if place < len(self.votes) else END


def _without(said: GmPost, topics: set[str | None]) -> GmPost:
    if None in topics:
        return GmPost(post=said.post, may_open=False)
    kind = said.phase and ("opening" if said.phase.kind == "day" else "close")
    return replace(
        said,
        phase=None if kind in topics else said.phase,
        may_open="opening" not in topics,
        heading_day=None if topics & {"opening", "tally"} else said.heading_day,
        deaths=() if "death" in topics else said.deaths,
        subs=() if "sub" in topics else said.subs,
        deadlines=() if "deadline" in topics else said.deadlines,
        reset=None if "reset" in topics else said.reset,
        ruled_out=frozenset(filter(None, topics)),
        people=dict if topics & {"death", "sub"} else said.people,
        listings=tuple if "tally" in topics else said.listings,
    )
