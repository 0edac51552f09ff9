"""A thread as JSON Lines, which reads back without loss."""

from collections.abc import Iterable
from typing import BinaryIO

import msgspec

from ..data.posts import Post
from ..errors import ThreadError
from ..parsers.markup.body import bold_runs

_ALWAYS = ("id", "number", "author", "time", "edited", "edited_at", "html")
_WHERE_SET = tuple(field for field in Post.__struct_fields__ if field not in _ALWAYS)


def write_posts(posts: Iterable[Post], out: BinaryIO) -> None:
    encode = msgspec.json.Encoder().encode
    # A post that can't be read is found before any is written, so the output is never half a thread.
    for post, bold in [(post, _bold(post)) for post in posts]:
        record = {field: getattr(post, field) for field in _ALWAYS}
        record["bold"] = bold
        record |= {field: value for field in _WHERE_SET if (value := getattr(post, field))}
        out.write(encode(record) + b"\n")


def _bold(post: Post) -> list[str]:
    try:
        return bold_runs(post.html)
    except ThreadError as error:
        raise ThreadError(f"Post {post.number}: {error}") from None
