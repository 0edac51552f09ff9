"""Reading and updating a cookies.txt, as browser extensions export it and `wolftally login` writes it."""

import re
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from http.cookiejar import Cookie, CookieJar
from pathlib import Path

from requests.cookies import create_cookie

from .. import limits
from ..data.storage.files import write_whole
from ..errors import ThreadError

_EXPORT_ADVICE = (
    "Run wolftally login. Or sign in to the forum in a private window, and export its cookies in the "
    "Netscape cookies.txt format."
)
_HEADER = "# Netscape HTTP Cookie File"
_HTTP_ONLY = "#HttpOnly_"
_REPLACED_KEY = re.compile(r"\t(?:phpbb\w*_k|_t)\t\S+$")  # the login cookies of phpBB and of Discourse
_LOCK_SECONDS = 300


class CookieFile:
    """One host's cookies in a cookies.txt.

    No other host's cookies are used or changed, as the file can hold the logins to every site.
    """

    def __init__(self, path: Path, host: str) -> None:
        self.path, self._host = path, host

    def load(self, jar: CookieJar) -> None:
        rows = self._read_rows()
        if not rows:
            raise ThreadError(f"{self.path} is not a cookies.txt file. {_EXPORT_ADVICE}")
        self._fill(jar, rows)
        if not len(jar):
            raise ThreadError(
                f"{self.path} has no cookies for {self._host}, or they have expired. {_EXPORT_ADVICE}"
            )

    @contextmanager
    def in_use(self, jar: CookieJar) -> Iterator[None]:
        """Lock the file for one request: fill `jar` from it first, and save any changed cookies afterwards.

        Some forums replace a login's key each time that it is used. So runs of wolftally take turns, and each
        sends the cookies that the last run was given.
        """
        with self._locked():
            self._fill(jar, self._read_rows())
            before = self._format_jar(jar)
            try:
                yield
            finally:
                if (after := self._format_jar(jar)) != before:
                    self._save(jar, set(after) - set(before))

    def _save(self, jar: CookieJar, changed: set[str]) -> None:
        """Write the jar to the file. A read-only file will do, as long as the forum replaces no key."""
        try:
            self._write(jar)
        except OSError as error:
            if any(_REPLACED_KEY.search(line) for line in changed):
                raise ThreadError(
                    f"The forum gave a new key for your login, and {self.path} could not be written: "
                    f"{error.strerror}. Make the file writable, and sign in again."
                ) from None

    def replace(self, jar: CookieJar) -> None:
        """Replace the host's cookies in the file with the cookies in `jar`."""
        with self._locked():
            self._write(jar)

    def check_replaceable(self) -> None:
        """Raise `ThreadError` if the file holds no cookies but does hold text other than comments."""
        if not self.path.exists() or self._read_rows():
            return
        if any(line.strip()[:1] not in ("", "#") for line in self._read_lines()):
            raise ThreadError(f"{self.path} is not a cookies.txt file, and was left as it is. Name another.")

    @contextmanager
    def _locked(self) -> Iterator[None]:
        from filelock import FileLock, Timeout

        with ExitStack() as stack:
            try:
                stack.enter_context(FileLock(f"{self.path.resolve()}.lock", _LOCK_SECONDS, mode=0o600))
            except Timeout:
                raise ThreadError(f"Another wolftally is still using {self.path}. Try again.") from None
            except OSError:
                pass  # a read-only folder needs no lock, as nobody can change the file
            yield

    def _read_lines(self) -> list[str]:
        try:
            with self.path.open("rb") as file:
                data = file.read(limits.COOKIE_BYTES + 1)
        except OSError as error:
            raise ThreadError(
                f"Cannot read the cookies file {self.path}: {error.strerror}. Check --cookies or `cookies`, "
                "or run wolftally login."
            ) from None
        if len(data) > limits.COOKIE_BYTES:
            raise ThreadError(
                f"{self.path} is over the limit of {limits.COOKIE_BYTES:,} bytes. {_EXPORT_ADVICE}"
            )
        return data.decode("utf-8-sig", "surrogateescape").splitlines()

    def _read_rows(self) -> list[list[str]]:
        # The standard library's reader wants a header that some extensions leave out, and quotes a bad
        # line, secret and all, in its error.
        return list(filter(None, map(_parse_row, self._read_lines())))

    def _is_for_host(self, row: list[str]) -> bool:
        site = row[0].strip().lower().lstrip(".")
        shared = row[1].upper() == "TRUE" and self._host.endswith("." + site)
        return shared or site.removeprefix("www.") == self._host.removeprefix("www.")

    def _fill(self, jar: CookieJar, rows: list[list[str]]) -> None:
        """Replace the contents of `jar` with the host's cookies that are unexpired and can be sent."""
        jar.clear()
        for domain, _, folder, secure, expires, name, value in filter(self._is_for_host, rows):
            seconds = expires.partition(".")[0]
            expiry = int(seconds[:20]) if seconds.isdecimal() else 0
            has_expired = 0 < expiry < time.time()
            can_be_sent = (name + value).isascii() and (name + value).isprintable()
            if has_expired or not can_be_sent:
                continue
            # Python's cookie jar adds ".local" to a host with no dot.
            site = domain.strip().lower()
            scope = site if "." in site.lstrip(".") else f"{site.lstrip('.')}.local"
            options = {"path": folder, "secure": secure.upper() == "TRUE", "expires": expiry or None}
            jar.set_cookie(create_cookie(name, value, domain=scope, **options))  # type: ignore[no-untyped-call]

    def _format_jar(self, jar: CookieJar) -> list[str]:
        return sorted(map(self._format_cookie, jar))

    def _format_cookie(self, cookie: Cookie) -> str:
        domain = cookie.domain if "." in self._host else self._host
        shared, secure = (str(bool(flag)).upper() for flag in (domain.startswith("."), cookie.secure))
        fields = (domain, shared, cookie.path, secure, cookie.expires or 0, cookie.name, cookie.value or "")
        return "\t".join(map(str, fields))

    def _write(self, jar: CookieJar) -> None:
        lines = self._read_lines() if self.path.exists() else [_HEADER]
        others = [line for line in lines if not ((row := _parse_row(line)) and self._is_for_host(row))]
        text = "".join(f"{line}\n" for line in (*others, *self._format_jar(jar)))
        write_whole(self.path, text.encode("utf-8", "surrogateescape"), private=True)


def drop_replaced(jar: CookieJar, sent_back: CookieJar) -> None:
    """Remove each cookie from `jar` that the forum has just set again under another domain.

    An export can spell a cookie's domain differently from the forum, and then both cookies would be sent.
    """
    domains = {(cookie.name, cookie.path): cookie.domain for cookie in sent_back}
    for cookie in list(jar):
        if domains.get((cookie.name, cookie.path), cookie.domain) != cookie.domain:
            jar.clear(cookie.domain, cookie.path, cookie.name)


def _parse_row(line: str) -> list[str] | None:
    """Return the seven fields of a cookie's line, or None for any other line."""
    row = line.strip(" ").removeprefix(_HTTP_ONLY).split("\t")
    return row if len(row) == 7 and not row[0].startswith("#") else None
