"""What each change did to the game file, and the edits that take it back.

An undo touches only the keys that the change touched, so whatever has been typed in since then stays.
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

WHOLE_LISTS = ("lynched",)  # keys whose list is a single decision, even when it is empty
_WHOLE_TABLES = ("opens", "closes", "dusk")  # keys whose table names one post, and is no section


class ChangedValue(Struct, frozen=True):
    path: tuple[str, ...]
    # The keys `old` and `new`, in TOML so that a time keeps its type. A side that was unset is left out.
    values: str


class FileChange(Struct, frozen=True):
    label: str
    at: datetime
    steps: tuple[ChangedValue, ...]
    secret: bool = False  # whether the label gives away a secret
    undone: bool = False


def steps_between(old: Any, new: Any, path: tuple[str, ...] = ()) -> Iterator[ChangedValue]:
    """Yield each value that differs between two versions of a game file's table."""
    if old == new:
        return
    names_a_post = len(path) == 3 and plain_key(path[-1]) in _WHOLE_TABLES
    if isinstance(old, dict | None) and isinstance(new, dict | None) and not names_a_post:
        old, new = old or {}, new or {}
        for name in old | new:
            yield from steps_between(old.get(name), new.get(name), (*path, name))
    else:
        sides = (toml_line(side, value) for side, value in (("old", old), ("new", new)) if value is not None)
        yield ChangedValue(path, "\n".join(sides))


def reversal(change: FileChange, table: Table) -> list[Edit]:
    """Return the edits that undo the change in the file as it is now, or redo it if it has been undone."""
    edits: list[Edit] = []
    for step in change.steps:
        values = tomllib.loads(step.values)
        start, end = values.get("new"), values.get("old")
        if change.undone:
            start, end = end, start
        edits += _edits_between(step.path, start, end, value_at(table, step.path))
    return edits


def value_at(table: Any, path: tuple[str | int, ...]) -> Any:
    for name in path:
        table = table.get(str(name)) if isinstance(table, dict) else None
    return table


def _edits_between(path: tuple[str, ...], start: Any, end: Any, now: Any) -> list[Edit]:
    """Return the edits that take a key from `start` to `end`, given that its value is `now`.

    A list that has changed since gets only the items that differ. Any other later change is refused.
    """
    if is_same_entry(now, end):
        return []
    if is_same_entry(now, start):
        return [Edit("remove", path) if end is None else Edit("set", path, end)]
    are_lists = all(isinstance(value, list | None) for value in (start, end, now))
    if are_lists and plain_key(path[-1]) not in WHOLE_LISTS:
        start, end, now = start or [], end or [], now or []
        to_remove, to_restore = _without(start, end), _without(end, start)
        if not _without(to_remove, now):
            kept, back = _without(now, to_remove), _without(to_restore, now)
            # Of a team's orders the last counts, so a restored item must not overtake those that came later.
            later = _without(kept, end[: end.index(back[0])]) if back else []
            return [
                *(Edit("remove", path, item) for item in (*to_remove, *later)),
                *(Edit("add", path, item) for item in (*back, *later)),
            ]
    raise WolftallyError("The same thing has been changed again since. Undo that later change first.")


def _without(items: list[Any], others: list[Any]) -> list[Any]:
    """Return the items that are left once each of `others` has cancelled one matching item."""
    left = list(items)
    for other in others:
        alike = [item for item in left if is_same_entry(item, other)]
        if alike:
            left.remove(alike[0])
    return left
