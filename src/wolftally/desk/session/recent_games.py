"""The GM's games on this computer: the recent ones, and those that are open now."""

import hmac
import secrets
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from hashlib import sha256
from pathlib import Path
from threading import Lock

from msgspec import Struct

from ...app.loading.game_files import load_game
from ...app.options import Options
from ...errors import WolftallyError
from .folders import DeskFolders
from .saved_state import SavedState
from .worker import GameWorker, Notes

_ABANDONED_AFTER = timedelta(days=30)


class Preferences(Struct, frozen=True):
    recent: dict[str, datetime] = {}  # each game file, and when it was last opened
    watched: str | None = None  # the watched folder's name; "" for no folder, and None for the default
    secrets_hidden: bool = False
    removed: tuple[str, ...] = ()  # the game files that the GM has taken off the list
    bookmark_secret: str = ""
    key_secret: str = ""  # each start's key is made from this secret; see `guard.key_for`
    address: str = ""  # the address of the desk that was last opened in a browser


class RecentGame(Struct, frozen=True):
    id: str
    path: Path
    title: str
    opened: datetime | None
    is_removed: bool


def game_id(path: Path) -> str:
    """Return the id by which requests name a game. A request never holds a game's path."""
    return sha256(bytes(path.resolve())).hexdigest()[:12]


class RecentGames:
    def __init__(self, folders: DeskFolders, options: Options) -> None:
        self.folders, self.options = folders, options
        self.preferences = SavedState(folders.memory / "desk.json", Preferences())
        self.open_games: dict[str, GameWorker] = {}
        self._lock = Lock()
        if not self.preferences.read().bookmark_secret:
            self.preferences.update(bookmark_secret=secrets.token_hex(32))
        if not self.preferences.read().key_secret:
            self.preferences.update(key_secret=secrets.token_hex(32))

    def games(self) -> list[RecentGame]:
        """Return the known games: the most recently opened first, and then others in the games' folder."""
        known = self.preferences.read()
        latest = sorted(known.recent, key=known.recent.__getitem__, reverse=True)
        in_games_folder = sorted(path.resolve() for path in self.folders.games.glob("*/game.toml"))
        return [
            RecentGame(
                game_id(path), path, self.title(path), known.recent.get(str(path)), str(path) in known.removed
            )
            for path in dict.fromkeys([*map(Path, latest), *in_games_folder])
            if path.exists() or self._is_being_started(path)
        ]

    def title(self, path: Path) -> str:
        return self._notes(path).read().title or (path.parent.name if path.stem == "game" else path.stem)

    def open(self, path: Path) -> GameWorker:
        """Follow a game, and put it at the top of the list."""
        path = path.resolve()
        with self._lock:
            known = self.preferences.read()
            self.preferences.update(
                recent=known.recent | {str(path): datetime.now(UTC)},
                removed=tuple(file for file in known.removed if file != str(path)),
            )
        return self._follow(path)

    def _follow(self, path: Path) -> GameWorker:
        with self._lock:
            if game_id(path) not in self.open_games:
                worker = GameWorker(path, self.options, self._notes(path), self.watched_folder)
                self.open_games[game_id(path)] = worker
            return self.open_games[game_id(path)]

    def follow_running_games(self) -> None:
        """Follow each unfinished game that the GM has opened lately, so that none misses its deadline."""
        for game in self.games():
            is_recent = game.opened and datetime.now(UTC) - game.opened < _ABANDONED_AFTER
            if is_recent and not game.is_removed and _is_running(game.path):
                self._follow(game.path)

    def find(self, wanted_id: str) -> RecentGame | None:
        return next((game for game in self.games() if game.id == wanted_id), None)

    def remove(self, game: RecentGame) -> None:
        """Stop following a game, and take it off the list. Its files stay."""
        with self._lock:
            self.preferences.update(removed=tuple({*self.preferences.read().removed, str(game.path)}))
            if worker := self.open_games.pop(game.id, None):
                worker.stop()

    def watched_name(self) -> str:
        name = self.preferences.read().watched
        return name if name in ("", *self.folders.watchable) else next(iter(self.folders.watchable))

    def watched_folder(self) -> Path | None:
        return self.folders.watchable.get(self.watched_name())

    def bookmark_key(self, game: str) -> str:
        """Return the bookmarklet's key, which can only add pages to that one game, and outlasts a restart."""
        secret = self.preferences.read().bookmark_secret
        return hmac.new(secret.encode(), game.encode(errors="replace"), sha256).hexdigest()[:32]

    def close(self) -> None:
        for worker in self.open_games.values():
            worker.stop()

    def _notes(self, path: Path) -> SavedState[Notes]:
        return SavedState(self.folders.memory / f"game-{game_id(path)}.json", Notes())

    def _is_being_started(self, path: Path) -> bool:
        return path.parent.parent == self.folders.games.resolve() and path.parent.is_dir()


def _is_running(path: Path) -> bool:
    with suppress(WolftallyError, OSError):
        return not load_game(path).finished
    return False
