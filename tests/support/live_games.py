"""A game on a loopback board, with a clock that the test moves, and stand-ins for what a poll sends to."""

import json
import re
from datetime import timedelta
from html import escape
from urllib.parse import parse_qsl

import pytest
from click.testing import CliRunner

from support.board import Board, Reply
from support.paths import EXAMPLES
from support.plays import GM, PLAYERS, START
from wolftally.app.store import stores
from wolftally.cli import main
from wolftally.scraper import walk

JSON = {"Content-Type": "application/json"}
API_KEY, COOKIE, TOKEN = "key-2f81", "cookie-77ab", "token-c0de"


class LiveGame:
    def __init__(self, board, folder):
        self.board, self.folder, self.file = board, folder, folder / "game.toml"
        self.write()

    def write(self, toml="", rules="plurality", players=PLAYERS, thread=None):
        keys = {"thread": thread or self.board.url, "rules": rules, "gm": [GM], "players": players}
        head = "".join(f"{key} = {json.dumps(value)}\n" for key, value in keys.items())
        self.file.write_text(f'{head}forum_timezone = "UTC"\n{toml}', "utf-8")

    def announce(self, words):
        return self.board.add(GM, f"<b>{words}</b>")

    def vote(self, voter, target):
        return self.board.add(voter, f"<b>Vote {target}</b>")

    def chat(self, posts):
        return [self.board.add("Gus", f"Musing {n}.") for n in range(posts)]

    def wait(self, **span):
        self.board.clock += timedelta(**span)

    def number(self, post):
        return self.board.posts.index(post) + 1

    def run(self, command, *options):
        self.board.requests.clear()
        arguments = [command, str(self.file), "--delay", "0", *map(str, options)]
        return CliRunner().invoke(main, arguments, catch_exceptions=False)

    def poll(self, *options, status=0):
        done = self.run("poll", *options)
        assert done.exit_code == status, done.output
        return done.stderr if status == 1 else done.stdout

    def count(self, *options):
        done = self.run("count", "--format", "json", *options)
        assert done.exit_code in (0, 3), done.output
        return json.loads(done.stdout)

    def is_quiet(self):
        done = self.run("poll")
        return (done.exit_code, done.output, len(self.board.requests)) == (0, "", 1)

    @property
    def pages_read(self):
        return {request.page for request in self.board.requests}


class PostingBoard(Board):
    """Takes replies as XenForo, phpBB and Discourse do. `account` is whose they are."""

    account = "Tallybot"
    moderated = False
    locked = True
    key_user = "system"  # None for a Discourse key that is made for one account

    def __enter__(self):
        self.replies = []
        self.refusal = self.afterwards = None
        return super().__enter__()

    def _answer(self, request):
        member = f"session={COOKIE}" in request.headers.get("Cookie", "")
        if request.method == "POST":
            self.requests.append(request)
            return self.refusal or self._take(request, dict(parse_qsl(request.body.decode())), member)
        if request.path == "/posting.php?mode=reply&t=41":
            return Reply(_PHPBB_FORM.format(error="") if member else '<input type="password">')
        reply = super()._answer(request)
        if member and self.engine == "xenforo2" and reply.status == 200:
            reply.body = reply.body.replace("<footer>", f"{_XENFORO_FORM}<footer>")
        return reply

    def _take(self, request, fields, member):
        back = Reply(status=303, headers={"Location": self.url})
        if request.path == "/threads/tarnwick.41/add-reply":
            allowed, answer = member and fields["_xfToken"] == TOKEN, back
        elif request.path == "/posting.php?mode=reply&t=41":
            allowed, answer = member and fields["form_token"] == TOKEN and "post" in fields, back
            allowed = allowed and fields["subject"] == "Re: Wolves" and "preview" not in fields
            self.locked = "lock_topic" in fields
            allowed = allowed and "notify" not in fields
        elif request.path == "/api/posts/":
            allowed = request.headers["XF-Api-Key"] == API_KEY and fields["thread_id"] == "41"
            answer = Reply('{"success": true, "post": {}}', headers=JSON)
        else:
            allowed = request.path == "/posts.json" and request.headers["Api-Key"] == API_KEY
            if request.headers.get("Api-Username") != self.key_user:
                return Reply('{"errors": ["Not permitted."], "error_type": "invalid_access"}', 403, JSON)
            allowed, answer = allowed and fields["topic_id"] == "41", Reply('{"id": 5}', headers=JSON)
        if not allowed:
            return Reply('{"errors": [{"code": "api_key_not_found"}]}', 401, JSON)
        self.replies.append(text := fields.get("message") or fields["raw"])
        if not self.moderated:
            self.add(self.account, (from_markdown if "raw" in fields else from_bbcode)(text))
        return self.afterwards() if self.afterwards else answer


