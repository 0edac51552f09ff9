"""Signing in, and keeping a session whose key changes."""

import os
from concurrent.futures import ThreadPoolExecutor

import pytest
from click.testing import CliRunner

from support.board import CHALLENGE, Board
from support.forums import chatter
from support.live_games import LiveGame
from support.members import CODE, FORMS, PASSWORD, USER, MembersBoard
from support.plays import START
from wolftally.cli import main
from wolftally.scraper.source import Access, read_thread

FOREIGN = "#HttpOnly_.bank.example\tTRUE\t/\tTRUE\t0\tkey\tthe bank's"


def log_in(source, *options, typed=f"{USER}\n{PASSWORD}\n"):
    arguments = ["login", str(source), "--delay=0", *map(str, options)]
    return CliRunner().invoke(main, arguments, input=typed, catch_exceptions=False)


@pytest.mark.parametrize("engine", FORMS)
def test_after_login_a_members_thread_is_read_again_and_again(engine, tmp_path):
    with MembersBoard(engine, start=START) as board:
        game = LiveGame(board, tmp_path)
        game.write('date_order = "MDY"\n[day.1]\nopens = 1')
        game.announce("Day 1"), game.vote("Ada", "Bram")
        assert "wolftally login" in game.poll(status=1)
        assert log_in(game.file).exit_code == 0
        assert all(request.headers["User-Agent"].startswith("wolftally/") for request in board.requests)
        assert "Bram 1" in game.poll() and game.is_quiet()
    assert not any(PASSWORD.encode() in file.read_bytes() for file in tmp_path.iterdir())
    assert os.name == "nt" or (tmp_path / "cookies.txt").stat().st_mode & 0o077 == 0


def test_a_second_step_is_asked_for(tmp_path):
    with MembersBoard(posts=chatter(3)) as board:
        board.two_step = True
        cookies = tmp_path / "mine.txt"
        log_in(board.url, "--cookies", cookies, "--user", USER, typed=f"{PASSWORD}\n{CODE}\n")
        assert len(read_thread(board.url, Access(delay=0, cookies=cookies)).posts) == 3


def test_a_wrong_password_changes_nothing(tmp_path):
    with MembersBoard("phpbb3") as board:
        game = LiveGame(board, tmp_path)
        before = game.file.read_bytes()
        done = log_in(game.file, typed=f"{USER}\nguess\n")
    assert done.exit_code == 1 and "That is not the password." in done.stderr
    assert list(tmp_path.iterdir()) == [game.file] and game.file.read_bytes() == before


@pytest.mark.parametrize(
    ("page", "message"),
    [
        (CHALLENGE, "check for bots"),
        ("<p>Sign in with your publisher's account.</p>", "private window"),
        (
            '<form action="//127.0.0.1:1/"><input name="user"><input type="password" name="passwrd">',
            "no sign-in",
        ),
    ],
)
def test_no_password_is_asked_for_where_it_could_not_be_used(tmp_path, page, message):
    with Board() as board:
        board.fail(status=200, body=page)
        done = log_in(board.url, "--cookies", tmp_path / "cookies.txt", typed="")
    assert message in done.stderr and "Password" not in done.stderr


def test_login_overwrites_no_other_file(tmp_path):
    with MembersBoard() as board:
        game = LiveGame(board, tmp_path)
        assert "left as it is" in log_in(game.file, "--cookies", game.file).stderr


def test_exported_cookies_go_on_working_in_runs_that_overlap(tmp_path):
    cookies = tmp_path / "cookies.txt"
    cookies.write_text(f"{FOREIGN}\n.127.0.0.1\tTRUE\t/\tFALSE\t0\tkey\tkey-0\n", "utf-8")
    with MembersBoard("phpbb3", chatter(50)) as board, ThreadPoolExecutor(4) as pool:
        threads = list(pool.map(read_thread, [board.url] * 6, [Access(delay=0, cookies=cookies)] * 6))
    assert {len(thread.posts) for thread in threads} == {50}
    foreign, ours = cookies.read_text("utf-8").splitlines()
    assert foreign == FOREIGN and ours.endswith(board.key)
