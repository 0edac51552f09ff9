"""Small private files of what the desk remembers between runs. No game's result depends on them."""

from contextlib import suppress
from pathlib import Path
from threading import RLock
from typing import Any, Generic, TypeVar

import msgspec
from msgspec import Struct

from ...data.storage.files import write_whole

State = TypeVar("State", bound=Struct)


class SavedState(Generic[State]):
    """A struct that is kept in a JSON file.

    The file is read at each use, as two desks can share it. If the file can't be written, the state lasts
    until this desk is closed.
    """

    def __init__(self, path: Path, blank: State) -> None:
        self._path, self._state, self._saved = path, blank, True
        self.lock = RLock()

    def read(self) -> State:
        with self.lock:
            if self._saved:
                with suppress(OSError, msgspec.DecodeError):
                    self._state = msgspec.json.decode(self._path.read_bytes(), type=type(self._state))
            return self._state

    def update(self, **changes: Any) -> None:
        with self.lock:
            self._state, self._saved = msgspec.structs.replace(self.read(), **changes), False
            with suppress(OSError):
                self._path.parent.mkdir(0o700, parents=True, exist_ok=True)
                write_whole(self._path, msgspec.json.encode(self._state), private=True)
                self._saved = True
