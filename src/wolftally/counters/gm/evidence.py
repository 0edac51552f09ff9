"""The GM's posts and the players' votes, in order, as evidence of where the game stands."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from itertools import pairwise
from operator import attrgetter

from msgspec.structs import replace

from ...data.game import Game
from ...data.posts import Post
from ...data.statements import Cast, GmPost
from ..timeline import Day

END = 2**62  # a post number after every other
_POST, _NUMBER, _GM_NUMBER = attrgetter("post"), attrgetter("number"), attrgetter("post.number")


class Evidence:
    """`target_of` gives the account that a typed name means."""

    def __init__(
        self,
        posts: Sequence[Post],
        gm: Sequence[GmPost],
        votes: Sequence[Cast],
        target_of: Callable[[str], str | None],
    ) -> None:
        self.posts, self.gm, self.votes, self.target_of = posts, gm, votes, target_of
        # GMs keep it up to date, so it is no record of any one day. A part of a thread has none.
        self.first_post = next((post for post in posts[:1] if post.number <= 1), None)

    def heeded(self, game: Game) -> "Evidence":
        """Without what the game file rules out."""
        ignored: dict[str, set[str | None]] = {}
        for ruling in (ruling for facts in game.day.values() for ruling in facts.rulings if ruling.ignore):
            for post in self.posts_named(ruling.post, ruling.id):
                ignored.setdefault(post.id, set()).add(ruling.about)
        gm = [_without(said, ignored[said.post.id]) if said.post.id in ignored else said for said in self.gm]
        return Evidence(self.posts, gm, self.votes, self.target_of)

    def with_history(self, days: Sequence[Day]) -> "Evidence":
        """Mark each deleted update that the next day's voting went on from, unless the GM posted it again."""
        kept: set[str] = set()
        for day, following in pairwise(days) if any(said.post.deleted for said in self.gm) else ():
            last_vote = self.votes_in(day.posts[0].number, day.posts[-1].number + 1)[-1:]
            first_vote = self.next_vote(following.posts[0].number - 1)
            start = last_vote[0].post if last_vote else day.posts[-1].number
            overnight = self.gm_posts(start, first_vote + 1) if first_vote != END else ()
            for place, said in enumerate(overnight):
                if said.post.deleted and _is_last_word(said, overnight[place + 1 :], following.posts[0]):
                    kept.add(said.post.id)
        gm = [replace(said, is_history=True) if said.post.id in kept else said for said in self.gm]
        return Evidence(self.posts, gm, self.votes, self.target_of)

    # Each of these takes the posts from `first` up to, but not including, `stop`.
    def gm_posts(self, first: int, stop: int = END) -> Sequence[GmPost]:
        return self.gm[
            bisect_left(self.gm, first, key=_GM_NUMBER) : bisect_left(self.gm, stop, key=_GM_NUMBER)
        ]

    def votes_in(self, first: int, stop: int = END) -> Sequence[Cast]:
        return self.votes[
            bisect_left(self.votes, first, key=_POST) : bisect_left(self.votes, stop, key=_POST)
        ]

    def voters(self, first: int, stop: int = END) -> set[str]:
        return {vote.voter for vote in self.votes_in(first, stop)}

    def posts_in(self, first: int, stop: int = END) -> Sequence[Post]:
        return self.posts[
            bisect_left(self.posts, first, key=_NUMBER) : bisect_left(self.posts, stop, key=_NUMBER)
        ]

    def posts_named(self, number: int, post_id: str | None) -> list[Post]:
        """Return the posts that an entry of the game file means. Deleted and merged ones share a number."""
        numbered = self.posts_in(number, number + 1)
        return [post for post in numbered if not post_id or post.id == post_id]

    def next_vote(self, after: int) -> int:
        place = bisect_right(self.votes, after, key=_POST)
        return self.votes[place].post if place < len(self.votes) else END


def _is_last_word(said: GmPost, later: Sequence[GmPost], opening: Post) -> bool:
    """Whether the post opens the day, or tells of deaths of a kind that no later post tells of again."""
    causes = {death.cause for death in said.deaths if death.confidence == "sure"}
    told_again = {death.cause for other in later for death in other.deaths if death.confidence == "sure"}
    return said.post is opening or (bool(causes) and causes.isdisjoint(told_again))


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
        listings=tuple if "tally" in topics else said.listings,
    )
