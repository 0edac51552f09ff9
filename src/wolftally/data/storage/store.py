"""The store of one live game: its copy of the thread, and what polls have already reported to whom."""

from collections.abc import Mapping
from datetime import datetime
from hashlib import sha256
from typing import Any, Literal, TypeVar

import msgspec
from msgspec import Struct
from sqlite_utils import Database

from ...errors import encode_notice
from .database import Format
from .mail import Letter, PostedUpdate, Received, create_mail_tables
from .posts import add_last_seen, create_post_tables

Row = TypeVar("Row", bound=Struct)
Destination = Literal["output", "gm_output", "webhook", "gm_webhook"]
GAME_ID = 1


class StoredThread(Struct, frozen=True, kw_only=True):
    """Where the stored posts came from, and how far they can be trusted."""

    id: int = GAME_ID
    source: str  # as the game file gives it
    settings: str  # a digest of the settings that affect how pages are read
    url: str
    title: str
    engine: str | None
    per_page: int | None
    date_order: str | None
    last_page: int
    last_page_digest: str = msgspec.field(name="tail")
    changes: int  # how many reads have found something new
    read_at: datetime  # no post from before this moment is missing
    # The time of the last full read, and the id of its last post. Every day that had closed by then has been
    # read in full since it closed.
    checked_at: datetime
    checked_through: str


class PageMark(Struct, frozen=True):
    """What a page held when it was read, so that a later read can find its place in the thread."""

    number: int
    posts: str  # each post's id and number
    last_post: int


class Pin(Struct, frozen=True):
    """The post that a typed number meant when it was first seen, in the game file or in a `##rule`."""

    key: str  # the kind of mention: "rulings", "opens"
    number: int
    mention: str  # a digest of the whole mention
    post_id: str  # several ids, one on each line, if it was unclear which post was meant


class UnsentMessage(Struct, frozen=True):
    """News that has yet to reach a destination."""

    destination: Destination
    body: str
    needs_ruling: bool = False
    id: int | None = None


class Posting(Struct, frozen=True):
    """An attempt to post a tally. It is on record before the request leaves."""

    reference: str  # printed in the reply, so that the reply can be found in the thread
    day: int
    final: bool
    tally: str  # a digest of what the tally shows
    after_post: int
    at: datetime
    state: Literal["sending", "accepted", "done", "lost"]
    id: int | None = None


class KeptSave(Struct, frozen=True):
    """A saved page that the store keeps, in case its file is saved over."""

    digest: str
    save: str  # a `Save`, as JSON


_TABLES = {
    KeptSave: "saves",
    StoredThread: "games",
    PageMark: "pages",
    Pin: "pins",
    UnsentMessage: "outbox",
    Posting: "replies",
    Letter: "letters",
    Received: "inbox",
    PostedUpdate: "updates",
}


def _first_format(db: Database) -> None:
    for table in (
        """games (id INTEGER PRIMARY KEY, source TEXT, settings TEXT, url TEXT, title TEXT, engine TEXT,
            per_page INTEGER, date_order TEXT, last_page INTEGER, tail TEXT, changes INTEGER, read_at TEXT,
            checked_at TEXT, checked_through TEXT)""",
        "pages (number INTEGER PRIMARY KEY, posts TEXT, last_post INTEGER)",
        "pins (key TEXT, number INTEGER, mention TEXT PRIMARY KEY, post_id TEXT)",
        "outbox (id INTEGER PRIMARY KEY, destination TEXT, body TEXT, needs_ruling INTEGER)",
        """replies (id INTEGER PRIMARY KEY, reference TEXT, day INTEGER, final INTEGER, tally TEXT,
            after_post INTEGER, at TEXT, state TEXT)""",
        "told (key TEXT PRIMARY KEY, value TEXT)",
        "state (key TEXT PRIMARY KEY, value TEXT)",
    ):
        db.execute(f"CREATE TABLE {table}")
    create_post_tables(db)


def _saved_pages(db: Database) -> None:
    db.execute("CREATE TABLE saves (digest TEXT PRIMARY KEY, save TEXT)")


STORE = Format(
    "store", b"WTst", (_first_format, _saved_pages, add_last_seen, create_mail_tables), private=True
)


class Store:
    """Reads and writes rows as models. Put writes that belong together inside `transaction(store.db)`."""

    def __init__(self, db: Database) -> None:
        self.db = db

    def copy(self) -> StoredThread | None:
        return next(iter(self.rows(StoredThread)), None)

    def rows(self, model: type[Row], **equal: object) -> list[Row]:
        """Return the model's rows whose columns have the values in `equal`."""
        where = " AND ".join(f"{name} = :{name}" for name in equal) or "1"
        found = self.db.query(f"SELECT * FROM {_TABLES[model]} WHERE {where} ORDER BY rowid", equal)
        return [msgspec.convert(row, model, strict=False) for row in found]

    def save(self, *rows: Struct) -> None:
        """Add each row, or replace the one with its key."""
        for row in rows:
            self.db.table(_TABLES[type(row)]).insert(msgspec.to_builtins(row), replace=True)

    def remove(self, model: type[Struct], where: str = "1", *values: object) -> None:
        self.db.execute(f"DELETE FROM {_TABLES[model]} WHERE {where}", values)

    def recall(self, table: Literal["told", "state"]) -> dict[str, str]:
        """Return all the keys and values of a table.

        `told` has what was last reported on each subject, and `state` has what one poll leaves for the next.
        """
        return dict(self.db.execute(f"SELECT key, value FROM {table}").fetchall())

    def remember(self, table: Literal["told", "state"], values: Mapping[str, str]) -> None:
        with self.db.atomic():
            self.db.conn.executemany(f"INSERT OR REPLACE INTO {table} VALUES (?, ?)", values.items())


def digest(*values: Any) -> str:
    return sha256(msgspec.json.encode(values, enc_hook=encode_notice)).hexdigest()[:32]
