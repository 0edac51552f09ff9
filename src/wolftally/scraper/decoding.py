"""The bytes of a page as text."""

import codecs
import re

_DECLARED = re.compile(rb"""<meta[^<>]{0,200}?charset\s*=\s*["']?([\w-]+)""", re.I)
_WESTERN = frozenset({"utf-8", "utf8", "iso-8859-1", "latin1", "windows-1252", "us-ascii"})


def _as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("windows-1252", "replace"), error.end


codecs.register_error("wolftally.windows-1252", _as_windows_1252)


def decode_page(data: bytes, charset: str | None = None) -> str:
    """`charset` is the one in the headers, if any."""
    declared = _DECLARED.search(data, 0, 10_000)
    label = (charset or (declared[1].decode() if declared else "")).lower()
    if label in _WESTERN:
        # Forums that moved between these serve old and new posts, in both, under either name.
        return data.decode("utf-8-sig", "wolftally.windows-1252")
    from bs4 import UnicodeDammit

    likely = ["utf-8", label or "windows-1252"]
    return UnicodeDammit(data, user_encodings=likely, is_html=True).unicode_markup or ""
