"""Who took whose seat: by the GM's word, or else by who gives way to whom in his tallies."""

from collections import Counter
from collections.abc import Container, Iterator, Mapping
from functools import cached_property
from itertools import pairwise

from msgspec import Struct
from msgspec.structs import replace

from ... import limits
from ...data.game import Game, Sub, Topic
from ...data.names import name_key
from ...data.openings import Openings
from ...data.posts import Post
from ...data.statements import Listing, SubNotice
from .evidence import END, Evidence
from .questions import Question, about_claim, ignoring, replacing

_LOOK_BACK = 5  # of the GM's posts before a stranger's first vote


class _Handover(Struct, frozen=True):
    out: str
    newcomer: str
    told: Post | None  # None for one of the first posts, which GMs edit as the game goes on
    stated: bool = True  # or else implied by the tallies, or by who plays on
    topic: Topic = "tally"  # what to rule out in that post, if the handover is not stated and is wrong


def follow_subs(game: Game, evidence: Evidence, opens: Mapping[int, int]) -> tuple[Game, list[Question]]:
    """The game with the substitutes that the GM's posts add, and with a post for those that lack one."""
    seats = _Seats(game, evidence, opens, sorted_out=True)
    seats.take(list(seats.stated()))
    if any(name_key(voter) not in seats.known for voter in evidence.voters(min(opens.values(), default=END))):
        seats.take(list(seats.implied()))
        seats.take(list(seats.named_together()))
    seats.ask_about_the_rest()
    return replace(game, subs=tuple(map(seats.dated, seats.subs))), seats.questions


def sort_out_players(game: Game, evidence: Evidence, opens: Mapping[int, int]) -> Game:
    """For a game whose `players` are all who ever played: those who started it, and their substitutes."""
    seats = _Seats(game, evidence, opens, sorted_out=False)
    seats.take([*seats.stated(), *seats.implied(), *seats.named_together()])
    came = {name_key(sub.newcomer) for sub in seats.subs} - seats.returning
    everyone = {name_key(name): name for name in (*(sub.out for sub in seats.subs), *game.players)}
    players = [
        everyone[key] for key in dict.fromkeys((*map(name_key, game.players), *everyone)) if key not in came
    ]
    following = {name_key(sub.out): sub for sub in seats.subs}
    subs: list[Sub] = []
    for name in players:
        since = 0
        while name_key(name) not in seats.returning and (sub := following.pop(name_key(name), None)):
            subs.append(sub if sub.post is None else replace(sub, post=(since := max(since, sub.post))))
            name = sub.newcomer
    return replace(game, players=tuple(players), subs=tuple(subs))


