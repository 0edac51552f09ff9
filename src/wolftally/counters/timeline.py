"""The posts of the thread that belong to one game day, and the time of a post."""

from bisect import bisect_left
from collections.abc import Sequence
from datetime import datetime
from operator import attrgetter

from msgspec import Struct

from ..data.edits import Edit
from ..data.game import Game
from ..data.posts import Post
from ..data.results.tally import Flag
from ..errors import GameFileError, Notice, ZoneNeeded

_NUMBER = attrgetter("number")


class PostedDaily(Struct, frozen=True):
    """A daily deadline that the GM has given in the thread."""

    time: str  # as the game file would write it, such as "20:00 GMT"
    post: int


class DeadlineHint(Struct, frozen=True):
    """Words of the GM's that may move a night's deadline, and that have not been followed."""

    night: int
    post: Post
    words: str
    deadline: datetime | None  # the new deadline, if the words give one

    @property
    def sentence(self) -> str:
        return f'Your post #{self.post.number} may set or move the night\'s deadline: "{self.words}"'

    @property
    def ruling(self) -> Edit:
        """The edit that says that the GM has dealt with these words, and with any that came before."""
        entry = self.post.ref | {"ignore": True, "about": "deadline"}
        return Edit("add", ("day", self.night, "rulings"), entry)


class Day(Struct, frozen=True):
    """One game day's posts, and how it closed. A day that the thread doesn't hold has no posts."""

    number: int
    posts: Sequence[Post] = ()  # from the opening post to the close; a hammer doesn't cut them short
    dead_time: Sequence[Post] = ()  # the posts after the close, until the next day opens
    closed: bool = True
    deadline: datetime | None = None
    cut_by_deadline: bool = False  # its dead time starts at the deadline, not at a GM's post
    unread: tuple[Flag, ...] = ()  # the GM's commands that could not be followed
    followed: bool = True  # another day has opened after this one
    closed_at: datetime | None = None  # when the deadline or the GM closed the day, if that is known
    dusk: Post | None = None  # the GM's post that calls the night after this day
    night_deadline: datetime | None = None
    night_hint: DeadlineHint | None = None
    posted_daily: PostedDaily | None = None  # as of the last post before the next day
    has_own_deadline: bool = False  # the game file or the GM's post gives it, in place of the daily one

    @property
    def is_lynchless(self) -> bool:
        return self.number == 0 or not self.posts

    def post_at(self, number: int) -> Post:
        """Return the day's first post with that number or a higher one, or else the day's last post."""
        return self.posts[min(bisect_left(self.posts, number, key=_NUMBER), len(self.posts) - 1)]


def time_of(post: Post, game: Game) -> datetime:
    """Return the post's time, or raise an error that tells the GM why the time is unknown."""
    if post.time is not None:
        return post.time
    lacks = "a time zone" if post.local_time else "a time that wolftally can read"
    news = f"post {post.number} lacks {lacks}, so it can't be placed before or after the deadline."
    if not post.local_time:
        raise GameFileError(f"{news} The forum must show a day, a month and a time.", game.file)
    advice = (
        "Set forum_timezone in the game file (or --timezone) to the zone that the forum shows, "
        'such as "Europe/Stockholm".'
    )
    raise ZoneNeeded(Notice(news, advice), game.file)
