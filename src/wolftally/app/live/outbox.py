"""News waits in the store until each of its destinations has taken it."""

from collections.abc import Iterator, Sequence
from urllib.parse import parse_qs

import msgspec

from ...data.game import Game
from ...data.storage.store import Destination, Message, Store, digest
from ...errors import WolftallyError
from ...reports.document import Document, Piece
from ...scraper.discord import WebhookError, WebhookGone, send_message
from .settings import live_key, secret

WEBHOOKS: tuple[Destination, ...] = ("webhook", "gm_webhook")


def to_print(store: Store, gm: bool) -> list[Message]:
    """The news to print. Secret news is left waiting unless `gm` is set."""
    waiting = store.rows(Message, destination="output")
    if gm:
        waiting += store.rows(Message, destination="gm_output")
    return sorted(waiting, key=lambda message: message.id or 0)


def as_body(lines: Document) -> str:
    return msgspec.json.encode(lines).decode()


def as_lines(messages: Sequence[Message]) -> Document:
    kind = list[list[Piece | str]]
    return [line for message in messages for line in msgspec.json.decode(message.body, type=kind)]


def strike_off(store: Store, messages: Sequence[Message]) -> None:
    with store.db.atomic():
        for message in messages:
            store.remove(Message, "id = ?", message.id)


def send_waiting(game: Game, store: Store) -> Iterator[str]:
    """Send each webhook its news, in order. Yields the errors."""
    for name in WEBHOOKS:
        if getattr(game.live, name) and (waiting := store.rows(Message, destination=name)):
            try:
                _send(store, _address(game, name), waiting)
            except WebhookError as error:
                yield f"{game.file}: live.{name}: {error} The news is kept."
            except WolftallyError as error:
                yield str(error)


def _address(game: Game, name: Destination) -> str:
    key = live_key(game)
    url = secret(getattr(game.live, name), key / name) or ""
    if not url.lower().startswith(("https://", "http://")):
        (key / name).fail('should be the webhook\'s address, or "$NAME" for an environment variable.')
    if name == "gm_webhook" and _channel(url) == _channel(secret(game.live.webhook, key / "webhook") or ""):
        (key / name).fail(
            "is the public webhook too, where the players would read the secrets. Make another."
        )
    return url


def _channel(url: str) -> tuple[list[str], list[str]]:
    """Discord has several hosts and API versions, so only the webhook's id and token are compared."""
    address, _, query = url.partition("?")
    return address.rstrip("/").split("/")[-2:], parse_qs(query).get("thread_id", [])


def _send(store: Store, url: str, messages: Sequence[Message]) -> None:
    gone = f"gone {digest(url)}"
    if gone in store.recall("state"):
        return
    for message in messages:
        try:
            send_message(url, message.body)
        except WebhookGone:
            store.remember("state", {gone: ""})
            raise
        strike_off(store, [message])
