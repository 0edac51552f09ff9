"""The cookies.txt that browsers' extensions export."""

import time
from http.cookiejar import Cookie
from pathlib import Path

from requests.cookies import create_cookie

from ..errors import ThreadError

_LARGEST_FILE = 20_000_000
_EXPORT = "Sign in to the forum with your browser, and export its cookies in the Netscape cookies.txt format."


def read_cookies(path: Path, host: str) -> list[Cookie]:
    """Only the unexpired cookies for this host, as the file can hold the logins to every site."""
    try:
        with path.open(encoding="utf-8-sig", errors="replace") as file:
            lines = file.read(_LARGEST_FILE).splitlines()
    except OSError as error:
        raise ThreadError(
            f"Cannot read the cookies file {path}: {error.strerror}. Check --cookies or `cookies`."
        ) from None
    # The standard library's reader wants a header that some extensions leave out, and quotes a bad
    # line, secret and all, in its error.
    rows = [line.removeprefix("#HttpOnly_").split("\t") for line in lines]
    rows = [row for row in rows if len(row) == 7 and not row[0].startswith("#")]
    if not rows:
        raise ThreadError(f"{path} is not a cookies.txt file. {_EXPORT}")
    cookies = []
    for domain, subdomains, folder, secure, expires, name, value in rows:
        site = domain.strip().lower().lstrip(".")
        shared = subdomains.upper() == "TRUE" and host.endswith("." + site)
        ours = shared or site.removeprefix("www.") == host.removeprefix("www.")
        seconds = expires.partition(".")[0]
        expired = seconds.isdecimal() and 0 < int(seconds[:20]) < time.time()
        if ours and not expired and (name + value).isascii() and (name + value).isprintable():
            # Python's cookie jar adds ".local" to a host with no dot.
            scope = domain.strip().lower() if "." in site else f"{site}.local"
            cookie = create_cookie(name, value, domain=scope, path=folder, secure=secure.upper() == "TRUE")  # type: ignore[no-untyped-call]
            cookies.append(cookie)
    if not cookies:
        raise ThreadError(f"{path} has no cookies for {host}, or they have expired. {_EXPORT}")
    return cookies
