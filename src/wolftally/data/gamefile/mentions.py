"""The entries of a game file that name a post, and which post each one means today.

Deleting a post lowers the numbers of all the posts after it. So an entry is tied to its post by the forum's
id, and `locate` gives it that post's present number before anything is counted.
"""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from ..game import Death, Game, Order, PostRef, Ruling, Sub
from ..posts import Post

PostEntry = PostRef | Sub | Death | Order | Ruling
_KEYS_WITH_POSTS = {
    "day": ("opens", "closes", "resets", "deaths", "orders", "rulings"),
    "night": ("dusk", "orders"),
}


class Mention(Struct, frozen=True):
    """An entry that names a post, and where it stands in the game file."""

    path: tuple[Any, ...]  # such as ("day", 2, "rulings"), or ("subs",)
    index: int | None  # the entry's place in its list; None where the key holds one post
    entry: PostEntry
    number: int

    @property
    def key(self) -> str:
        return str(self.path[-1])

    @property
    def has_id(self) -> bool:
        return bool(self.entry.id or (isinstance(self.entry, Sub) and self.entry.after))

    def changed(self, **keys: Any) -> "Mention":
        """Return a copy in which the entry has these new values."""
        entry = replace(self.entry, **keys)
        return replace(self, entry=entry, number=keys.get("post", self.number))


class UnsureNumber(Struct, frozen=True):
    """A post number that the GM typed around the time of a deletion, so it may mean several posts."""

    mention: Mention
    ids: tuple[str, ...]  # the count takes the first until the GM chooses


def mentions(game: Game) -> Iterator[Mention]:
    """Yield every entry of the game file that names a post."""
    values: dict[tuple[Any, ...], Any] = {("subs",): game.subs}
    for section, keys in _KEYS_WITH_POSTS.items():
        for number, facts in getattr(game, section).items():
            values |= {(section, number, key): getattr(facts, key) for key in keys}
    for path, value in values.items():
        entries: Iterable[tuple[int | None, Any]] = (
            enumerate(value) if isinstance(value, tuple) else [(None, value)]
        )
        for index, entry in entries:
            if entry and entry.post is not None:
                yield Mention(path, index, entry, entry.post)


def with_mentions(game: Game, changed: Iterable[Mention]) -> Game:
    """Return the game with each mention's entry in place of the entry that stands at its position."""
    for mention in changed:
        if mention.path == ("subs",):
            game = replace(game, subs=value_with(game, mention))
        else:
            section, number, key = mention.path
            table = getattr(game, section)
            facts = replace(table[number], **{key: value_with(game, mention)})
            game = replace(game, **{section: table | {number: facts}})
    return game


def value_with(game: Game, mention: Mention) -> Any:
    """Return the value that the mention's key would have with this entry in it."""
    if mention.index is None:
        return mention.entry
    section = game if mention.path == ("subs",) else getattr(game, mention.path[0])[mention.path[1]]
    entries = getattr(section, mention.key)
    return (*entries[: mention.index], mention.entry, *entries[mention.index + 1 :])


def locate(game: Game, posts: list[Post]) -> tuple[Game, list[Post], list[str]]:
    """Return the game with today's numbers, the posts, and a note for the GM if any number has changed.

    The posts are the same list, unless a day's last post was deleted and needs a number of its own.
    """
    identified = [mention for mention in mentions(game) if mention.has_id]
    if not identified:
        return game, posts, []
    # In a copy without the forum's ids, each post has its number for an id, and only numbers can be used.
    if all(post.id == str(post.number) for post in posts):
        return with_mentions(game, (mention.changed(id=None) for mention in identified)), posts, []
    finder = _PostFinder(posts)
    for mention in identified:
        if mention.key == "closes":
            finder.separate_from_next(str(mention.entry.id))
    numbers = ((mention, finder.number_of(mention)) for mention in identified)
    moved = [(mention, number) for mention, number in numbers if number != mention.number]
    changes = ", ".join(dict.fromkeys(f"{mention.number} is now {number}" for mention, number in moved))
    note = f"The forum has renumbered posts that the game file names, and they are followed: {changes}."
    game = with_mentions(game, (mention.changed(post=number) for mention, number in moved))
    notes = [note] if moved else []
    for mention in identified:
        if isinstance(mention.entry, Ruling) and mention.entry.vote and finder.lacks(mention):
            notes.append(
                f"Your ruling on post {mention.number} has no effect: that post was deleted, and the store "
                "that held it is missing. Put the store back beside the game file, if you have it."
            )
    return game, finder.posts, notes


