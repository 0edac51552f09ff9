"""Ballots, and the votes that stand once they are played in order."""

from collections.abc import Iterable, Mapping
from enum import Enum
from functools import cached_property

from msgspec import Struct, field

from ...data.game import Death
from ...data.posts import Post
from ...data.results.tally import FlagKind
from ...data.speech import Call, Match
from .rules.hammer import Hammer


class No(Enum):
    """The two choices that name no target: `No.VOTE` withdraws a vote, and `No.CHANGE` leaves it alone."""

    VOTE = "unvote"
    CHANGE = "ignore"


Choice = str | No  # what a post does to its author's vote


class Remark(Struct, frozen=True, gc=False):
    """The kind and the message of a flag, before it is tied to a post."""

    kind: FlagKind
    message: str


class JudgedCall(Struct, frozen=True, gc=False):
    """A call, with its target found and the public rules applied."""

    call: Call
    target: str | None = None  # None for an unvote, or where the name was not settled
    how: str = ""  # how the target was found: "exact", "initials", "ruling"
    void: Remark | None = None  # why the call doesn't count
    # The other readings of a doubtful call. `No.CHANGE` leaves what stood before the call.
    others: tuple[Choice, ...] = ()
    doubt: Remark | None = None  # why the call is unsure, where it counts all the same
    match: Match | None = None  # the seats that the typed name fits, unless a ruling gave the target


class Ballot(Struct, frozen=True, eq=False, dict=True):
    """All that one post does about voting."""

    post: Post
    seat: str | None
    marks: tuple[JudgedCall, ...]  # the post's calls, in the order written
    remark: Remark | None = None  # about the post as a whole: an edit, a deletion, its time
    ignored: bool = False  # a ruling sets the post aside
    alternatives: tuple[Choice, ...] = ()  # the other readings of a doubtful post
    anyone: bool = False  # nothing narrows down whom the post may have voted for

    @cached_property
    def choice(self) -> Choice:
        return No.CHANGE if self.ignored else choice_of(self.marks)

    @property
    def has_remark_on_whole_post(self) -> bool:
        """Whether the remark casts doubt on all of the post, as an edit does, and not on one call."""
        return bool(self.remark) and all(self.remark is not mark.doubt for mark in self.marks)


def choice_of(marks: tuple[JudgedCall, ...]) -> Choice:
    """Return what a post's calls do to its author's vote: the last call that isn't void decides."""
    for mark in reversed(marks):
        if not mark.void:
            return mark.target or No.VOTE
    return No.CHANGE


def alternatives_of(marks: tuple[JudgedCall, ...]) -> tuple[Choice, ...]:
    """Return the other readings of a post's calls. A doubt before the last sure call changes nothing."""
    others: tuple[Choice, ...] = ()
    for place in reversed(range(len(marks))):
        mark = marks[place]
        before = choice_of(marks[:place]) if place else No.CHANGE
        if before is No.CHANGE:
            others += mark.others
        else:
            others += tuple(before if other is No.CHANGE else other for other in mark.others)
        if not mark.void and No.CHANGE not in mark.others:
            break
    return others


class Reset(Struct, frozen=True):
    """The GM clears all votes at this post."""

    post: int


Event = Ballot | Death | Reset


def post_of(event: Event) -> int:
    return event.post.number if isinstance(event, Ballot) else event.post


class Standing(Struct):
    """The votes that stand once a day's events have been played, and how they came to stand."""

    alive: set[str]
    votes: dict[str, str] = field(default_factory=dict)  # each voter's target, in the order cast
    ballots: dict[str, Ballot] = field(default_factory=dict)  # by voter: the ballot that cast their vote
    lapsed: set[str] = field(default_factory=set)  # voters whose target died
    history: list[tuple[Event, str, str | None]] = field(default_factory=list)  # (event, voter, new target)
    hammer: Event | None = None
    played: int = 0  # how many events were played before the day ended


def play(
    events: Iterable[Event],
    alive: Iterable[str],
    hammer: Hammer | None = None,
    settled: Mapping[Ballot, Choice] | None = None,
) -> Standing:
    """Play the day up to its end, or to the hammer. `settled` overrides the choices of some ballots."""
    standing = Standing(set(alive))
    votes = standing.votes

    def move(event: Event, voter: str, target: str | None) -> None:
        before = votes.pop(voter, None)
        if target and isinstance(event, Ballot):
            votes[voter], standing.ballots[voter] = target, event
        standing.history.append((event, voter, target))
        if hammer:
            hammer.move(voter, before, target)

    for event in events:
        standing.played += 1
        if isinstance(event, Ballot):
            choice = settled[event] if settled and event in settled else event.choice
            target = choice if isinstance(choice, str) else None
            # Repeating a vote keeps its place on the wagon.
            if choice is No.CHANGE or not event.seat or target == votes.get(event.seat):
                continue
            move(event, event.seat, target)
        elif isinstance(event, Death):
            standing.alive.discard(event.player)
            for voter in [voter for voter, on in votes.items() if event.player in (voter, on)]:
                standing.lapsed.add(voter)
                move(event, voter, None)
        else:
            for voter in list(votes):
                move(event, voter, None)
        if hammer and hammer.falls(standing.alive):
            standing.hammer = event
            break
    return standing
