"""What surrounds every screen of a game: its state, its changes, and what shows when it can't be counted."""

from contextlib import suppress

from flask import Response, g, jsonify, redirect, render_template, url_for
from flask.typing import ResponseReturnValue

from ...errors import GameFileError, WolftallyError
from ..consent import with_consent
from ..current import MOMENT_SECONDS, game_screen, game_worker, recent_games
from ..forms import done
from ..records import records
from ..session.held_game import NotRead
from . import thread

screen = game_screen("frame")


@screen.app_context_processor
def around_a_game() -> dict[str, object]:
    game = recent_games().open_games.get(g.get("game_id"))
    if not game:
        return {}
    changes = game.notes.read().changes
    latest = max((index for index, change in enumerate(changes) if not change.undone), default=None)
    return {
        "worker": game,
        "version": g.get("version", game.version),
        "game_title": recent_games().title(game.path),
        "changes": changes,
        "latest_change": latest,
    }


@screen.get("/")
def enter() -> ResponseReturnValue:
    """A game that has just been drafted is looked over first."""
    game = game_worker()
    game.settle(MOMENT_SECONDS)
    if not game.path.exists():
        return trouble(NotRead())
    return redirect(url_for("settings.show" if game.notes.read().guesses else "day.show"))


@screen.get("/state")
def state() -> Response:
    return jsonify(version=game_worker().version, hidden=recent_games().preferences.read().secrets_hidden)


@screen.get("/changes")
def history() -> str:
    return render_template("history.html")


@screen.post("/changes/<int:index>/undo")
def undo(index: int) -> Response:
    change = with_consent(lambda consent: game_worker().reverse(index, undo=True, consent=consent))
    return done(f"Undone: {change.label}.", secret=change.secret, redo=url_for(".redo", index=index))


@screen.post("/changes/<int:index>/redo")
def redo(index: int) -> Response:
    change = with_consent(lambda consent: game_worker().reverse(index, undo=False, consent=consent))
    return done(f"Redone: {change.label}.", secret=change.secret, undo=url_for(".undo", index=index))


def trouble(error: WolftallyError) -> ResponseReturnValue:
    """In place of a screen that can't be shown. The page turns into that screen as soon as it can."""
    if g.get("game_id") not in recent_games().open_games:
        return Response(str(error), 500, mimetype="text/plain")
    game = game_worker()
    if isinstance(error, NotRead) or not game.path.exists():
        try:
            return thread.page()
        except WolftallyError as worse:
            error = worse
    key, removable = error.key if isinstance(error, GameFileError) else None, []
    with suppress(WolftallyError), game.lock:
        removable = [
            record for record in records(game.kept()) if key and key.startswith(".".join(record.path))
        ]
    return render_template("trouble.html", error=error, in_file=key is not None, removable=removable)
