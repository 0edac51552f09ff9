"""A thread as JSON Lines, which reads back without loss."""

from collections.abc import Iterable
from typing import BinaryIO

import msgspec

from ..data.posts import Post
from ..parsers.body import bold_runs

_ALWAYS = ("id", "number", "author", "time", "edited", "edited_at", "html")
_WHERE_SET = tuple(field for field in Post.__struct_fields__ if field not in _ALWAYS)


def write_posts(posts: Iterable[Post], out: BinaryIO) -> None:
    encode = msgspec.json.Encoder().encode
    for post in posts:
        record = {field: getattr(post, field) for field in _ALWAYS}
        record["bold"] = bold_runs(post.html)
        record |= {field: value for field in _WHERE_SET if (value := getattr(post, field))}
        out.write(encode(record) + b"\n")
