"""When the desk next reads a game's thread."""

from collections.abc import Sequence

_USUAL_SECONDS = 120
_FIRST_RETRY_SECONDS = 15
_LONGEST_RETRY_SECONDS = 600
_URGENT_SECONDS = 600  # for this long after a deadline, the GM and the players are waiting for the result
_CLOCK_SLACK_SECONDS = 5  # a day closes only by a read that began after its deadline


def next_read(now: float, deadlines: Sequence[float], *, is_online: bool, failures: int) -> float:
    """Return the time of the next read: after a pause, or sooner if an open day's deadline passes.

    The pause doubles with each failure in a row, but stays short while a result is being waited for. Files
    need no pause, as they are read whenever they change.
    """
    times = [
        deadline + _CLOCK_SLACK_SECONDS for deadline in deadlines if deadline + _CLOCK_SLACK_SECONDS > now
    ]
    if is_online:
        is_urgent = any(0 <= now - deadline < _URGENT_SECONDS for deadline in deadlines)
        times.append(now + _pause(failures, is_urgent))
    return min(times, default=float("inf"))


def _pause(failures: int, is_urgent: bool) -> float:
    if is_urgent:
        return _FIRST_RETRY_SECONDS
    if not failures:
        return _USUAL_SECONDS
    return float(min(_FIRST_RETRY_SECONDS * 2 ** min(failures - 1, 10), _LONGEST_RETRY_SECONDS))
