"""Writing a file so that a failure leaves the old one whole."""

import os
import time
from contextlib import suppress
from pathlib import Path

_PAUSES = (0.02, 0.1, 0.4, 1.0)  # seconds


def write_whole(path: Path, data: bytes, *, private: bool = False) -> None:
    """Write a file so that a reader finds the old content or the new, and never a part of either."""
    target = path.resolve()  # so that a symbolic link is followed, not replaced
    draft = target.with_name(f".{target.name}.{os.urandom(4).hex()}.new")
    try:
        if private:
            mode = 0o600
        elif target.exists():
            mode = target.stat().st_mode & 0o777
        else:
            mode = 0o666
        draft.touch(mode, exist_ok=False)
        try:
            with draft.open("wb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            _replace(draft, target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None


def _replace(draft: Path, target: Path) -> None:
    """Put the draft in the target's place. Windows refuses that while another program has the target open."""
    for pause in _PAUSES:
        with suppress(PermissionError):
            draft.replace(target)
            return
        time.sleep(pause)
    draft.replace(target)


def make_private(path: Path) -> None:
    """Let only its owner read the file, if it exists and its drive has permissions to set."""
    with suppress(OSError):
        path.chmod(0o600)


def write_new(path: Path, data: bytes) -> None:
    """Write a new private file, or raise FileExistsError if the name is taken. A failure leaves no file."""
    path.touch(0o600, exist_ok=False)
    try:
        write_whole(path, data)
    except BaseException:
        path.unlink()
        raise
