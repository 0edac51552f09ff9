"""An HTTP session with one forum's host, which pauses between requests and limits what it reads."""

import re
import time
from collections.abc import Mapping
from contextlib import nullcontext, suppress
from datetime import UTC, datetime, timedelta
from importlib.metadata import version
from typing import Any
from urllib.parse import SplitResult, unquote, urljoin, urlsplit

import msgspec
import requests
import urllib3
from msgspec import Struct
from msgspec.structs import replace

from .. import limits
from ..errors import Notice, PauseAsked, ThreadError
from ..parsers.pages.session_ids import without_sessions
from ..parsers.pages.walls import is_challenge, no_posts_error
from .access import Access
from .cookies import CookieFile, drop_replaced
from .decoding import decode_page, header_date

_USER_AGENT = f"wolftally/{version('wolftally')} (vote counter for forum games)"
_TIMEOUTS = (10, 30)  # to connect, and between bytes
_RETRIES = 3
_WORTH_RETRYING = frozenset({408, 429, 500, 502, 503, 504, 520, 521, 522, 523, 524})
_REDIRECTS = frozenset({301, 302, 303, 307, 308})

# Forums' own caches for guests send no Age header. For each cache: the header that it does send, that
# header's value for a cached page, and how many seconds it keeps a page.
_CACHES = (("X-XF-Cache-Status", "hit", 300), ("X-Discourse-Cached", "true", 60))


class HttpResponse(Struct, frozen=True):
    url: str  # after redirects
    status: int
    headers: Mapping[str, str]
    text: str

    @property
    def date(self) -> datetime:
        """Return when the forum made the page, by its Date header if it sent one."""
        now, age = datetime.now(UTC), self.headers.get("Age", "").strip()
        date = header_date(self.headers.get("Date", "")) or now
        # A cache can put today's date on an old copy, which lacks the votes cast since.
        seconds = (int(age[:9]) if age.isdecimal() else 0) + self.kept_for
        return min(date, now - timedelta(seconds=seconds)) if seconds else date

    @property
    def kept_for(self) -> int:
        """Return how many seconds the forum's own cache may have held the page, or 0 if it was not cached."""
        lifetimes = (seconds for name, hit, seconds in _CACHES if self.headers.get(name, "").lower() == hit)
        return max(lifetimes, default=0)

    def json(self) -> dict[str, Any]:
        """Return the body as a JSON object, or an empty dict if it is anything else."""
        try:
            return msgspec.json.decode(self.text, type=dict[str, Any])
        except (msgspec.DecodeError, RecursionError):
            return {}


class _Requests(requests.Session):
    def get_redirect_target(self, resp: requests.Response) -> None:
        """Hide redirects from requests, which would read each one's body whatever its size.

        Our `Session` follows them itself.
        """


