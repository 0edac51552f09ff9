"""Finds the day of the game that a post is in."""

from bisect import bisect_right
from collections.abc import Mapping


class Openings:
    """Where each day opens. A day runs until the next day opens, so its night is part of it."""

    def __init__(self, first_posts: Mapping[int, int]) -> None:
        self._days = [None, *sorted(first_posts)]
        self._posts = [first_posts[day] for day in sorted(first_posts)]

    def day_of(self, post: int) -> int | None:
        """Return the day that this post number is in, or None if it is before the first day."""
        return self._days[bisect_right(self._posts, post)]
