"""Asks whether someone who posts like a GM, and whom the GM has named, is one."""

from collections.abc import Callable, Iterator

from ...data.edits import Edit
from ...data.game import Game
from .evidence import Evidence
from .questions import Answer, Question, adding


def about_stand_ins(
    game: Game, evidence: Evidence, day_of: Callable[[int], int | None]
) -> Iterator[Question]:
    """A post that opens a day always needs its answer, as the count may be on the wrong day."""
    for said in evidence.stand_ins:
        post, author = said.post, said.post.author
        if (day := day_of(post.number)) is not None:
            answers = (
                adding("the post is passed over", day, "rulings", post.ref | {"ignore": True}),
                Answer(f"{author} is a GM", Edit("set", ("gm",), [*game.gm, author])),
            )
            reason = f"This reads like a GM's post, and the GM has named {author}, who doesn't play."
            yield Question(day, post, "unsure-statement", reason, answers, decisive=said.opens_day)
