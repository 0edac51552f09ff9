"""Discourse, which is read from its JSON: its pages are built by script."""

from datetime import UTC, datetime

import msgspec
from msgspec import Struct

from ...errors import ThreadError
from ..dates.zones import in_utc
from ..pages.addresses import Address
from ..pages.entries import Entry, Page
from .engine import Engine, Route

ENGINE = Engine(
    name="discourse",
    routes=(
        Route(
            r"""(?x) (?P<root>[^?#]*?/) t/ (?: (?!\d+/) [^/?#]+/ )?  # the title, unless it is left out
            (?P<id>\d+) (?= $ | [/?#] | \.json )""",
            thread="{root}t/{id}",
            page="{thread}",
            post="{thread}/{number}",
            distinctive=True,
        ),
    ),
    hides_numbers=True,
)

_WHISPER = 4


class _Post(Struct):
    id: int
    post_number: int
    created_at: datetime
    username: str | None = None
    cooked: str | None = None
    updated_at: datetime | None = None
    deleted_at: str | None = None
    version: int = 1
    post_type: int = 1


class _Stream(Struct):
    posts: list[_Post]
    stream: list[int] = []


class Topic(Struct):
    """An answer from `/t/ID.json`, or from `/t/ID/posts.json`, which has only posts."""

    post_stream: _Stream
    id: int = 0
    title: str = ""

    def saved_page(self) -> Page:
        """The answer as a page that says which of the topic's posts it lacks."""
        page = self.page(self.post_stream.posts, None, 1, 1)
        given = {post.id for post in self.post_stream.posts}
        page.listed = tuple(str(post) for post in self.post_stream.stream if post not in given)
        return page

    def page(self, posts: list[_Post], address: Address | None, number: int, last: int) -> Page:
        # A staff account is also sent whispers and deleted posts, which no player can see.
        public = (post for post in posts if post.post_type != _WHISPER and not post.deleted_at)
        return Page(
            engine=ENGINE,
            entries=[_entry(post) for post in public],
            address=address,
            key=str(self.id or ""),
            title=self.title,
            number=number,
            last=last,
        )


def read_topic(text: str, where: str) -> Topic:
    try:
        return msgspec.json.decode(text, type=Topic)
    except (msgspec.DecodeError, RecursionError) as error:
        raise ThreadError(
            f"{where} is not a Discourse topic ({error}). For a list of posts, use a .jsonl file."
        ) from None


def _entry(post: _Post) -> Entry:
    edited = post.version > 1
    return Entry(
        id=str(post.id),
        number=post.post_number,
        author=post.username or "Guest",
        html=post.cooked or "",
        time=in_utc(post.created_at, UTC),
        edited=edited,
        edited_at=in_utc(post.updated_at, UTC) if edited and post.updated_at else None,
    )
