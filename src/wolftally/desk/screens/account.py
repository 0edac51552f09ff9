"""What the forum account does for the GM: sending messages, posting the update, and asking questions."""

import time
from collections.abc import Callable
from datetime import UTC, datetime

from flask import Response, render_template

from ...app.autopilot import by_hand
from ...app.autopilot.next_step import Step, next_step, story_path
from ...data.edits import Edit
from ...errors import WolftallyError
from ...reports.wording import counted
from .. import forms
from ..current import change, game_screen, game_worker, with_game, with_times_in_gm_zone
from ..forms import done
from ..private_messages import copied_ids
from ..session.held_game import HeldGame
from ..session.worker import ACCOUNT_TASK, Task, TaskResult

screen = game_screen("account")
ANSWER = "answer"  # stands for the GM's answer among what is on its way
ANSWERED = "Your answer to the account"  # how the label of that change begins
_NEWS_SECONDS = 120
_STORY_IS_KEPT = "Your story waits for the next update"


@screen.get("/account")
@with_game
def show(game: HeldGame) -> str:
    """Return the part of a page that has the open question, and says what the autopilot waits for."""
    step = _next_step(game)
    return render_template("account.html", live=game.game.live, step=step, finished=game.game.finished)


def _next_step(game: HeldGame) -> Step:
    now = game.replay().now or datetime.now(UTC)
    return game.once("next step", lambda: next_step(game.replay(), game.game.live, game.records, now))


@screen.app_template_global()
def account_outcome() -> TaskResult | None:
    """Return how the account's latest task ended. Good news is shown only for a short while."""
    outcome = game_worker().outcomes.get(ACCOUNT_TASK)
    return outcome if outcome and (outcome.failed or time.time() - outcome.at < _NEWS_SECONDS) else None


def _in_the_background(doing: str, job: Callable[[], list[str]], ids: set[str]) -> Response:
    """Run the job in the worker's thread. Until it ends, the screens show `ids` as on their way."""
    worker = game_worker()
    worker.on_their_way |= ids

    def then_read_again() -> list[str]:
        try:
            return job()
        finally:
            worker.follow_the_store()
            worker.on_their_way -= ids
            worker.read_again()  # this poll may go on to send receipts for minutes

    worker.run_in_background(Task(ACCOUNT_TASK, doing, then_read_again))
    return done(f"{doing}. The page will say how it went.")


def _in_words(delivery: by_hand.Delivery) -> list[str]:
    sent = [f"{counted(len(delivery.sent), 'private message')} went out."] if delivery.sent else []
    return sent + ([f"{counted(len(delivery.unsent), 'message')} did not go out."] if delivery.unsent else [])


@screen.post("/account/send")
def send() -> Response:
    worker, ids = game_worker(), set(forms.text("ids").split())
    return _in_the_background(
        "Sending the messages",
        lambda: _in_words(by_hand.send_messages(worker.path, worker.options, ids)),
        ids,
    )


@screen.post("/account/post")
@with_game
def post(game: HeldGame) -> Response:
    worker, story, seen, copied = game_worker(), forms.text("story"), forms.text("seen"), copied_ids()
    # The story is kept in case the autopilot posts first, but not if the update that the GM saw has gone out.
    if story and game.game.live.autopilot and seen == by_hand.outcome_of(game.present_update()):
        worker.edit(_STORY_IS_KEPT, Edit("set", story_path(game.replay()), story))

    def job() -> list[str]:
        delivery = by_hand.post_the_update(worker.path, worker.options, story, seen, copied)
        return ["The update is posted.", *_in_words(delivery)]

    return _in_the_background("Posting the update", job, {"update"})


@screen.post("/account/answer")
@with_game
def answer(game: HeldGame) -> Response:
    worker, key, number = game_worker(), forms.text("question"), forms.number("answer") or 0
    changes, question = worker.notes.read().changes, _next_step(game).question
    chosen = question.answers[number - 1 : number] if question and question.key == key else ()
    label = ": ".join([ANSWERED, *(with_times_in_gm_zone(each.label) for each in chosen)])

    def job() -> list[str]:
        if worker.notes.read().changes != changes:  # the answer could overwrite a later word of the GM's
            raise WolftallyError("That answer was not recorded, as the game has just changed. Look again.")
        with worker.recording(label, secret=True):
            by_hand.answer_question(worker.path, worker.options, key, number)
        can_be_undone = worker.notes.read().changes != changes
        return [
            "Your last answer is recorded."
            + ("" if can_be_undone else " It changed nothing, so it has no Undo.")
        ]

    return _in_the_background("Recording your answer", job, {ANSWER})


@screen.post("/account/story")
@with_game
def keep_story(game: HeldGame) -> Response:
    return change(_STORY_IS_KEPT, Edit("set", story_path(game.replay()), forms.text("story")))


@screen.post("/account/pause")
def pause() -> Response:
    pauses = bool(forms.text("paused"))
    return change(
        f"The autopilot {'is paused' if pauses else 'goes on'}", Edit("set", ("live", "paused"), pauses)
    )
