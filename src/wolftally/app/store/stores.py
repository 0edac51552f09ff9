"""Finds, locks and opens a game's store.

A store is named after its game file, and belongs to its thread. So a game file with no store of its own takes
over a store beside it that holds its thread, or copies that store if another game file still uses it.
"""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from ...data.game import Game
from ...data.storage.database import holds_data, open_database, open_in_memory
from ...data.storage.files import write_whole
from ...data.storage.store import STORE, Store, StoredThread, UnsentMessage
from ...data.thread_identity import same_thread
from ...errors import StoreError, ThreadError
from ...parsers.engines.known import ENGINES
from ...parsers.pages.identities import url_identity
from ...scraper.source import is_url
from ..loading.paths import beside

_ENDING = ".store.db"


class StoreBusy(StoreError):
    """Another run holds the game's lock."""


class StoreReadOnly(StoreError):
    """The store or its folder can't be written to."""


def store_path(game: Game) -> Path:
    return beside(game, game.live.store or f"{Path(game.file).stem}{_ENDING}")


@contextmanager
def locked_store(game: Game, wait: float) -> Iterator[Store]:
    """Open the game's store, creating it if need be. Wait up to `wait` seconds for its lock."""
    path = store_path(game)
    with _locked(path, wait):
        if not holds_data(path) and (earlier := _store_of_thread(game)):
            with _locked(earlier, wait):
                _take_over(earlier, path)
        with open_database(path, STORE, create=True) as db:
            store, name = Store(db), os.path.relpath(Path(game.file).resolve(), path.resolve().parent)
            if store.recall("state").get("game file") != name:
                store.remember("state", {"game file": name})
            yield store


@contextmanager
def store_in_memory(game: Game) -> Iterator[Store]:
    """Open a copy of the store as it stands, with no lock. What is written to the copy is not kept."""
    path = store_path(game)
    with open_in_memory(path if holds_data(path) else _store_of_thread(game) or path, STORE) as db:
        yield Store(db)


@contextmanager
def _locked(path: Path, wait: float) -> Iterator[None]:
    """Hold the lock of a store. The system frees it when its holder dies, so a killed run blocks nobody."""
    advice = "Name another place as store under [live]."
    if any(place.exists() and not os.access(place, os.W_OK) for place in (path, path.parent)):
        raise StoreReadOnly(f"Cannot keep the store {path}: it or its folder is read-only. {advice}")
    with ExitStack() as stack:
        try:
            stack.enter_context(FileLock(f"{path.resolve()}.lock", wait, mode=0o600))
        except Timeout:
            raise StoreBusy(
                f"Another wolftally is still using {path}. Try again, or use --offline."
            ) from None
        except OSError as error:
            raise StoreReadOnly(f"Cannot keep the store {path}: {error.strerror}. {advice}") from None
        yield


def _store_of_thread(game: Game) -> Path | None:
    """Return the most recently written store beside the game file that holds the game's thread, if any."""
    copies = {}
    for path in filter(holds_data, Path(game.file).parent.glob(f"*{_ENDING}")):
        with suppress(StoreError), open_in_memory(path, STORE) as db:
            if copy := Store(db).copy():
                copies[path] = copy
    url = _thread_url(game) if copies else ""
    ours = [path for path, copy in copies.items() if _holds_thread(copy, game, url)]
    return max(ours, key=lambda path: path.stat().st_mtime_ns, default=None)


def _thread_url(game: Game) -> str:
    from ...scraper.saved.folder import read_files
    from ...scraper.session import shown_url

    if is_url(game.thread):
        return shown_url(game.thread)
    with suppress(ThreadError, OSError):  # reading the pages will report the error
        pages = (file.page for file in read_files(beside(game, game.thread)))
        return next((page.address.thread for page in pages if page.address), "")
    return ""


def _holds_thread(copy: StoredThread, game: Game, url: str) -> bool:
    """Whether a store holds the game's thread. If the addresses can't tell, both must name one source."""
    if not copy.engine:
        return copy.source == game.thread or url in (copy.source, copy.url)
    engine = ENGINES[copy.engine]
    same = same_thread(url_identity(engine, copy.url), url_identity(engine, url))
    if same is None:
        return copy.source == game.thread
    # The forum may have redirected the game's address to the address that is stored.
    return same or copy.source == url


def _take_over(earlier: Path, path: Path) -> None:
    """Move the `earlier` store to `path`, or copy it if the game file that it was made for still exists."""
    with open_in_memory(earlier, STORE) as db:
        store = Store(db)
        if name := store.recall("state").get("game file"):
            owners = [name]
        else:  # release 0.1.0 did not record the game file's name
            stem = earlier.name.removesuffix(_ENDING)
            owners = [f"{stem}.toml", f"{stem}.txt"]
        in_use = any((earlier.parent / owner).exists() for owner in owners)
        if in_use:
            with db.atomic():
                store.remove(UnsentMessage)  # that game file's polls will deliver them
        write_whole(path, db.conn.serialize(), private=True)
    if not in_use:
        earlier.unlink()
