"""Who has posted when, who is away and who is due a prod, as parts of the day's and the players' screens."""

from datetime import UTC, datetime

from flask import Response, render_template

from ...data.edits import Edit
from ...data.results.activity import Activity
from ...errors import WolftallyError
from .. import forms
from ..current import change, game_screen, with_game
from ..session.held_game import HeldGame

screen = game_screen("activity")


def _activity(game: HeldGame) -> Activity | None:
    if not game.days():
        return None
    return game.once("activity", lambda: game.replay().activity(game.days()[game.today]))


@screen.get("/activity")
@with_game
def table(game: HeldGame) -> str:
    return render_template("activity.html", activity=_activity(game))


@screen.get("/activity/quiet")
@with_game
def quiet(game: HeldGame) -> str:
    """Return the card of those who need the GM: a prod is due, or an absence is not in bold."""
    activity = _activity(game)
    players = activity.players if activity else ()
    punishes_misses = bool(activity and game.days()[activity.day].punishes_misses)
    return render_template(
        "quiet.html",
        due=[each for each in players if each.prod_due],
        unexcused=[
            each for each in players if punishes_misses and each.away_words and not each.away_is_excused
        ],
    )


@screen.post("/activity/prod")
@with_game
def record_prod(game: HeldGame) -> Response:
    activity = _activity(game)
    name = forms.text("player")
    if not any(each.player == name and not each.prodded for each in (activity.players if activity else ())):
        raise WolftallyError(f"{name} has been prodded since their last post, or is out of the game.")
    prod = {"player": name, "at": datetime.now(UTC).replace(microsecond=0)}
    return change(f"{name} is prodded", Edit("add", ("prods",), prod))
