"""The GM's next post. Writing it takes a replay of its own, so the night screen loads it separately."""

from flask import Response, render_template

from ...app.autopilot.by_hand import outcome_of
from ...app.autopilot.next_step import not_heard_from, waiting_story
from ...app.autopilot.posting import update_id
from ...app.jobs.messages import occasion_of, update_occasion
from ...app.jobs.updating import possible_dusk
from ...data.edits import Edit
from ...errors import ZoneNeeded
from ...reports.update import STORY, render_update
from ..current import (
    change,
    forum_format,
    game_screen,
    game_worker,
    post_shown,
    risk_of_an_old_copy,
    with_game,
)
from ..records import in_words
from ..session.held_game import HeldGame
from .thread import wanted_pages

screen = game_screen("update")


@screen.get("/update")
@with_game
def show(game: HeldGame) -> str:
    try:
        update = game.present_update()
    except ZoneNeeded:
        return render_template("zone_needed.html")
    text = render_update(update.post, forum_format(game)) if update.post else ""
    story = waiting_story(game.replay())
    tick = f"{update_occasion(update_id(update))}.{outcome_of(update)}" if update.post else ""
    copies = [each for each in game_worker().notes.read().copied if occasion_of(each) == occasion_of(tick)]
    day = game.days(gm=True).get(update.day)
    closes_the_day = day and day.status == "open" and update.post and update.post.count
    return render_template(
        "update.html",
        update=update,
        day=day,
        old_copy=closes_the_day and risk_of_an_old_copy(game, "This post would leave out any vote since."),
        lacks_pages=bool(wanted_pages()),
        unsure_senders=list(dict.fromkeys(each.sender for each in game.records.waiting)),
        awaited=not_heard_from(game.replay()) if update.post and update.post.morning else (),
        own_dusk=update.post and update.post.dusk and possible_dusk(game.replay(), update.day),
        finished=game.game.finished,
        is_posted=bool(update.post and update.post.ending and update_id(update) in game.records.updates),
        text=text,
        live=game.game.live,
        seen=outcome_of(update),
        tick=tick,
        is_stale=bool(copies) and copies[-1] != tick,
        story=story,
        preview=render_update(update.post) if update.post else "",
        gap=next((line for line in text.split("\n") if STORY in line), ""),
        warnings=[warning for warning in update.warnings if warning not in game.replay().facts.notes],
    )


@screen.post("/night/<int:night>/dusk")
@with_game
def take_as_dusk(game: HeldGame, night: int) -> Response:
    """Record that a post of the GM's has called the night, so that the dawn post is offered."""
    post = post_shown(game)
    return change(in_words("dusk", post.ref), Edit("set", ("night", night, "dusk"), post.ref))
