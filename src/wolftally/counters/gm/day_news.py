"""What the GM's posts tell of one day: who died, who is listed as living, and whether the result is out."""

from collections.abc import Callable

from msgspec import Struct, field

from ...data.posts import Post
from ...data.statements import DeathNotice, Listing
from .evidence import END
from .questions import Question


class ToldDeath(Struct, frozen=True):
    """A death that the GM may have told of."""

    seat: str  # a day's result can also have SOMEONE or NO_LYNCH here
    post: Post
    notice: DeathNotice | None = None  # None where the seat is only missing from the GM's lists
    followed: bool = True  # whether the count takes the player for dead
    question: Question | None = None

    @property
    def is_sure(self) -> bool:
        return bool(self.notice and self.notice.confidence == "sure")

    @property
    def is_hint(self) -> bool:
        return bool(self.notice and self.notice.confidence == "hint")

    @property
    def cause(self) -> str | None:
        return self.notice.cause if self.notice else None

    @property
    def manner(self) -> str | None:
        return self.notice.manner if self.notice else None

    @property
    def is_by_night(self) -> bool:
        return bool(self.notice and self.notice.when and self.notice.when.kind == "night")


class DayNews(Struct):
    """What the GM's posts say of one day. Players go by seat."""

    dawn: list[ToldDeath] = field(default_factory=list)  # deaths from before the day opened
    during: list[ToldDeath] = field(default_factory=list)  # deaths in the middle of the day
    results: list[ToldDeath] = field(default_factory=list)  # deaths told after the vote, in the order told
    recaps: list[ToldDeath] = field(default_factory=list)  # the day's lynch, in a look back on the game
    mentioned: set[str] = field(default_factory=set)  # seats named beside a death after the day's vote
    taken_back: dict[str, Post] = field(default_factory=dict)  # seats that the GM says are alive after all
    quiet_night: ToldDeath | None = None  # the GM's word that nobody died in the night after this day
    kill_command: Post | None = None  # a `##kill` between this day's close and the next day
    result_is_posted: bool = False  # the GM has posted the day's result, or the end of the game
    end_post: int = END  # the number of the post that ends the game

    listed: dict[str, Post] = field(default_factory=dict)  # alive by the GM's lists, with the first such post
    listed_at_dusk: dict[str, Post] = field(default_factory=dict)  # in a list of the living after the close
    unlisted: dict[str, Post] = field(default_factory=dict)  # missing from the lists of all the living
    lists_everyone: bool = False  # one of the day's first lists names all the living
    on_a_roll: frozenset[str] = frozenset()  # seats in a list of the living that is not just a tally
    last_tally: tuple[Post, Listing] | None = None
    silenced: frozenset[str] | None = None  # None unless the opening post says who may not take part

    voters: dict[str, Post] = field(default_factory=dict)  # each seat that votes, with its first such post
    voted_for: Callable[[str], bool] = bool  # tells whether several players vote for a seat today
    is_named: Callable[[str], bool] = bool  # tells whether the GM names a seat after the day's opening
    active: frozenset[str] = frozenset()  # the listed seats that play on
    revived: tuple[str, ...] = ()  # seats that the game file brings back, and so are rightly listed again
    tomorrow: "DayNews | None" = None

    @property
    def has_ended(self) -> bool:
        return self.end_post != END

    @property
    def night_is_posted(self) -> bool:
        """Whether the GM has told of a kill in the night after this day, or of a quiet night."""
        has_a_kill = any(death.cause == "other" and death.manner != "removal" for death in self.results)
        return has_a_kill or bool(self.quiet_night)
