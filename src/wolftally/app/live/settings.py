"""What the [live] section comes to on this machine: the store's file and lock, and the secrets."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from ...data.game import Game
from ...data.gamefile.keys import Key
from ...data.storage.database import open_database
from ...data.storage.store import STORE, Store
from ...errors import StoreError
from ..paths import beside

_YEAR_IN_MINUTES = 365 * 24 * 60


class StoreBusy(StoreError):
    """Another run holds the game's lock."""


def live_key(game: Game) -> Key:
    return Key(game.file) / "live"


def store_path(game: Game) -> Path:
    return beside(game, game.live.store or f"{Path(game.file).stem}.store.db")


@contextmanager
def locked_store(game: Game, wait: float) -> Iterator[Store]:
    """The system frees the lock when its holder dies, so a killed run blocks nobody."""
    path = store_path(game)
    lock = FileLock(f"{path.resolve()}.lock", mode=0o600)
    try:
        lock.acquire(timeout=wait)
    except Timeout:
        raise StoreBusy(f"Another wolftally is still using {path}. Try again, or use --offline.") from None
    except OSError as error:
        raise StoreError(
            f"Cannot keep the store {path}: {error.strerror}. Name another place as store under [live]."
        ) from None
    try:
        with open_database(path, STORE, create=True) as db:
            yield Store(db)
    finally:
        lock.release()


def check_live(game: Game) -> None:
    live, key = game.live, live_key(game)
    for name, values in (
        ("recheck_minutes", [live.recheck_minutes]),
        ("remind_minutes", live.remind_minutes),
        ("replies.every_minutes", [live.replies.every_minutes]),
        ("replies.every_posts", [live.replies.every_posts]),
    ):
        if not all(0 <= value <= _YEAR_IN_MINUTES for value in values):
            (key / name).fail(f"should be from 0, which turns it off, to {_YEAR_IN_MINUTES:,}.")


def secret(typed: str | None, key: Key) -> str | None:
    """The value itself, or for "$NAME" that of the environment variable."""
    if not typed or not typed.startswith("$"):
        return typed or None
    value = os.environ.get(typed[1:].strip("{}"), "").strip()
    if not value:
        # The name is not repeated: it may be the secret itself, with a stray dollar sign.
        key.fail("the environment variable that it names is not set. Cron doesn't read your shell's profile.")
    return value
