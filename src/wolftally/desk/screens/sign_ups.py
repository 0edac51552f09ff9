"""The sign-ups before the first day: who has joined or left since the game file was drafted."""

from contextlib import suppress

from flask import Response, render_template

from ...app.discovery.findings import find_game
from ...app.discovery.sign_ups import SignUps
from ...app.editing.dependents import edits_for_new_players
from ...data.edits import Edit
from ...data.names import name_key
from ...errors import WolftallyError
from ...reports.tally import joined_with_and
from .. import forms
from ..current import change, game_screen, with_game
from ..session.held_game import HeldGame

screen = game_screen("sign_ups")


def _sign_ups(game: HeldGame) -> SignUps | None:
    def find() -> SignUps | None:
        with suppress(WolftallyError):  # nobody has signed up
            return find_game(game.replay().thread, game.game.thread, None, game.game.forum_timezone).sign_ups
        return None

    return game.once("sign-ups", find)


def _joined_and_left(game: HeldGame) -> tuple[list[str], list[str]]:
    """Return the sign-ups who are not on the roster yet, and the players who have dropped out."""
    found, roster = _sign_ups(game), game.replay().roster
    if not found:
        return [], []
    new = [name for name in found.players if not roster.seat_named(name, 0) and not roster.is_gm(name)]
    never_replaced = (name for name in game.game.players if len(roster.seats[name]) == 1)
    return new, [name for name in never_replaced if name_key(name) in map(name_key, found.dropped)]


def waiting_sign_ups(game: HeldGame) -> list[str]:
    """Return those whose signing up or dropping out is not yet in the game's list of players."""
    if game.problem() or game.days():
        return []
    new, gone = _joined_and_left(game)
    return [*new, *gone]


@screen.get("/sign-ups")
@with_game
def show(game: HeldGame) -> str:
    new, gone = _joined_and_left(game)
    return render_template(
        "sign_ups.html", new=new, gone=gone, found=_sign_ups(game), dealt=bool(game.game.roles)
    )


@screen.post("/sign-ups")
@with_game
def take(game: HeldGame) -> Response:
    new, gone = _joined_and_left(game)
    added, dropped = forms.several("add", new), forms.several("drop", gone)
    edits = [Edit("add", ("players",), name) for name in added]
    edits += [Edit("remove", ("players",), name) for name in dropped]
    edits += edits_for_new_players(game.game, [name for name in game.game.players if name not in dropped])
    label = "; ".join(
        f"{how}: {joined_with_and(names)}" for how, names in (("In", added), ("Out", dropped)) if names
    )
    return change(label, *edits)
