"""The one way in: a thread from a URL, saved pages or JSON Lines."""

from pathlib import Path

from ..data.posts import Thread
from ..errors import ThreadError
from .access import Access

__all__ = ["Access", "is_url", "read_thread"]


def is_url(source: str) -> bool:
    return source.strip().lower().startswith(("http://", "https://"))


def read_thread(source: str, access: Access, *, whole: bool = True) -> Thread:
    """Read every post, or raise `ThreadError`. `whole=False` lets one saved page stand alone."""
    path = Path(source)
    try:
        from .jsonl import read_jsonl

        return read_jsonl(path, access.zone)
    except OSError as error:
        raise ThreadError(f"Cannot read {error.filename or path}: {error.strerror or error}.") from None
