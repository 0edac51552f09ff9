"""Decoding a page's bytes as text, and reading the date in its HTTP or MHTML headers."""

import codecs
from datetime import UTC, datetime

from ..parsers.dates.zones import in_utc

# Browsers read these charsets as Windows-1252, so forums that declare them send its extra characters.
_CHARSET_ALIASES = dict.fromkeys(("iso8859-1", "ascii"), "cp1252")
_BOM_CHARSETS = {codecs.BOM_UTF8: "utf-8-sig", codecs.BOM_UTF16_LE: "utf-16", codecs.BOM_UTF16_BE: "utf-16"}


def decode_page(data: bytes, charset: str | None = None) -> str:
    """Return the page's text. A bad byte becomes a replacement character, and spoils nothing else.

    The encoding is taken from the byte order mark, else the headers' `charset`, else the page's own HTML.
    """
    by_bom = _BOM_CHARSETS.get(data[:3]) or _BOM_CHARSETS.get(data[:2])
    declared = by_bom or charset or _charset_in_html(data) or "utf-8"
    try:
        name = codecs.lookup(declared).name
        return data.decode(_CHARSET_ALIASES.get(name, name), "replace")
    except (LookupError, ValueError):  # the declared charset doesn't exist
        return data.decode("utf-8", "replace")


def _charset_in_html(data: bytes) -> str | None:
    from bs4.dammit import EncodingDetector

    return EncodingDetector.find_declared_encoding(data, is_html=True)


def header_date(text: str) -> datetime | None:
    from email.utils import parsedate_to_datetime

    try:
        return in_utc(parsedate_to_datetime(text), UTC)
    except (ValueError, OverflowError):
        return None
