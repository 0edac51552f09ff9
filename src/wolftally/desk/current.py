"""What views share: finding the game that a request is about, editing it, and wording text for its forum."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

from flask import Blueprint, Response, abort, current_app, g, url_for

from ..data.edits import Edit
from ..data.posts import Post
from ..data.results.tally import Tally
from ..errors import WolftallyError
from ..parsers.engines.known import post_format
from ..reports.document import Document, render
from .consent import with_consent
from .forms import done, sentence, text
from .session.held_game import HeldGame
from .session.recent_games import RecentGames
from .session.worker import GameWorker

Result = TypeVar("Result")
MOMENT_SECONDS = 0.12  # how long a click waits for background work; enough for a short thread


def game_screen(name: str) -> Blueprint:
    """Return a blueprint whose addresses all begin with a game's id."""
    return Blueprint(name, __package__, url_prefix="/game/<game_id>")


def recent_games() -> RecentGames:
    return cast(RecentGames, current_app.extensions["recent_games"])


def game_worker() -> GameWorker:
    return recent_games().open_games.get(g.game_id) or abort(
        404, "That game is not open. Open it from the list."
    )


def with_game(view: Callable[..., Result]) -> Callable[..., Result]:
    """Decorate a view so that it is handed the game, which no other request can change until it returns."""

    @wraps(view)
    def locked(**arguments: Any) -> Result:
        with game_worker().lock:
            g.version = game_worker().version
            return view(game_worker().held_game(), **arguments)

    return locked


def tally_of(game: HeldGame, day: int, *, gm: bool = False) -> Tally:
    if day not in game.days(gm=gm):
        raise WolftallyError(f"The thread has no day {day}.")
    return game.days(gm=gm)[day]


def post_shown(game: HeldGame) -> Post:
    """Return the post that a form was about. Its number may have changed since the page was drawn."""
    post = game.post(text("post_id"))
    if not post:
        raise WolftallyError("That post is no longer in the thread. Look again.")
    return post


def change(label: str, *edits: Edit, secret: bool = False, advice: str = "", **more: object) -> Response:
    """Make the edits as one change that can be undone, and return the answer to the form.

    `label` names the change in the list of changes, and `secret` says that the label gives away a secret.
    `advice` is shown after the label, and `more` is added to the answer's JSON.
    """
    before = len(game_worker().notes.read().changes)
    with_consent(lambda consent: game_worker().edit(label, *edits, secret=secret, consent=consent))
    return changed_since(before, advice, **more)


def changed_since(count: int, advice: str = "", **more: object) -> Response:
    """Return the answer to a form, given how many changes the game had before the form was handled."""
    changes = game_worker().notes.read().changes
    if len(changes) == count:
        return done("Nothing needed changing.", **more)
    undo = url_for("frame.undo", index=len(changes) - 1)
    return done(
        f"{sentence(changes[-1].label)} {advice}".strip(), secret=changes[-1].secret, undo=undo, **more
    )


def forum_format(game: HeldGame) -> str:
    """Return the format for text that the GM copies: their own choice, or else what the forum takes."""
    chosen = game_worker().notes.read().format
    return chosen or post_format(game.replay().thread.engine)


def private_message(game: HeldGame, text: str) -> str:
    return for_the_forum(game, [[line] for line in text.split("\n")]).rstrip()


def for_the_forum(game: HeldGame, document: Document) -> str:
    return render(document, forum_format(game))
