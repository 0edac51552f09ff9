"""Checks days against the game file's `opens` and `closes`, which beat anything in the thread."""

from itertools import pairwise

from msgspec.structs import replace

from ... import limits
from ...data.game import Game, PostRef
from ...data.gamefile.keys import Key
from .evidence import Evidence
from .signs import opens_a_day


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
    if day > limits.DAYS or game.has_all_days:
        return False
    for number, facts in game.day.items():
        bounds = [ref.post for ref in (facts.opens, facts.closes) if ref]
        if number == day:
            if facts.opens or any(bound < post for bound in bounds):
                return False
        elif any(post <= bound if number < day else post >= bound for bound in bounds):
            return False
    return True


def with_commanded_days(game: Game, evidence: Evidence) -> Game:
    """Return the game with `opens` for each day that a `##day` opens, so that no guess can overrule it.

    A command for a day that the GM has announced already, or for an earlier one, moves nothing.
    """
    announced = -1
    for said in filter(opens_a_day, evidence.gm):
        day, post = said.phase.number if said.phase else None, said.post
        if day is None or (post is evidence.first_post and day > 1):  # GMs keep their first post up to date
            continue
        commanded = any(command.verb == "day" and command.number == day for command in said.commands)
        if commanded and day > announced and fits_game_file(game, day, post.number):
            facts = replace(game.facts(day), opens=PostRef(post.number, post.id))
            game = replace(game, day=game.day | {day: facts})
        announced = max(announced, day)
    return game
