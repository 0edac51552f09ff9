"""Asks the GM before a click changes what the players have been told, or who is alive."""

from collections.abc import Callable
from hashlib import sha256
from typing import TypeVar

from flask import render_template, request

from ..app.editing.consequences import Consent
from ..errors import ChangesHistory

Result = TypeVar("Result")


def with_consent(job: Callable[[Consent | None], Result]) -> Result:
    """Run a job that edits the game file. It gets the GM's answer only if they were shown these changes."""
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
    """Return the dialog's HTML. The script sends the same request again with the chosen button's query."""
    choices = {f"consent={each}&shown={_digest(error)}": label for each, label in _choices(error).items()}
    return render_template("consent.html", changes=error.changes, night=error.night, choices=choices)


def _choices(error: ChangesHistory) -> dict[Consent, str]:
    if error.night is not None:
        return {"change": f"Change night {error.night}", "next-night": f"It is for night {error.night + 1}"}
    if error.can_keep:
        return {"keep-posted": "Change it, and keep what was posted", "change": "Change all of this"}
    return {"change": "Change it"}


def _digest(error: ChangesHistory) -> str:
    return sha256("\n".join(error.changes).encode(errors="replace")).hexdigest()[:16]
