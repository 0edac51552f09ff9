"""The bookmarklet, which hands the desk the forum page that the GM has open.

It runs in the forum's page, whose scripts can see it. So it has a key of its own, which can do nothing but
add pages of one game's thread, and it is told no more than whether the page was taken.
"""

import json
import secrets
from importlib.resources import files
from urllib.parse import quote, urlsplit

from flask import Response, abort, g, render_template, request, url_for

from ...errors import WolftallyError
from ...scraper.saved.files import read_saved_page
from .. import forms
from ..current import game_screen, game_worker, recent_games
from ..guard import is_key
from ..session.page_intake import take_page

screen = game_screen("bookmarklet")


def bookmarklet() -> str:
    """Return the bookmarklet's javascript: address, for the game of this request."""
    address = url_for(
        "bookmarklet.hand_over", _external=True, pages_key=recent_games().bookmark_key(g.game_id)
    )
    source = (files("wolftally.desk") / "static" / "bookmarklet.js").read_text("utf-8")
    code = " ".join(line.strip() for line in source.splitlines() if not line.strip().startswith("//"))
    return "javascript:" + quote(f"void({code})({json.dumps(address)})", safe="(){}[]=>;,:/'.")


@screen.post("/hand-over")
def hand_over() -> Response:
    if not is_key(request.args.get("pages_key", ""), recent_games().bookmark_key(g.game_id)):
        abort(403, "This bookmark is not for this desk. Drag a new one from the Thread screen.")
    worker = game_worker()
    try:
        data, name, loaded_at = forms.uploaded_page()
        _check_origin(data)
        number: int | None = take_page(worker.game(), data, name, loaded_at, chosen=False)
        worker.wake()
    except WolftallyError:  # the error is not shown, as it may quote the game file
        number = None
    nonce = secrets.token_urlsafe()
    policy = (
        f"default-src 'none'; script-src 'nonce-{nonce}'; style-src 'nonce-{nonce}'; frame-ancestors 'none'"
    )
    page = render_template("handed_over.html", number=number, nonce=nonce)
    return Response(page, 200 if number else 422, {"Content-Security-Policy": policy})


def _check_origin(data: bytes) -> None:
    """Refuse a page that was sent from another site than its own.

    The origin "null" passes, as a browser sends that from an https page to a plain http address.
    """
    origin = request.headers.get("Origin", "null")
    if origin != "null":
        address = read_saved_page(data, "The page").address
        if not address or urlsplit(origin).netloc.lower().removeprefix("www.") != address.host:
            abort(403, "That page is not from the game's forum.")
