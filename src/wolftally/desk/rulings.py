"""The questions that a day puts to the GM, and the edits that answer them or overrule a post."""

from typing import Any

from ..app.jobs.questions import OpenQuestion, day_questions
from ..data.edits import Edit
from ..data.posts import Post
from .records import Record, records
from .session.held_game import HeldGame


def questions(game: HeldGame, day: int) -> list[OpenQuestion]:
    """Return the day's questions, which only the GM may see. An open day is weighed as if it closed now."""
    return game.once(("questions", day), lambda: list(day_questions(game.replay(), game.days(gm=True)[day])))


def rulings_on(game: HeldGame, post: Post) -> list[Record]:
    """Return the rulings on a post, whichever number the post had when they were made."""
    renumbered_game = game.replay().facts.game
    found = []
    for record in records(game):
        if record.kind == "rulings" and record.day is not None and record.index is not None:
            ruling = renumbered_game.facts(record.day).rulings[record.index]
            is_on_post = (ruling.id == post.id) if ruling.id else (ruling.post == post.number)
            if is_on_post:
                found.append(record)
    return found


def overrule(game: HeldGame, post: Post, day: int, verdict: dict[str, Any]) -> list[Edit]:
    """Return the edits that rule on a post's vote, in place of any earlier ruling on that vote."""
    earlier = (record for record in rulings_on(game, post) if "about" not in record.value)
    return [*(record.removal for record in earlier), Edit("add", ("day", day, "rulings"), post.ref | verdict)]
