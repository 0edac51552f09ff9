"""Where a value stands in a file, so that an error can name it."""

from collections.abc import Iterable
from typing import NoReturn

from msgspec import Struct

from ...errors import GameFileError


class Key(Struct, frozen=True):
    """A place in a file, for error messages. `key / "day" / 2` is the place day.2 within `key`."""

    file: str
    path: str = ""

    def __truediv__(self, part: str | int) -> "Key":
        return Key(self.file, f"{self.path}.{part}" if self.path else str(part))

    def item(self, index: int) -> "Key":
        """Return the place of an item in this list. Messages count items from 1."""
        return Key(self.file, f"{self.path}[{index + 1}]")

    def fail(self, problem: str) -> NoReturn:
        raise GameFileError(problem, self.file, self.path)


def suggestion(typed: str, known: Iterable[str]) -> str:
    """Return a sentence that offers the known name closest to `typed`, or else lists them all."""
    from difflib import get_close_matches

    spellings = {name.casefold(): name for name in sorted(known)}
    if close := get_close_matches(typed.casefold(), spellings, n=1):
        return f'Did you mean "{spellings[close[0]]}"?'
    return f"Choose from: {', '.join(spellings.values())}." if spellings else "There are none to choose from."
