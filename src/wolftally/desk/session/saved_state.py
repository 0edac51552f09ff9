"""A small private file of what the desk remembers between runs. None of it is a fact of any game."""

from contextlib import suppress
from pathlib import Path
from threading import RLock
from typing import Any, Generic, TypeVar

import msgspec
from msgspec import Struct

from ...data.storage.files import write_whole

Kept = TypeVar("Kept", bound=Struct)


class SavedState(Generic[Kept]):
    """The file is read at each use, as two desks can share it. If it can't be written, it lasts one run."""

    def __init__(self, path: Path, blank: Kept) -> None:
        self._path, self._kept, self._saved = path, blank, True
        self.lock = RLock()

    def read(self) -> Kept:
        with self.lock:
            if self._saved:
                with suppress(OSError, msgspec.DecodeError):
                    self._kept = msgspec.json.decode(self._path.read_bytes(), type=type(self._kept))
            return self._kept

    def update(self, **changes: Any) -> None:
        with self.lock:
            self._kept, self._saved = msgspec.structs.replace(self.read(), **changes), False
            with suppress(OSError):
                self._path.parent.mkdir(0o700, parents=True, exist_ok=True)
                write_whole(self._path, msgspec.json.encode(self._kept), private=True)
                self._saved = True
