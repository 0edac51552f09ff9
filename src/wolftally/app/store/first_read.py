"""Reads a forum's thread for a game that has no file yet, in such a way that it needn't be read again."""

from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import TypeVar

from ...data.game import Game
from ...data.posts import Thread
from ...data.storage.database import holds_data
from ...data.storage.files import write_whole
from ..loading.game_files import load_game
from ..options import Options
from .forum_mirror import ForumMirror
from .mirror import START
from .stores import store_in_memory, store_path

Result = TypeVar("Result")


def read_and_keep(stand_in: Game, options: Options, write_game: Callable[[Thread], Result]) -> Result:
    """Read the thread, let `write_game` write the game file from it, and keep the posts as its store.

    Nothing is kept if no file is written, as the address may be the wrong one.
    """
    access = options.access(stand_in)
    with store_in_memory(stand_in) as store, closing(ForumMirror(stand_in, access, store)) as mirror:
        mirror.read(START)
        result = write_game(mirror.thread)
        game = load_game(Path(stand_in.file))
        if options.access(game) == access and not holds_data(store_path(game)):
            mirror.hand_over(game, access)
            write_whole(store_path(game), store.db.conn.serialize(), private=True)
    return result
