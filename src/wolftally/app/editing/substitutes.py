"""Works out the post from which a substitute plays, where the GM has not named one."""

from collections.abc import Sequence

from ...data.names import name_key
from ...data.results.tally import Attempt


def takeover_post(today: Sequence[Attempt], out: str, newcomer: str, last_post: int) -> int:
    """Return the post of the newcomer's first vote today after the leaver's last, or else the next post."""
    leavers_last_vote = max((attempt.post for attempt in today if attempt.player == out), default=0)
    newcomer_votes = (
        attempt.post
        for attempt in today
        if name_key(attempt.author) == name_key(newcomer) and attempt.post > leavers_last_vote
    )
    return next(newcomer_votes, last_post + 1)
