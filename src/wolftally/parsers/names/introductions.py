"""What the thread itself says about who is who. No answer looks past the post that it is asked about."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from operator import attrgetter

from ...data.names import loose_key
from ...data.posts import Post
from ..markup.size_limits import is_readable
from ..markup.styled_lines import as_line, spoken_lines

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

    def authors_of(self, number: int) -> set[str]:
        first = bisect_left(self._posts, number, key=_NUMBER)
        return {post.author for post in self._posts[first : bisect_right(self._posts, number, key=_NUMBER)]}

    def has_posted(self, name: str, number: int) -> bool:
        return self._first_posts.get(loose_key(name), number + 1) <= number

    def who_go_by(self, nickname: str, number: int) -> set[str]:
        """The authors who have given that as their own name: "you can call me Morag"."""
        posts = self._introduced.get(loose_key(nickname), ())
        return {post.author for post in posts if post.number <= number}

    @cached_property
    def _posts_by(self) -> dict[str, list[Post]]:
        """In the order of the authors' first posts."""
        posts_by = defaultdict(list)
        for post in self._posts:
            posts_by[post.author].append(post)
        return posts_by

    @cached_property
    def _first_posts(self) -> dict[str, int]:
        return {loose_key(author): posts[0].number for author, posts in reversed(self._posts_by.items())}

    @cached_property
    def _introduced(self) -> dict[str, list[Post]]:
        introduced = defaultdict(list)
        for post in (post for posts in self._posts_by.values() for post in posts[:_NEWCOMER]):
            for nickname in _nicknames(post.html) if _HINT.search(post.html) else ():
                introduced[loose_key(nickname)].append(post)
        return introduced


def _nicknames(html: str) -> list[str]:
    lines = spoken_lines(html) if is_readable(html) else ()
    return [said[1] for spans in lines for said in _INTRODUCTION.finditer(as_line(spans).text.strip())]
