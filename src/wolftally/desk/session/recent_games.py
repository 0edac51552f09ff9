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
    watched: str | None = None  # the name of a folder; "" for none, and None for the usual one
    secrets_hidden: bool = False
    bookmark_secret: str = ""
    address: str = ""  # of the desk that the launcher last started


class RecentGame(Struct, frozen=True):
    id: str
    path: Path
    title: str
    opened: datetime | None
    can_forget: bool  # one in the games' folder is always listed


def game_id(path: Path) -> str:
    """Requests name a game by this, and never by its path."""
    return sha256(bytes(path.resolve())).hexdigest()[:12]


class RecentGames:
    def __init__(self, places: DeskFolders, options: Options) -> None:
        self.places, self.options = places, options
        self.preferences = SavedState(places.memory / "desk.json", Preferences())
        self.open_games: dict[str, GameWorker] = {}
        self._lock = Lock()
        if not self.preferences.read().bookmark_secret:
            self.preferences.update(bookmark_secret=secrets.token_hex(32))

    def games(self) -> list[RecentGame]:
        """The latest first, and then any others in the games' folder."""
        recent = self.preferences.read().recent
        latest = sorted(recent, key=recent.__getitem__, reverse=True)
        filed = sorted(path.resolve() for path in self.places.games.glob("*/game.toml"))
        return [
            RecentGame(game_id(path), path, self.title(path), recent.get(str(path)), path not in filed)
            for path in dict.fromkeys([*map(Path, latest), *filed])
            if path.exists() or self._is_being_started(path)
        ]

    def title(self, path: Path) -> str:
        return self._notes(path).read().title or (path.parent.name if path.stem == "game" else path.stem)

    def open(self, path: Path) -> GameWorker:
        path = path.resolve()
        with self._lock:
            self.preferences.update(recent=self.preferences.read().recent | {str(path): datetime.now(UTC)})
            if game_id(path) not in self.open_games:
                game = GameWorker(path, self.options, self._notes(path), self.watched_folder)
                self.open_games[game_id(path)] = game
            return self.open_games[game_id(path)]

    def open_listed(self, wanted: str) -> GameWorker | None:
        return next((self.open(game.path) for game in self.games() if game.id == wanted), None)

    def forget(self, wanted: str) -> None:
        """Take it off the list. Its files stay."""
        with self._lock:
            recent = self.preferences.read().recent
            self.preferences.update(recent={f: at for f, at in recent.items() if game_id(Path(f)) != wanted})
            if game := self.open_games.pop(wanted, None):
                game.stop()

    def watched_name(self) -> str:
        name = self.preferences.read().watched
        return name if name in ("", *self.places.watchable) else next(iter(self.places.watchable))

    def watched_folder(self) -> Path | None:
        return self.places.watchable.get(self.watched_name())

    def bookmark_key(self, game: str) -> str:
        """It lets its holder add pages to that one game, and outlasts a restart."""
        secret = self.preferences.read().bookmark_secret
        return hmac.new(secret.encode(), game.encode(errors="replace"), sha256).hexdigest()[:32]

    def close(self) -> None:
        for game in self.open_games.values():
            game.stop()

    def _notes(self, path: Path) -> SavedState[Notes]:
        return SavedState(self.places.memory / f"game-{game_id(path)}.json", Notes())

    def _is_being_started(self, path: Path) -> bool:
        return path.parent.parent == self.places.games.resolve() and path.parent.is_dir()