class Session:
    """Makes requests to the thread's own host and no other, so cookies and keys can go nowhere else."""

    def __init__(self, url: str, access: Access) -> None:
        self._home = _split(url)
        self._delay = access.delay
        self._next_request = 0.0
        self._http = _Requests()
        self._http.headers.update({"User-Agent": _USER_AGENT, "Cache-Control": "no-cache"})
        # Proxies and certificates are looked up once, as the look-up costs as much as a request does.
        self._settings = self._http.merge_environment_settings(url, {}, True, None, None)
        self._http.trust_env = False
        if self._home.username:
            self._http.auth = (unquote(self._home.username), unquote(self._home.password or ""))
        self.api_users: dict[str, str] = {}  # the account that each Discourse key has turned out to need
        self.cookies = self._http.cookies
        self._cookie_file = CookieFile(access.cookies, self.host) if access.cookies else None
        if self._cookie_file:
            self._cookie_file.load(self.cookies)

    @property
    def host(self) -> str:
        return self._home.hostname or ""

    def close(self) -> None:
        self._http.close()

    def get(self, url: str, headers: Mapping[str, str] | None = None) -> HttpResponse:
        """Return the freshest copy of a page that the forum will give.

        Raise `ThreadError` unless the status is 200.
        """
        answer = self._get_with_retries(url, headers)
        if answer.kept_for:
            # Forums' own caches ignore `no-cache`, but an address that they haven't seen gets past them.
            unique = f"{'&' if '?' in answer.url else '?'}_={time.time_ns()}"
            with suppress(ThreadError):
                fresh = self.request("GET", answer.url + unique, headers=headers)
                if fresh.status == 200 and fresh.url == answer.url + unique:
                    return replace(fresh, url=answer.url)
        return answer

    def _get_with_retries(self, url: str, headers: Mapping[str, str] | None) -> HttpResponse:
        """Fetch a page, retrying a temporary failure after a pause that grows each time."""
        for attempt in range(_RETRIES + 1):
            pause = max(self._delay, 0.1) * 2**attempt
            try:
                answer = self.request("GET", url, headers=headers)
            except Unreachable:
                if attempt == _RETRIES:
                    raise
            else:
                if answer.status == 200:
                    return answer
                if answer.status not in _WORTH_RETRYING or attempt == _RETRIES or is_challenge(answer.text):
                    break
                pause = max(pause, _wait_asked_for(answer))
            self._next_request = time.monotonic() + pause
        raise no_posts_error(answer.text, shown_url(url), answer.status)

    def request(self, method: str, url: str, **options: Any) -> HttpResponse:
        """Make one request and follow its redirects, with no retry.

        `options` go to `requests.Request`: `data`, `json`, `params` or `headers`.
        """
        time.sleep(max(0.0, self._next_request - time.monotonic()))
        try:
            for _ in range(limits.REDIRECTS + 1):
                answer = self._send(method, self._checked_url(url), options)
                if answer.status not in _REDIRECTS or "Location" not in answer.headers:
                    return answer
                # Headers are read as Latin-1, but forums send addresses in UTF-8.
                target = answer.headers["Location"].encode("latin-1").decode("utf-8", "replace")
                url = urljoin(answer.url, target)
                if answer.status not in (307, 308):
                    method, options = "GET", {"headers": options.get("headers")}
        except (requests.ConnectionError, requests.Timeout, urllib3.exceptions.HTTPError) as error:
            raise Unreachable(
                f"Could not load {shown_url(url)}: {_failure_reason(error)}. Check the address and your "
                "connection, and try again."
            ) from None
        except (requests.RequestException, ValueError):
            raise ThreadError(f"{shown_url(url)} is not an address that can be loaded. Check it.") from None
        finally:
            self._next_request = time.monotonic() + self._delay
        raise ThreadError(
            f"{shown_url(url)} redirects more than {limits.REDIRECTS} times. Check the address; if the forum "
            "wants a login, run wolftally login."
        )

    def is_home(self, url: str) -> bool:
        """Whether the URL is on the thread's own site, with or without "www." and over HTTP or HTTPS."""
        there, home = _split(url), self._home
        hosts = {(part.hostname or "").removeprefix("www.") for part in (there, home)}
        return len(hosts) == 1 and (there.port == home.port or {there.port, home.port} <= {None, 80, 443})

    def _checked_url(self, url: str) -> str:
        """Return the URL without any login or fragment, or raise `ThreadError` if it is on another site."""
        if not self.is_home(url):
            raise ThreadError(
                f"The forum sends wolftally to another site, {shown_url(url)}. If the thread has moved, give "
                "its new address; if that is a login, give --cookies or use saved pages."
            )
        there = _split(url)
        if there.scheme == "https":
            self._home = there
        # Once the forum has been reached over HTTPS, nothing goes to it in the clear.
        host = there.netloc.rpartition("@")[2]
        return there._replace(scheme=self._home.scheme, netloc=host, fragment="").geturl()

    def _send(self, method: str, url: str, options: Mapping[str, Any]) -> HttpResponse:
        settings: Any = self._settings
        with self._cookie_file.in_use(self.cookies) if self._cookie_file else nullcontext():
            request = self._http.prepare_request(requests.Request(method, url, **options))
            response = self._http.send(request, timeout=_TIMEOUTS, allow_redirects=False, **settings)
            drop_replaced(self.cookies, response.cookies)
        with response:
            data = _read_bounded(response, url)
        charset = _charset_of(response.headers.get("Content-Type", ""))
        return HttpResponse(
            url, response.status_code, response.headers, decode_page(data, charset) if data else ""
        )


class Unreachable(ThreadError):
    """The connection failed, so the forum may or may not have acted on the request."""


def shown_url(url: str) -> str:
    """Return the URL in a form fit to print or store: no password, session id or control characters."""
    bare = without_sessions(re.sub(r"(?<=//)[^/?#]*@", "", url, count=1)).rstrip("?&")
    return "".join(filter(str.isprintable, bare))


def _split(url: str) -> SplitResult:
    try:
        parts = urlsplit(url)
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
            return parts
    except ValueError:
        pass
    raise ThreadError(f"{shown_url(url)} is not a web address. Copy the thread's from your browser.")


def _charset_of(content_type: str) -> str | None:
    if stated := re.search(r"charset=\W?([\w-]+)", content_type, re.I):
        return stated[1]
    return "utf-8" if "json" in content_type else None


def _read_bounded(response: requests.Response, url: str) -> bytes:
    data = bytearray()
    deadline = time.monotonic() + limits.PAGE_SECONDS
    while chunk := response.raw.read1(1 << 18, decode_content=True):
        data += chunk
        if len(data) > limits.PAGE_BYTES:
            raise ThreadError(
                f"{shown_url(url)} is over the limit of {limits.PAGE_BYTES:,} bytes for a page. Check "
                "that it is the thread's address."
            )
        if time.monotonic() > deadline:
            raise ThreadError(f"{shown_url(url)} took over {limits.PAGE_SECONDS} seconds. Try again later.")
    return bytes(data)


def _wait_asked_for(answer: HttpResponse) -> float:
    """Return the seconds that the forum asks us to wait, or raise `ThreadError` if that is too long."""
    asked = answer.headers.get("Retry-After", "").strip()
    in_body = re.search(r'"wait_seconds":\s*(\d+)', answer.text)
    if until := header_date(asked):
        wait = (until - answer.date).total_seconds()
    elif re.fullmatch(r"\d+(\.\d+)?", asked):
        wait = float(asked)
    else:
        wait = float(in_body[1]) if in_body else 0.0
    if wait > limits.RETRY_SECONDS:
        news = f"The forum asks for a pause of {wait:,.0f} seconds."
        raise PauseAsked(Notice(news, "Try again after that, with a longer --delay."), wait)
    return wait


def _failure_reason(error: Exception) -> str:
    """Describe a failed connection in our own words, as the library's can quote a URL with a session id."""
    if isinstance(error, requests.exceptions.SSLError):
        return "its certificate was not accepted"
    if isinstance(error, requests.Timeout | urllib3.exceptions.TimeoutError):
        return "the forum did not answer in time"
    return "the connection failed or broke off"
