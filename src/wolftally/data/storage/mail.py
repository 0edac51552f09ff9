"""The store's record of private messages, both ways, and of the updates that wolftally has posted."""

from datetime import datetime
from typing import Literal

from msgspec import Struct
from sqlite_utils import Database


class Letter(Struct, frozen=True, kw_only=True):
    """A private message to send. It is marked as "sending" before the request leaves."""

    id: str  # the same message always has the same id, so that it is queued only once
    recipient: str
    subject: str  # ends in a reference, by which it can be found among the account's sent messages
    body: str
    # A "role" or a "result" is sent only while the game still has that message for that player.
    kind: Literal["role", "result", "note"] = "note"
    night: int = 0  # of a result
    state: Literal["waiting", "sending", "sent", "failed"] = "waiting"
    at: datetime | None = None  # of the latest attempt
    refusals: int = 0
    problem: str = ""


class Received(Struct, frozen=True, kw_only=True):
    """A private message that has been dealt with or waits for the GM, or an envelope that has been seen."""

    id: str
    sender: str = ""
    sent: datetime | None = None
    text: str = ""
    cycle: int = 0
    is_waiting: bool = False


class PostedUpdate(Struct, frozen=True):
    """An attempt to post an update. It is on record before the request leaves."""

    id: str  # the day that it closes, and its kind: "2 dusk"
    reference: str  # printed in the post, so that it can be found in the thread
    at: datetime
    state: Literal["sending", "accepted", "done"]

    @property
    def day(self) -> int:
        return int(self.id.split()[0])


def create_mail_tables(db: Database) -> None:
    for table in (
        """letters (id TEXT PRIMARY KEY, recipient TEXT, subject TEXT, body TEXT, kind TEXT, night INTEGER,
            state TEXT, at TEXT, refusals INTEGER, problem TEXT)""",
        "inbox (id TEXT PRIMARY KEY, sender TEXT, sent TEXT, text TEXT, cycle INTEGER, is_waiting INTEGER)",
        "updates (id TEXT PRIMARY KEY, reference TEXT, at TEXT, state TEXT)",
    ):
        db.execute(f"CREATE TABLE {table}")
