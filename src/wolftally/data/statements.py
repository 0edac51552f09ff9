"""What a GM's posts say, as the parsers read it and before it is set against the thread.

People go by the name of their account, or by the GM's spelling if they have never posted.
"""

import re
from collections.abc import Callable
from datetime import datetime, timedelta
from typing import ClassVar, Literal, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from .game import Topic
from .posts import Post

# How a claim is worded. It is "sure" in a set form: a line that says one documented thing and nothing else.
# It is "likely" where such wording is part of a longer line, and a "hint" where a line only touches on the
# topic. Only a set form acts by itself. The others are followed if the thread bears them out.
Confidence = Literal["sure", "likely", "hint"]
# The lowest chances at which loose words may tell, probably tell and surely tell of a topic.
_FAIR_CHANCE, _GOOD_CHANCE, _HIGH_CHANCE = 0.08, 0.25, 0.6
# How many times likelier another topic can be, for the first two of those verdicts.
_FAR_LIKELIER, _LIKELIER = 6, 1.5
SOMEONE = ""  # stands for the dead player where none is named: "A lynch has been reached"


Verb = Literal[
    "kill", "revive", "sub", "absent", "alias", "deadline", "reset", "day", "night", "gm", "lynch", "rule",
    "answer", "pause", "resume",
]  # fmt: skip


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


class PhaseNotice(Struct, frozen=True, gc=False):
    """A day or a night begins, or the game ends."""

    kind: Literal["day", "night", "end"]
    number: int | None = None  # None where the GM gives none: "Night falls"
    sure: bool = True


class Claim(Struct, frozen=True, kw_only=True):
    """Something that a line of a GM's post may say. By itself, this one says that the votes are reset."""

    topic: ClassVar[Topic] = "reset"
    confidence: Confidence
    text: str  # the words that it was read from, to show the GM


AnyClaim = TypeVar("AnyClaim", bound=Claim)


def _at_most(claim: AnyClaim, most: Confidence) -> AnyClaim:
    return claim if claim.confidence == "hint" else replace(claim, confidence=most)


# How a player died, where the wording says. "result" is the result line of a final count, "removal" is a
# modkill, and "along" is falling with the lynched player, as a Brutal's victim does.
Manner = Literal["result", "removal", "along", "autolynch"]


class DeathNotice(Claim, frozen=True):
    topic: ClassVar[Topic] = "death"
    name: str  # or SOMEONE, or NO_LYNCH where nobody died
    cause: Literal["vote", "other", "either", "none"]  # "none" takes a death back
    when: PhaseNotice | None = None  # as in "killed on night 2"
    manner: Manner | None = None
    is_headline: bool = False  # a bold set form starts the line, though other sentences follow it

    @property
    def is_faint(self) -> bool:
        """Whether it is a hint that names no particular day or night."""
        return self.confidence == "hint" and not (self.when and self.when.number is not None)


class SubNotice(Claim, frozen=True):
    topic: ClassVar[Topic] = "sub"
    out: str
    newcomer: str


class DeadlineNotice(Claim, frozen=True):
    """A claim about the deadline. With no `moment`, `shift` or `daily`, its time could not be read."""

    topic: ClassVar[Topic] = "deadline"
    moment: datetime | None = None
    shift: timedelta | None = None
    daily: str | None = None  # as the game file writes it
    may_recur: str | None = None  # a time of day like `daily`, if the words may be about the days to come
    day: int | None = None  # the day that the line names
    speaks_of_the_end: bool = True  # False if the line only holds a time, which may be about anything
    rough: bool = False  # "in two hours" may be no more than a reminder
    dated: bool = True  # False if `moment` is only the next such time of day
    zoned: bool = True  # False if the forum's zone was assumed


class VoteSighting(Struct, frozen=True, gc=False):
    """A player's bold vote, as a sign of who is playing and when."""

    post: int
    voter: str
    typed: str


class Listing(Struct, frozen=True):
    """The players whom a tally, or a list of the living, names."""

    post: int
    names: tuple[str, ...]
    whole: bool  # whether the list names all the living
    tally: bool = True
    votes: dict[str, str] = {}
    totals: dict[str, int] = {}
    as_of: int | None = None  # the last post that a tally says it covers
    is_ours: bool = False  # wolftally wrote this tally, so it shows nothing that the count didn't know


