"""Discourse, which is read from its JSON API because its pages are built by script."""

from datetime import UTC, datetime
from functools import cached_property

import msgspec
from msgspec import Struct

from ...data.posts import FLAGGED
from ...errors import ThreadError
from ..dates.zones import in_utc
from ..pages.addresses import Address
from ..pages.entries import Page, RawPost
from .engine import Engine, Route

ENGINE = Engine(
    name="discourse",
    post_format="markdown",
    hides_flagged_posts=True,
    has_topic_api=True,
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


class TopicPost(Struct):
    id: int
    post_number: int
    created_at: datetime
    username: str | None = None
    cooked: str | None = None
    updated_at: datetime | None = None
    deleted_at: str | None = None
    version: int = 1
    post_type: int = 1
    hidden: bool = False  # hidden because members flagged it
    user_deleted: bool = False  # its author has withdrawn it, and its text is only a notice of that


class _Gaps(Struct):
    """The ids that are left out before and after a post, such as those of a user whom the reader ignores."""

    before: dict[int, list[int]] = {}
    after: dict[int, list[int]] = {}


class _Stream(Struct):
    posts: list[TopicPost]
    stream: list[int] = []
    gaps: _Gaps | None = None


class DiscourseTopic(Struct, dict=True):
    """An answer from `/t/ID.json`, or from `/t/ID/posts.json`, which has only posts."""

    post_stream: _Stream
    id: int = 0
    title: str = ""
    posts_count: int | None = None
    highest_post_number: int = 0

    @cached_property
    def ids(self) -> list[int]:
        """Return the ids of all the topic's posts, in order. A topic of 10,000 posts or more lists none."""
        gaps = self.post_stream.gaps or _Gaps()
        stream = self.post_stream.stream
        runs = ((*gaps.before.get(post, ()), post, *gaps.after.get(post, ())) for post in stream)
        return list(dict.fromkeys(post for run in runs for post in run))

    def saved_page(self) -> Page:
        """Return this answer as a page, which lists the ids of the topic's posts that it lacks."""
        page = self.page(self.post_stream.posts, None, 1, 1)
        given = {post.id for post in self.post_stream.posts}
        page.listed = tuple(str(post) for post in self.ids if post not in given)
        return page

    def page(self, posts: list[TopicPost], address: Address | None, number: int, last: int) -> Page:
        return Page(
            engine=ENGINE,
            entries=[_entry(post) for post in posts],
            address=address,
            key=str(self.id or ""),
            title=self.title,
            number=number,
            last=last,
        )


def read_topic(text: str, where: str) -> DiscourseTopic:
    try:
        return msgspec.json.decode(text, type=DiscourseTopic)
    except (msgspec.DecodeError, RecursionError) as error:
        raise ThreadError(
            f"{where} is not a Discourse topic ({error}). For a list of posts, use a .jsonl file."
        ) from None


def _entry(post: TopicPost) -> RawPost:
    edited = post.version > 1
    # A staff account is also sent whispers and deleted posts, which no player can see.
    whisper = post.post_type == _WHISPER
    if whisper:
        html = ""
    elif post.hidden:
        html = FLAGGED
    else:
        html = post.cooked or ""
    return RawPost(
        id=str(post.id),
        number=post.post_number,
        author=post.username or "Guest",
        html=html,
        hidden=whisper or post.user_deleted or bool(post.deleted_at),
        time=in_utc(post.created_at, UTC),
        edited=edited,
        edited_at=in_utc(post.updated_at, UTC) if edited and post.updated_at else None,
    )
