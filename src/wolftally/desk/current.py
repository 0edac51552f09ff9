"""What views share: finding the game that a request is about, editing it, and wording text for its forum."""

import re
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import wraps
from typing import Any, TypeVar, cast

from flask import Blueprint, Response, abort, current_app, g, url_for

from .. import limits
from ..app.editing.consequences import Consent
from ..data.edits import Edit
from ..data.gamefile.post_ids import is_same_entry
from ..data.posts import Post
from ..data.results.tally import Tally
from ..data.times import read_moment, read_zone
from ..errors import WolftallyError
from ..parsers.engines.known import post_format
from ..reports.document import Document, render
from . import forms
from .consent import with_consent
from .forms import done, sentence, text
from .session.held_game import HeldGame
from .session.recent_games import RecentGames
from .session.undo import value_at
from .session.worker import GameWorker

Result = TypeVar("Result")
MOMENT_SECONDS = 0.12  # how long a click waits for background work; enough for a short thread
_FRESH_COPY = timedelta(minutes=5)
_UTC_TIME = re.compile(r"\d{4}-\d\d-\d\d \d\d:\d\d(?::\d\d)? UTC")


def game_screen(name: str) -> Blueprint:
    """Return a blueprint whose addresses all begin with a game's id."""
    return Blueprint(name, __package__, url_prefix="/game/<game_id>")


def recent_games() -> RecentGames:
    return cast(RecentGames, current_app.extensions["recent_games"])


def game_worker() -> GameWorker:
    """Return the worker of the request's game. A tab from before a restart may have to open it."""
    if worker := recent_games().open_games.get(g.game_id):
        return worker
    listed = recent_games().find(g.game_id)
    if not listed or listed.is_removed:
        abort(404, "That game has been taken off the desk's list.")
    return recent_games().open(listed.path)


def gm_zone() -> str:
    """Return the time zone in which the GM last typed a deadline for this game, or "" if there is none."""
    worker = recent_games().open_games.get(g.get("game_id"))
    if worker and "zone" not in g:
        g.zone = worker.notes.read().zone or _zone_in_game_file(worker)
    return str(g.get("zone", ""))


def remember_zone(zone: str) -> None:
    game_worker().notes.update(zone=zone)
    g.zone = zone


def typed_moment(field: str, missing: str) -> datetime:
    """Return the time in that field of the form, in the zone of its field "zone", which is remembered."""
    zone = forms.zone("zone")
    with forms.about(field):
        moment = read_moment(f"{text(field, missing)} {zone}")
    remember_zone(zone)
    return moment


def _zone_in_game_file(worker: GameWorker) -> str:
    with suppress(WolftallyError):
        game = worker.game()
        if game.has_own_deadline(limits.DAYS) and (daily := game.rules_on(limits.DAYS).daily_deadline):
            return str(daily.zone)
    return ""


def in_gm_zone(moment: datetime, clock: str = "%H:%M") -> str:
    """Return a time in words, in the GM's zone or else in UTC."""
    return f"{moment.astimezone(read_zone(gm_zone() or 'UTC')):%a %d %b, {clock} %Z}"


def with_times_in_gm_zone(message: str) -> str:
    """Return one of wolftally's own messages with each of its UTC times put as `in_gm_zone` puts it."""

    def converted(time: re.Match[str]) -> str:
        try:
            moment = read_moment(time[0])
        except ValueError:  # the message quotes a post, which has a date that doesn't exist
            return time[0]
        return in_gm_zone(moment, "%H:%M:%S" if moment.second else "%H:%M")

    return _UTC_TIME.sub(converted, message)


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


def risk_of_an_old_copy(game: HeldGame, harm: str) -> str:
    """Return a warning for a change that acts at the thread's last post, unless the copy is fresh."""
    read_at = game.replay().thread.read_at
    if not read_at or datetime.now(UTC) - read_at <= _FRESH_COPY:
        return ""
    advice = "To be sure, first bring the thread up to date under Thread."
    return f"The desk last saw the thread on {in_gm_zone(read_at)}. {harm} {advice}"


def change(
    label: str, *edits: Edit, secret: bool = False, advice: str = "", risk: str = "", **more: object
) -> Response:
    """Make the edits as one change that can be undone, and return the answer to the form.

    `label` names the change in the list of changes, and `secret` says that the label gives away a secret.
    `advice` is shown after the label, and `more` is added to the answer's JSON. The GM is first asked
    to agree to any `risk`.
    """

    def edit(consent: Consent | None) -> None:
        game_worker().edit(label, *edits, secret=secret, consent=consent, risk=risk)

    before = len(game_worker().notes.read().changes)
    edits = _without_repeats(edits)
    with_consent(edit)
    return changed_since(before, advice, **more)


def _without_repeats(edits: tuple[Edit, ...]) -> tuple[Edit, ...]:
    """Return the edits without those that add what the file has already, as a repeated request would."""
    table = game_worker().held_game().table
    removed = [edit.value for edit in edits if edit.verb == "remove"]

    def is_repeat(edit: Edit) -> bool:
        if edit.verb != "add" or any(each is None or is_same_entry(each, edit.value) for each in removed):
            return False
        held = value_at(table, edit.path)
        return isinstance(held, list) and any(is_same_entry(item, edit.value) for item in held)

    return tuple(edit for edit in edits if not is_repeat(edit))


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


def for_the_forum(game: HeldGame, document: Document) -> str:
    return render(document, forum_format(game))