class _Seats:
    """Unless the roster is `sorted_out`, a substitute may still stand among its players."""

    def __init__(self, game: Game, evidence: Evidence, opens: Mapping[int, int], *, sorted_out: bool) -> None:
        self._game, self._evidence, self._opens, self._sorted_out = game, evidence, opens, sorted_out
        self.subs, self.questions = list(game.subs), list[Question]()
        self.known = set(map(name_key, game.accounts_in_play))
        self._unsure: list[tuple[Post, SubNotice]] = []  # lines that nothing bears out
        self.returning: set[str] = set()  # dead players who came back in another seat

    @cached_property
    def _posts(self) -> dict[str, list[int]]:
        posts: dict[str, list[int]] = {}
        for post in self._evidence.posts:
            posts.setdefault(name_key(post.author), []).append(post.number)
        return posts

    def _posts_by(self, name: str) -> list[int]:
        return self._posts.get(name_key(name), [])

    @cached_property
    def _lists(self) -> list[tuple[Post, Listing]]:
        kept = (g for g in self._evidence.gm if g.post is not self._evidence.first_post and not g.retracted)
        return [(said.post, each) for said in kept for each in said.listings() if each.whole]

    def stated(self) -> Iterator[_Handover]:
        """Those in posts of the game come first, as they say when."""
        evidence = self._evidence
        start = evidence.votes[0].post if evidence.votes else END
        for said in (*evidence.gm_posts(start), *evidence.gm_posts(0, start)):
            kept_up = said.post is evidence.first_post or said.post.edited
            told = None if said.post.number < start and kept_up else said.post
            for sub in () if said.retracted else said.subs:
                if self._is_borne_out(sub, told.number if told else 0):
                    yield _Handover(sub.out, sub.newcomer, told)
                elif told:
                    self._unsure.append((told, sub))

    def _is_borne_out(self, sub: SubNotice, since: int) -> bool:
        """A set form stands unless the leaver plays on alone. Other wording needs the newcomer to play."""
        voters = set(map(name_key, self._evidence.voters(since)))
        plays, stays = name_key(sub.newcomer) in voters, name_key(sub.out) in voters
        posts_on = self._posts_by(sub.out)[-1:] > [since]
        if plays and (not posts_on or sub.confidence != "hint"):
            return True
        leaves_in_turn = (
            each.out == sub.newcomer for said in self._evidence.gm_posts(since) for each in said.subs
        )
        if not stays and (sub.confidence == "sure" or any(leaves_in_turn)):
            return True
        if sub.confidence != "hint" and not stays and self._posts_by(sub.newcomer)[-1:] > [since]:
            return True
        return any(sub.newcomer in each.names for post, each in self._lists if post.number >= since)

    def named_together(self) -> Iterator[_Handover]:
        """A stranger starts to vote after a GM's post has named them beside a player, who stops."""
        evidence, first_votes = self._evidence, {vote.voter: vote.post for vote in self._evidence.votes[::-1]}
        start = min(self._opens.values(), default=END)
        for newcomer, first_vote in first_votes.items():
            is_stranger = name_key(newcomer) not in self.known or not self._sorted_out
            for said in evidence.gm_posts(start + 1, first_vote)[-_LOOK_BACK:] if is_stranger else ():
                if newcomer.lower() not in said.post.html.lower() or said.retracted or said.subs:
                    continue
                others = [name for name in said.people() if name != newcomer]
                if len(others) == len(said.people()) - 1 == 1 and self._gives_way(
                    others[0], newcomer, said.post
                ):
                    yield _Handover(others[0], newcomer, said.post, stated=False, topic="sub")

    def _gives_way(self, out: str, newcomer: str, told: Post) -> bool:
        """Whether the one player is not heard from again, and the other had not been playing."""
        is_new = self._sorted_out or self._posts_by(newcomer)[0] > told.number
        return is_new and self._posts_by(out)[-1:] < [told.number] and newcomer not in self._first_listed

    @property
    def _first_listed(self) -> Container[str]:
        return self._lists[0][1].names if self._lists else ()

    def ask_about_the_rest(self) -> None:
        """Ask about each line that may tell of a substitute, where the leaver still has the seat."""
        gone = {name_key(sub.out) for sub in self.subs}
        day_of = Openings(self._opens).day_of
        for post, sub in self._unsure:
            day = day_of(post.number)
            is_open = name_key(sub.out) in self.known - gone and name_key(sub.newcomer) not in self.known
            if is_open and day is not None and name_key(sub.newcomer) not in map(name_key, self._game.gm):
                answers = (
                    ignoring(f"{sub.out} keeps the seat", day, post, "sub"),
                    replacing(sub.out, sub.newcomer, post),
                )
                self.questions.append(about_claim(day, post, sub, "may tell of a substitute", answers))

    def implied(self) -> Iterator[_Handover]:
        """A name that enters the GM's lists just as another leaves them for good."""
        lists = list(enumerate(self._lists))
        first = {name: place for place, (_, each) in reversed(lists) for name in each.names}
        last = {name: place for place, (_, each) in lists for name in each.names}
        dead = {d.name for said in self._evidence.gm for d in said.deaths if d.confidence == "sure"}
        for (place, (_, before)), (_, (post, after)) in pairwise(lists):
            # Overnight the dead leave too, and the lynched had the most votes.
            votes = Counter(before.votes.values())
            gone = sorted(
                (n for n in before.names if last[n] == place and n not in dead), key=lambda n: votes[n]
            )
            for new in (name for name in after.names if first[name] == place + 1):
                if self._posts_by(new) or last[new] > first[new]:  # else it is a slip of the keys
                    yield from (_Handover(out, new, post, stated=False) for out in gone)

    def take(self, handovers: list[_Handover]) -> None:
        """Two handovers of one seat may be told out of order, so the list is gone through again."""
        while (left := [each for each in handovers if not self._take(each)]) and len(left) < len(handovers):
            handovers = left

    def _take(self, handover: _Handover) -> bool:
        new, told, stated = name_key(handover.newcomer), handover.told, handover.stated
        for place, sub in enumerate(self.subs):
            if name_key(sub.newcomer) == new:
                if sub.post is None and told and stated:
                    self.subs[place] = replace(sub, post=self._since(sub.out, sub.newcomer, told.number))
                return True
        seat = self._seat_of(handover.out)
        filed = any(name_key(sub.out) == name_key(handover.out) for sub in self._game.subs)
        out = seat[-1]
        if (
            filed
            or (out != handover.out and not (stated and told))
            or new in map(name_key, (*seat, *self._game.gm))
        ):
            return False
        if name_key(out) not in self.known and (self._sorted_out or new not in self.known):
            return False
        if len(self.subs) >= limits.PLAYERS or not new:
            return False
        if self._returns(handover):
            self.returning.add(new)
        elif (new in self.known and self._sorted_out) or self._play_side_by_side(out, handover):
            return False
        since = (
            None if not told else told.number if new in self.returning else self._since(out, new, told.number)
        )
        self.subs.append(sub := Sub(out, handover.newcomer, since))
        self.known |= {name_key(out), new}
        if told and not stated:
            self._ask(sub, told, handover.topic)
        return True

    def _seat_of(self, name: str) -> list[str]:
        """Those who have held it so far, in order. A GM may name a seat by its first player."""
        names = [name]
        for _ in self.subs:
            before = [
                s.out for s in self.subs if name_key(s.newcomer) == name_key(names[0]) and s.out not in names
            ]
            after = [
                s.newcomer
                for s in self.subs
                if name_key(s.out) == name_key(names[-1]) and s.newcomer not in names
            ]
            if not before and not after:
                break
            names = [*before[:1], *names, *after[:1]]
        return names

    def _returns(self, handover: _Handover) -> bool:
        """A dead player may come back in another seat."""
        start = self._evidence.votes[0].post if self._evidence.votes else END
        before = (
            self._evidence.gm_posts(start, handover.told.number) if handover.told and handover.stated else ()
        )
        told = (death for said in before for death in said.deaths if death.confidence == "sure")
        return name_key(handover.newcomer) in self.known and any(
            death.name == handover.newcomer for death in told
        )

    def _play_side_by_side(self, out: str, handover: _Handover) -> bool:
        """The GM may have named the wrong player. His lists are read only if that one goes on voting."""
        later = self._evidence.voters(handover.told.number if handover.told else 0)
        if self._sorted_out and out not in later:
            return False
        return sum({out, handover.newcomer} <= set(each.names) for _, each in self._lists) > 1

    def _ask(self, sub: Sub, told: Post, topic: Topic) -> None:
        day = Openings(self._opens).day_of(told.number) or min(self._opens, default=1)
        answers = (
            replacing(sub.out, sub.newcomer, self._evidence.posts_in(sub.post or told.number)[0]),
            ignoring("this list is a slip" if topic == "tally" else "nobody is replaced", day, told, topic),
        )
        reason = f"The GM's list has {sub.newcomer}, who is not on the roster, and lacks {sub.out}."
        if topic == "sub":
            reason = f"This post names {sub.newcomer}, who goes on to vote, and {sub.out}, who falls silent."
        self.questions.append(Question(day, told, "unsure-statement", reason, answers))

    def _since(self, out: str, newcomer: str, told: int) -> int:
        """A newcomer often votes before the GM says so, but what he posted on an earlier day was no play."""
        today = max((post for post in self._opens.values() if post < told), default=told)
        left = max((post for post in self._posts_by(out) if post < told), default=-1)
        votes = self._evidence.votes_in(max(left, today), told)
        return next((vote.post for vote in votes if name_key(vote.voter) == name_key(newcomer)), told)

    def dated(self, sub: Sub) -> Sub:
        """With no word from the GM he starts at his first post, unless that was an offer at the sign-ups."""
        starts = sorted(self._opens.values())
        posts = self._posts_by(sub.newcomer) if sub.post is None and starts else []
        if not posts or posts[0] >= starts[0] or name_key(sub.newcomer) in map(name_key, self._game.players):
            return sub
        first = next((post for post in posts if post >= starts[0]), END)
        old_plays = any(post >= starts[0] for post in self._posts_by(sub.out))
        return sub if not old_plays and first < min(starts[1:], default=END + 1) else replace(sub, post=first)
