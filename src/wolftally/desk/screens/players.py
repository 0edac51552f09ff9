"""The players screen: substitutes, absences, deaths and other names."""

from datetime import UTC, datetime

from flask import Response, render_template

from ...app.editing.substitutes import takeover_post
from ...data.edits import Edit
from ...data.names import name_key
from ...data.results.tally import Tally
from ...data.roster import NOT_YET
from ...errors import WolftallyError
from .. import forms
from ..current import change, game_screen, game_worker, risk_of_an_old_copy, with_game
from ..private_messages import briefings
from ..records import SECRET_KINDS, in_words, records
from ..session.held_game import HeldGame
from .thread import wanted_pages

screen = game_screen("players")
_MARKS_FOR_TODAY = ("absent", "silenced", "pardoned", "autolynched", "revived", "dead")
_MARKS_FOR_TOMORROW = ("absent", "silenced", "revived", "dead")


def _last_post(game: HeldGame) -> int:
    return game.replay().thread.posts[-1].number


def _everyone(game: HeldGame) -> tuple[str, ...]:
    """Return the present occupant of every seat, living or dead."""
    roster = game.replay().roster
    return roster.named(roster.seats, _last_post(game))


def _earlier_absences(game: HeldGame) -> dict[str, str]:
    """Return the choices that excuse a miss on an earlier day, each with its label."""
    days = (day for day, tally in game.days().items() if day < game.today and tally.punishes_misses)
    return {f"absent-{day}": f"Is excused for day {day}" for day in days}


@screen.get("/players")
@with_game
def show(game: HeldGame) -> str:
    replay, days = game.replay(), game.days()
    tally = days[max(days)] if days else None
    strangers = {
        attempt.author: None
        for attempt in (tally.attempts if tally else ())
        if attempt.fate == "not-a-player" and not replay.roster.seat_named(attempt.author, attempt.post)
    }
    last = _last_post(game)
    seats = {replay.roster.occupant(seat, last): names for seat, names in replay.roster.seats.items()}
    return render_template(
        "players.html",
        wanted=wanted_pages(),
        tally=tally,
        players=_everyone(game),
        seats=seats,
        earlier_absences=_earlier_absences(game),
        strangers=list(strangers),
        live=game.game.live,
        briefings=[each for each in briefings(game) if not each.is_copied],
        posters=game.once(
            "posters", lambda: sorted({post.author for post in replay.thread.posts} - {*seats})
        ),
        records=[
            record
            for record in records(game)
            if not record.by_night and record.kind not in ("orders", "rulings")
        ],
    )


@screen.post("/players/substitute")
@with_game
def substitute(game: HeldGame) -> Response:
    """Record a substitute, always with the post from which they play.

    Without a post, the newcomer would hold the seat from any remark that they made as an onlooker.
    """
    out = forms.choice("out", _everyone(game), "Choose who leaves.")
    newcomer = forms.text("in", "Type the newcomer's name, as the forum spells it.")
    authors = {post.author for post in game.replay().thread.posts}
    newcomer = next((author for author in authors if name_key(author) == name_key(newcomer)), newcomer)
    if name_key(newcomer) == name_key(out):
        raise forms.FieldError("in", "That is the player who leaves.")
    days = game.days()
    today, last = days[max(days)] if days else None, game.replay().thread.posts[-1]
    usual = takeover_post(today.attempts if today else (), out, newcomer, last.number)
    # While nobody votes, the newcomer holds the seat at once: the thread may be locked until the morning.
    is_night = today and today.status != "open" and name_key(last.author) != name_key(out)
    if not today or (is_night and not _would_inherit_a_miss(game, today, out)):
        usual = min(usual, last.number)
    post = forms.number("post") or usual
    if not 0 < post <= _last_post(game) + 1:
        raise forms.FieldError("post", f"The thread ends at post {_last_post(game)}.")
    roster = game.replay().roster
    if (waiting := roster.occupant(str(roster.seat_named(out, _last_post(game))), NOT_YET)) != out:
        raise forms.FieldError(
            "out", f"{waiting} is taking over from {out} already. Remove that entry first."
        )
    sub = {"out": out, "in": newcomer, "post": post}
    advice = "" if newcomer in authors else f"{newcomer} has not posted in the thread, so check the spelling."
    risk = _risk_of_a_dead_seat(today, out, newcomer) if today else ""
    if (
        not risk
        and today
        and not forms.number("post")
        and _may_have_unseen_votes(game, today)
        and usual >= last.number
    ):
        harm = f"{newcomer} would play from then on, so any vote that {out} has cast since would not count."
        risk = risk_of_an_old_copy(game, harm)
    with forms.about("in"):
        return change(in_words("subs", sub), Edit("add", ("subs",), sub), advice=advice, risk=risk)


