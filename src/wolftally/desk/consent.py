"""Asks the GM before a click changes what the players have been told, or who is alive."""

from collections.abc import Callable
from typing import TypeVar

from flask import render_template, request

from ..app.editing.consequences import Consent
from ..errors import ChangesHistory
from .forms import short_id

Result = TypeVar("Result")


def with_consent(job: Callable[[Consent | None], Result]) -> Result:
    """Run a job that edits the game file, and pass it the GM's answer to the consent dialog, if any.

    An answer that allows changes is passed on only if those are the changes that the GM was shown.
    """
    if request.args.get("consent") == "next-night":
        return job("next-night")
    try:
        return job(None)
    except ChangesHistory as error:
        answer = next((each for each in _choices(error) if each == request.args.get("consent")), None)
        if not answer or request.args.get("shown") != _digest(error):
            raise
        return job(answer)


def question(error: ChangesHistory) -> str:
    """Return the consent dialog's HTML. desk.js repeats the request with the chosen button's query."""
    choices = {f"consent={each}&shown={_digest(error)}": label for each, label in _choices(error).items()}
    return render_template(
        "consent.html", changes=error.changes, night=error.night, is_by_day=error.is_by_day, choices=choices
    )


def _choices(error: ChangesHistory) -> dict[Consent, str]:
    """Return each answer that the GM can give, with its button's label."""
    if error.night is not None:
        phase = "day" if error.is_by_day else "night"
        return {
            "change": f"Change {phase} {error.night}",
            "next-night": f"It is for {phase} {error.night + 1}",
        }
    if error.can_keep:
        return {"keep-posted": "Change it, and keep what was posted", "change": "Change all of this"}
    return {"change": "Change it"}


def _digest(error: ChangesHistory) -> str:
    return short_id(*error.changes)
