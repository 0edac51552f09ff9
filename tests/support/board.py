"""A forum on the loopback interface, with one thread that can change between requests.

with Board() as board:
    vote = board.add("Sorrel", "<b>Vote Teasel</b>")
    board.edit(vote, "<b>Vote Yarrow</b>", marked=False)
    board.throttle(page=1)
    read_thread(board.url, Access(delay=0))
"""

import re
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count

from support.forums import DISCOURSE_PATH, SKINS, Said, discourse_json, last_page

CHALLENGE = "<html><head><title>Validating browser…</title></head><body>One moment.</body></html>"
LOGIN = '<html data-template="login"><body><form><input type="password" name="password"></form></body></html>'


@dataclass
class Request:
    method: str
    path: str
    headers: dict
    body: bytes
    page: int | None  # the page of the thread that it asks for


@dataclass
class Reply:
    body: str | bytes = ""
    status: int = 200
    headers: dict = field(default_factory=dict)


class Board:
    """XenForo 2, unless another engine is named.

    Each of `hooks` is called with every request, and may change the thread or return a `Reply` in
    place of the usual one.
    """

    def __init__(self, engine="xenforo2", posts=(), per_page=20, start=None):
        self.engine = engine
        self.posts = list(posts)
        self.per_page = per_page
        self.requests = []
        self.hooks = []
        self.clock = start or datetime.now(UTC).replace(microsecond=0) - timedelta(hours=6)
        self._ids = count(max((post.id for post in self.posts), default=700) + 2, 2)

    def add(self, author, html, time=None):
        self.clock = time or self.clock + timedelta(seconds=1)
        self.posts.append(Said(next(self._ids), author, html, self.clock))
        return self.posts[-1]

    def edit(self, post, html, marked=True):
        post.html = html
        if marked:
            post.edited_at = max(self.clock, post.time) + timedelta(seconds=1)

    def delete(self, post):
        self.posts.remove(post)

    def fail(self, page=None, status=503, body="", headers=None, times=None):
        """Answer for that page, or for all, with this: so many times, or until `mend`."""
        hits = count(1)

        def hook(request):
            if page in (None, request.page) and (times is None or next(hits) <= times):
                return Reply(body, status, headers or {})
            return None

        self.hooks.append(hook)

    def throttle(self, page=None, seconds=1, times=1):
        self.fail(page, 429, headers={"Retry-After": str(seconds)}, times=times)

    def mend(self):
        self.hooks.clear()

    def page(self, number):
        return SKINS[self.engine].page(self.posts, number, self.per_page, self.origin)

    @property
    def url(self):
        return self.page_url(1)

    def page_url(self, number):
        skin = SKINS.get(self.engine)
        return self.origin + (skin.path(number, self.per_page) if skin else DISCOURSE_PATH)

    def _page_in(self, path):
        if self.engine == "discourse":
            return None
        path = re.sub(r"&(?:st=0&sk=t&sd=a|mode=linear)$", "", path)
        numbers = [int(number) for number in re.findall(r"\d+", path)]
        for page in (1, *numbers[-1:], *(skip // self.per_page + 1 for skip in numbers[-1:])):
            if page and path == SKINS[self.engine].path(page, self.per_page):
                return page
        return None

    def _answer(self, request):
        self.requests.append(request)
        for hook in list(self.hooks):
            if reply := hook(request):
                return reply
        if self.engine == "discourse" and (
            asked := re.fullmatch(r"/t/41(?:/posts)?\.json(\?.*)?", request.path)
        ):
            ids = [int(post) for post in re.findall(r"=(\d+)", asked[1])] if asked[1] else None
            return Reply(discourse_json(self.posts, ids), headers={"Content-Type": "application/json"})
        if request.page is None:
            return Reply('<html data-template="error"><body>Not found</body></html>', 404)
        last = last_page(self.posts, self.per_page)
        if request.page <= last:
            return Reply(self.page(request.page))
        if self.engine.startswith("xenforo"):
            return Reply(status=303, headers={"Location": self.page_url(last)})
        return Reply(self.page(1 if self.engine == "mybb" else last))

    def __enter__(self):
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.board = self
        self.origin = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.005,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with suppress(ConnectionError):
            super().handle()

    def do_GET(self):
        board = self.server.board
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        page = board._page_in(self.path) if self.command == "GET" else None
        reply = board._answer(Request(self.command, self.path, dict(self.headers), sent, page))
        body = reply.body.encode() if isinstance(reply.body, str) else reply.body
        usual = {"Content-Type": "text/html; charset=utf-8", "Content-Length": len(body)}
        headers = {"Date": self.date_time_string(), **usual, **reply.headers}
        self.send_response_only(reply.status)
        for name, value in headers.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)
        self.close_connection = int(headers["Content-Length"]) != len(body)

    do_POST = do_GET

    def log_message(self, *_):
        pass
