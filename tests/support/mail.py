"""A board with private messages, as phpBB, XenForo 2 and Discourse serve them, and a game that uses them."""

import json
import re
import tomllib
from dataclasses import dataclass
from datetime import datetime, timedelta
from html import escape, unescape
from urllib.parse import parse_qsl, unquote, urlsplit

import pytest

from support.board import Reply
from support.live_games import (
    API_KEY,
    COOKIE,
    JSON,
    TOKEN,
    LiveGame,
    PostingBoard,
    from_bbcode,
    from_markdown,
)
from support.plays import GM, PLAYERS, START
from wolftally.scraper import walk

ACCOUNT = "Lantern"
NINE = [*PLAYERS, "Hana", "Ivo"]
ROLES = 'roles = { Ada = "mafia", Bram = "mafia", Cleo = "cop" }\nhouse.night_length = "48h"\n'
ENGINES = ["phpbb3", "xenforo2", "discourse"]
BUSY = Reply("<html><p>The board is busy.</p></html>")


@dataclass
class Mail:
    id: int
    sender: str
    to: str
    subject: str
    html: str
    time: datetime
    is_read: bool = False
    is_unavailable: bool = False  # the forum answers for it with a page that says that it is busy


class MailBoard(PostingBoard):
    account = key_user = ACCOUNT
    is_full = False
    mail_refusal = None  # the answer to a message, in place of sending it

    def __enter__(self):
        self.mail = []
        self.members = {name.casefold(): name for name in (*NINE, GM, ACCOUNT, "Teasel")}
        return super().__enter__()

    def write(self, sender, html, subject="Hello", to=ACCOUNT):
        self.clock += timedelta(seconds=1)
        self.mail.append(Mail(len(self.mail) + 1, sender, to, subject, html, self.clock))
        return self.mail[-1]

    def mail_to(self, name):
        return [mail for mail in self.mail if mail.to == name]

    def _answer(self, request):
        url, fields = urlsplit(request.path), dict(parse_qsl(request.body.decode()))
        serve = {"phpbb3": self._phpbb, "xenforo2": self._xenforo, "discourse": self._discourse}[self.engine]
        if reply := serve(url.path, dict(parse_qsl(url.query)), fields):
            self.requests.append(request)
            is_member = (
                COOKIE in request.headers.get("Cookie", "") or request.headers.get("Api-Key") == API_KEY
            )
            return reply if is_member else Reply('<input type="password">')
        return super()._answer(request)

    def _send(self, to, subject, html, answer):
        if self.mail_refusal:
            return self.mail_refusal
        self.write(ACCOUNT, html, subject, to)
        return answer

    def _open(self, number):
        mail = self.mail[int(number) - 1]
        mail.is_read = True
        return mail

    def _phpbb(self, path, query, fields):
        if path != "/ucp.php":
            return None
        if query.get("mode") == "compose":
            chosen = [name for key in fields for name in re.findall(r"address_list\[u\]\[(.+)\]", key)]
            if "post" in fields:
                stored = Reply(
                    '<div id="message"><a href="./ucp.php?i=pm&amp;mode=view&amp;p=9">View</a></div>'
                )
                return self._send(*chosen, fields["subject"], from_bbcode(fields["message"]), stored)
            found = filter(None, [self.members.get(fields.get("username_list", "").casefold())])
            rows = "".join(
                f'<li><a class="username">{name}</a></li>'
                f'<input type="hidden" name="address_list[u][{name}]" value="to">'
                for name in found
            )
            return Reply(
                '<form id="postform" action="./ucp.php?i=pm&amp;mode=compose"><textarea name="username_list">'
                f'</textarea><ul class="recipients">{rows}</ul><input name="subject"></form>'
            )
        if "p" in query:
            mail = self._open(query["p"])
            if mail.is_unavailable:
                return BUSY
            inside = (
                '<div class="post pm"><div class="postbody"><p class="author"><strong>Sent:</strong> '
                f"{mail.time + timedelta(hours=2):%a %b %d, %Y %I:%M %p}<br>"
                f'<a class="username">{mail.sender}</a>'
                f'<a class="username">{ACCOUNT}</a></p><div class="content">{mail.html}</div></div></div>'
            )
        else:
            listed = {"inbox": self.mail_to(ACCOUNT), "outbox": self._sent(), "sentbox": []}[query["folder"]]
            inside = "".join(
                f'<li><dl class="{"pm_read" if mail.is_read else "pm_unread"}">'
                f'<a class="topictitle" href="./ucp.php?i=pm&amp;p={mail.id}">{escape(mail.subject)}</a>'
                f'<a class="username">{mail.sender}</a></dl></li>'
                for mail in reversed(listed)
            )
            inside = f'<ul class="pmlist">{inside}</ul>' + '<a href="?release=1">Release</a>' * self.is_full
        return Reply(
            f'<html lang="en"><li id="username_logged_in"><span class="username">{ACCOUNT}</span></li>'
            f'<form id="viewfolder">{inside}</form>'
            '<li class="rightside">All times are <span title="Africa/Maputo">UTC+02:00</span></li></html>'
        )

    def _sent(self):
        return [mail for mail in self.mail if mail.sender == ACCOUNT]

    def _xenforo(self, path, query, fields):
        if path == "/conversations/add":
            if fields:
                done = Reply(status=303, headers={"Location": "/conversations/"})
                return self._send(fields["recipients"], fields["title"], from_bbcode(fields["message"]), done)
            if not (name := self.members.get(query["to"].casefold())):
                return Reply('<div class="blockMessage--error">The user could not be found.</div>', 404)
            return Reply(
                f'<form action="/conversations/add"><input name="recipients" value="{name}">'
                f'<input type="hidden" name="_xfToken" value="{TOKEN}"></form>'
            )
        if found := re.fullmatch(r"/conversations/hello\.(\d+)/latest", path):
            mail = self._open(found[1])
            if mail.is_unavailable:
                return BUSY
            return Reply(
                f'<article class="message message--conversationMessage" data-author="{mail.sender}">'
                f'<span id="convMessage-{mail.id}"></span>'
                f'<header><time datetime="{mail.time:%FT%T%z}"></time>'
                f'</header><article class="message-body"><div class="bbWrapper">{mail.html}</div>'
                "</article></article>"
            )
        if path != "/conversations/":
            return None
        rows = "".join(
            f'<div class="structItem structItem--conversation {"" if mail.is_read else "is-unread"}">'
            f'<a class="structItem-title" href="/conversations/hello.{mail.id}/unread">'
            f"{escape(mail.subject)}</a>"
            f'<a class="username">{mail.sender}</a><a class="username">{mail.to}</a>'
            f'<time class="structItem-latestDate" datetime="{mail.time:%FT%T%z}"></time></div>'
            for mail in reversed(self.mail)
        )
        return Reply(
            f'<a class="p-navgroup-link--user"><span class="p-navgroup-linkText">{ACCOUNT}</span></a>{rows}'
        )

    def _discourse(self, path, query, fields):
        def as_json(value):
            return Reply(json.dumps(value), headers=JSON)

        if fields.get("archetype") == "private_message":
            html = from_markdown(fields["raw"])
            return self._send(fields["target_recipients"], fields["title"], html, as_json({"id": 9}))
        if found := re.fullmatch(r"/u/(.+)\.json", path):
            name = self.members.get(unquote(found[1]).casefold())
            return as_json({"user": {"username": name}}) if name else Reply("{}", 404, JSON)
        if found := re.fullmatch(r"/t/(\d+)/1\.json", path):
            mail = self._open(int(found[1]) - 100)
            post = {"id": mail.id, "post_number": 1, "username": mail.sender, "cooked": mail.html}
            return as_json({"post_stream": {"posts": [post | {"created_at": mail.time.isoformat()}]}})
        if not path.startswith("/topics/private-messages"):
            return None
        listed = self._sent() if "-sent/" in path else self.mail_to(ACCOUNT)
        topics = [
            {"id": 100 + mail.id, "title": mail.subject, "highest_post_number": 1}
            | {"last_read_post_number": int(mail.is_read), "posters": [{"user_id": mail.id}]}
            for mail in reversed(listed)
        ]
        users = [{"id": mail.id, "username": mail.sender} for mail in listed]
        return as_json({"users": users, "topic_list": {"topics": topics}})


