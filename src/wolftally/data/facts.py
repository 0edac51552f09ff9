"""Everything that a replay starts from."""

from datetime import datetime

from msgspec import Struct

from .game import Game
from .posts import Thread


class Facts(Struct, frozen=True):
    game: Game
    thread: Thread
    now: datetime | None  # the clock: never later than the thread is known to be complete
    notes: tuple[str, ...] = ()  # for the GM: what was assumed, how old a copy is
