"""The sign-ups before the first day: who has joined or left since the file was drafted, and who may have."""

from collections.abc import Sequence

from flask import Response, render_template, request
from msgspec import Struct
from msgspec.structs import replace

from ...app.discovery.sign_ups.places import SignUps, sign_ups_before_day_one, with_deleted_sign_ups
from ...app.discovery.survey import Survey
from ...app.editing.dependents import edits_for_new_players
from ...data.edits import Edit
from ...data.posts import Post
from ...errors import WolftallyError
from ...reports.tally import joined_with_and
from .. import forms
from ..current import change, game_screen, game_worker, with_game
from ..session.held_game import HeldGame

screen = game_screen("sign_ups")


class _Entry(Struct, frozen=True):
    """Someone about whom the thread and the game's list of players differ, or may differ."""

    name: str
    posts: list[Post]
    is_listed: bool
    is_sure: bool  # the thread surely says the opposite of the list

    @property
    def id(self) -> str:
        """An id that changes when a post is added or edited, so that the GM is asked again."""
        return " ".join((self.name, *(post.digest for post in self.posts)))


def _sign_ups(game: HeldGame) -> SignUps | None:
    def in_posts(posts: Sequence[Post]) -> SignUps | None:
        return sign_ups_before_day_one(Survey(posts, game.game.rules, game.game.gm)) if posts else None

    def read() -> SignUps | None:
        posts = game.replay().thread.posts
        shown = [post for post in posts if not post.deleted]
        if len(shown) == len(posts):
            return in_posts(shown)
        undeleted = [replace(post, deleted=False) for post in posts]
        return with_deleted_sign_ups(in_posts(shown), in_posts(undeleted))

    return game.once("sign-ups", read)


def _waiting(game: HeldGame) -> list[_Entry]:
    """Return those whom the GM has yet to settle. An answer lapses if the list is changed against it.

    Once the roles are dealt, players chat freely, so only a likely change is asked about.
    """
    found, roster, answers = _sign_ups(game), game.replay().roster, game_worker().notes.read().plays
    if not found:
        return []
    entries = []
    for name in dict.fromkeys((*found.players, *found.declined, *found.reserves, *found.unsure)):
        seat, is_sure = roster.seat_named(name, 0), name not in found.unsure
        entry = _Entry(name, found.posts.get(name, []), bool(seat), is_sure)
        has_spoken = name in (*found.players, *found.declined, *found.reserves)
        differs = has_spoken and (name in found.players) != entry.is_listed
        has_a_substitute = seat and len(roster.seats[seat]) > 1
        is_open = answers.get(entry.id) != entry.is_listed and not has_a_substitute
        if is_open and (differs or not (is_sure or game.game.roles)):
            entries.append(entry)
    return entries


def waiting_sign_ups(game: HeldGame) -> list[str]:
    return [] if game.problem() or game.days() else [entry.name for entry in _waiting(game)]


@screen.get("/sign-ups")
@with_game
def show(game: HeldGame) -> str:
    found, roster = _sign_ups(game), game.replay().roster
    offers = [name for name in (found.reserves if found else ()) if not roster.seat_named(name, 0)]
    return render_template("sign_ups.html", waiting=_waiting(game), found=found, offers=offers)


@screen.post("/sign-ups")
@with_game
def take(game: HeldGame) -> Response:
    """Follow the sure changes that are ticked, and remember to leave the other ones that were shown."""
    shown = [entry for entry in _waiting(game) if entry.id in request.form.getlist("shown")]
    ticked = request.form.getlist("change")
    return _settle(game, [(entry, entry.is_listed != (entry.name in ticked)) for entry in shown])


@screen.post("/sign-ups/answer")
@with_game
def answer(game: HeldGame) -> Response:
    plays = forms.choice("plays", ("yes", "no")) == "yes"
    return _settle(game, [(entry, plays) for entry in _waiting(game) if entry.id == forms.text("question")])


def _settle(game: HeldGame, answers: Sequence[tuple[_Entry, bool]]) -> Response:
    """Record whether each of these people plays."""
    if not answers:
        raise WolftallyError("That has been settled, or has changed. Look again.")
    added = [entry.name for entry, plays in answers if plays and not entry.is_listed]
    gone = (entry.name for entry, plays in answers if entry.is_listed and not plays)
    dropped = [str(game.replay().roster.seat_named(name, 0)) for name in gone]
    response = (
        _change_the_list(game, added, dropped) if added or dropped else forms.done("The list stays as it is.")
    )
    notes = game_worker().notes
    notes.update(plays=notes.read().plays | {entry.id: plays for entry, plays in answers})
    return response


def _change_the_list(game: HeldGame, added: Sequence[str], dropped: Sequence[str]) -> Response:
    edits = [Edit("add", ("players",), name) for name in added]
    edits += [Edit("remove", ("players",), name) for name in dropped]
    edits += edits_for_new_players(game.game, [name for name in game.game.players if name not in dropped])
    label = "; ".join(
        f"{how}: {joined_with_and(names)}" for how, names in (("In", added), ("Out", dropped)) if names
    )
    characters = found.characters if (found := _sign_ups(game)) else {}
    edits += (Edit("add", ("aliases", name), each) for name in added for each in characters.get(name, ()))
    risk = f"The roles have been dealt without {joined_with_and(added)}. To deal again, take back the deal."
    return change(label, *edits, risk=risk if added and game.game.roles else "")
