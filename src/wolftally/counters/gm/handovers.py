"""Finds the signs in a thread that one player has handed a seat to another."""

from collections import Counter
from collections.abc import Container, Iterator
from functools import cached_property
from itertools import pairwise, product

from msgspec import Struct
from msgspec.structs import replace

from ...data.game import Topic
from ...data.names import name_key
from ...data.posts import Post
from ...data.statements import Listing, SubNotice
from .evidence import END, Evidence

_LOOK_BACK = 5  # how many of the GM's posts before a stranger's first vote may have introduced them


class Handover(Struct, frozen=True):
    out: str
    newcomer: str
    told: Post | None  # None for one of the first posts, which GMs edit as the game goes on
    stated: bool = True  # False if only the tallies, or who plays on, imply the handover
    topic: Topic = "tally"  # what to rule out in that post, if an implied handover is wrong


class Handovers:
    """Three sources of handovers: the GM's sentences, the GM's lists, and who plays after a post."""

    def __init__(self, evidence: Evidence) -> None:
        self._evidence = evidence
        self.unsure: list[tuple[Post, SubNotice]] = []  # lines in `stated` that nothing bears out

    @cached_property
    def lists(self) -> list[tuple[Post, Listing]]:
        """The GM's lists of all the living, in order."""
        evidence = self._evidence
        kept = (said for said in evidence.gm if said.post is not evidence.first_post and not said.retracted)
        return [(said.post, each) for said in kept for each in said.listings() if each.whole]

    def stated(self) -> Iterator[Handover]:
        """Yield the handovers that the GM tells of. Those told in play come first, as they say when."""
        evidence, start = self._evidence, self._evidence.next_vote(-1)
        for said in (*evidence.gm_posts(start), *evidence.gm_posts(0, start)):
            is_kept_up = said.post.number < start and (said.post is evidence.first_post or said.post.edited)
            told = None if is_kept_up else said.post
            for sub in () if said.retracted else said.subs:
                if self._is_borne_out(sub, told.number if told else 0):
                    yield Handover(sub.out, sub.newcomer, told)
                elif told:
                    # A line that a later post may have corrected is more than a hint to the GM.
                    self.unsure.append(
                        (told, replace(sub, confidence="likely") if said.is_corrected else sub)
                    )

    def _is_borne_out(self, sub: SubNotice, since: int) -> bool:
        """A set form stands unless the leaver plays on alone. Other wording needs the newcomer to play."""
        voters, is_hint = set(map(name_key, self._evidence.voters(since))), sub.confidence == "hint"
        if name_key(sub.newcomer) in voters and not (is_hint and self._evidence.posts_after(sub.out, since)):
            return True
        if name_key(sub.out) not in voters:
            later = (each for said in self._evidence.gm_posts(since) for each in said.subs)
            if sub.confidence == "sure" or any(each.out == sub.newcomer for each in later):
                return True
            if not is_hint and self._evidence.posts_after(sub.newcomer, since):
                return True
        return any(sub.newcomer in each.names for post, each in self.lists if post.number >= since)

    def implied_by_lists(self) -> Iterator[Handover]:
        """Yield each name that enters the GM's lists just as another leaves them for good."""
        lists = list(enumerate(self.lists))
        first = {name: place for place, (_, each) in reversed(lists) for name in each.names}
        last = {name: place for place, (_, each) in lists for name in each.names}
        dead = {each.name for said in self._evidence.gm for each in said.deaths if each.confidence == "sure"}
        for (place, (_, before)), (_, (post, after)) in pairwise(lists):
            gone = [name for name in before.names if last[name] == place and name not in dead]
            entering = [name for name in after.names if first[name] == place + 1]
            # A name that never posts and stands in one list alone is a typo.
            newcomers = [
                name for name in entering if self._evidence.posts_by(name) or last[name] != first[name]
            ]
            # Overnight the dead leave the lists too, and the lynched player had the most votes.
            votes = Counter(before.votes.values())
            pairs = list(product(newcomers, sorted(gone, key=lambda name: votes[name])))
            if len(newcomers) > 1:
                pairs.sort(key=lambda pair: -self._signs_of_one_seat(pair[0], pair[1], before, after))
            yield from (Handover(out, new, post, stated=False) for new, out in pairs)

    def _signs_of_one_seat(self, newcomer: str, out: str, before: Listing, after: Listing) -> int:
        """Count the signs that a newcomer to a list has the seat of a player who was in the list before.

        A seat keeps its own vote and the votes against it, and the GM may have named the two together.
        """
        keeps_the_vote = out in before.votes and before.votes[out] == after.votes.get(newcomer)
        followers = (voter for voter, target in before.votes.items() if target == out)
        between = self._evidence.gm_posts(before.post + 1, after.post)
        return (
            keeps_the_vote
            + sum(after.votes.get(voter) == newcomer for voter in followers)
            + any({out, newcomer} <= said.people().keys() for said in between)
        )

    def named_together(self, start: int | None, seated: Container[str] | None) -> Iterator[Handover]:
        """Yield each stranger who starts to vote after the GM has named them beside a player who stops.

        `start` is the first day's opening post. `seated` has the keys of those who are known to have seats,
        and is None where any player may yet turn out to be a substitute.
        """
        first_votes = {vote.voter: vote.post for vote in reversed(self._evidence.votes)}
        starters = self.lists[0][1].names if self.lists else ()
        for newcomer, first_vote in first_votes.items():
            if name_key(newcomer) in (seated or ()) or newcomer in starters:
                continue
            earlier = self._evidence.gm_posts(END if start is None else start + 1, first_vote)
            for said in earlier[-_LOOK_BACK:]:
                post = said.post
                if newcomer.lower() not in post.html.lower() or said.retracted or said.subs:
                    continue
                if len(said.people()) != 2 or newcomer not in said.people():
                    continue
                (out,) = said.people().keys() - {newcomer}
                is_new = seated is not None or self._evidence.posts_by(newcomer)[0] > post.number
                if is_new and not self._evidence.posts_after(out, post.number):
                    yield Handover(out, newcomer, post, stated=False, topic="sub")
