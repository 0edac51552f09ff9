"""The layout screen: the templates of the count, the updates and the role messages, each with a preview."""

from typing import cast, get_args

from flask import Response, render_template
from markupsafe import Markup
from msgspec.structs import replace

from ...app.jobs.previews import preview
from ...data.edits import Edit
from ...data.game import Game, LayoutName
from ...errors import WolftallyError
from ...reports.layouts.templating import Kind, template_text
from .. import forms
from ..current import change, forum_format, game_screen, with_game
from ..forms import done
from ..session.held_game import HeldGame
from ..showing import problem

screen = game_screen("layout")
_LAYOUTS: dict[LayoutName, str] = {
    "standard": "wolftally's own",
    "mafiascum": "mafiascum",
    "paradox": "Paradox",
}
_KINDS: dict[Kind, str] = {"tally": "The count", "update": "The update", "role": "A role message"}


@screen.get("/layout")
@with_game
def show(game: HeldGame) -> str:
    parts = []
    for kind, title in _KINDS.items():
        own = getattr(game.game.templates, kind)
        try:
            sample = _previewed(game, game.game, kind)
        except WolftallyError as error:
            sample = render_template("preview.html", problem=problem(error))
        parts.append((kind, title, own or template_text(game.game.layout, kind), bool(own), Markup(sample)))
    return render_template("layout.html", layouts=_LAYOUTS, chosen=game.game.layout, parts=parts)


def _previewed(held: HeldGame, game: Game, kind: Kind) -> str:
    as_copied = preview(game, kind, forum_format(held))
    return render_template("preview.html", problem="", text=preview(game, kind, "text"), as_copied=as_copied)


def _kind() -> Kind:
    return cast(Kind, forms.choice("kind", get_args(Kind)))


def _with_typed_template(game: Game) -> Game:
    """Return the game with the template in the form. The layout's own text counts as no template."""
    typed = forms.text("template")
    own = "" if typed == template_text(game.layout, _kind()).strip() else typed
    return replace(game, templates=replace(game.templates, **{_kind(): own}))


@screen.post("/layout")
def choose() -> Response:
    name = cast(LayoutName, forms.choice("layout", _LAYOUTS))
    return change(f"The layout is {_LAYOUTS[name]}", Edit("set", ("layout",), name))


@screen.post("/layout/preview")
@with_game
def try_out(game: HeldGame) -> Response:
    with forms.about("template"):
        return done(result=_previewed(game, _with_typed_template(game.game), _kind()))


@screen.post("/layout/template")
@with_game
def save(game: HeldGame) -> Response:
    edited, kind = _with_typed_template(game.game), _kind()
    with forms.about("template"):
        preview(edited, kind, forum_format(game))
    own, path = getattr(edited.templates, kind), ("templates", kind)
    return change(
        f"The template for {_KINDS[kind].lower()}", Edit("set", path, own) if own else Edit("remove", path)
    )
