"""The home screen: the list of games, starting a new game, and the settings of the desk itself."""

import re
from collections.abc import Callable
from importlib.resources import files
from urllib.parse import unquote, urlsplit

from flask import Blueprint, Response, abort, current_app, render_template, url_for

from ...data.thread_identity import ThreadIdentity
from ...parsers.engines.engine import Engine
from ...parsers.pages.identities import page_identity, url_identity
from ...scraper.saved.files import read_saved_page
from .. import forms
from ..current import MOMENT_SECONDS, recent_games
from ..forms import done
from ..session.new_game import game_to_be, has_thread, new_game
from ..session.page_intake import refuse_filtered, take_page
from ..session.recent_games import RecentGame, game_id
from ..session.shortcuts import add_shortcut, has_shortcut

screen = Blueprint("home", __name__)


@screen.app_context_processor
def desk_wide() -> dict[str, object]:
    return {"secrets_hidden": recent_games().preferences.read().secrets_hidden}


@screen.get("/")
def show() -> str:
    folders = recent_games().folders
    return render_template(
        "home.html",
        games=recent_games().games(),
        folder=folders.games,
        has_shortcut=has_shortcut(folders.home),
    )


@screen.get("/base.css")
def shared_look() -> Response:
    return Response(
        (files("wolftally.reports.html") / "templates" / "base.css").read_bytes(), mimetype="text/css"
    )


def _listed(wanted: str) -> RecentGame:
    return recent_games().find(wanted) or abort(404, "That game's file is gone.")


@screen.post("/open/<wanted>")
def open_game(wanted: str) -> Response:
    recent_games().open(_listed(wanted).path).settle(MOMENT_SECONDS)
    return done(go=url_for("frame.enter", game_id=wanted))


@screen.post("/remove/<wanted>")
def remove(wanted: str) -> Response:
    recent_games().remove(_listed(wanted))
    return done(
        "It is off the list, and no longer followed. Its files are where they were.", go=url_for(".show")
    )


def _go_to_its_game(identity_of: Callable[[Engine], ThreadIdentity]) -> Response | None:
    """Return an answer that goes to the game which has this thread already, or None if no game has."""
    for game in recent_games().games():
        if not game.is_removed and has_thread(game.path, identity_of):
            recent_games().open(game.path)
            return done(
                "You have started this game already. To start it afresh, remove it from your games first.",
                go=url_for("frame.enter", game_id=game.id),
                rest=url_for("thread.add_page", game_id=game.id),
            )
    return None


@screen.post("/start")
def start_from_address() -> Response:
    """Start a game from its thread's URL. Its folder is named after the URL's slug, or else its host."""
    url = forms.address("address")
    with forms.about("address"):
        parts = urlsplit(url)
    if started := _go_to_its_game(lambda engine: url_identity(engine, url)):
        return started
    slugs = (part for part in unquote(parts.path).split("/") if re.match(r"(?!page-).*\w-\w", part))
    path = new_game(recent_games().folders.games, max(slugs, key=len, default=parts.hostname or ""), url)
    recent_games().open(path)
    return done(go=url_for("frame.enter", game_id=game_id(path)))


@screen.post("/start-from-page")
def start_from_page() -> Response:
    """Start a game from an uploaded page. desk.js sends any further pages to the address in `rest`."""
    data, name, saved_at = forms.uploaded_page()
    with forms.about("page"):
        page = read_saved_page(data, name)
        refuse_filtered(page, name)
        if started := _go_to_its_game(lambda _: page_identity(page)):
            return started
        path = new_game(recent_games().folders.games, page.title)
        take_page(game_to_be(path), data, name, saved_at, chosen=True)
    recent_games().open(path)
    new_id = game_id(path)
    return done(go=url_for("frame.enter", game_id=new_id), rest=url_for("thread.add_page", game_id=new_id))


@screen.post("/secrets")
def hide_secrets() -> Response:
    recent_games().preferences.update(secrets_hidden=forms.text("hidden") == "yes")
    return done()


@screen.post("/shortcut")
def make_shortcut() -> Response:
    add_shortcut(recent_games().folders.home)
    return done('"wolftally desk" is now among your programs.')


@screen.post("/quit")
def quit_desk() -> Response:
    current_app.extensions["quit"]()
    return done(closed=True)
