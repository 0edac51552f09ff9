"""The post screen: what one post says, what the count made of it, and the GM's rulings on it."""

from typing import Any

from flask import Response, render_template, request

from ...data.edits import Edit
from ...data.posts import Post
from ...data.speech import NO_LYNCH
from ...errors import WolftallyError
from .. import forms
from ..current import change, game_screen, post_shown, with_game
from ..records import in_words
from ..rulings import overrule, rulings_on
from ..session.held_game import HeldGame

screen = game_screen("post")
_BOUNDS = ("opens", "closes", "resets")
_TOPICS = {
    "opening": "a day's opening",
    "close": "a day's close",
    "deadline": "a deadline",
    "death": "a death",
    "sub": "a substitute",
    "reset": "a reset",
    "tally": "a tally",
}


def _posts_numbered(game: HeldGame, number: int) -> list[Post]:
    """Return the posts with this number. A deleted post shares its number with the post in its place."""
    posts = [post for post in game.replay().thread.posts if post.number == number]
    if not posts:
        raise WolftallyError(f"The thread has no post {number}.")
    return posts


def _targets(game: HeldGame, day: int | None) -> list[str]:
    """Return all that a vote can be for on that day."""
    tally = game.days().get(day) if day is not None else None
    if not tally:
        return []
    targets = list(tally.living)
    if game.game.rules_on(tally.day).no_lynch:
        targets.append(NO_LYNCH)
    return targets


@screen.get("/post")
@with_game
def show(game: HeldGame) -> str:
    number = forms.whole_number("number", request.args.get("number", "").strip())
    replay, posts = game.replay(), _posts_numbered(game, number)
    day = replay.day_of(number)
    tally = game.days().get(day) if day is not None else None
    return render_template(
        "post.html",
        number=number,
        posts=[(post, rulings_on(game, post), replay.roster.is_gm(post.author)) for post in posts],
        tally=tally,
        secret=game.days(gm=True)[tally.day] if tally else None,
        targets=_targets(game, day),
        topics=_TOPICS,
    )


@screen.post("/post/ruling")
@with_game
def rule(game: HeldGame) -> Response:
    post = post_shown(game)
    day = game.replay().day_of(post.number)
    if day is None:
        raise WolftallyError("That post comes before the first day, so it holds no vote.")
    targets = _targets(game, day)
    verdict: dict[str, Any]
    if forms.text("about"):
        ruling = post.ref | {"ignore": True, "about": forms.choice("about", _TOPICS)}
        return change(in_words("rulings", ruling), Edit("add", ("day", day, "rulings"), ruling))
    if forms.text("vote"):
        verdict = {"vote": forms.choice("vote", targets)}
    else:
        verdict = {forms.choice("verdict", ("unvote", "ignore")): True}
    if forms.text("by") and "ignore" not in verdict:
        verdict["by"] = forms.choice("by", targets)
    return change(in_words("rulings", post.ref | verdict), *overrule(game, post, day, verdict))


@screen.post("/post/bound")
@with_game
def bound(game: HeldGame) -> Response:
    """Record that a day opens, closes or has its votes reset at this post, or that the next day opens."""
    post = post_shown(game)
    key, day = forms.choice("bound", (*_BOUNDS, "next")), game.replay().day_of(post.number)
    if key == "next" or day is None:
        key, day = "opens", (day or 0) + 1
    edit = Edit("add" if key == "resets" else "set", ("day", day, key), post.ref)
    return change(f"{in_words(key, post.ref)} (day {day})", edit)
