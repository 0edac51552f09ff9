"""What a GM's posts say, as the parsers read it and before it is set against the thread.

People go by the name of their account, or by the GM's spelling if they have never posted.
"""

import re
from collections.abc import Callable
from datetime import datetime, timedelta
from typing import Literal, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from .posts import Post

# How a claim is worded. It is "sure" in a set form: a line that says one documented thing and nothing else.
# It is "likely" where such wording is part of a longer line, and a "hint" where a line only touches on the
# topic. Only a set form acts by itself. The others are followed if the thread bears them out.
Confidence = Literal["sure", "likely", "hint"]
SOMEONE = ""  # who died, in "A lynch has been reached"


Verb = Literal[
    "kill", "revive", "sub", "absent", "alias", "deadline", "reset", "day", "night", "gm", "lynch", "rule"
]


class Command(Struct, frozen=True, gc=False):
    """A GM's `##kill Rudd`."""

    verb: Verb
    text: str  # what follows the verb
    # The day in `##day 2`, `##night 2` and `##lynch Rudd on day 2`, or the post in `##rule 57 Rudd`.
    number: int | None = None
    name: str = ""  # the text without that number

    @property
    def accounts(self) -> list[str]:
        """The accounts that a `##gm` may name: the whole text, or each part of a list."""
        parts = (self.text, *re.split(r",|&| and ", self.text))
        names = (name for part in parts for name in (part.strip(" @,!;"), part.strip(" @,!;.")))
        return list(dict.fromkeys(name for name in names if name))

    def key(self, post: Post) -> str:
        """Return what the store and the game file know this command by, given the post that holds it."""
        return f"{post.id} {self.verb} {self.number}"


class Phase(Struct, frozen=True, gc=False):
    """A day or a night begins, or the game ends."""

    kind: Literal["day", "night", "end"]
    number: int | None = None  # None where the GM gives none: "Night falls"
    sure: bool = True


class Claim(Struct, frozen=True, kw_only=True):
    """Something that a line of a GM's post may say. By itself, this one says that the votes are reset."""

    confidence: Confidence
    text: str  # the words that it was read from, to show the GM


AnyClaim = TypeVar("AnyClaim", bound=Claim)


def _at_most(claim: AnyClaim, most: Confidence) -> AnyClaim:
    return claim if claim.confidence == "hint" else replace(claim, confidence=most)


class DeathNotice(Claim, frozen=True):
    name: str  # or SOMEONE, or NO_LYNCH where nobody died
    cause: Literal["vote", "other", "either", "none"]  # "none" takes a death back
    when: Phase | None = None  # as in "killed on night 2"
    taken_along: bool = False  # the player fell with the lynched one, as a Brutal's victim does


class SubNotice(Claim, frozen=True):
    out: str
    newcomer: str


class DeadlineNotice(Claim, frozen=True):
    """One with no `moment`, `shift` or `daily` moves the deadline to a time that could not be read."""

    moment: datetime | None = None
    shift: timedelta | None = None
    daily: str | None = None  # as the game file writes it
    day: int | None = None  # the one that it names
    speaks_of_the_end: bool = True  # if not, the line only holds a time, which may be about anything
    rough: bool = False  # "in two hours" may be no more than a reminder
    dated: bool = True  # if not, `moment` is only the next such time of day
    zoned: bool = True  # if not, the forum's zone is assumed


class Cast(Struct, frozen=True, gc=False):
    """A player's bold vote, as a sign of who is playing and when."""

    post: int
    voter: str
    typed: str


class Listing(Struct, frozen=True):
    """The players whom a tally, or a list of the living, names."""

    post: int
    names: tuple[str, ...]
    whole: bool  # it names all the living
    tally: bool = True
    votes: dict[str, str] = {}
    totals: dict[str, int] = {}
    as_of: int | None = None  # the last post that a tally says it covers
    is_ours: bool = False  # wolftally wrote this tally, so it shows nothing that the count didn't know


class GmPost(Struct, frozen=True, kw_only=True):
    post: Post
    phase: Phase | None = None
    may_open: bool = True  # a day, without saying so; a ruling can deny that
    heading_day: int | None = None  # in the heading of a tally
    deaths: tuple[DeathNotice, ...] = ()
    subs: tuple[SubNotice, ...] = ()
    deadlines: tuple[DeadlineNotice, ...] = ()
    reset: Claim | None = None
    corrects: bool = False  # it holds words such as "scratch that", and so casts doubt on the post before
    is_corrected: bool = False  # the GM's next post holds such words
    days_named: frozenset[int] = frozenset()  # each day whose number it mentions, in whatever words
    silenced: tuple[str, ...] | None = None  # who may not take part today; None if the post doesn't say
    day_length: int | None = None  # in calendar days
    commands: tuple[Command, ...] = ()
    # Tallies are slow to read and a count needs few of them, so each is read when it is first asked for.
    listings: Callable[[], tuple[Listing, ...]] = tuple
    # The people whom its sentences name, each with the line. These too are read only when asked for.
    people: Callable[[], dict[str, str]] = dict
    # The first words of a post in which nothing was understood for sure. They may be news of any kind.
    remark: Callable[[], str] = str
    ruled_out: frozenset[str] = frozenset()  # the topics that the game file says the post is not about
    is_history: bool = False  # it was deleted after the game had gone on from it, which takes nothing back

    @property
    def claims(self) -> tuple[Claim, ...]:
        return (*self.deaths, *self.subs, *self.deadlines, *([self.reset] if self.reset else []))

    def weakened(self, most: Literal["likely", "hint"]) -> "GmPost":
        """Return the post with no set form left. A death stays likely, as the dead bear that out unaided."""
        return replace(
            self,
            deaths=tuple(d if d.cause == "none" else _at_most(d, "likely") for d in self.deaths),
            subs=tuple(_at_most(sub, most) for sub in self.subs),
            deadlines=tuple(_at_most(deadline, most) for deadline in self.deadlines),
            reset=self.reset and _at_most(self.reset, most),
        )

    @property
    def named_for_other_news(self) -> set[str]:
        """Return those whom the post names as silenced or in a substitution, which is no hint of a death."""
        return {*(self.silenced or ()), *(name for sub in self.subs for name in (sub.out, sub.newcomer))}

    @property
    def opens_day(self) -> bool:
        return bool(self.phase and self.phase.kind == "day" and self.phase.sure)

    @property
    def retracted(self) -> bool:
        return self.post.deleted and not self.is_history