def _risk_of_a_dead_seat(today: Tally, out: str, newcomer: str) -> str:
    if out not in today.living:
        return f"{out} is out of the game. {newcomer} may take over a dead seat, and so be out too."
    if today.status != "open" and out in (*today.lynched, *today.autolynched, *today.also_dead):
        return f"{out} is out of the game as this day closes, and so {newcomer} would be too."
    return ""


def _may_have_unseen_votes(game: HeldGame, today: Tally) -> bool:
    """Whether the latest day is open, or the next one may have opened since the thread was last read."""
    deadline = game.replay().days[today.day].night_deadline
    is_surely_night = deadline and datetime.now(UTC) < deadline and game_worker().copied_post() != "dawn"
    return today.status == "open" or not is_surely_night


def _would_inherit_a_miss(game: HeldGame, today: Tally, out: str) -> bool:
    """Whether a newcomer who starts at the thread's last post would be charged with today's missed vote."""
    is_in_the_day = not game.replay().days[today.day].dead_time
    return is_in_the_day and today.punishes_misses and out in today.not_voting


@screen.post("/players/mark")
@with_game
def mark(game: HeldGame) -> Response:
    """Record a fact about a player, such as an absence or a death, for today or for another day."""
    player, day = forms.choice("player", _everyone(game), "Choose a player."), max(game.days(), default=0)
    for_tomorrow, earlier = (f"next-{key}" for key in _MARKS_FOR_TOMORROW), _earlier_absences(game)
    key = forms.choice("what", (*_MARKS_FOR_TODAY, "deaths", *for_tomorrow, *earlier))
    if key in earlier:
        key, day = "absent", int(key.removeprefix("absent-"))
    elif key.startswith("next-") or not game.days():
        key, day = key.removeprefix("next-"), day + 1
    post = _post_of_death(game, player) if key == "deaths" else 0
    value = {"player": player, "post": post} if post else player
    if any((record.kind, record.day, record.value) == (key, day, value) for record in records(game)):
        raise WolftallyError("You have recorded that already.")
    label, edit = f"Day {day}: {in_words(key, value)}", Edit("add", ("day", day, key), value)
    is_a_new_death = (
        forms.text("what") in ("deaths", "next-dead") and game.days() and post in (0, _last_post(game))
    )
    risk = _risk_of_a_death(game, player, is_by_day=key == "deaths") if is_a_new_death else ""
    return change(label, edit, secret=key in SECRET_KINDS, risk=risk)


def _post_of_death(game: HeldGame, player: str) -> int:
    """Return the post that the GM typed, or else the thread's last.

    Once the day has closed, it is the GM's last post of the day that names the player, if there is one.
    """
    replay, last = game.replay(), _last_post(game)
    if typed := forms.number("post"):
        if not (game.days() and game.days()[game.today].opens <= typed <= last):
            raise forms.FieldError("post", "That is not one of today's posts.")
        return typed
    if not game.days() or (today := game.days()[game.today]).status == "open":
        return last
    seat, activity = str(replay.roster.seat_named(player, last)), replay.schedule.activity
    for said in reversed(
        activity.evidence.gm_posts(today.opens + 1, today.hammer_post or today.through_post + 1)
    ):
        if player in said.people() and activity.says_only_farewell(seat, said.post.number):
            return said.post.number
    return last


def _risk_of_a_death(game: HeldGame, player: str, *, is_by_day: bool) -> str:
    """Return a warning if the last post that the desk has seen may be too early for the death."""
    today = game.days()[game.today]
    harm = f"The death would be dated to then, so any vote since would be counted without {player}."
    if today.status == "open":
        return risk_of_an_old_copy(game, harm) if is_by_day else ""
    if _may_have_unseen_votes(game, today) and (risk := risk_of_an_old_copy(game, harm)):
        return risk
    if not is_by_day:
        return ""
    if today.hammer_post or game.replay().days[today.day].dead_time:
        return (
            f"The death would come after day {today.day}'s close, so {player}'s vote would still count. "
            'For an earlier death, give its number under "At post".'
        )
    return (
        f"Day {today.day} has closed, and this puts the death before its close. "
        'For a later death, choose "Dies before the next day".'
    )


@screen.post("/players/name")
@with_game
def add_name(game: HeldGame) -> Response:
    player = forms.choice("player", _everyone(game), "Choose a player.")
    key, name = forms.choice("kind", ("aliases", "accounts")), forms.text("name", "Type the other name.")
    seat = game.replay().roster.seat_named(player, _last_post(game)) or player
    with forms.about("name"):
        return change(in_words(key, name, player), Edit("add", (key, seat), name))


@screen.post("/records/<wanted>/remove")
@with_game
def remove(game: HeldGame, wanted: str) -> Response:
    record = next((record for record in records(game) if record.id == wanted), None)
    if not record:
        raise WolftallyError("That has been removed already.")
    return change(f"Removed: {record.words}", record.removal, secret=record.secret)
