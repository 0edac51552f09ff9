"""What the thread itself says about who is who. No answer looks past the post that it is asked about."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import cached_property
from operator import attrgetter

from ...data.names import loose_key
from ...data.posts import Post
from ...errors import ThreadError
from ..wording import as_line, spoken_lines

_NICKNAME = r"[\"“']?([A-Z]\w+(?: [A-Z]\w+)?)"
_INTRODUCTION = re.compile(
    rf"(?:(?:^|[.!?,;:(] ?|\b(?i:can|may|just|please|to) )(?i:call me)"
    rf"|\b(?i:my (?:real )?name is)) {_NICKNAME}"
)
_HINT = re.compile(r"me (?:(?<=all me )|(?<=ame )is )[^a-z]")
_NUMBER = attrgetter("number")


class Introductions:
    def __init__(self, posts: Sequence[Post]) -> None:
        self._posts = posts
        self._read = 0
        self._introduced: dict[str, list[Post]] = {}

    def authors_of(self, number: int) -> set[str]:
        first, last = bisect_left(self._posts, number, key=_NUMBER), self._through(number)
        return {post.author for post in self._posts[first:last]}

    def has_posted(self, name: str, number: int) -> bool:
        return self._first_posts.get(loose_key(name), number + 1) <= number

    def who_go_by(self, nickname: str, number: int) -> set[str]:
        """The authors who have given that as their own name: "you can call me Morag"."""
        through = self._through(number)
        for post in self._posts[self._read : through]:
            if _HINT.search(post.html):
                self._note_introductions(post)
        self._read = max(self._read, through)
        return {
            post.author for post in self._introduced.get(loose_key(nickname), ()) if post.number <= number
        }

    def _through(self, number: int) -> int:
        return bisect_right(self._posts, number, key=_NUMBER)

    def _note_introductions(self, post: Post) -> None:
        try:
            lines = spoken_lines(post.html)
        except ThreadError:  # a post past the limits introduces nobody
            return
        for spans in lines:
            for said in _INTRODUCTION.finditer(as_line(spans).text.strip()):
                self._introduced.setdefault(loose_key(said[1]), []).append(post)

    @cached_property
    def _first_posts(self) -> dict[str, int]:
        return {loose_key(post.author): post.number for post in reversed(self._posts)}
