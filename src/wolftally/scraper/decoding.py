"""A page's bytes as text, and the date in its HTTP or MHTML headers."""

from datetime import UTC, datetime

from ..parsers.dates.zones import in_utc


def decode_page(data: bytes, charset: str | None = None) -> str:
    """`charset` is the one in the headers, if any."""
    from bs4.dammit import EncodingDetector, UnicodeDammit

    # UTF-8 goes first, as forums that have moved to it often still declare Latin-1. Those that do
    # serve Latin-1 mean Windows-1252, whose extra characters `smart_quotes_to` keeps.
    declared = charset or EncodingDetector.find_declared_encoding(data, is_html=True) or "utf-8"
    likely = ["utf-8", declared, "windows-1252"]
    return UnicodeDammit(data, user_encodings=likely, smart_quotes_to="xml").unicode_markup or ""


def header_date(text: str) -> datetime | None:
    from email.utils import parsedate_to_datetime

    try:
        return in_utc(parsedate_to_datetime(text), UTC)
    except (ValueError, OverflowError):
        return None
