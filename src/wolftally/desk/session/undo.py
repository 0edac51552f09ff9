"""What each change did to the game file, and the edits that take it back.

An undo touches only the keys that the change did, so whatever was typed in since then stays.
"""

import tomllib
from collections.abc import Iterator
from datetime import datetime
from typing import Any

from msgspec import Struct

from ...data.edits import Edit
from ...data.gamefile.conversion import plain_key
from ...data.gamefile.post_ids import is_same_entry
from ...data.gamefile.writing import toml_line
from ...data.rulefiles.layers import Table
from ...errors import WolftallyError
from ..records import WHOLE_LISTS


class ChangedValue(Struct, frozen=True):
    path: tuple[str, ...]
    values: str  # `old` and `new` in TOML, which keeps a time a time; one that was unset is left out


class FileChange(Struct, frozen=True):
    label: str
    at: datetime
    steps: tuple[ChangedValue, ...]
    secret: bool = False  # the label is
    undone: bool = False


def steps_between(old: Any, new: Any, path: tuple[str, ...] = ()) -> Iterator[ChangedValue]:
    if old == new:
        return
    if isinstance(old, dict | None) and isinstance(new, dict | None):
        old, new = old or {}, new or {}
        for name in old | new:
            yield from steps_between(old.get(name), new.get(name), (*path, name))
    else:
        sides = (toml_line(side, value) for side, value in (("old", old), ("new", new)) if value is not None)
        yield ChangedValue(path, "\n".join(sides))


def reversal(change: FileChange, table: Table) -> list[Edit]:
    """The edits that undo the change in the file as it is now, or redo it if it has been undone."""
    edits: list[Edit] = []
    for step in change.steps:
        values = tomllib.loads(step.values)
        start, end = values.get("new"), values.get("old")
        if change.undone:
            start, end = end, start
        edits += _edits(step.path, start, end, value_at(table, step.path))
    return edits


def value_at(table: Any, path: tuple[str | int, ...]) -> Any:
    for name in path:
        table = table.get(str(name)) if isinstance(table, dict) else None
    return table


def _edits(path: tuple[str, ...], start: Any, end: Any, now: Any) -> list[Edit]:
    if is_same_entry(now, end):
        return []
    if is_same_entry(now, start):
        return [Edit("remove", path) if end is None else Edit("set", path, end)]
    are_lists = all(isinstance(value, list | None) for value in (start, end, now))
    if are_lists and plain_key(path[-1]) not in WHOLE_LISTS:
        start, end, now = start or [], end or [], now or []
        gone, back = _lacking(start, end), _lacking(end, start)
        if not _lacking(gone, now):
            return [
                *(Edit("remove", path, item) for item in gone),
                *(Edit("add", path, item) for item in _lacking(back, now)),
            ]
    raise WolftallyError("The same thing has been changed again since. Undo that later change first.")


def _lacking(items: list[Any], others: list[Any]) -> list[Any]:
    """The items that are left when each of the others has cancelled one."""
    left = list(items)
    for other in others:
        alike = [item for item in left if is_same_entry(item, other)]
        if alike:
            left.remove(alike[0])
    return left