_XENFORO_FORM = f"""<form action="/search"><input type="hidden" name="_xfToken" value="other"></form>
<form action="/threads/tarnwick.41/add-reply" method="post"><textarea name="message_html"></textarea>
<input type="hidden" name="_xfToken" value="{TOKEN}"></form>"""
_PHPBB_FORM = f"""<form id="postform" action="./posting.php?mode=reply&amp;t=41">{{error}}
<input name="subject" value="Re: Wolves"><input type="hidden" name="form_token" value="{TOKEN}">
<input type="checkbox" name="lock_topic" checked="checked"><input type="checkbox" name="notify">
<input type="submit" name="preview" value="Preview"><input type="submit" name="post" value="Submit"></form>"""


def phpbb_refusal(why):
    return Reply(_PHPBB_FORM.format(error=f'<p class="error">{why}</p>'))


def phpbb_review():
    return Reply(_PHPBB_FORM.format(error=""))


def from_bbcode(text):
    html = re.sub(r"\[url=(.*?)\](.*?)\[/url\]", r'<a href="\1">\2</a>', escape(text))
    html = re.sub(r"\[(/?)([bi])\]", r"<\1\2>", html)
    return re.sub(r"\[(/?)quote\]", r"<\1blockquote>", html).replace("\n", "<br>")


def from_markdown(text):
    lines = [re.sub(r"\*\*(.+?)\*\*", r"<strong>\1</strong>", escape(line)) for line in text.split("\n")]
    return "".join(
        f"<blockquote>{line[4:]}</blockquote>" if line.startswith("&gt;") else f"<p>{line}</p>"
        for line in lines
    )


class Discord(Board):
    refuses = None  # words that its filter blocks

    def __enter__(self):
        self.messages = {"public": [], "gm": []}
        self.hooks.append(self._take)
        self.answers = []
        return super().__enter__()

    def address(self, channel):
        return f"{self.origin}/api/webhooks/{channel}/{TOKEN}"

    def text(self, channel):
        return "\n".join(self.messages[channel])

    def _take(self, request):
        if self.answers:
            return self.answers.pop(0)
        body = json.loads(request.body)
        if self.refuses and self.refuses in body["content"]:
            return Reply('{"code": 240000}', 400, JSON)
        if len(body["content"]) > 2000 or body["allowed_mentions"] != {"parse": []}:
            return Reply("{}", 400, JSON)
        self.messages[request.path.split("/")[3]].append(body["content"])
        return Reply('{"id": "1"}', headers=JSON) if "wait=true" in request.path else Reply(status=204)


@pytest.fixture
def game(request, tmp_path, monkeypatch):
    """Day 1 has opened at 08:00, on a board with five posts to a page. No pause takes any time."""
    with PostingBoard(getattr(request, "param", "xenforo2"), per_page=5, start=START) as board:
        monkeypatch.setattr(walk, "clock", lambda: board.clock + timedelta(seconds=1))
        monkeypatch.setattr("time.sleep", lambda seconds: None)
        game = LiveGame(board, tmp_path)
        game.announce("Day 1")
        yield game


@pytest.fixture(autouse=True, scope="session")
def examples_as_shipped():
    """Counting an example leaves a store beside it, which tests that copy the example must not inherit."""
    for path in EXAMPLES.rglob("*.store.db*"):
        path.unlink(missing_ok=True)


@pytest.fixture(autouse=True)
def no_stores_among_the_examples(monkeypatch, tmp_path_factory):
    usual = stores.store_path

    def elsewhere(game):
        path = usual(game)
        return tmp_path_factory.mktemp("store") / path.name if path.is_relative_to(EXAMPLES) else path

    monkeypatch.setattr(stores, "store_path", elsewhere)


@pytest.fixture
def discord():
    with Discord() as server:
        yield server
