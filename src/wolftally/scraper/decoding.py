"""A page's bytes as text, and the date in its HTTP or MHTML headers."""

import codecs
from datetime import UTC, datetime

from ..parsers.dates.zones import in_utc

# Browsers take these for Windows-1252, and so the forums that declare them send its extra characters.
_MEANT = dict.fromkeys(("iso8859-1", "ascii"), "cp1252")
_MARKS = {codecs.BOM_UTF8: "utf-8-sig", codecs.BOM_UTF16_LE: "utf-16", codecs.BOM_UTF16_BE: "utf-16"}


def decode_page(data: bytes, charset: str | None = None) -> str:
    """By its byte order mark, else its headers' `charset`, else its own. A bad byte spoils only itself."""
    declared = _MARKS.get(data[:3]) or _MARKS.get(data[:2]) or charset or _declared_in(data) or "utf-8"
    try:
        name = codecs.lookup(declared).name
        return data.decode(_MEANT.get(name, name), "replace")
    except (LookupError, ValueError):  # it declares a set that doesn't exist
        return data.decode("utf-8", "replace")


def _declared_in(data: bytes) -> str | None:
    from bs4.dammit import EncodingDetector

    return EncodingDetector.find_declared_encoding(data, is_html=True)


def header_date(text: str) -> datetime | None:
    from email.utils import parsedate_to_datetime

    try:
        return in_utc(parsedate_to_datetime(text), UTC)
    except (ValueError, OverflowError):
        return None
