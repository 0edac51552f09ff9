"""The game file's `opens` and `closes`, which beat anything in the thread."""

from itertools import pairwise

from ... import limits
from ...data.game import Game
from ...data.gamefile.keys import Key


def check_order(game: Game) -> None:
    """Refuse a game file whose days overlap, or close before they open."""
    bounds = [
        (ref.post, number, name)
        for number, facts in sorted(game.day.items())
        for name, ref in (("opens", facts.opens), ("closes", facts.closes))
        if ref
    ]
    for (before, earlier, _), (post, number, name) in pairwise(bounds):
        key = Key(game.file) / "day" / number / name
        if number == earlier and post < before:
            key.fail(f"post {post} comes before the day opens, at post {before}.")
        if number != earlier and post <= before:
            key.fail(f"post {post} does not come after day {earlier}'s post {before}.")


def fits_game_file(game: Game, day: int, post: int) -> bool:
    """Whether the game file allows that day to open at that post."""
    if day > limits.DAYS:
        return False
    for number, facts in game.day.items():
        bounds = [ref.post for ref in (facts.opens, facts.closes) if ref]
        if number == day:
            if facts.opens or any(bound < post for bound in bounds):
                return False
        elif any(post <= bound if number < day else post >= bound for bound in bounds):
            return False
    return True
