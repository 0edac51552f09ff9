"""Following the post numbers in the game file when a deletion renumbers the thread.

Each number that the GM typed is a `Mention`. The store keeps the id of the post that it meant, as a `Pin`.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from operator import attrgetter
from typing import TypeVar

from msgspec import Struct
from msgspec.structs import replace

from ...data.game import DayFacts, Death, Game, Order, Ruling, Sub
from ...data.gamefile.keys import Key
from ...data.names import name_key
from ...data.posts import Post
from ...data.storage.store import Pin, digest
from ...parsers.votes import read_calls

_NUMBER = attrgetter("number")
Item = TypeVar("Item", Sub, Death, Order)


class Mention(Struct, frozen=True):
    key: str
    number: int
    digest: str
    post_id: str | None = None  # a ruling can give it


def pin_mentions(game: Game, pins: Sequence[Pin], before: Sequence[Post], after: Sequence[Post]) -> list[Pin]:
    """The post that each number means. A new number was typed between reading `before` and `after`."""
    mentions: dict[str, Mention] = {}

    def note(mention: Mention) -> None:
        if not mention.post_id:
            mentions[mention.digest] = mention

    _renumbered(game, note)
    kept = {pin.mention: pin for pin in pins if pin.mention in mentions}
    # A ruling whose verdict is changed is still about the same post.
    reworded = {(pin.key, pin.number): pin.post_id for pin in pins if pin.mention not in mentions}
    for mention in mentions.values():
        if mention.digest not in kept:
            meant = reworded.get((mention.key, mention.number)) or _meant(game, mention, before, after)
            if meant:
                kept[mention.digest] = Pin(mention.key, mention.number, mention.digest, meant)
    return list(kept.values())


def apply_pins(game: Game, pins: Sequence[Pin], posts: Sequence[Post]) -> tuple[Game, list[Post], list[str]]:
    """The game with the forum's current numbers, its posts, and a note on the numbers that have moved."""
    current = list(posts)
    places = {post.id: place for place, post in enumerate(posts)} if pins or game.day else {}
    for pin in pins:
        if pin.key == "closes" and pin.post_id in places:
            _separate_from_next(current, places[pin.post_id])
    meant = {pin.mention: pin.post_id for pin in pins}
    moved: dict[str, None] = {}

    def find(mention: Mention) -> Post | None:
        ids = (mention.post_id or meant.get(mention.digest, "")).split("\n")
        found = [current[places[post_id]] for post_id in ids if post_id in places]
        if len(found) > 1:
            choices = " or ".join(f'id = "{post.id}" ({post.author})' for post in found)
            Key(game.file).fail(
                f"after a deletion, the ruling on post {mention.number} fits several. Add {choices} to it."
            )
        if found and found[0].number != mention.number:
            moved[f"{mention.number} is now {found[0].number}"] = None
        return found[0] if found else None

    game = _renumbered(game, find)
    note = "The forum has renumbered posts that the game file names, and they are followed: {}."
    return game, current, [note.format(", ".join(moved))] if moved else []


def _separate_from_next(posts: list[Post], place: int) -> None:
    """Lower the number of a day's deleted last post, or the post that took its number would join the day."""
    number = posts[place].number
    if place + 1 < len(posts) and posts[place + 1].number == number:
        while place >= 0 and posts[place].deleted and posts[place].number == number:
            posts[place] = replace(posts[place], number=number - 1)
            place -= 1


def _meant(game: Game, mention: Mention, before: Sequence[Post], after: Sequence[Post]) -> str | None:
    """The id of the post that has the number now, unless only one that had it before makes sense.

    A ruling is about a post with a vote, and may fit several. Any other mention is likely of a GM's post.
    """
    fits = {post.id: post for posts in (after, before) for post in _numbered(posts, mention.number)}
    if mention.key == "rulings":
        if votes := [post.id for post in fits.values() if _holds_vote(post)]:
            return "\n".join(votes)
    else:
        gms = {name_key(name) for name in game.gm}
        for post in fits.values():
            if not post.deleted and name_key(post.author) in gms:
                return post.id
    return next((post.id for post in _numbered(after, mention.number)[::-1]), None)


def _holds_vote(post: Post) -> bool:
    return any(map(read_calls, post.texts))


def _numbered(posts: Sequence[Post], number: int) -> Sequence[Post]:
    """Deleted posts come before the one that took their number."""
    return posts[bisect_left(posts, number, key=_NUMBER) : bisect_right(posts, number, key=_NUMBER)]


def _renumbered(game: Game, find: Callable[[Mention], Post | None]) -> Game:
    """The game with each mention given the number of the post that `find` has for it, if any."""

    def number(key: str, typed: int, *context: object) -> int:
        post = find(Mention(key, typed, digest(key, typed, context)))
        return post.number if post else typed

    def items(key: str, listed: tuple[Item, ...], *context: object) -> tuple[Item, ...]:
        return tuple(
            item if item.post is None else replace(item, post=number(key, item.post, item, *context))
            for item in listed
        )

    def ruling(typed: Ruling, day: int) -> Ruling:
        post = find(Mention("rulings", typed.post, digest(typed, day), typed.id))
        return replace(typed, post=post.number, id=post.id) if post else typed

    def day_facts(facts: DayFacts, day: int) -> DayFacts:
        return replace(
            facts,
            opens=facts.opens and number("opens", facts.opens, day),
            closes=facts.closes and number("closes", facts.closes, day),
            resets=tuple(number("resets", reset, day) for reset in facts.resets),
            deaths=items("deaths", facts.deaths, day),
            orders=items("orders", facts.orders, day),
            rulings=tuple(ruling(typed, day) for typed in facts.rulings),
        )

    return replace(
        game,
        subs=items("subs", game.subs),
        day={day: day_facts(facts, day) for day, facts in game.day.items()},
        night={n: replace(facts, orders=items("orders", facts.orders, n)) for n, facts in game.night.items()},
    )
