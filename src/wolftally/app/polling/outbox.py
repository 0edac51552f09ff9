"""Delivers a poll's news, which waits in the store until each of its destinations has taken it."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from urllib.parse import parse_qs

import msgspec
from msgspec.structs import replace

from ...data.game import Game
from ...data.storage.store import Destination, Store, UnsentMessage, digest
from ...errors import WolftallyError, encode_notice
from ...reports.document import Document, Piece
from ...scraper.discord import MessageRefused, WebhookError, WebhookGone, send_message
from .settings import live_key, secret

WEBHOOKS: tuple[Destination, ...] = ("webhook", "gm_webhook")
_LEFT_OUT = "(A line that Discord refused was left out here.)"


def to_print(store: Store, gm: bool) -> list[UnsentMessage]:
    """Return the news to print. Secret news is left waiting unless `gm` is set."""
    waiting = store.rows(UnsentMessage, destination="output")
    if gm:
        waiting += store.rows(UnsentMessage, destination="gm_output")
    return sorted(waiting, key=lambda message: message.id or 0)


def as_body(lines: Document) -> str:
    return msgspec.json.encode(lines, enc_hook=encode_notice).decode()


def as_lines(messages: Sequence[UnsentMessage]) -> Document:
    kind = list[list[Piece | str]]
    return [line for message in messages for line in msgspec.json.decode(message.body, type=kind)]


def strike_off(store: Store, messages: Sequence[UnsentMessage]) -> None:
    """Remove delivered messages from the store."""
    with store.db.atomic():
        for message in messages:
            store.remove(UnsentMessage, "id = ?", message.id)


def send_waiting(game: Game, store: Store) -> Iterator[str]:
    """Send each webhook its news, in order. Yields the errors."""
    for name in WEBHOOKS:
        if getattr(game.live, name) and (waiting := store.rows(UnsentMessage, destination=name)):
            try:
                for line in _send(store, _address(game, name), waiting):
                    # A line of the GM's news may hold secrets, so the error doesn't quote it.
                    what = f": {line}" if name == "webhook" else "."
                    yield f"{game.file}: live.{name}: Discord refused a line, which was left out{what}"
            except WebhookError as error:
                yield f"{game.file}: live.{name}: {error} The news is kept."
            except WolftallyError as error:
                yield str(error)


def gone_webhooks(game: Game, store: Store) -> Iterator[str]:
    """Yield a sentence on each of the game's webhooks that Discord no longer has."""
    for name, whose in zip(WEBHOOKS, ("The players'", "Your own"), strict=True):
        with suppress(WolftallyError):  # `send_waiting` reports a bad address
            if getattr(game.live, name) and _gone_key(_address(game, name)) in store.recall("state"):
                yield f"{whose} Discord webhook no longer exists, so it gets no news. Give a new address."


def _gone_key(url: str) -> str:
    return f"gone {digest(url)}"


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
    """Return what identifies a webhook's channel: the webhook's id and token, and any thread id.

    The rest of the URL can differ, as Discord has several hosts and API versions.
    """
    address, _, query = url.partition("?")
    return address.rstrip("/").split("/")[-2:], parse_qs(query).get("thread_id", [])


def _send(store: Store, url: str, messages: Sequence[UnsentMessage]) -> Iterator[str]:
    """Send the messages, unless the webhook is known to be gone. Yield each line that Discord refuses."""
    if _gone_key(url) in store.recall("state"):
        return
    for message in messages:
        try:
            yield from _send_what_passes(store, url, message)
        except WebhookGone:
            store.remember("state", {_gone_key(url): ""})
            raise
        strike_off(store, [message])


def _send_what_passes(store: Store, url: str, message: UnsentMessage) -> Iterator[str]:
    """Send one message, and yield each line of it that Discord refuses.

    A refused message is halved until the line at fault is found, and a notice goes in that line's place.
    If the notice is refused too, the fault is in the address, and the rest stays in the store.
    """
    parts = [message.body]
    while parts:
        part = parts.pop(0)
        try:
            send_message(url, part)
        except MessageRefused:
            lines = list(filter(str.strip, part.split("\n")))
            if len(lines) > 1:
                half = len(lines) // 2
                parts[:0] = "\n".join(lines[:half]), "\n".join(lines[half:])
                continue
            send_message(url, _LEFT_OUT)
            yield part
        if parts:
            store.save(replace(message, body="\n".join(parts)))
