"""Reading one page as a browser saves it: HTML, MHTML, a Safari web archive, or Discourse's JSON."""

import json
import re
from datetime import datetime
from pathlib import Path

from ... import limits
from ...errors import ThreadError
from ...parsers.engines.discourse import read_topic
from ...parsers.engines.engine import Engine
from ...parsers.pages.entries import Page
from ...parsers.pages.reader import read_page
from ..decoding import decode_page, header_date

SUFFIXES = frozenset({".html", ".htm", ".xhtml", ".php", ".mhtml", ".mht", ".webarchive", ".json"})
_MHTML_HEADERS = re.compile(
    rb"""(?:\xef\xbb\xbf)? \s*
    (?: [\w-]+:.*\n (?:[ \t].*\n)* )*?  # other headers, each perhaps over several lines
    content-type: \s* (?:multipart/|text/html)""",
    re.I | re.X,
)
_LONGEST_HEADERS = 5_000


def read_bytes(path: Path) -> bytes:
    """Return the file's bytes. Of a file over the size limit, read only enough to tell that it is."""
    with path.open("rb") as file:
        return file.read(limits.SAVED_BYTES + 1)


def suffix_for(data: bytes) -> str:
    """Return the file suffix that fits the format of these bytes."""
    if data.startswith(b"bplist"):
        return ".webarchive"
    if _MHTML_HEADERS.match(data, 0, _LONGEST_HEADERS):
        return ".mhtml"
    return ".json" if data[:100].lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n").startswith(b"{") else ".html"


def read_saved_page(data: bytes, where: str, likely: Engine | None = None) -> Page:
    """Read a saved page in any format. `where` names it in errors, and the `likely` engine is tried first."""
    kind = suffix_for(data)
    url, fetched, charset = None, None, None
    if not data:
        raise ThreadError(f"{where} is empty. Save the page again.")
    if len(data) > limits.SAVED_BYTES:
        raise ThreadError(f"{where} is over the limit of {limits.SAVED_BYTES:,} bytes. Save it as HTML only.")
    if kind == ".webarchive":
        data, url, charset = _from_web_archive(data, where)
    elif kind == ".mhtml":
        data, url, charset, fetched = _from_mhtml(data, where)
    if len(data) > limits.PAGE_BYTES:
        raise ThreadError(f"{where} is over the limit of {limits.PAGE_BYTES:,} bytes. Save it as HTML only.")
    if suffix_for(data) == ".json":
        page = read_topic(data.decode(json.detect_encoding(data), "replace"), where).saved_page()
        if not page.entries:
            raise ThreadError(f"{where} has no posts. Save the topic again.")
    else:
        page = read_page(decode_page(data, charset), where, url, likely)
    page.fetched = page.fetched or fetched
    return page


def _from_mhtml(data: bytes, where: str) -> tuple[bytes, str | None, str | None, datetime | None]:
    """Return the HTML in an MHTML file, with its URL, its charset and the date of the save."""
    from email import message_from_bytes

    try:
        message = message_from_bytes(data.removeprefix(b"\xef\xbb\xbf").lstrip())
        part = next((part for part in message.walk() if part.get_content_type() == "text/html"), None)
    except RecursionError:
        part = None
    html = part.get_payload(decode=True) if part else None
    if not part or not isinstance(html, bytes):
        raise ThreadError(f"{where} holds no web page. Save the page again.")
    url = "".join(str(part["Content-Location"] or message["Snapshot-Content-Location"] or "").split())
    return html, url or None, part.get_content_charset(), header_date(str(message["Date"]))


def _from_web_archive(data: bytes, where: str) -> tuple[bytes, str | None, str | None]:
    """Return the HTML in a Safari web archive, with its URL and its charset."""
    import plistlib

    try:
        main = plistlib.loads(data)["WebMainResource"]
        html, url = main["WebResourceData"][:], str(main["WebResourceURL"])
        return html, url, main.get("WebResourceTextEncodingName")
    except (ValueError, KeyError, TypeError, RecursionError):
        raise ThreadError(f"{where} is not a readable web archive. Save it as Page Source.") from None
