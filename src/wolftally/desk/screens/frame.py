"""What all of a game's screens share: its state, undo and redo, and the page for when it can't be counted."""

from contextlib import suppress

from flask import Response, g, jsonify, redirect, render_template, url_for
from flask.typing import ResponseReturnValue

from ... import limits
from ...data.edits import Edit
from ...errors import GameFileError, WolftallyError
from .. import forms
from ..consent import with_consent
from ..current import MOMENT_SECONDS, game_screen, game_worker, recent_games
from ..forms import done
from ..records import Record, records
from ..session.held_game import NotRead
from ..session.worker import ACCOUNT_TASK
from ..showing import is_about_the_zone
from . import thread
from .account import ANSWER, ANSWERED

screen = game_screen("frame")


@screen.app_context_processor
def around_a_game() -> dict[str, object]:
    worker = recent_games().open_games.get(g.get("game_id"))
    if not worker:
        return {}
    changes = worker.notes.read().changes
    latest = max((index for index, change in enumerate(changes) if not change.undone), default=None)
    return {
        "worker": worker,
        "version": g.get("version", worker.version),
        "game_title": recent_games().title(worker.path),
        "changes": changes,
        "latest_change": latest,
    }


@screen.get("/")
def enter() -> ResponseReturnValue:
    """Go to the game's first screen: the settings if it has just been drafted, or else the day."""
    worker = game_worker()
    worker.settle(MOMENT_SECONDS)
    if not worker.path.exists():
        return trouble(NotRead())
    return redirect(url_for("settings.show" if worker.notes.read().guesses else "day.show"))


@screen.get("/state")
def state() -> Response:
    """Return what an open page polls for, to know when to reload and whether to hide secrets."""
    game_worker().notice_changed_files()  # a poll records orders minutes before it has sent their receipts
    return jsonify(version=game_worker().version, hidden=recent_games().preferences.read().secrets_hidden)


@screen.post("/copied")
def mark_copied() -> Response:
    """Tick these private messages off, so that they stay ticked in every tab and after a restart."""
    worker = game_worker()
    with worker.notes.lock:
        ids = dict.fromkeys(forms.text("ids").split()[: limits.PLAYERS])
        earlier = (each for each in worker.notes.read().copied if each not in ids)
        worker.notes.update(copied=(*earlier, *ids))
    worker.wake()
    return done()


@screen.get("/changes")
def history() -> str:
    return render_template("history.html")


@screen.post("/changes/<int:index>/undo")
def undo(index: int) -> Response:
    if ANSWER in game_worker().on_their_way:
        raise WolftallyError("Your answer is still being recorded. You can undo it in a moment.")
    change = with_consent(lambda consent: game_worker().reverse(index, undo=True, consent=consent))
    said = f"Undone: {change.label}.{_after_an_undone_answer() if change.label.startswith(ANSWERED) else ''}"
    return done(said, secret=change.secret, redo=url_for(".redo", index=index))


def _after_an_undone_answer() -> str:
    """Pause the autopilot, as the question will not come back. Return what to tell the GM."""
    worker, advice = (
        game_worker(),
        " If it was about a message, tell its sender what stands now.",
    )
    worker.outcomes.pop(ACCOUNT_TASK, None)
    if not worker.game().live.autopilot:
        return advice
    worker.edit("The autopilot is paused", Edit("set", ("live", "paused"), True))
    return f" The autopilot is paused, so that you can put things right.{advice}"


@screen.post("/changes/<int:index>/redo")
def redo(index: int) -> Response:
    change = with_consent(lambda consent: game_worker().reverse(index, undo=False, consent=consent))
    return done(f"Redone: {change.label}.", secret=change.secret, undo=url_for(".undo", index=index))


def trouble(error: WolftallyError) -> ResponseReturnValue:
    """Return a page in place of a screen that can't be shown. It turns into that screen once it can."""
    if g.get("game_id") not in recent_games().open_games:
        return Response(str(error), 500, mimetype="text/plain")
    worker = game_worker()
    if isinstance(error, NotRead) or not worker.path.exists():
        try:
            return thread.page()
        except WolftallyError as thread_error:
            error = thread_error
    key = error.key if isinstance(error, GameFileError) else None
    removable = []
    with suppress(WolftallyError), worker.lock:
        removable = [record for record in records(worker.held_game()) if key and _is_at(record, key)]
    return render_template(
        "trouble.html",
        error=error,
        in_file=key is not None,
        needs_zone=is_about_the_zone(error),
        removable=removable,
    )


def _is_at(record: Record, key: str) -> bool:
    """Whether the record is at the place of a fault in the game file, which may be a whole section."""
    path = ".".join(record.path)
    return key.startswith(path) or path.startswith(f"{key}.")
