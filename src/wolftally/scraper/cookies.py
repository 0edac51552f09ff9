"""A cookies.txt, as browsers' extensions export it and `wolftally login` writes it."""

import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from http.cookiejar import Cookie, CookieJar
from pathlib import Path

from requests.cookies import create_cookie

from .. import limits
from ..data.storage.files import write_whole
from ..errors import ThreadError

_EXPORT = (
    "Run wolftally login. Or sign in to the forum in a private window, and export its cookies in the "
    "Netscape cookies.txt format."
)
_HEADER = "# Netscape HTTP Cookie File"
_HTTP_ONLY = "#HttpOnly_"
_LOCK_SECONDS = 300


class CookieFile:
    """Only one host's cookies are used or changed, as the file can hold the logins to every site."""

    def __init__(self, path: Path, host: str) -> None:
        self.path, self._host = path, host

    def load(self, jar: CookieJar) -> None:
        rows = self._rows()
        if not rows:
            raise ThreadError(f"{self.path} is not a cookies.txt file. {_EXPORT}")
        self._fill(jar, rows)
        if not len(jar):
            raise ThreadError(f"{self.path} has no cookies for {self._host}, or they have expired. {_EXPORT}")

    @contextmanager
    def in_use(self, jar: CookieJar) -> Iterator[None]:
        """For one request. Some forums replace a login's key each time that it is used, so runs take turns,
        and each sends what the last one was given.
        """
        with self._locked():
            self._fill(jar, self._rows())
            before = self._lines_of(jar)
            try:
                yield
            finally:
                if self._lines_of(jar) != before:
                    with suppress(OSError):  # a read-only file will do for a forum that keeps its keys
                        self._write(jar)

    def replace(self, jar: CookieJar) -> None:
        with self._locked():
            self._write(jar)

    def check_replaceable(self) -> None:
        if (
            self.path.exists()
            and not self._rows()
            and any(line.strip()[:1] not in ("", "#") for line in self._lines())
        ):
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
                pass  # nobody can change a file in a read-only folder
            yield

    def _lines(self) -> list[str]:
        try:
            with self.path.open("rb") as file:
                data = file.read(limits.COOKIE_BYTES + 1)
        except OSError as error:
            raise ThreadError(
                f"Cannot read the cookies file {self.path}: {error.strerror}. Check --cookies or `cookies`, "
                "or run wolftally login."
            ) from None
        if len(data) > limits.COOKIE_BYTES:
            raise ThreadError(f"{self.path} is over the limit of {limits.COOKIE_BYTES:,} bytes. {_EXPORT}")
        return data.decode("utf-8-sig", "surrogateescape").splitlines()

    def _rows(self) -> list[list[str]]:
        # The standard library's reader wants a header that some extensions leave out, and quotes a bad
        # line, secret and all, in its error.
        return list(filter(None, map(_row, self._lines())))

    def _is_ours(self, row: list[str]) -> bool:
        site = row[0].strip().lower().lstrip(".")
        shared = row[1].upper() == "TRUE" and self._host.endswith("." + site)
        return shared or site.removeprefix("www.") == self._host.removeprefix("www.")

    def _fill(self, jar: CookieJar, rows: list[list[str]]) -> None:
        jar.clear()
        for domain, _, folder, secure, expires, name, value in filter(self._is_ours, rows):
            seconds = expires.partition(".")[0]
            ends = int(seconds[:20]) if seconds.isdecimal() else 0
            if not 0 < ends < time.time() and (name + value).isascii() and (name + value).isprintable():
                # Python's cookie jar adds ".local" to a host with no dot.
                site = domain.strip().lower()
                scope = site if "." in site.lstrip(".") else f"{site.lstrip('.')}.local"
                rest = {"path": folder, "secure": secure.upper() == "TRUE", "expires": ends or None}
                jar.set_cookie(create_cookie(name, value, domain=scope, **rest))  # type: ignore[no-untyped-call]

    def _lines_of(self, jar: CookieJar) -> list[str]:
        return sorted(map(self._line, jar))

    def _line(self, cookie: Cookie) -> str:
        domain = cookie.domain if "." in self._host else self._host
        shared, secure = (str(bool(flag)).upper() for flag in (domain.startswith("."), cookie.secure))
        fields = (domain, shared, cookie.path, secure, cookie.expires or 0, cookie.name, cookie.value or "")
        return "\t".join(map(str, fields))

    def _write(self, jar: CookieJar) -> None:
        lines = self._lines() if self.path.exists() else [_HEADER]
        others = [line for line in lines if not ((row := _row(line)) and self._is_ours(row))]
        text = "".join(f"{line}\n" for line in (*others, *self._lines_of(jar)))
        write_whole(self.path, text.encode("utf-8", "surrogateescape"), private=True)


def drop_replaced(jar: CookieJar, sent_back: CookieJar) -> None:
    """An export can spell a cookie's domain otherwise than the forum does, and then both would be sent."""
    domains = {(cookie.name, cookie.path): cookie.domain for cookie in sent_back}
    for cookie in list(jar):
        if domains.get((cookie.name, cookie.path), cookie.domain) != cookie.domain:
            jar.clear(cookie.domain, cookie.path, cookie.name)


def _row(line: str) -> list[str] | None:
    row = line.removeprefix(_HTTP_ONLY).split("\t")
    return row if len(row) == 7 and not row[0].startswith("#") else None
