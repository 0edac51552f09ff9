"""Writes the forum's id beside each post number, in edits and in the game file's own TOML."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from msgspec.structs import replace
from tomlkit import TOMLDocument
from tomlkit.items import Table

from ..edits import Edit
from ..posts import Post
from .conversion import plain_key
from .mentions import Mention
from .writing import toml_item

_BARE_KEYS = ("opens", "closes", "dusk", "resets")  # their values may be a number alone
_POST_KEYS = (*_BARE_KEYS, "subs", "deaths", "orders", "rulings")
_ID_KEYS = ("id", "after")


def with_ids(edit: Edit, posts: Sequence[Post]) -> Edit:
    """Return the edit with the id of each post that it names by number alone, as `posts` have them."""
    key = plain_key(str(edit.path[-1])) if edit.path else ""
    if edit.verb == "remove" or key not in _POST_KEYS:
        return edit
    if edit.path != (key,) and plain_key(str(edit.path[0])) not in ("day", "night"):
        return edit
    if isinstance(edit.value, list | tuple):
        return replace(edit, value=[_with_id(key, entry, posts) for entry in edit.value])
    entry = _with_id(key, edit.value, posts)
    return replace(edit, value=_with_digest(entry, posts) if key == "rulings" else entry)


def _with_digest(ruling: Any, posts: Sequence[Post]) -> Any:
    """Return a new ruling on a vote with its post's digest, by which a later edit of the post is noticed."""
    if not isinstance(ruling, dict) or ruling.keys() & {"about", "digest"}:
        return ruling
    post = next((post for post in posts if post.id == ruling.get("id")), None)
    return ruling | {"digest": post.digest} if post else ruling


def _with_id(key: str, entry: Any, posts: Sequence[Post]) -> Any:
    """Return one entry with its post's id added, or unchanged if it needs none or the id is not known."""
    keys = {"post": entry} if key in _BARE_KEYS and type(entry) is int else entry
    if not isinstance(keys, dict) or type(keys.get("post")) is not int or keys.keys() & _ID_KEYS:
        return entry
    numbered = [post for post in posts if post.number == keys["post"]]
    if key == "rulings" and len(numbered) > 1:
        return entry  # a deleted or merged post shares the number, and the count will ask which is meant
    if standing := [post for post in numbered if not post.deleted] or numbered:
        return keys | {"id": standing[-1 if key == "closes" else 0].id}
    if key == "subs" and posts and keys["post"] == posts[-1].number + 1:
        return keys | {"after": posts[-1].id}
    return entry


def is_same_entry(one: Any, other: Any) -> bool:
    """Whether two values of the game file are equal, taking a post by its id where both give one."""
    if isinstance(one, list) and isinstance(other, list):
        return len(one) == len(other) and all(map(is_same_entry, one, other))
    if not isinstance(one, dict) and not isinstance(other, dict):
        return bool(one == other)
    one, other = (value if isinstance(value, dict) else {"post": value} for value in (one, other))
    unimportant = ("digest", *(("post",) if one.keys() & _ID_KEYS and other.keys() & _ID_KEYS else _ID_KEYS))
    return _without(one, unimportant) == _without(other, unimportant)


def _without(entry: Mapping[str, Any], keys: Sequence[str]) -> dict[str, Any]:
    return {key: value for key, value in entry.items() if key not in keys}


def add_ids(table: Any, mentions: Iterable[Mention]) -> None:
    """Give each entry in a game file's table, or in its tomlkit document, the id that its mention has."""
    is_document = isinstance(table, TOMLDocument)
    for mention in mentions:
        if not mention.entry.id:
            continue
        holder, place = _place_of(table, mention)
        entry = holder[place]
        typed = entry.unwrap() if is_document else entry
        keys = typed if isinstance(typed, dict) else {"post": typed}
        if "id" in map(plain_key, keys):
            continue
        if isinstance(entry, Table):  # a [[section]] keeps its layout
            entry["id"] = mention.entry.id
        else:
            with_id = keys | {"id": mention.entry.id}
            holder[place] = toml_item(with_id) if is_document else with_id


def _place_of(table: Any, mention: Mention) -> tuple[Any, Any]:
    """Return the table or list that holds the mention's entry, and the entry's key or index there."""
    holder, place = [table], 0
    for part in mention.path:
        holder = holder[place]
        place = next(typed for typed in holder if _is_key_for(typed, part))
    # A lone entry may stand in place of a list.
    return (holder[place], mention.index) if isinstance(holder[place], list) else (holder, place)


def _is_key_for(typed: str, part: str | int) -> bool:
    """Whether a key, as the GM typed it, stands for this part of a mention's path."""
    return int(typed) == part if isinstance(part, int) else plain_key(typed) == part
