"""Reading a post's body so that a refusal names the post."""

from collections.abc import Callable
from typing import TypeVar

from ..data.posts import Post
from ..errors import ThreadError

Reading = TypeVar("Reading")


def read_post(reader: Callable[[str], Reading], post: Post, html: str) -> Reading:
    """`html` is the post's body, or one that it had before."""
    try:
        return reader(html)
    except ThreadError as error:
        raise ThreadError(f"Post {post.number}, by {post.author}: {error}") from None
