"""Handles a post's body that may be too large or too deeply nested for the parser."""

from collections.abc import Callable
from typing import TypeVar

from ...data.posts import Post
from ...errors import ThreadError
from .body import own_lines

Reading = TypeVar("Reading")


def is_readable(html: str) -> bool:
    """Whether a body is within the parser's limits."""
    try:
        own_lines(html)
    except ThreadError:
        return False
    return True


def read_post(reader: Callable[[str], Reading], post: Post, html: str) -> Reading:
    """Return `reader(html)`, adding the post's number and author to any `ThreadError`.

    `html` is the post's present body, or an earlier revision.
    """
    try:
        return reader(html)
    except ThreadError as error:
        raise ThreadError(f"Post {post.number}, by {post.author}: {error}") from None
