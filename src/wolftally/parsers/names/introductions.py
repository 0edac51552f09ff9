"""What the thread's posts say about who is who: their authors, and the nicknames that authors give."""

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
_MAY_INTRODUCE = re.compile(r"me (?:(?<=all me )|(?<=ame )is )[^a-z]")
_EARLY_POSTS = 50  # only this many of each author's first posts are searched for an introduction
_NUMBER = attrgetter("number")


class Introductions:
    """Looks up authors and their nicknames. No answer depends on a post later than the one asked about."""

    def __init__(self, posts: Sequence[Post]) -> None:
        self._posts = posts

    def authors_of(self, number: int) -> set[str]:
        first = bisect_left(self._posts, number, key=_NUMBER)
        return {post.author for post in self._posts[first : bisect_right(self._posts, number, key=_NUMBER)]}

    def has_posted(self, name: str, number: int) -> bool:
        return self._first_posts.get(loose_key(name), number + 1) <= number

    def who_go_by(self, nickname: str, number: int) -> set[str]:
        """Return the authors who have claimed the nickname by that post: "you can call me Morag"."""
        posts = self._posts_by_nickname.get(loose_key(nickname), ())
        return {post.author for post in posts if post.number <= number}

    @cached_property
    def _posts_by_author(self) -> dict[str, list[Post]]:
        """Each author's posts. The authors are in the order of their first posts."""
        posts_by = defaultdict(list)
        for post in self._posts:
            posts_by[post.author].append(post)
        return posts_by

    @cached_property
    def _first_posts(self) -> dict[str, int]:
        """The number of each author's first post. Where two names share a key, the earlier post is kept."""
        latest_first = reversed(self._posts_by_author.items())
        return {loose_key(author): posts[0].number for author, posts in latest_first}

    @cached_property
    def _posts_by_nickname(self) -> dict[str, list[Post]]:
        introduced = defaultdict(list)
        for posts in self._posts_by_author.values():
            for post in posts[:_EARLY_POSTS]:
                if _MAY_INTRODUCE.search(post.html):
                    for nickname in _nicknames(post.html):
                        introduced[loose_key(nickname)].append(post)
        return introduced


def _nicknames(html: str) -> list[str]:
    lines = spoken_lines(html) if is_readable(html) else ()
    return [said[1] for spans in lines for said in _INTRODUCTION.finditer(as_line(spans).text.strip())]
