"""A change to the game file, as data: what a ruling, a form or a command asks for."""

from typing import Any, Literal

from msgspec import Struct


class Edit(Struct, frozen=True):
    """`set` gives a key its value, `add` appends to a list, and `remove` takes away an item or the key."""

    verb: Literal["set", "add", "remove"]
    path: tuple[str | int, ...]  # the key to change, such as ("day", 2, "rulings")
    value: Any = None
