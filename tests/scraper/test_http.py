"""Reading a forum that misbehaves, and keeping credentials at home."""

import gzip
import json
from importlib.metadata import version

import pytest

from support.board import CHALLENGE, LOGIN, Board, Reply
from support.forums import chatter, discourse_json
from wolftally import limits
from wolftally.errors import ThreadError
from wolftally.parsers.engines.known import ENGINES
from wolftally.parsers.pages.addresses import find_address
from wolftally.scraper import session
from wolftally.scraper.paging import Forum
from wolftally.scraper.source import Access, read_thread

QUICK = Access(delay=0)
SESSION_ID = "0123456789abcdef" * 2


@pytest.fixture
def board():
    with Board(posts=chatter(50)) as board:
        yield board


@pytest.fixture(autouse=True)
def pauses(monkeypatch):
    asked = []
    monkeypatch.setattr(session.time, "sleep", asked.append)
    return asked


@pytest.mark.parametrize("ending", ["post-512", "latest", "reader/page-2", "?staffOnly=1", "page-2#post-560"])
def test_any_address_in_the_thread_gives_all_of_it(board, ending):
    thread = read_thread(board.url + ending, QUICK)
    assert (len(thread.posts), thread.url) == (50, board.url)


@pytest.mark.parametrize(
    ("engine", "given", "second_page"),
    [
        ("xenforo2", "/f/index.php?threads/fog.7/page-3", "/f/index.php?threads/fog.7/page-2"),
        ("xenforo2", "/f/threads/.7/", "/f/threads/.7/page-2"),
        ("phpbb3", "/f/viewtopic.php?f=2&t=7&sid=ab&start=30", "/f/viewtopic.php?t=7&start=15"),
        ("phpbb3", "/f/fog-t7-s30.html", "/f/viewtopic.php?t=7&start=15"),
        ("vbulletin3", "/showthread.php?s=ab&t=7&page=4", "/showthread.php?t=7&page=2"),
        ("vbulletin4", "/f/threads/7-Fog/page4?p=9", "/f/threads/7-Fog/page2"),
        ("vbulletin4", "/games/7-fog-4.html", "/games/7-fog-2.html"),
        ("vbulletin5", "/forum/2-games/7-fog/page4", "/forum/2-games/7-fog/page2"),
        ("invision", "/index.php?/topic/7-fog/page/4/", "/index.php?/topic/7-fog/page/2/"),
        ("smf", "/f/index.php/topic,7.30.html", "/f/index.php?topic=7.15"),
        ("smf", "/index.php?PHPSESSID=ab&topic=7.msg9#msg9", "/index.php?topic=7.15"),
        ("mybb", "/thread-7-post-9.html", "/showthread.php?tid=7&page=2"),
        ("nodebb", "/topic/7/fog/33", "/topic/7/fog?page=2"),
        ("discourse", "/t/fog/7/33", "/t/7"),
        ("discourse", "/t/7/33", "/t/7"),
    ],
)
def test_spellings_of_addresses(engine, given, second_page):
    address = find_address(ENGINES[engine], ["https://forum.example" + given])
    assert address.page(2, 15) == "https://forum.example" + second_page


def test_a_redirect_leads_to_the_threads_own_address(board):
    moved = Reply(status=301, headers={"Location": board.page_url(2)})
    board.hooks.append(lambda request: moved if request.path == "/posts/560/" else None)
    assert read_thread(board.origin + "/posts/560/", QUICK).url == board.url


def test_a_last_page_given_for_one_past_the_end_keeps_its_numbers():
    with Board("phpbb3", chatter(25)) as board:
        page = board.page(2).replace('rel="canonical"', "")
        board.hooks.append(lambda _: Reply(page))
        with Forum(board.url, QUICK, "phpbb3", 20) as forum:
            assert forum.posts([forum.fetch(3)])[0].number == 21


@pytest.mark.parametrize(
    ("status", "body", "message"),
    [
        (200, CHALLENGE, "check for bots.*save each page"),
        (503, CHALLENGE, "check for bots"),
        (200, LOGIN, "login.*--cookies"),
        (403, LOGIN, "refused.*--cookies"),
        (404, "", "no such thread"),
        (500, "", "status 500"),
        (200, "<html><body>Back soon</body></html>", "no posts"),
        (200, "", "no posts"),
    ],
)
def test_one_bad_page_fails_the_whole_thread(board, status, body, message):
    board.fail(2, status, body)
    with pytest.raises(ThreadError, match=message):
        read_thread(board.url, QUICK)
    assert sum(request.page == 2 for request in board.requests) == (4 if status == 500 else 1)


def test_retry_after_is_obeyed(board, pauses):
    board.throttle(page=2, seconds=7)
    assert len(read_thread(board.url, QUICK).posts) == 50
    assert max(pauses) == pytest.approx(7, abs=1)


def test_a_long_wait_is_reported_rather_than_sat_out(board):
    board.throttle(seconds=3600)
    with pytest.raises(ThreadError, match="3,600 seconds"):
        read_thread(board.url, QUICK)


def test_requests_are_spaced_and_say_who_makes_them(board, pauses):
    read_thread(board.url, Access(delay=30))
    assert sum(pause > 25 for pause in pauses) == len(board.requests) - 1
    assert board.requests[0].headers["User-Agent"].startswith(f"wolftally/{version('wolftally')} ")


