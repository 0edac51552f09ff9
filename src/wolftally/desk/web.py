"""The desk's Flask application: its screens, templates and error handling."""

from collections.abc import Callable
from typing import Any

from flask import Flask, Response, g, jsonify, request
from flask.typing import ResponseReturnValue
from jinja2 import ChoiceLoader, PackageLoader, StrictUndefined
from werkzeug.exceptions import HTTPException, RequestEntityTooLarge

from .. import limits
from ..app.jobs.questions import is_about
from ..data.names import as_words
from ..errors import ChangesHistory, without_advice
from ..reports.activity import last_day_away
from ..reports.document import safe_url
from ..reports.tally import joined_with_and, news_lines, verdict
from ..reports.wording import counted
from . import consent, showing
from .current import gm_zone, in_gm_zone, with_times_in_gm_zone
from .fields import Conflict
from .forms import capital, field_error, sentence
from .guard import guard
from .screens import (
    account,
    activity,
    bookmarklet,
    day,
    finish,
    frame,
    home,
    layout,
    night,
    orders,
    players,
    post,
    role_maker,
    roles,
    settings,
    sign_ups,
    thread,
    update,
)
from .session.recent_games import RecentGames
from .session.worker import as_failure

_SCREENS = (
    home,
    frame,
    sign_ups,
    account,
    day,
    post,
    night,
    orders,
    update,
    players,
    role_maker,
    roles,
    thread,
    bookmarklet,
    activity,
    settings,
    layout,
    finish,
)


def create_app(recent_games: RecentGames, start: str, port: int, quit_desk: Callable[[], None]) -> Flask:
    app = Flask(__package__)
    app.extensions.update(recent_games=recent_games, quit=quit_desk)
    app.jinja_options = {
        "loader": ChoiceLoader([PackageLoader("wolftally.desk"), PackageLoader("wolftally.reports.html")]),
        "autoescape": True,
        "undefined": StrictUndefined,
        "finalize": showing.as_shown,
        "trim_blocks": True,
        "lstrip_blocks": True,
    }
    app.jinja_env.filters.update(
        safe_url=safe_url, joined_with_and=joined_with_and, verdict=verdict, sentence=sentence
    )
    app.jinja_env.filters.update(
        cleaned=showing.cleaned,
        problem=showing.problem,
        words=as_words,
        capital=capital,
        last_day_away=last_day_away,
        plain=without_advice,
        local=with_times_in_gm_zone,
        news_lines=news_lines,
    )
    app.jinja_env.tests.update(about=is_about)
    app.jinja_env.globals.update(gm_zone=gm_zone, in_gm_zone=in_gm_zone, counted=counted)
    guard(app, recent_games.preferences.read().key_secret, start, port)
    for screen in _SCREENS:
        app.register_blueprint(screen.screen)
    app.register_error_handler(Exception, _error_response)

    @app.url_value_preprocessor
    def take_game_id(endpoint: str | None, values: dict[str, Any] | None) -> None:
        g.game_id = values.pop("game_id", None) if values else None

    @app.url_defaults
    def add_game_id(endpoint: str, values: dict[str, Any]) -> None:
        if app.url_map.is_endpoint_expecting(endpoint, "game_id"):
            values.setdefault("game_id", g.game_id)

    return app


def compile_templates(app: Flask) -> None:
    """Compile every template now, so that no click has to wait for that."""
    for name in PackageLoader("wolftally.desk").list_templates():
        app.jinja_env.get_template(name)


def _error_response(error: Exception) -> ResponseReturnValue:
    """Answer a request that failed. A form gets JSON, whose problem desk.js shows beside the field."""
    wants_json = request.accept_mimetypes.best == "application/json"
    if isinstance(error, HTTPException):
        status, words = error.code or 500, str(error.description)
        if isinstance(error, RequestEntityTooLarge):
            words = (
                f"That is too big. The limit is {limits.SAVED_BYTES:,} bytes for a page, and less for text."
            )
        if wants_json:
            return jsonify(problem=words), status
        return Response(words, status, mimetype="text/plain")
    failure = as_failure(error)
    if request.method != "POST" and not wants_json:
        return frame.trouble(failure)
    if isinstance(failure, ChangesHistory):
        return jsonify(consent=consent.question(failure), problem=str(failure), secret=True), 409
    if isinstance(failure, Conflict):
        return jsonify(problem=str(failure), field=failure.field, now=failure.now), 409
    refused = field_error(failure)
    return jsonify(problem=showing.problem(refused), field=refused.field, secret=refused.secret), 422