class LooseWords(Struct, frozen=True):
    """The words of a GM's post that fit no set form, with the chance that they tell of each topic."""

    text: str = ""  # their start, to show the GM; empty if the post has no such words
    chances: dict[str, float] = {}

    def may_tell_of(self, *topics: str) -> bool:
        """Whether these topics together have a fair chance, and no other topic is far likelier."""
        return self._chance(topics) >= max(
            _FAIR_CHANCE, max(self.chances.values(), default=0) / _FAR_LIKELIER
        )

    def probably_tells_of(self, *topics: str) -> bool:
        """Whether these topics together have a good chance, and are about as likely as any other."""
        return self._chance(topics) >= max(_GOOD_CHANCE, max(self.chances.values(), default=0) / _LIKELIER)

    def surely_tells_of(self, *topics: str) -> bool:
        return self._chance(topics) >= _HIGH_CHANCE

    def _chance(self, topics: tuple[str, ...]) -> float:
        return sum(self.chances.get(topic, 0) for topic in topics)


class PossibleRuling(Struct, frozen=True):
    """Words of the GM's, with the chance that they change how the day is decided."""

    text: str = ""
    chance: float = 0


class GmPost(Struct, frozen=True, kw_only=True):
    """All that one post of the GM's says."""

    post: Post
    phase: PhaseNotice | None = None
    may_open: bool = True  # False if the GM has ruled that this post opens no day
    heading_day: int | None = None  # the day's number in the heading of a tally
    deaths: tuple[DeathNotice, ...] = ()
    subs: tuple[SubNotice, ...] = ()
    deadlines: tuple[DeadlineNotice, ...] = ()
    reset: Claim | None = None
    corrects: bool = False  # it holds words such as "scratch that", and so casts doubt on the post before
    is_corrected: bool = False  # the GM's next post holds such words
    days_named: frozenset[int] = frozenset()  # each day whose number it mentions, in whatever words
    silenced: tuple[str, ...] | None = None  # who may not take part today; None if the post doesn't say
    is_our_opening: bool = False  # it opens a day and lists the living in the words of wolftally's update
    day_length: int | None = None  # in calendar days
    commands: tuple[Command, ...] = ()
    # Tallies are slow to read and a count needs few of them, so each is read when it is first asked for.
    listings: Callable[[], tuple[Listing, ...]] = tuple
    # The people whom its sentences name, each with the line. These too are read only when asked for.
    people: Callable[[], dict[str, str]] = dict
    loose_words: Callable[[], LooseWords] = LooseWords
    ruling: Callable[[], PossibleRuling] = PossibleRuling
    keeps_the_day_open: Callable[[], bool] = bool  # it holds words such as "that was no hammer"
    ruled_out: frozenset[str] = frozenset()  # the topics that the game file says the post is not about
    is_history: bool = False  # it was deleted after the game had gone on from it, which takes nothing back

    @property
    def claims(self) -> tuple[Claim, ...]:
        return (*self.deaths, *self.subs, *self.deadlines, *([self.reset] if self.reset else []))

    def weakened(self, most: Literal["likely", "hint"]) -> "GmPost":
        """Return the post with its claims no surer than `most`.

        A death is weakened only to "likely", as the dead player's silence can bear it out. A claim that takes
        a death back is left as it is.
        """
        return replace(
            self,
            deaths=tuple(d if d.cause == "none" else _at_most(d, "likely") for d in self.deaths),
            subs=tuple(_at_most(sub, most) for sub in self.subs),
            deadlines=tuple(_at_most(deadline, most) for deadline in self.deadlines),
            reset=self.reset and _at_most(self.reset, most),
        )

    @property
    def named_for_other_news(self) -> set[str]:
        """The people whom the post names as silenced or in a substitution, which is no hint of a death."""
        return {*(self.silenced or ()), *(name for sub in self.subs for name in (sub.out, sub.newcomer))}

    @property
    def is_announcement(self) -> bool:
        """Whether the post calls a day, a night or the game's end, or gives a result in a set form."""
        return bool(self.phase) or any(
            (each.cause, each.confidence) == ("vote", "sure") for each in self.deaths
        )

    @property
    def opens_day(self) -> bool:
        return bool(self.phase and self.phase.kind == "day" and self.phase.sure)

    @property
    def retracted(self) -> bool:
        """Whether the GM has taken the post back by deleting it."""
        return self.post.deleted and not self.is_history
