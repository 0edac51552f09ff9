"""What an account's own settings, or the lapse of its session, do to the pages that it is given."""

import json
import os
from datetime import timedelta
from email.utils import format_datetime
from pathlib import Path

import pytest
from msgspec.structs import replace

from support.board import Board, Reply
from support.forums import START, chatter
from support.live_games import COOKIE
from wolftally import api
from wolftally.data.times import read_zone
from wolftally.errors import ThreadError
from wolftally.scraper.cookies import CookieFile
from wolftally.scraper.login import Login
from wolftally.scraper.session import Session
from wolftally.scraper.source import Access, read_thread

NOW = START + timedelta(days=1, seconds=40)
BERLIN = Access(zone=read_zone("Berlin"), delay=0, date_order="MDY")
CLOCKS = {
    "mybb": f'<span id="current_time">Current time: {NOW:%m-%d-%Y, %I:%M %p}</span>',
    "smf": f'<div id="upper_section"><div class="user"><time datetime="{NOW:%FT%TZ}">'
    f"{NOW:%b %d, %Y, %I:%M %p}</time></div></div>",
}


def cookies_in(folder):
    (file := folder / "cookies.txt").write_text(f"127.0.0.1\tFALSE\t/\tFALSE\t0\tsession\t{COOKIE}\n")
    return file


def page_with(board, extra):
    return board.page(1).replace("<footer>", f"{extra}<footer>")


@pytest.mark.parametrize("engine", CLOCKS)
def test_a_page_in_the_guests_zone_is_read_by_its_own_clock(engine):
    with Board(engine, chatter(3)) as board:
        date = {"Date": format_datetime(NOW, usegmt=True)}
        board.hooks.append(lambda _: Reply(page_with(board, CLOCKS[engine]), headers=date))
        assert read_thread(board.url, BERLIN).posts[0].time == START


def test_a_saved_page_in_another_zone_has_its_times_in_doubt(tmp_path):
    with Board("smf", chatter(3)) as board:
        (tmp_path / "1.html").write_text(page_with(board, CLOCKS["smf"]), "utf-8")
    assert read_thread(str(tmp_path), BERLIN).posts[0].between == (START - timedelta(hours=1), START)


@pytest.mark.parametrize(("engine", "query"), [("phpbb3", "&st=0&sk=t&sd=a"), ("mybb", "&mode=linear")])
def test_an_account_asks_for_the_plain_view(tmp_path, engine, query):
    with Board(engine, chatter(30)) as board:
        assert len(read_thread(board.url, replace(BERLIN, cookies=cookies_in(tmp_path))).posts) == 30
        assert all(request.path.endswith(query) for request in board.requests)


@pytest.mark.parametrize(
    ("engine", "sign"),
    [
        ("phpbb3", '<select name="st"><option value="0">All<option value="1" selected>1 day</select>'),
        ("phpbb3", '<select name="sk"><option value="a" selected>Author</select>'),
        (
            "mybb",
            '<table><tr><td><div style="margin-left: 12px;">'
            '<a href="showthread.php?tid=41&amp;pid=9&amp;mode=threaded">RE</a></div></table>',
        ),
    ],
)
def test_a_saved_page_in_an_accounts_own_view_is_refused(tmp_path, engine, sign):
    with Board(engine, chatter(3)) as board:
        (tmp_path / "1.html").write_text(page_with(board, sign), "utf-8")
    with pytest.raises(ThreadError, match="another order, or only some"):
        read_thread(str(tmp_path), BERLIN)


def test_smf_with_the_newest_post_first_is_refused():
    with Board("smf", chatter(2)[::-1]) as board, pytest.raises(ThreadError, match="newest post first"):
        read_thread(board.url, BERLIN)


@pytest.mark.parametrize("game", ["phpbb3"], indirect=True)
def test_a_moderators_poll_finds_a_deletion_on_an_earlier_page(game):
    game.write('cookies = "cookies.txt"')
    cookies_in(game.folder)
    vote = game.vote("Ada", "Bram")
    game.chat(12), game.poll()
    vote.state = "deleted"
    assert game.is_quiet()
    game.wait(hours=1)
    assert "deleted" in game.poll()


def test_a_players_words_are_no_check_for_bots():
    with Board("phpbb3", chatter(2)) as board:
        board.add("Sorrel", "It keeps on checking your browser.")
        with pytest.raises(ThreadError, match="no sign-in form"):
            Login(Session(board.url, BERLIN), board.url)


def test_a_post_that_its_author_withdrew_on_discourse_is_gone():
    with Board("discourse", chatter(3)) as board:
        topic = json.loads(Session(board.url, BERLIN).get(f"{board.origin}/t/41.json").text)
        topic["post_stream"]["posts"][1]["user_deleted"] = True
        board.hooks.append(lambda _: Reply(json.dumps(topic)))
        assert [post.number for post in read_thread(board.url, BERLIN).posts] == [1, 3]


def test_a_copy_of_an_export_closes_no_day(game):
    game.write(rules="winter-king")
    game.vote("Ada", "Bram")
    (export := game.folder / "posts.jsonl").write_text(game.run("posts").stdout, "utf-8")
    game.write(rules="winter-king", thread=export.name)
    os.utime(export)
    assert api.count(game.file).status == "open"


def test_a_new_key_that_cant_be_saved_is_an_error(tmp_path, monkeypatch):
    def refuse(*_):
        raise PermissionError(13, "Permission denied")

    access = replace(BERLIN, cookies=cookies_in(tmp_path))
    monkeypatch.setattr(CookieFile, "_write", refuse)
    with Board() as board:
        board.hooks.append(lambda request: Reply(headers={"Set-Cookie": f"{request.path[1:]}=new"}))
        Session(board.url, access).get(f"{board.origin}/lastvisit")
        with pytest.raises(ThreadError, match="new key for your login"):
            Session(board.url, access).get(f"{board.origin}/phpbb3_x1_k")


def test_a_file_that_is_open_elsewhere_is_replaced_once_it_is_free(game, monkeypatch):
    usual, refusals = Path.replace, [PermissionError(13, "In use")] * 2

    def replace_when_free(draft, target):
        if refusals:
            raise refusals.pop()
        return usual(draft, target)

    monkeypatch.setattr(Path, "replace", replace_when_free)
    api.edit(game.file, api.Edit("set", ("title",), "Thaw"), options=api.Options(delay=0))
    assert "Thaw" in game.file.read_text("utf-8")
