"""The GM's games on this computer: the recent ones, and those that are open now."""

import hmac
import secrets
from datetime import UTC, datetime
from hashlib import sha256
from pathlib import Path
from threading import Lock

from msgspec import Struct

from ...app.options import Options
from .folders import DeskFolders
from .saved_state import SavedState
from .worker import GameWorker, Notes


class Preferences(Struct, frozen=True):
    recent: dict[str, datetime] = {}  # each game file, and when it was last opened
    watched: str | None = None  # the watched folder's name; "" for no folder, and None for the default
    secrets_hidden: bool = False
    bookmark_secret: str = ""
    address: str = ""  # the address of the desk that was last opened in a browser


class RecentGame(Struct, frozen=True):
    id: str
    path: Path
    title: str
    opened: datetime | None
    can_forget: bool  # False for a game in the games' folder, which is always listed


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

    def games(self) -> list[RecentGame]:
        """Return the games to list: the most recently opened first, and then others in the games' folder."""
        recent = self.preferences.read().recent
        latest = sorted(recent, key=recent.__getitem__, reverse=True)
        in_games_folder = sorted(path.resolve() for path in self.folders.games.glob("*/game.toml"))
        return [
            RecentGame(
                game_id(path), path, self.title(path), recent.get(str(path)), path not in in_games_folder
            )
            for path in dict.fromkeys([*map(Path, latest), *in_games_folder])
            if path.exists() or self._is_being_started(path)
        ]

    def title(self, path: Path) -> str:
        return self._notes(path).read().title or (path.parent.name if path.stem == "game" else path.stem)

    def open(self, path: Path) -> GameWorker:
        path = path.resolve()
        with self._lock:
            self.preferences.update(recent=self.preferences.read().recent | {str(path): datetime.now(UTC)})
            if game_id(path) not in self.open_games:
                worker = GameWorker(path, self.options, self._notes(path), self.watched_folder)
                self.open_games[game_id(path)] = worker
            return self.open_games[game_id(path)]

    def open_listed(self, wanted_id: str) -> GameWorker | None:
        return next((self.open(game.path) for game in self.games() if game.id == wanted_id), None)

    def forget(self, wanted_id: str) -> None:
        """Close a game and take it off the list of recent games. Its files stay."""
        with self._lock:
            recent = self.preferences.read().recent
            others = {file: opened for file, opened in recent.items() if game_id(Path(file)) != wanted_id}
            self.preferences.update(recent=others)
            if worker := self.open_games.pop(wanted_id, None):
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
