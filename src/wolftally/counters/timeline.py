"""A day's share of the thread."""

from bisect import bisect_left
from collections.abc import Sequence
from datetime import datetime
from operator import attrgetter

from msgspec import Struct

from ..data.game import Game
from ..data.gamefile.keys import Key
from ..data.posts import Post
from ..data.results.tally import Flag

_NUMBER = attrgetter("number")


class Day(Struct, frozen=True):
    """A day that the thread doesn't hold has no posts."""

    number: int
    posts: Sequence[Post] = ()  # from the opening post to the last that counts, a hammer aside
    dead_time: Sequence[Post] = ()  # from there until the next day opens
    closed: bool = True
    deadline: datetime | None = None
    cut_by_deadline: bool = False  # its dead time starts at the deadline, not at a GM's post
    unread: tuple[Flag, ...] = ()  # the GM's commands that could not be followed
    followed: bool = True  # by another day
    closed_at: datetime | None = None  # by the deadline or the GM, where the time is known

    @property
    def is_lynchless(self) -> bool:
        return self.number == 0 or not self.posts

    def post_at(self, number: int) -> Post:
        """The day's first post from that number on."""
        return self.posts[min(bisect_left(self.posts, number, key=_NUMBER), len(self.posts) - 1)]


def time_of(post: Post, game: Game) -> datetime:
    if post.time is None:
        lacks, advice = "a time that wolftally can read", "The forum must show a day, a month and a time."
        if post.local_time:
            lacks = "a time zone"
            advice = (
                "Set forum_timezone in the game file (or --timezone) to the zone that the forum shows, "
                'such as "Europe/Stockholm".'
            )
        Key(game.file).fail(
            f"post {post.number} lacks {lacks}, so it can't be placed before or after the deadline. {advice}"
        )
    return post.time
