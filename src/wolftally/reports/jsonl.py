"""Writes a thread as JSON Lines, which can be read back without loss."""

from collections.abc import Iterable
from datetime import datetime
from typing import BinaryIO

import msgspec

from ..data.posts import Post
from ..errors import ThreadError
from ..parsers.markup.body import bold_runs

_REQUIRED_FIELDS = ("id", "number", "author", "time", "edited", "edited_at", "html")
_OPTIONAL_FIELDS = tuple(field for field in Post.__struct_fields__ if field not in _REQUIRED_FIELDS)


def write_posts(posts: Iterable[Post], out: BinaryIO, read_at: datetime | None = None) -> None:
    """Write a line for each post. The last line also says when the thread was read, if that is known."""
    encode = msgspec.json.Encoder().encode
    # Parse every post before writing any, so that an unreadable post never leaves half a thread written.
    parsed = [(post, _bold_text(post)) for post in posts]
    for post, bold in parsed:
        record = {field: getattr(post, field) for field in _REQUIRED_FIELDS}
        record["bold"] = bold
        record |= {field: value for field in _OPTIONAL_FIELDS if (value := getattr(post, field))}
        if read_at and post is parsed[-1][0]:
            record["read_at"] = read_at.replace(microsecond=0)
        out.write(encode(record) + b"\n")


def _bold_text(post: Post) -> list[str]:
    try:
        return bold_runs(post.html)
    except ThreadError as error:
        raise ThreadError(f"Post {post.number}: {error}") from None
