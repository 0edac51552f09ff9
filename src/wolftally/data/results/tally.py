"""The result of counting a day. Every report is a rendering of it.

Players go by the name of their seat's occupant at the day's last post.
"""

from collections.abc import Sequence
from datetime import datetime
from itertools import pairwise
from typing import Literal

from msgspec import Struct

from ..edits import Edit
from ..layout import Layout
from ..posts import Post

FlagKind = Literal[
    "late",
    "not-bold",
    "unknown-target",
    "ambiguous-target",
    "dead-target",
    "not-a-player",
    "dead-voter",
    "silenced",
    "forbidden",
    "edited",
    "changed",
    "deleted",
    "unsure-time",
    "unsure-seat",
    "unsure-vote",
    "unsure-target",
    "unreadable",
    "invisible",
    "unsure-statement",
    "unsure-post",
    "contradiction",
    "missing-posts",
    "bad-command",
    "order-refused",
    "penalty-due",
]
Status = Literal["open", "final", "needs-ruling"]


class Flag(Struct, frozen=True, kw_only=True):
    """A note on a vote or an order that did not count, or on anything else that the GM should see."""

    post: int | None = None
    player: str | None = None
    kind: FlagKind
    message: str
    url: str | None = None
    note: str = ""  # the post's `Post.note`
    post_id: str | None = None

    @classmethod
    def on(cls, post: Post, kind: FlagKind, message: str, player: str | None = None) -> "Flag":
        """Return a flag on that post. It is about the post's author unless `player` is given."""
        return cls(
            post=post.number,
            player=player or post.author,
            kind=kind,
            message=message,
            url=post.url,
            note=post.note,
            post_id=post.id,
        )


class Vote(Struct, frozen=True):
    """A standing vote."""

    voter: str
    post: int | None = None  # None for a secret vote
    url: str | None = None
    note: str = ""


class Term(Struct, frozen=True):
    """One part of a target's total, with the reason for it."""

    amount: int
    why: str


class Wagon(Struct, frozen=True):
    """A target, and the votes that stand on it."""

    target: str
    total: int
    votes: tuple[Vote, ...]  # in the order cast
    terms: tuple[Term, ...]  # their amounts add up to `total`


def votes_on(wagons: tuple[Wagon, ...]) -> dict[str, str]:
    """Return each voter's target."""
    return {vote.voter: wagon.target for wagon in wagons for vote in wagon.votes}


def totals_of(wagons: tuple[Wagon, ...]) -> dict[str, int]:
    """Return the total of each target whose total is above zero."""
    return {wagon.target: wagon.total for wagon in wagons if wagon.total > 0}


class Attempt(Struct, frozen=True, kw_only=True):
    """One vote or unvote in a post, and what became of it."""

    post: int
    post_id: str
    url: str | None
    time: datetime | None
    author: str
    player: str | None  # None for someone who is not playing
    text: str
    verb: Literal["vote", "unvote"]
    target: str | None
    how: str  # how the name was matched: "exact", "initials", "ruling"
    # "standing", "replaced", "unvote", "lapsed", "ignored", or the kind of flag that voids it
    fate: str
    reason: str
    sure: bool = True  # False where the reading is a doubt
    disputable: bool = False  # a reader might not see why the name was read as it was

    @property
    def inexact(self) -> bool:
        """Whether the target was matched by anything looser than a full name, an alias or a ruling."""
        return self.target is not None and self.how not in ("exact", "alias", "ruling")


class Change(Struct, frozen=True):
    """A step in the day's voting: from this post on, `voter` is on `target`."""

    post: int
    url: str | None
    time: datetime | None
    voter: str
    target: str | None
    cause: Literal["vote", "death", "reset"] = "vote"
    note: str = ""
    post_id: str | None = None


class Option(Struct, frozen=True):
    """A way to settle a doubt."""

    label: str
    target: str | None
    ruling: str  # the edit's value, to paste into the game file
    # The day's result with this option, and the other doubts as they stand. It is None in the public view,
    # or if the option was not tried.
    outcome: str | None
    edit: Edit | None = None  # None in a tally that was archived by release 0.1.0


class Doubt(Struct, frozen=True):
    """Something in a post that can be read in several ways, with an option for each way."""

    post: int
    url: str | None
    player: str
    reason: str
    options: tuple[Option, ...]
    post_id: str | None = None


class Words(Struct, frozen=True):
    """What this game calls things."""

    lynch: str
    lynched: str
    gm: str


class Tally(Struct, frozen=True, kw_only=True):
    """The count of one day, in the GM's view or the public view."""

    day: int
    status: Status
    gm_view: bool
    words: Words
    opens: int
    through_post: int
    through_url: str | None
    deadline: datetime | None
    now: datetime | None  # the clock that the count ran by
    living: tuple[str, ...]  # who was alive when the votes were counted
    silenced: tuple[str, ...]
    absent: tuple[str, ...]
    majority: int | None  # the plain number of votes that carries the day, where a majority matters
    wagons: tuple[Wagon, ...]  # highest first
    not_voting: tuple[str, ...]
    tied: tuple[str, ...]
    missed: dict[str, int]
    flags: tuple[Flag, ...]
    attempts: tuple[Attempt, ...]
    history: tuple[Change, ...]  # plain votes as cast
    rests_on: tuple[int, ...]  # earlier days that still need a ruling
    through_id: str | None = None  # the forum's id for `through_post`
    lynched: tuple[str, ...] = ()
    also_dead: tuple[str, ...] = ()
    autolynched: tuple[str, ...] = ()
    hammer_post: int | None = None
    events: tuple[str, ...] = ()  # what else decided the day, as sentences: a Leader, a broken tie
    doubts: tuple[Doubt, ...] = ()  # the doubts that could change the lynch
    questions: tuple[Doubt, ...] = ()  # for the GM: the other flags that have answers to choose from
    tie_awaits_gm: bool = False
    withheld: bool = False  # voting has closed, and the result is left for the GM to announce
    winners: tuple[str, ...] = ()  # in the GM's view only
    punishes_misses: bool = True
    note: str = ""  # the GM's own words, to go under the count
    # The next four fields are set only in a public view that has a layout of the GM's choosing.
    layout: Layout | None = None
    number: int = 0  # this count's place among the GM's counts of the day
    previous_count: int | None = None  # the post that holds the last of those counts
    away: dict[str, datetime | None] = {}  # each player who is away, and until when if that is known
    warnings: tuple[str, ...] = ()  # for whoever asked, and no part of the tally to post

    @property
    def votes(self) -> dict[str, str]:
        return votes_on(self.wagons)

    @property
    def totals(self) -> dict[str, int]:
        return totals_of(self.wagons)


class Explanation(Struct, frozen=True):
    """The days asked about, each cut down to the player or post in question."""

    days: tuple[Tally, ...]
    warnings: tuple[str, ...] = ()


def skipped_days(tallies: Sequence[Tally]) -> list[int]:
    """Return the days between the first of these tallies and the last that have no tally."""
    return [day for before, after in pairwise(tallies) for day in range(before.day + 1, after.day)]