def test_a_transfer_that_breaks_off_is_tried_again(board):
    board.fail(2, 200, board.page(2)[:3000], {"Content-Length": "99999"}, times=1)
    assert len(read_thread(board.url, QUICK).posts) == 50


def test_a_forum_that_repeats_a_page_is_refused(board):
    board.fail(2, 200, board.page(1))
    with pytest.raises(ThreadError, match="do not fit together"):
        read_thread(board.url, QUICK)


def test_redirects_are_limited(board):
    board.fail(None, 302, headers={"Location": board.url})
    with pytest.raises(ThreadError, match="redirects more than"):
        read_thread(board.url, QUICK)
    assert len(board.requests) == limits.REDIRECTS + 1


@pytest.mark.parametrize("status", [200, 302])
def test_the_size_limit_holds_after_unpacking(board, status, monkeypatch):
    monkeypatch.setattr(limits, "PAGE_BYTES", 100_000)
    board.fail(None, status, gzip.compress(b" " * 2_000_000), {"Content-Encoding": "gzip", "Location": "/"})
    with pytest.raises(ThreadError, match="over the limit"):
        read_thread(board.url, QUICK)


def test_pages_are_limited(board, monkeypatch):
    monkeypatch.setattr(limits, "PAGES", 2)
    with pytest.raises(ThreadError, match="has 3 pages"):
        read_thread(board.url, QUICK)
    assert len(board.requests) == 1


def test_another_host_is_never_asked(board):
    with Board(posts=board.posts) as other:
        board.fail(1, 200, other.page(1))
        assert read_thread(board.url, QUICK).url == board.url
        board.fail(2, 302, headers={"Location": other.page_url(2)})
        with pytest.raises(ThreadError, match="another site"):
            read_thread(board.url, QUICK)
    assert not other.requests


def test_only_this_hosts_live_cookies_are_sent(board, tmp_path):
    cookies = tmp_path / "cookies.txt"
    rows = [
        "#HttpOnly_127.0.0.1\tFALSE\t/\tFALSE\t0\tmember\tyes ",
        "127.0.0.1\tFALSE\t/\tFALSE\t1000\tstale\tno",
        ".bank.example\tTRUE\t/\tFALSE\t0\tforeign\tno",
    ]
    cookies.write_text("\r\n".join(rows), "utf-8-sig")
    read_thread(board.url, Access(delay=0, cookies=cookies))
    assert {request.headers["Cookie"] for request in board.requests} == {"member=yes"}


@pytest.mark.parametrize("text", ["member=hush", "other.example\tFALSE\t/\tFALSE\t0\tmember\thush"])
def test_a_useless_cookies_file_is_refused_without_quoting_it(board, tmp_path, text):
    (tmp_path / "cookies.txt").write_text(text, "utf-8")
    with pytest.raises(ThreadError, match="export its cookies") as error:
        read_thread(board.url, Access(cookies=tmp_path / "cookies.txt"))
    assert "hush" not in str(error.value)


def test_session_ids_and_passwords_are_kept_out_of_posts_and_errors():
    with Board("phpbb3", chatter(3)) as board:
        board.posts[1].html = f'<a href="./viewtopic.php?p=5&amp;sid={SESSION_ID}#p5">see</a>'
        url = board.url.replace("//", "//sorrel:hush@") + f"&sid={SESSION_ID}"
        seen = repr(read_thread(url, QUICK))
        assert "Authorization" in board.requests[0].headers
        board.fail(status=403)
        with pytest.raises(ThreadError) as error:
            read_thread(url, QUICK)
    assert SESSION_ID not in seen + str(error.value)
    assert "hush" not in seen + str(error.value)


@pytest.mark.parametrize(("host", "sent"), [("127.0.0.1", "hush"), ("other.example", None)])
def test_a_discourse_key_goes_to_its_own_host(monkeypatch, host, sent):
    monkeypatch.setenv("DISCOURSE_API_KEY", "hush")
    monkeypatch.setenv("DISCOURSE_API_HOST", host)
    with Board("discourse", chatter(25)) as board:
        read_thread(board.url, QUICK)
    assert {request.headers.get("Api-Key") for request in board.requests} == {sent}


def test_a_discourse_key_without_a_host_goes_nowhere(monkeypatch):
    monkeypatch.setenv("DISCOURSE_API_KEY", "hush")
    monkeypatch.delenv("DISCOURSE_API_HOST", raising=False)
    with Board("discourse", chatter(5)) as board, pytest.raises(ThreadError, match="DISCOURSE_API_HOST"):
        read_thread(board.url, QUICK)
    assert not any("Api-Key" in request.headers for request in board.requests)


def test_whispers_are_left_out():
    topic = json.loads(discourse_json(chatter(3)))
    topic["post_stream"]["posts"][1]["post_type"] = 4
    with Board("discourse") as board:
        board.fail(None, 200, json.dumps(topic))
        assert [post.number for post in read_thread(board.url, QUICK).posts] == [1, 3]


def test_discourse_posts_that_are_listed_but_not_given_are_an_error():
    with Board("discourse", chatter(45)) as board:
        board.hooks.append(lambda request: Reply(discourse_json([], [])) if "?" in request.path else None)
        with pytest.raises(ThreadError, match="does not hand over"):
            read_thread(board.url, QUICK)
