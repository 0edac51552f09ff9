"""What posts say, as the parsers read it and before any rule is applied."""

from collections.abc import Set
from datetime import datetime
from typing import Literal, Protocol

from msgspec import Struct

from .posts import Post

NO_LYNCH = "No Lynch"
NORMAL_SIZE = 15.0  # px, of text that sets no size


class Call(Struct, frozen=True, gc=False):
    """One vote, unvote or declared absence in a post."""

    verb: Literal["vote", "unvote", "absent"]
    name: str = ""  # the target as typed, with any comment that follows it
    text: str = ""  # the whole command as typed, short enough to show
    bold: bool = True
    size: float | None = None  # in px, where the post sets one
    hidden: bool = False  # a reader can't see it


class Absence(Struct, frozen=True, gc=False):
    """How long a declared absence lasts. With nothing set, it is for the one day."""

    starts_in: int = 0  # days from the one in which it is declared
    days: int = 1
    game_days: tuple[int, int] | None = None  # the first and last, where it gives their numbers
    until: datetime | None = None
    open_ended: bool = False  # until the player next votes


class Said(Struct, frozen=True, gc=False):
    """A post, with the calls of each of its revisions, oldest first."""

    post: Post
    revisions: tuple[tuple[Call, ...], ...]
    absence: Absence | None = None
    struck_vote: bool = False  # it bears an edit note, and has a vote struck out


class Announcement(Struct, frozen=True, gc=False):
    """A GM's word that a day or night begins."""

    phase: Literal["day", "night"]
    number: int | None  # None where the GM gives none: "Night falls"


Verb = Literal["kill", "revive", "sub", "absent", "alias", "deadline", "reset"]


class Command(Struct, frozen=True, gc=False):
    """A GM's `##kill Rudd`."""

    verb: Verb
    text: str  # what follows the verb


class Match(Struct, frozen=True, gc=False):
    """The seats that a typed name fits: one, several (ambiguous) or none (unknown).

    A seat is named by its first occupant. `NO_LYNCH` stands for a vote for nobody.
    """

    seats: tuple[str, ...]
    how: str = ""  # the strategy's name, fit to show a GM: "exact", "alias", "initials"

    @property
    def exact(self) -> bool:
        return self.how in ("exact", "alias")


class Names(Protocol):
    def match(self, typed: str, living: Set[str], post: int) -> Match:
        """Whom `typed` means in post number `post`. The seat may be a dead one."""
