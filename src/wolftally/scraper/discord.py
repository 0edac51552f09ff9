"""Sending messages to a Discord webhook. Its address is as secret as a password, so no error repeats it."""

import time
from contextlib import closing
from urllib.parse import parse_qsl, urlsplit

from ..errors import ThreadError, WolftallyError
from .access import Access
from .session import HttpResponse, Session

LONGEST_MESSAGE = 2_000
_TRIES = 4
_LONGEST_WAIT = 30
_NO_LINK_PREVIEWS = 1 << 2


class WebhookError(WolftallyError):
    """The message may not have arrived."""


class WebhookGone(WebhookError):
    """The webhook does not exist. Discord blocks clients that keep calling such a webhook."""


class MessageRefused(WebhookError):
    """Discord refused the message, either for its text or for something in the webhook's address."""


def send_message(url: str, content: str) -> None:
    """Post the message, or raise `WebhookError`. If Discord asks for a short wait, wait and try again."""
    for _ in range(_TRIES):
        answer = _post(url, content)
        wait = answer.json().get("retry_after")
        if answer.status != 429 or not isinstance(wait, int | float) or not 0 <= wait <= _LONGEST_WAIT:
            break
        time.sleep(wait)
    if answer.status in (401, 404):
        raise WebhookGone("Discord knows no such webhook, so it won't be called again. Give a new address.")
    if answer.status == 400:
        raise MessageRefused(
            "Discord refused the message. For a forum channel, add ?thread_id=ID to the address."
        )
    if answer.status != 200 or not answer.json().get("id"):
        raise WebhookError(f"Discord did not confirm the message (status {answer.status}).")


def _post(url: str, content: str) -> HttpResponse:
    # Players write some of the text, so it must not ping anybody.
    body = {"content": content, "allowed_mentions": {"parse": []}, "flags": _NO_LINK_PREVIEWS}
    try:
        parts = urlsplit(url)
        # Without `wait`, Discord reports success for a message that it did not save.
        query = dict(parse_qsl(parts.query)) | {"wait": "true"}
        with closing(Session(url, Access(delay=0))) as session:
            return session.request("POST", parts._replace(query="").geturl(), params=query, json=body)
    except (ThreadError, ValueError):
        raise WebhookError("Discord could not be reached. Check the address and your connection.") from None