class _PostFinder:
    """Finds the present number of a post from its id, even if the post has been deleted."""

    def __init__(self, posts: list[Post]) -> None:
        self.posts = posts
        self._places = {post.id: place for place, post in enumerate(posts)}

    def separate_from_next(self, post_id: str) -> None:
        """If a day's last post was deleted and shares the next post's number, lower its number by one.

        Otherwise the post that took over the number would count as part of the day.
        """
        place = self._places.get(post_id, len(self.posts))
        pair = self.posts[place : place + 2]
        if len(pair) == 2 and pair[0].deleted and pair[0].number == pair[1].number:
            self.posts = posts = list(self.posts)
            while place >= 0 and posts[place].deleted and posts[place].number == pair[1].number:
                posts[place] = replace(posts[place], number=pair[1].number - 1)
                place -= 1

    def lacks(self, mention: Mention) -> bool:
        """Whether the entry's post is gone from among these posts, rather than before or after them."""
        post_id = str(mention.entry.id).partition(".")[0]
        return post_id not in self._places and self._last_number_up_to(post_id) is not None

    def number_of(self, mention: Mention) -> int:
        """Return the present number of the mention's post, or its old number if the post can't be placed."""
        entry = mention.entry
        if isinstance(entry, Sub) and self._predates_the_thread(str(entry.id or entry.after)):
            return 1  # the substitute came in during the sign-ups, which had a thread of their own
        if isinstance(entry, Sub) and not entry.id:
            before = self._last_number_up_to(str(entry.after))
            return mention.number if before is None else before + 1
        # A copy that never saw a post being merged has its parts as one post.
        for post_id in (entry.id, str(entry.id).partition(".")[0]):
            if post_id in self._places:
                return self.posts[self._places[post_id]].number
        # The post was deleted before this copy was made. What ran up to it now runs up to the post before
        # it, and what began there begins at the post after it.
        before = self._last_number_up_to(str(entry.id))
        if before is None:
            return mention.number
        return before if mention.key in ("closes", "orders") else before + 1

    def _predates_the_thread(self, post_id: str) -> bool:
        rank = _rank(post_id)
        return bool(rank and self._ranks and self.posts[0].number == 1 and rank < self._ranks[0])

    def _last_number_up_to(self, post_id: str) -> int | None:
        """Return the number of the last undeleted post up to this id, or None if the id can't be placed."""
        place = self._places.get(post_id)
        if place is None and (rank := _rank(post_id)) is not None and self._ranks:
            later = bisect_left(self._ranks, rank)
            place = later - 1 if 0 < later < len(self._ranks) else None
        if place is None:
            return None
        standing = (self.posts[at].number for at in range(place, -1, -1) if not self.posts[at].deleted)
        return next(standing, self.posts[0].number - 1)

    @cached_property
    def _ranks(self) -> Sequence[tuple[int, ...]]:
        """The ids as numbers, which rise with time on every forum. Empty if these ids don't rise."""
        ranks = [rank for post in self.posts if (rank := _rank(post.id)) is not None]
        return ranks if len(ranks) == len(self.posts) and ranks == sorted(ranks) else []


def _rank(post_id: str) -> tuple[int, ...] | None:
    """Return an id as numbers to sort by, or None if it is not numeric.

    An id can have several numbers: the second part of a merged post has an id such as "5012.2".
    """
    parts = post_id.split(".")
    return tuple(map(int, parts)) if all(part.isdecimal() and len(part) < 20 for part in parts) else None
