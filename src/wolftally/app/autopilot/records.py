"""What the store has on a game's private messages and updates."""

from collections.abc import Mapping

from msgspec import Struct

from ...data.game import Game
from ...data.storage.mail import Letter, PostedUpdate, Received
from ...data.storage.store import Store
from ..store.stores import locked_store, store_in_memory

_LOCK_SECONDS = 30


class Records(Struct, frozen=True):
    letters: Mapping[str, Letter] = {}  # by id
    waiting: tuple[Received, ...] = ()  # the messages that wait for the GM, oldest first
    messages: tuple[Received, ...] = ()  # all that players have written, oldest first
    updates: Mapping[str, PostedUpdate] = {}  # by id
    state: Mapping[str, str] = {}  # the store's other notes, such as which questions have been answered


def records_in(store: Store) -> Records:
    messages = tuple(row for row in store.rows(Received) if row.sender)
    return Records(
        {letter.id: letter for letter in store.rows(Letter)},
        tuple(each for each in messages if each.is_waiting),
        messages,
        {update.id: update for update in store.rows(PostedUpdate)},
        store.recall("state"),
    )


def carry_messages_over(old: Game, new: Game) -> None:
    """Copy the record of private messages to the store of a game's new thread, so that none goes twice."""
    with store_in_memory(old) as earlier:
        rows = [*earlier.rows(Letter), *earlier.rows(Received)]
    if rows:
        with locked_store(new, _LOCK_SECONDS) as store, store.db.atomic():
            for row in rows:
                store.save(row)
