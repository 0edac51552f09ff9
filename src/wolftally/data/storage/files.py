"""Writing a file so that a failure leaves the old one whole."""

import os
from pathlib import Path


def write_whole(path: Path, data: bytes, *, private: bool = False) -> None:
    """A reader finds the old file or the new one, and never a part of either."""
    target = path.resolve()  # a link keeps pointing to it
    draft = target.with_name(f".{target.name}.{os.urandom(4).hex()}.new")
    try:
        mode = 0o600 if private else target.stat().st_mode & 0o777 if target.exists() else 0o666
        draft.touch(mode, exist_ok=False)
        try:
            with draft.open("wb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None


def write_new(path: Path, data: bytes) -> None:
    """Raises FileExistsError if the name is taken. A failure leaves no file."""
    path.touch(exist_ok=False)
    try:
        write_whole(path, data)
    except BaseException:
        path.unlink()
        raise
