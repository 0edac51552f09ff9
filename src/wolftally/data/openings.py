"""Which day a post is in."""

from bisect import bisect_right
from collections.abc import Mapping


class Openings:
    """A day runs from its first post until the next day opens, so its night is part of it."""

    def __init__(self, first_posts: Mapping[int, int]) -> None:
        self._days = [None, *sorted(first_posts)]
        self._posts = [first_posts[day] for day in sorted(first_posts)]

    def day_of(self, post: int) -> int | None:
        """None for a post from before the first day."""
        return self._days[bisect_right(self._posts, post)]
