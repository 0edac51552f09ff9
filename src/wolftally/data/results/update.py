"""The GM's update, which closes a day and opens the next. Players go by their seats' current occupants."""

from datetime import datetime

from msgspec import Struct

from ..game import Sub
from ..layout import Layout
from .night import Night
from .status import OwedOrder
from .tally import Tally

# Words that wolftally writes, and knows again when the GM posts them.
SIGNATURE = "Counted by wolftally"
NOTE_LABEL = "Note on"
SILENCED_LABEL = "May not take part today"


class Reveal(Struct, frozen=True):
    player: str
    roles: tuple[str, ...]  # the roles' titles


class Morning(Struct, frozen=True):
    """The day that the post opens."""

    day: int
    living: tuple[str, ...]
    silenced: tuple[str, ...]
    majority: int | None
    deadline: datetime | None


class Dusk(Struct, frozen=True):
    """The night that the post calls."""

    night: int
    deadline: datetime | None


class Ending(Struct, frozen=True):
    """What the closing post gives away."""

    side: str  # empty if the GM has ended a game that nobody had won
    winners: tuple[str, ...]
    cast: tuple[Reveal, ...]  # every player's roles as dealt, and what each player became
    nights: tuple[Night, ...]


class Bulletin(Struct, frozen=True, kw_only=True):
    """The content of the GM's post, all of it public. It has a `dusk`, a `morning` or an `ending`."""

    count: Tally | None  # None before the first day, and at a dawn whose dusk has been posted
    day_reveals: tuple[Reveal, ...]
    night: int | None  # None if the game was won by day, or there is nothing to tell
    dead: tuple[str, ...] = ()  # who died in the night
    dead_by_day: tuple[str, ...] = ()  # who died in the day, if the post has its count
    living: tuple[str, ...] = ()
    news: tuple[str, ...] = ()  # the night's news as sentences, its deaths included
    night_reveals: tuple[Reveal, ...] = ()
    subs: tuple[Sub, ...] = ()
    dusk: Dusk | None = None
    morning: Morning | None = None
    ending: Ending | None = None
    layout: Layout


class Update(Struct, frozen=True, kw_only=True):
    """The update, or what holds it up. Only `post` may be shown to players, and it is None while held up."""

    day: int  # the day that the update closes
    post: Bulletin | None = None
    holdups: tuple[str, ...] = ()  # what holds the post up, as sentences, apart from the orders in `owed`
    owed: tuple[OwedOrder, ...] = ()
    warnings: tuple[str, ...] = ()
