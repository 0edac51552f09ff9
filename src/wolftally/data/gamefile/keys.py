"""Where a value stands in a file, so that an error can name it."""

from collections.abc import Iterable
from typing import NoReturn

from msgspec import Struct

from ...errors import GameFileError


class Key(Struct, frozen=True):
    """Where a value stands, for error messages."""

    file: str
    path: str = ""

    def __truediv__(self, part: str | int) -> "Key":
        return Key(self.file, f"{self.path}.{part}" if self.path else str(part))

    def item(self, index: int) -> "Key":
        return Key(self.file, f"{self.path}[{index + 1}]")

    def fail(self, problem: str) -> NoReturn:
        raise GameFileError(problem, self.file, self.path)


def suggestion(typed: str, known: Iterable[str]) -> str:
    from difflib import get_close_matches

    spelt = {name.casefold(): name for name in sorted(known)}
    if close := get_close_matches(typed.casefold(), spelt, n=1):
        return f'Did you mean "{spelt[close[0]]}"?'
    return f"Choose from: {', '.join(spelt.values()) or '(none)'}."
