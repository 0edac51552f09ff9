"""Finds the post that the GM meant by a number typed by hand, with no id.

When a typed number is first seen, the store keeps the id of the post that has it, as a `Pin`. If the forum
later gives that post another number, the id is written into the game file, so the file alone says what
was meant.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from contextlib import suppress
from operator import attrgetter
from pathlib import Path

from msgspec.structs import replace

from ...data.edits import Edit
from ...data.facts import Facts
from ...data.game import Game, PostRef, Ruling, Sub
from ...data.gamefile.files import parse_table
from ...data.gamefile.keys import Key
from ...data.gamefile.mentions import Mention, UnsureNumber, mentions, with_mentions
from ...data.names import name_key
from ...data.posts import Post
from ...data.storage.store import Pin, digest
from ...errors import WolftallyError
from ...parsers.statements.commands import commands_in
from ...parsers.votes.calls import read_calls
from ..loading.game_files import game_from

_NUMBER = attrgetter("number")
_COMMAND = "##rule"  # the `key` of a pin for a command in the thread


def pin_mentions(game: Game, pins: Sequence[Pin], before: Sequence[Post], after: Sequence[Post]) -> list[Pin]:
    """Return the pins to keep. A number with no pin yet was typed between reading `before` and `after`."""
    wanted = {_digest(mention): mention for mention in mentions(game)}
    kept = {pin.mention: pin for pin in pins if pin.mention in wanted or pin.key == _COMMAND}
    # A ruling whose verdict is changed is still about the same post.
    reworded = {(pin.key, pin.number): pin.post_id for pin in pins if pin.mention not in wanted}
    for name, mention in wanted.items():
        if name not in kept and not mention.has_id:
            meant = reworded.get((mention.key, mention.number))
            if not meant:
                meant = "\n".join(post.id for post in _candidates(game, mention, before, after))
            if meant:
                kept[name] = Pin(mention.key, mention.number, name, meant)
    return list(kept.values())


def pin_commands(pins: Sequence[Pin], before: Sequence[Post], after: Sequence[Post]) -> Iterator[Pin]:
    """Yield a pin for the post that each new `##rule` command means."""
    known = {pin.mention for pin in pins}
    for post in after:
        for command in commands_in(post.html, "rule"):
            if command.number is not None and (name := command.key(post)) not in known:
                meant = _likely_ruled_on(_numbered_at_each_read(command.number, before, after))
                yield Pin(_COMMAND, command.number, name, "\n".join(each.id for each in meant))


def with_pins(facts: Facts, pins: Sequence[Pin]) -> Facts:
    """Return the facts with an id for each typed number that has a pin."""
    pinned = list(_pinned(facts.game, pins))
    game = with_mentions(facts.game, (mention.changed(id=ids[0]) for mention, ids in pinned))
    unsure = tuple(UnsureNumber(mention, ids) for mention, ids in pinned if len(ids) > 1)
    commands = {pin.mention: pin.post_id for pin in pins if pin.key == _COMMAND}
    game = replace(game, command_posts=commands | game.command_posts)
    return replace(facts, game=game, unsure_numbers=unsure)


def write_moved_ids(game: Game, pins: Sequence[Pin], posts: Sequence[Post]) -> None:
    """Write into the game file the id of each post whose typed number no longer leads to it."""

    def has_moved(post_id: str, number: int) -> bool:
        return post_id not in (post.id for post in _numbered(posts, number) if not post.deleted)

    def moved_entries(game: Game) -> list[Mention]:
        sure = ((mention, ids[0]) for mention, ids in _pinned(game, pins) if len(ids) == 1)
        return [mention.changed(id=meant) for mention, meant in sure if has_moved(meant, mention.number)]

    def moved_commands(game: Game) -> list[Edit]:
        sure = (pin for pin in pins if pin.key == _COMMAND and len(pin.post_id.split()) == 1)
        moved = (pin for pin in sure if has_moved(pin.post_id, pin.number))
        new = (pin for pin in moved if pin.mention not in game.command_posts)
        return [Edit("set", ("command_posts", pin.mention), pin.post_id) for pin in new]

    def change(text: str) -> str:
        now = game_from(parse_table(text, key), path)  # the GM may have saved the file meanwhile
        add_ids(document := tomlkit.parse(text), moved_entries(now))
        text = edited(document.as_string(), moved_commands(now), key)
        game_from(parse_table(text, key), path)
        return text

    if moved_entries(game) or moved_commands(game):
        import tomlkit
        from tomlkit.exceptions import TOMLKitError

        from ...data.gamefile.editing import edited, rewrite_file
        from ...data.gamefile.post_ids import add_ids

        path, key = Path(game.file), Key(game.file)
        # If the file is busy or read-only, the pins still hold, and the next read tries again.
        with suppress(WolftallyError, OSError, TOMLKitError):
            rewrite_file(path, change, wait=0)


def _pinned(game: Game, pins: Sequence[Pin]) -> Iterator[tuple[Mention, tuple[str, ...]]]:
    """Yield each typed number that has a pin, with the ids of the posts that it may mean."""
    if not pins:
        return
    meant = {pin.mention: pin.post_id for pin in pins}
    for mention in mentions(game):
        if not mention.has_id and (ids := meant.get(_digest(mention))):
            yield mention, tuple(ids.split("\n"))


def _digest(mention: Mention) -> str:
    """Return a digest of an entry as it was typed. Stores hold these, so the recipe must not change."""
    entry, cycle = replace(mention.entry, id=None), mention.path[1:-1]
    if isinstance(entry, Ruling):
        return digest(entry, *cycle)
    return digest(mention.key, mention.number, cycle if isinstance(entry, PostRef) else (entry, *cycle))


def _candidates(game: Game, mention: Mention, before: Sequence[Post], after: Sequence[Post]) -> list[Post]:
    """Return the posts that a number may mean. The post that had it at the earlier read comes first."""
    entry = mention.entry
    copies = _numbered_at_each_read(mention.number, before, after)
    if isinstance(entry, Ruling) and not entry.about:
        return _likely_ruled_on(copies)
    chosen: dict[str, Post] = {}
    for copy in copies:
        if parts := [post for post in copy if not post.deleted] or copy:
            # A close takes in every part of a merged post, and anything else starts at its first part.
            part = parts[0] if mention.key == "closes" else parts[-1]
            chosen[part.id] = part
    posts = list(chosen.values())
    if mention.key in ("closes", "orders"):
        return posts
    likely_authors = {name_key(name) for name in game.gm}
    if isinstance(entry, Sub):
        likely_authors.add(name_key(entry.newcomer))
    return [post for post in posts if name_key(post.author) in likely_authors] or posts


def _likely_ruled_on(copies: Sequence[Sequence[Post]]) -> list[Post]:
    """Return the posts that a ruling may be about, likeliest first.

    They are the posts with a vote, and the post that had the number at the earlier read, whatever it holds.
    """
    posts = {post.id: post for copy in copies for post in copy}.values()
    voting = [post for post in posts if any(map(read_calls, post.texts))]
    shown = next((post for copy in copies for post in copy if not post.deleted), None)
    if shown and all(post.forum_id != shown.forum_id for post in voting):
        return [*voting, shown]
    return voting or list(posts)[:1]


def _numbered_at_each_read(
    number: int, before: Sequence[Post], after: Sequence[Post]
) -> list[Sequence[Post]]:
    """Return the posts with this number in `before` and in `after`, each in reverse order."""
    return [_numbered(posts, number)[::-1] for posts in (before, after)]


def _numbered(posts: Sequence[Post], number: int) -> Sequence[Post]:
    """Return the posts with this number. Deleted posts come before the post that took their number."""
    return posts[bisect_left(posts, number, key=_NUMBER) : bisect_right(posts, number, key=_NUMBER)]