class MailGame(LiveGame):
    def set_up(self, toml="", live="inbox send autopilot", rules="mafia", players=NINE):
        keys = {"thread": self.board.url, "rules": rules, "gm": [GM, ACCOUNT], "players": players}
        head = "".join(f"{key} = {json.dumps(value)}\n" for key, value in keys.items())
        head += 'forum_timezone = "UTC"\ncookies = "cookies.txt"\nseed = "osier"\n'
        jobs = "".join(f"{job} = true\n" for job in live.split())
        key = (
            f'api_key = "{API_KEY}", api_user = "{ACCOUNT}"'
            if self.board.engine == "discourse"
            else "every_posts = 0"
        )
        self.file.write_text(f"{head}{toml}\n[live]\n{jobs}replies = {{ enabled = false, {key} }}\n", "utf-8")
        (self.folder / "cookies.txt").write_text(f"127.0.0.1\tFALSE\t/\tFALSE\t0\tsession\t{COOKIE}\n")

    def filed(self):
        return tomllib.loads(self.file.read_text("utf-8"))

    def orders(self, night=1):
        filed = self.filed().get("night", {}).get(str(night), {})
        return [(order["by"], order["on"]) for order in filed.get("orders", ())]

    def texts_to(self, name):
        texts = [" ".join(re.sub(r"<[^>]*>|\\", " ", mail.html).split()) for mail in self.board.mail_to(name)]
        return [unescape(text).partition("To change an order")[0].rstrip(" *") for text in texts]


def by_night(game, live="inbox send autopilot", toml=ROLES):
    """Set the game up and play day 1, on which Gus is hammered. Return the game, with night 1 called."""
    game.set_up(toml, live)
    game.announce("Day 1"), game.poll()
    for voter in NINE[:5]:
        game.vote(voter, "Gus")
    if "autopilot" not in live:
        game.announce("Night 1")
    game.poll(), game.poll()
    return game


@pytest.fixture
def mail_game(request, tmp_path, monkeypatch):
    """A game whose thread has only the GM's welcome. No pause takes any time."""
    with MailBoard(getattr(request, "param", "phpbb3"), start=START) as board:
        monkeypatch.setattr(walk, "clock", lambda: board.clock + timedelta(seconds=1))
        monkeypatch.setattr("time.sleep", lambda seconds: None)
        board.add(GM, "Welcome.")
        yield MailGame(board, tmp_path)
