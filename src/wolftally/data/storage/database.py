"""Opens one of wolftally's SQLite files: checks its kind and its format, and brings it up to date."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from msgspec import Struct
from sqlite_utils import Database

from ...errors import StoreError
from .files import make_private

_MAGIC = b"SQLite format 3\0"
_VERSION_AT, _APPLICATION_AT = slice(60, 64), slice(68, 72)  # in SQLite's file header
_BUSY_SECONDS = 60


class Format(Struct, frozen=True):
    """A kind of database. Its version is the number of its migrations, so never remove a migration."""

    name: str  # as messages call it: "store", "archive"
    application_id: bytes  # four bytes, kept in the file's header
    migrations: tuple[Callable[[Database], None], ...]
    private: bool = False  # readable by its owner alone

    @property
    def version(self) -> int:
        return len(self.migrations)


@contextmanager
def open_database(path: Path, kind: Format, *, create: bool) -> Iterator[Database]:
    """Open the database in today's format. A newer or foreign file is refused before SQLite touches it.

    Within the block, SQLite's errors become `StoreError`.
    """
    _check_header(path, kind, create)
    if kind.private and create:
        # A file restored from a backup may have wider permissions, and SQLite's journal would get them too.
        make_private(path)
    with store_errors(path, kind), closing(sqlite3.connect(path, timeout=_BUSY_SECONDS)) as connection:
        db = Database(connection, execute_plugins=False)
        if _version(db) != kind.version:
            _migrate(db, path, kind)
        db.execute("PRAGMA foreign_keys = ON")
        yield db


@contextmanager
def open_in_memory(path: Path, kind: Format) -> Iterator[Database]:
    """Open a copy of the database in today's format, empty if there is no data. The file is left alone."""
    with store_errors(path, kind), closing(sqlite3.connect(":memory:")) as connection:
        if holds_data(path):
            _check_header(path, kind, create=False)
            with closing(sqlite3.connect(path, timeout=_BUSY_SECONDS)) as file:
                file.backup(connection)
        db = Database(connection, execute_plugins=False)
        _migrate(db, path, kind)
        yield db


def holds_data(path: Path) -> bool:
    return path.is_file() and path.stat().st_size > 0


def version_on_disk(path: Path) -> int | None:
    """Return the format version in the file's header.

    Return None if the file can't be read: opening it will then say what is wrong.
    """
    try:
        return int.from_bytes(_header(path)[_VERSION_AT])
    except OSError:
        return None


@contextmanager
def transaction(db: Database) -> Iterator[None]:
    """Make all of the block's writes or none.

    The write lock is taken first, so that two writers queue and neither fails.
    """
    db.execute("BEGIN IMMEDIATE")
    try:
        yield
        db.commit()
    finally:
        db.rollback()


@contextmanager
def store_errors(path: Path, kind: Format) -> Iterator[None]:
    """Turn any SQLite error in the block into a `StoreError` that says what to do."""
    try:
        yield
    except sqlite3.Error as error:
        advice = {
            "FULL": "Free some disk space and run again; what it held is safe.",
            "BUSY": "Another program is using it. Close that, and run again.",
            "CORRUPT": "Restore it from a backup, or move it away to start a new one.",
            "NOTADB": "Restore it from a backup, or move it away to start a new one.",
        }.get(
            getattr(error, "sqlite_errorname", "").removeprefix("SQLITE_"),
            "Check that the disk has room, and that you may write to the file and its folder.",
        )
        raise StoreError(f"The {kind.name} {path} could not be used: {error}. {advice}") from None


def _check_header(path: Path, kind: Format, create: bool) -> None:
    """Refuse a foreign or newer file by its header, as SQLite may write to any file that it opens."""
    try:
        if create and not path.exists():
            path.touch(0o600 if kind.private else 0o666)
        header = _header(path)
    except OSError as error:
        raise StoreError(f"Cannot open the {kind.name} {path}: {error.strerror}. Check the path.") from None
    if not header and create:
        return
    if not header.startswith(_MAGIC) or header[_APPLICATION_AT] != kind.application_id:
        raise StoreError(f"{path} is not a wolftally {kind.name}, and was left as it is. Name another file.")
    _refuse_newer(int.from_bytes(header[_VERSION_AT]), path, kind)


def _header(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(_APPLICATION_AT.stop)


def _refuse_newer(version: int, path: Path, kind: Format) -> None:
    if version > kind.version:
        raise StoreError(
            f"The {kind.name} {path} has format {version}, and this wolftally knows only up to "
            f"{kind.version}. It was left as it is. Upgrade wolftally."
        )


def _version(db: Database) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def _migrate(db: Database, path: Path, kind: Format) -> None:
    """Run the migrations that the database lacks.

    They run in one transaction, so a migration must not call `executescript`, which commits.
    """
    with transaction(db):
        version = _version(db)  # another process may have got there first
        _refuse_newer(version, path, kind)
        for migration in kind.migrations[version:]:
            migration(db)
        db.execute(f"PRAGMA application_id = {int.from_bytes(kind.application_id, signed=True)}")
        db.execute(f"PRAGMA user_version = {kind.version}")
