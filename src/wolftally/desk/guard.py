"""Who may talk to the desk, and what its pages may do. docs/desk.md gives the reasons."""

import hmac
from typing import Any

from flask import Flask, Response, abort, request

from .. import limits

HOST = "127.0.0.1"
LARGEST_UPLOAD = limits.SAVED_BYTES + 100_000  # one page, and the form around it
_LARGEST_FORM = 4 * limits.DRAFT_BYTES
_UPLOADS = ("home.start_from_page", "thread.add_page", "bookmarklet.hand_over")
_HAS_ITS_OWN_KEY = "bookmarklet.hand_over"
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
_HEADERS = {
    "Content-Security-Policy": _POLICY,
    # Every address holds the key. Under "no-referrer", a browser would blank the Origin of our own forms.
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Resource-Policy": "same-origin",
}


def is_key(given: str, key: str) -> bool:
    return hmac.compare_digest(given.encode(errors="replace"), key.encode())


def key_for(secret: str, start: str) -> str:
    """Return the key for one start of the desk. desk.js works it out in the same way after a restart.

    The name of the start is public. The secret is only on the desk's own pages and in its private file, so
    an address that has leaked is of no use at the next start, but a page that is still open can go on.
    """
    return hmac.new(secret.encode(), start.encode(), "sha256").hexdigest()[:32]


def guard(app: Flask, secret: str, start: str, port: int) -> None:
    """Make the app refuse requests that are too big, lack the key, or come from another host or site.

    The key is in every address, and in no cookie: a browser gives its cookies to every port of a host.
    """
    app.config.update(MAX_CONTENT_LENGTH=_LARGEST_FORM, MAX_FORM_MEMORY_SIZE=_LARGEST_FORM)
    app.config["MAX_FORM_PARTS"] = 20 * limits.PLAYERS
    key = key_for(secret, start)
    app.jinja_env.globals["key_secret"] = secret
    hosts = {name if port == 80 else f"{name}:{port}" for name in (HOST, "localhost")}

    @app.before_request
    def admit() -> None:
        host, origin = request.headers.get("Host"), request.headers.get("Origin")
        if host not in hosts:
            abort(403, "The desk answers only at its own address.")
        if request.endpoint in _UPLOADS:
            request.max_content_length = LARGEST_UPLOAD
        if request.endpoint == _HAS_ITS_OWN_KEY:
            return
        if not is_key(request.args.get("key", ""), key):
            abort(403, "This address lacks the desk's key, which is new at each start. Open the desk again.")
        is_plain_read = not origin and request.method in ("GET", "HEAD")
        if origin != f"http://{host}" and not is_plain_read:
            abort(403, "The desk takes requests from its own pages alone.")

    @app.url_defaults
    def add_key(endpoint: str, values: dict[str, Any]) -> None:
        if endpoint != _HAS_ITS_OWN_KEY:
            values["key"] = key

    @app.after_request
    def add_headers(response: Response) -> Response:
        own_policy = response.headers.get("Content-Security-Policy", _POLICY)
        response.headers.update(_HEADERS | {"Content-Security-Policy": own_policy, "Desk-Start": start})
        return response
