"""The questions that a day puts to the GM, and the edits that answer them or overrule a post."""

from collections.abc import Iterator
from typing import Any

from msgspec import Struct

from ..data.edits import Edit
from ..data.gamefile.writing import toml_line
from ..data.posts import Post
from ..data.results.tally import Option, Tally
from ..reports.tally import joined_with_and
from .records import Record, records
from .session.held_game import HeldGame


class OpenQuestion(Struct, frozen=True):
    """A question for the GM. The count follows the first option until the GM answers."""

    post: Post | None  # None for a tie, which is about no post
    reason: str
    options: tuple[Option, ...]
    matters: bool  # whether the answer could change who is lynched


def questions(game: HeldGame, day: int) -> list[OpenQuestion]:
    """Return the day's questions, which only the GM may see. An open day is weighed as if it closed now."""
    return game.once(("questions", day), lambda: list(_questions(game, game.days(gm=True)[day])))


def _questions(game: HeldGame, tally: Tally) -> Iterator[OpenQuestion]:
    replay, doubts = game.replay(), tally.doubts
    if tally.status == "open" and not all(attempt.sure for attempt in tally.attempts):
        doubts = (replay.night(tally.day)[1] or tally).doubts
    for doubt in doubts:
        yield OpenQuestion(game.post(doubt.post_id), doubt.reason, doubt.options, matters=True)
    if tally.tie_awaits_gm:
        yield _tie(tally)
    weighed = {(doubt.post_id, doubt.reason) for doubt in doubts}
    for each in tally.questions:
        if (each.post_id, each.reason) not in weighed:
            yield OpenQuestion(game.post(each.post_id), each.reason, each.options, matters=False)


def _tie(tally: Tally) -> OpenQuestion:
    def option(label: str, names: list[str]) -> Option:
        edit = Edit("set", ("day", tally.day, "lynched"), names)
        outcome = f"{joined_with_and(names) or 'nobody'} {tally.words.lynched}"
        return Option(label, None, toml_line("lynched", names), outcome, edit)

    tied = list(tally.tied)
    options = (*(option(name, [name]) for name in tied), option("all of them", tied), option("nobody", []))
    return OpenQuestion(
        None, f"{joined_with_and(tied)} are tied. Who is {tally.words.lynched}?", options, matters=True
    )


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
