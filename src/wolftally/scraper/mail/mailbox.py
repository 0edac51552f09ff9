"""What every engine's adapter for private messages offers."""

from collections.abc import Callable, Iterator
from datetime import datetime
from typing import Protocol

from msgspec import Struct

from ...data.names import name_key
from ...errors import ThreadError, WolftallyError

MOST_PAGES = 10  # of a folder's list


class Envelope(Struct, frozen=True):
    """A line in the inbox: a message, or a conversation. Listing it doesn't mark it as read."""

    key: str  # changes when a conversation gets a reply
    url: str
    subject: str
    people: tuple[str, ...]  # who may have written in it
    is_unread: bool


class Incoming(Struct, frozen=True):
    id: str
    sender: str
    subject: str
    html: str
    sent: datetime | None  # when it was sent, or last edited; None if no zone is known


class Undeliverable(WolftallyError):
    """The forum has no account of exactly that name that can be written to. Nothing was sent."""


class MessageMissing(ThreadError):
    def __init__(self) -> None:
        super().__init__("The forum lists a message, but gave a page without it.")


class Mailbox(Protocol):
    flood_seconds: int  # the pause that the engine wants by default between two posts or messages
    problem: str  # why the inbox, as it was last listed, may lack messages

    def account(self) -> str:
        """Return the name of the signed-in account."""

    def inbox(self) -> Iterator[list[Envelope]]:
        """Yield each page of the inbox, newest first. A page is fetched only when it is asked for."""

    def open(self, envelope: Envelope) -> list[Incoming]:
        """Return the latest messages in an envelope, oldest first. The forum marks them as read."""

    def sent_subjects(self) -> list[str]:
        """Return the subjects of the account's latest messages."""

    def prepare(self, recipient: str, subject: str, text: str) -> Callable[[], None]:
        """Check the recipient with the forum, and return a function that sends the message.

        That function raises `ReplyRefused` if nothing was sent. After any other error, the message may have
        been sent.
        """


def check_recipient(wanted: str, found: list[str], complaint: str = "") -> None:
    """Raise unless the forum has taken the name for that one account, and no other."""
    if [name_key(name) for name in found] != [name_key(wanted)]:
        taken = f"takes that name for {', '.join(found)}" if found else "has no such account to write to"
        raise Undeliverable(f"The forum {taken}. {complaint}".strip())
