"""Chooses the kind of mirror that suits a game's thread: a forum's, or a folder's."""

from ...data.game import Game
from ...data.storage.store import Store
from ...scraper.access import Access
from ...scraper.source import is_url
from .mirror import Mirror


def mirror_of(game: Game, access: Access, store: Store) -> Mirror:
    # Each mirror is imported late, as it loads libraries that the other has no need of.
    if is_url(game.thread):
        from .forum_mirror import ForumMirror

        return ForumMirror(game, access, store)
    from .folder_mirror import FolderMirror

    return FolderMirror(game, access, store)
