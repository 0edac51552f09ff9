"""Everything that a replay of a game starts from: the game file, the thread and the clock."""

from collections.abc import Mapping
from datetime import datetime

from msgspec import Struct

from .game import Game
from .gamefile.mentions import UnsureNumber
from .posts import Thread
from .results.tally import Tally
from .speech import Call


class Facts(Struct, frozen=True):
    game: Game
    thread: Thread
    now: datetime | None  # the clock: never later than the thread is known to be complete
    notes: tuple[str, ...] = ()  # for the GM: what was assumed, how old a copy is
    recorded: tuple[Tally, ...] = ()  # an archive's tallies, which are shown in place of a recount
    withheld: bool = False  # the archive lacks the game's roles, orders and seed
    inferred: bool = False  # there is no game file, so the GM, the players and the rules were guessed
    # The calls in posts that have been read already, by the post's id.
    known_calls: Mapping[str, tuple[Call, ...]] = {}
    unsure_numbers: tuple[UnsureNumber, ...] = ()
