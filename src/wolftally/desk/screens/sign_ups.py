"""The sign-ups before the first day: who has joined or left since the file was drafted, and who may have."""

from collections.abc import Sequence
from contextlib import suppress

from flask import Response, render_template
from msgspec import Struct

from ...app.discovery.findings import find_game
from ...app.discovery.sign_ups import SignUps
from ...app.editing.dependents import edits_for_new_players
from ...data.edits import Edit
from ...data.names import name_key
from ...data.posts import Post
from ...errors import WolftallyError
from ...reports.tally import joined_with_and
from .. import forms
from ..current import change, game_screen, game_worker, with_game
from ..session.held_game import HeldGame

screen = game_screen("sign_ups")


class _Question(Struct, frozen=True):
    """Asks whether someone plays, given the posts that leave that unsure."""

    name: str
    posts: list[Post]
    is_listed: bool

    @property
    def id(self) -> str:
        """An id that changes when a post is added or edited, so that the GM is asked again."""
        return " ".join((self.name, *(post.digest for post in self.posts)))


def _sign_ups(game: HeldGame) -> SignUps | None:
    def find() -> SignUps | None:
        with suppress(WolftallyError):  # the thread has no post that can be read
            thread, zone = game.replay().thread, game.game.forum_timezone
            return find_game(thread, game.game.thread, None, zone, may_be_empty=True).sign_ups
        return None

    return game.once("sign-ups", find)


def _is_listed(game: HeldGame, name: str) -> bool:
    return bool(game.replay().roster.seat_named(name, 0))


def _joined_and_left(game: HeldGame) -> tuple[list[str], list[str]]:
    """Return those who have surely signed up and are not listed yet, and players who have surely left."""
    found, roster = _sign_ups(game), game.replay().roster
    if not found:
        return [], []
    joined = (name for name in found.players if name not in found.unsure)
    left = {name_key(name) for name in found.declined if name not in found.unsure}
    new = [name for name in joined if not _is_listed(game, name) and not roster.is_gm(name)]
    never_replaced = (name for name in game.game.players if len(roster.seats[name]) == 1)
    return new, [name for name in never_replaced if name_key(name) in left]


def _questions(game: HeldGame) -> list[_Question]:
    """Return the unsure sign-ups. An answer lapses if the list is changed against it, as by an undo."""
    found, answers = _sign_ups(game), game_worker().notes.read().plays
    unsure = found.unsure.items() if found else ()
    asked = (_Question(name, posts, _is_listed(game, name)) for name, posts in unsure)
    is_gm = game.replay().roster.is_gm
    return [each for each in asked if answers.get(each.id) != each.is_listed and not is_gm(each.name)]


def waiting_sign_ups(game: HeldGame) -> list[str]:
    """Return those whose place in the game's list of players may be wrong, by the thread."""
    if game.problem() or game.days():
        return []
    new, gone = _joined_and_left(game)
    return [*new, *gone, *(question.name for question in _questions(game))]


@screen.get("/sign-ups")
@with_game
def show(game: HeldGame) -> str:
    new, gone = _joined_and_left(game)
    found, dealt = _sign_ups(game), bool(game.game.roles)
    return render_template(
        "sign_ups.html", new=new, gone=gone, questions=_questions(game), found=found, dealt=dealt
    )


@screen.post("/sign-ups")
@with_game
def take(game: HeldGame) -> Response:
    new, gone = _joined_and_left(game)
    return _change_the_list(game, forms.several("add", new), forms.several("drop", gone))


@screen.post("/sign-ups/answer")
@with_game
def answer(game: HeldGame) -> Response:
    question = next((each for each in _questions(game) if each.id == forms.text("question")), None)
    if not question:
        raise WolftallyError("That question has been answered, or has changed. Look again.")
    name, plays = question.name, forms.choice("plays", ("yes", "no")) == "yes"
    if plays == question.is_listed:
        response = forms.done(f"{name} stays {'on' if plays else 'off'} the list.")
    elif plays:
        response = _change_the_list(game, [name], [])
    else:
        response = _change_the_list(game, [], [str(game.replay().roster.seat_named(name, 0))])
    notes = game_worker().notes
    notes.update(plays=notes.read().plays | {question.id: plays})
    return response


def _change_the_list(game: HeldGame, added: Sequence[str], dropped: Sequence[str]) -> Response:
    edits = [Edit("add", ("players",), name) for name in added]
    edits += [Edit("remove", ("players",), name) for name in dropped]
    edits += edits_for_new_players(game.game, [name for name in game.game.players if name not in dropped])
    label = "; ".join(
        f"{how}: {joined_with_and(names)}" for how, names in (("In", added), ("Out", dropped)) if names
    )
    return change(label, *edits)
