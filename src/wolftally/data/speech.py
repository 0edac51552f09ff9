"""What posts say, as the parsers read it and before any rule is applied."""

from collections.abc import Mapping, Set
from datetime import datetime
from typing import Literal, Protocol

from msgspec import Struct

from .posts import Post

NO_LYNCH = "No Lynch"
NORMAL_SIZE = 15.0  # px, of text that sets no size


# A likely vote counts until the GM rules otherwise, and a possible one doesn't. Both are doubts.
Certainty = Literal["sure", "likely", "possible", "unreadable"]


class Call(Struct, frozen=True, gc=False):
    """One vote, unvote or declared absence in a post."""

    verb: Literal["vote", "unvote", "absent"]
    name: str = ""  # the target as typed, with any comment that follows it
    text: str = ""  # the whole command as typed, short enough to show
    bold: bool = True
    size: float | None = None  # in px, where the post sets one
    hidden: bool = False  # a reader of the post can't see the words
    # How sure it is that the words are a command; the name is weighed separately.
    certainty: Certainty = "sure"


class Absence(Struct, frozen=True, gc=False):
    """How long a declared absence lasts. With nothing set, it covers only the day of its post."""

    starts_in: int = 0  # days after the day on which it is declared
    days: int = 1
    game_days: tuple[int, int] | None = None  # the first and last day, where the post numbers them
    since: datetime | None = None  # the start of an absence that is announced ahead
    until: datetime | None = None
    open_ended: bool = False  # until the player next votes
    is_a_length: bool = False  # the post itself gives `days`
    ends_tomorrow: bool = False  # the last day away is the calendar day after the post


class PlayersPost(Struct, frozen=True, gc=False):
    """A post, with the calls of each of its revisions, oldest first."""

    post: Post
    revisions: tuple[tuple[Call, ...], ...]
    absence: Absence | None = None
    struck_vote: bool = False  # the post bears an edit note, and has a vote struck out


class Match(Struct, frozen=True, gc=False):
    """The seats that a typed name fits: one, several (ambiguous) or none (unknown).

    A seat is named by its first occupant. `NO_LYNCH` stands for a vote for nobody.
    """

    seats: tuple[str, ...]
    how: str = ""  # why the name fits, in words for a GM: "exact", "alias", "initials"
    plain: bool = True  # any reader of the post could see why the name fits
    rivals: tuple[str, ...] = ()  # the other seats that a likely name may mean
    weak: bool = False  # a likely name may mean no player at all
    guess: str | None = None  # the best reading of an ambiguous or unknown name, if one stands out
    nickname: str = ""  # the key under which a name that is not sure can be taught

    @property
    def exact(self) -> bool:
        return self.how in ("exact", "alias")

    @property
    def sure(self) -> bool:
        return len(self.seats) == 1 and not self.rivals and not self.weak


class Names(Protocol):
    """Matches the names that people type to seats."""

    def match(
        self,
        typed: str,
        living: Set[str],
        post: int,
        taught: Mapping[str, str] | None = None,
        *,
        in_vote: bool = False,
    ) -> Match:
        """Return the seats that `typed` may mean in post number `post`. They may be dead players' seats.

        `taught` gives the seat for each `Match.nickname` that was settled before that post. An everyday word
        is taken for a name only if `in_vote` is true.
        """


class Declaration(Struct, frozen=True):
    """A player's word that they will be away, or that they are back."""

    post: Post
    words: str
    absence: Absence | None  # None if the player is back
    is_bold: bool
