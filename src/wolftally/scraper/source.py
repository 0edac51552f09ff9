"""The entry point for reading a thread, whether from a URL, saved pages or JSON Lines.

Each reader is imported when it is needed, as the web and HTML libraries are slow to load.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ..data.posts import Thread
from ..errors import ThreadError
from .access import Access

__all__ = ["Access", "file_errors", "is_json_lines", "is_url", "read_thread"]

_JSON_LINES = (".jsonl", ".jsonl.gz", ".ndjson", ".ndjson.gz")


def is_url(source: str) -> bool:
    return source.strip().lower().startswith(("http://", "https://"))


def is_json_lines(source: str) -> bool:
    return not is_url(source) and source.lower().endswith(_JSON_LINES)


def read_thread(source: str, access: Access, *, whole: bool = True) -> Thread:
    """Read every post, or raise `ThreadError`. `whole=False` lets one saved page stand alone."""
    if is_url(source):
        from .paging import Forum
        from .walk import read_whole

        with Forum(source, access) as forum:
            return read_whole(forum)
    path = Path(source)
    with file_errors(path):
        if is_json_lines(path.name):
            from .jsonl import read_jsonl

            return read_jsonl(path, access.zone)
        from .saved.thread import read_saved

        return read_saved(path, access, whole)


@contextmanager
def file_errors(path: Path) -> Iterator[None]:
    """Turn an `OSError` in the block into a `ThreadError` that names the file."""
    try:
        yield
    except FileNotFoundError as error:
        raise ThreadError(
            f"There is no file or folder {error.filename}. Check the name; a web address starts with https://."
        ) from None
    except OSError as error:
        raise ThreadError(f"Cannot read {error.filename or path}: {error.strerror or error}.") from None
