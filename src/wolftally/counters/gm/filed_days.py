"""The game file's `opens` and `closes`, which beat anything in the thread."""

from itertools import pairwise

from ... import limits
from ...data.game import Game
from ...data.gamefile.keys import Key


def check_order(game: Game) -> None:
    marks = [
        (post, number, name)
        for number, facts in sorted(game.day.items())
        for name, post in (("opens", facts.opens), ("closes", facts.closes))
        if post is not None
    ]
    for (before, earlier, _), (post, number, name) in pairwise(marks):
        if number != earlier and post <= before:
            key = Key(game.file) / "day" / number / name
            key.fail(f"post {post} does not come after day {earlier}'s post {before}.")


def fits_game_file(game: Game, day: int, post: int) -> bool:
    if day > limits.DAYS:
        return False
    for number, facts in game.day.items():
        marks = [mark for mark in (facts.opens, facts.closes) if mark is not None]
        if number == day:
            if facts.opens is not None or any(mark < post for mark in marks):
                return False
        elif any(post <= mark if number < day else post >= mark for mark in marks):
            return False
    return True
