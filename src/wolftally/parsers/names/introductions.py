"""What the thread itself says about who is who. No answer looks past the post that it is asked about."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from operator import attrgetter

from ...data.names import loose_key
from ...data.posts import Post
from ..reading import is_readable
from ..wording import as_line, spoken_lines

_NICKNAME = r"[\"“']?([A-Z]\w+(?: [A-Z]\w+)?)"
_INTRODUCTION = re.compile(
    rf"(?:(?:^|[.!?,;:(] ?|\b(?i:can|may|just|please|to) )(?i:call me)"
    rf"|\b(?i:my (?:real )?name is)) {_NICKNAME}"
)
_HINT = re.compile(r"me (?:(?<=all me )|(?<=ame )is )[^a-z]")
_NEWCOMER = 50  # a player introduces himself within this many posts of his own
_NUMBER = attrgetter("number")


class Introductions:
    def __init__(self, posts: Sequence[Post]) -> None:
        self._posts = posts
        self._read_to = -1
        self._posts_by: dict[str, int] = defaultdict(int)
        self._introduced: dict[str, list[Post]] = {}

    def authors_of(self, number: int) -> set[str]:
        first, last = bisect_left(self._posts, number, key=_NUMBER), self._through(number)
        return {post.author for post in self._posts[first:last]}

    def has_posted(self, name: str, number: int) -> bool:
        return self._first_posts.get(loose_key(name), number + 1) <= number

    def who_go_by(self, nickname: str, number: int) -> set[str]:
        """The authors who have given that as their own name: "you can call me Morag"."""
        if number > self._read_to:
            self._read_on(number)
        posts = self._introduced.get(loose_key(nickname), ())
        return {post.author for post in posts if post.number <= number}

    def _read_on(self, number: int) -> None:
        posts = self._posts[self._through(self._read_to) : self._through(number)]
        for post in (post for post in posts if self._posts_by[post.author] < _NEWCOMER):
            self._posts_by[post.author] += 1
            if _HINT.search(post.html):
                self._note_introductions(post)
        self._read_to = number

    def _through(self, number: int) -> int:
        return bisect_right(self._posts, number, key=_NUMBER)

    def _note_introductions(self, post: Post) -> None:
        for spans in spoken_lines(post.html) if is_readable(post.html) else ():
            for said in _INTRODUCTION.finditer(as_line(spans).text.strip()):
                self._introduced.setdefault(loose_key(said[1]), []).append(post)

    @cached_property
    def _first_posts(self) -> dict[str, int]:
        by_account = {post.author: post.number for post in reversed(self._posts)}
        latest_first = sorted(by_account, key=by_account.__getitem__, reverse=True)
        return {loose_key(author): by_account[author] for author in latest_first}
