"""Groups vote attempts by post, as the HTML report lists them."""

from collections import Counter
from collections.abc import Iterable
from itertools import groupby
from operator import attrgetter

from msgspec import Struct

from ...data.results.tally import Attempt
from ...data.results.turnout import counted


class Move(Struct, frozen=True):
    """A vote or an unvote, and how many times its post has those very words."""

    attempt: Attempt  # the last of the repeats, which is the one that can stand
    times: int


def moves_by_post(attempts: Iterable[Attempt]) -> list[list[Move]]:
    return [_without_repeats(list(same)) for _, same in groupby(attempts, attrgetter("post_id"))]


def _without_repeats(attempts: list[Attempt]) -> list[Move]:
    times = Counter(attempt.text for attempt in attempts)
    last = {attempt.text: attempt for attempt in attempts}
    return [Move(attempt, times[attempt.text]) for attempt in attempts if last[attempt.text] is attempt]


def worth_telling(moves: list[Move]) -> list[Move]:
    """Return one post's moves, less any unvote that only clears the way for a later move in the post."""
    last = next((move for move in reversed(moves) if counted(move.attempt)), None)
    return [move for move in moves if move.attempt.fate != "unvote" or move is last]
