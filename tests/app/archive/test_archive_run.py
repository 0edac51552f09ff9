"""Archiving a list of addresses or a folder of games, and going on after an interruption."""

import shutil
import sqlite3
from contextlib import ExitStack, closing
from datetime import UTC, datetime, timedelta

import pytest

from support.archives import SCRIPT
from support.board import Board
from support.forums import Said
from support.paths import EXAMPLES, SUPPORT
from support.plays import posts_from
from wolftally.app.archive import archiving
from wolftally.app.archive.game_lists import list_games
from wolftally.app.archive.run import run_archive
from wolftally.app.options import Options
from wolftally.data.storage.archive.queries import read_stats
from wolftally.reports.document import render

SETTLED = "day 1; Ada Bram Dov -> Cleo; Cleo -> Ada; night 1"


def told(shelf, *sources, **how):
    """The lines of a run: results, notes and errors together."""
    lines = []
    for each in run_archive(map(str, sources), shelf.db, Options(delay=0), **how):
        lines += [*render(each.summary, "text").splitlines(), *each.notes, *each.errors]
    return lines


def verbs(lines):
    return [line.split()[1] for line in lines if line.startswith("[")]


def listed(source):
    return [game.source for game in list_games([str(source)])]


@pytest.fixture
def boards():
    """Three forums with a game each, which ended long ago."""
    with ExitStack() as stack:
        made = []
        for nth, name in enumerate(("Cleo", "Esme", "Finn"), 1):
            posts = posts_from(SETTLED.replace("Cleo", name))
            said = [Said(100 * nth + post.number, post.author, post.html, post.time) for post in posts]
            made.append(stack.enter_context(Board(posts=said, per_page=4)))
        yield made


@pytest.fixture
def threads(shelf, boards):
    path = shelf.root / "threads.txt"
    path.write_text("\n".join(board.url for board in boards), "utf-8")
    return path


def test_a_list_is_read_as_people_type_it(tmp_path):
    (tmp_path / "old game.jsonl").touch()
    text = (
        "\ufeff# 2019\r\n\r\n  https://forum.example/viewtopic.php?t=1  \r\n"
        "Mafia II = HTTPS://forum.example/t/2, a classic (https://forum.example/t/3).\r\n"
        '[url=https://forum.example/t/4]IV[/url]\r\nhttps://forum.example/t/4\r\n"old game.jsonl"\r\n'
    )
    (tmp_path / "list.TXT").write_bytes(text.encode())
    assert listed(tmp_path / "list.TXT") == [
        *("https://forum.example/viewtopic.php?t=1", "HTTPS://forum.example/t/2"),
        *("https://forum.example/t/3", "https://forum.example/t/4", str(tmp_path / "old game.jsonl")),
    ]


def test_a_game_file_saved_as_txt_is_no_list(shelf):
    game = shelf.game(SETTLED, toml="# See https://forum.example/t/1").rename(
        shelf.root / "heath/game.toml.txt"
    )
    assert told(shelf, game) == ["Archived heath: 1 day, 6 posts, 4 vote attempts."]


@pytest.mark.parametrize("text", ["", "# to do", "milk\neggs"])
def test_a_text_file_that_is_neither_says_so(shelf, text):
    (shelf.root / "notes.txt").write_text(text, "utf-8")
    (line,) = told(shelf, shelf.root / "notes.txt")
    assert "neither a list of threads nor a game file" in line


def test_a_line_that_names_nothing_fails_alone(shelf):
    shelf.game(SETTLED)
    (shelf.root / "list.txt").write_text("forum.example/t/1\nheath", "utf-8")
    lines = told(shelf, shelf.root / "list.txt")
    assert "Line 1 of" in lines[0] and "Start an address with https://" in lines[0]
    assert "2 games: 1 archived, 1 failed." in lines


def test_a_folder_gives_each_game_once(shelf):
    root, pages = shelf.root, EXAMPLES / "harrowmere" / "pages"
    shelf.game().with_name("house.toml").write_text('ties = "all"', "utf-8")
    shelf.game(folder="bare").unlink()
    shutil.copytree(pages.parent, root / "2026" / "harrowmere")
    shutil.copytree(pages, root / "saved")
    (root / "saved" / "page-1_files").mkdir()
    for junk in ("saved/page-1_files/frame.html", "heath/old-report.html", "bare/notes.json", "read me.txt"):
        (root / junk).write_text("{}", "utf-8")
    (root / "heath" / "loop").symlink_to(root)
    expected = ("2026/harrowmere/game.toml", "bare/posts.jsonl", "heath/game.toml", "saved")
    assert listed(root) == [str(root / name) for name in expected]
    assert [game.found for game in list_games([str(root / "saved")])] == [False]


def test_each_game_gets_one_line_and_those_in_doubt_are_named(shelf):
    shelf.game(SETTLED, folder="a").unlink()
    shelf.game(SCRIPT, toml='house.ties = "gm"', folder="b")
    assert told(shelf, shelf.root)[:5] == [
        "[1/2] Archived a: 1 day, 6 posts, 4 vote attempts.",
        "[2/2] Archived b: 2 days, 14 posts, 10 vote attempts. "
        "Needs a look: a ruling is needed on day 1; day 2 has no result.",
        "",
        "2 games: 2 archived.",
        "Need a look: b",
    ]
    assert "Need a look: b" in told(shelf, shelf.root)


def test_a_long_run_still_warns_of_secrets(shelf):
    shelf.game(SETTLED, "akallabeth", 'seed = "quince"')
    assert "Secrets left out, until finished = true is set: heath" in told(shelf, shelf.root)
    assert "it is unfinished, and its secrets are stored" in told(shelf, shelf.root, secrets=True)[0]


def test_an_interrupted_run_goes_on_where_it_stopped(shelf, boards, threads, monkeypatch):
    save = archiving.save_visit

    def interrupt(db, visit):
        if visit.game_id == 2:
            raise KeyboardInterrupt
        save(db, visit)

    with monkeypatch.context() as patch:
        patch.setattr(archiving, "save_visit", interrupt)
        assert "with 2 games to go. Run the same command" in told(shelf, threads)[-1]
    assert shelf.sizes("games") == [1]
    asked = len(boards[0].requests)
    assert verbs(told(shelf, threads)) == ["Skipped", "Archived", "Archived"]
    assert len(boards[0].requests) == asked
    assert verbs(told(shelf, threads, again=True)) == ["Updated"] * 3


def test_only_a_failed_thread_is_tried_again_and_no_password_is_shown(shelf, boards, threads):
    threads.write_text(threads.read_text("utf-8").replace("//", "//moth:lamp-oil@"), "utf-8")
    boards[1].fail(status=404)
    lines = told(shelf, threads)
    assert f"Failed: {boards[1].url}" in lines and "lamp-oil" not in "".join(lines)
    boards[1].mend()
    assert verbs(told(shelf, threads)) == ["Skipped", "Archived", "Skipped"]


def test_a_thread_that_may_have_grown_is_read_again_on_a_later_day(shelf, boards, threads):
    now = datetime.now(UTC).replace(microsecond=0)
    boards[0].add("Ada", "Good game.", now - timedelta(days=5))
    told(shelf, threads)
    assert verbs(told(shelf, threads)) == ["Skipped"] * 3
    with closing(sqlite3.connect(shelf.db)) as db, db:
        db.execute("UPDATE sources SET read_at = ?", [(now - timedelta(days=2)).isoformat()])
    assert verbs(told(shelf, threads)) == ["Updated", "Skipped", "Skipped"]


@pytest.mark.parametrize("name", ["game.toml", "posts.jsonl", "own.toml"])
def test_a_game_whose_files_have_changed_is_read_again(shelf, name):
    game = shelf.game(SETTLED, "own.toml")
    game.with_name("own.toml").write_text('ties = "all"\n', "utf-8")
    assert [verbs(told(shelf, shelf.root)) for _ in range(2)] == [["Archived"], ["Skipped"]]
    with game.with_name(name).open("a", encoding="utf-8") as file:
        file.write("self_votes = false" if name == "own.toml" else "\n")
    assert verbs(told(shelf, shelf.root)) == ["Updated"]


def test_a_ruling_clears_the_doubt_for_the_games_other_sources(shelf):
    game = shelf.game("day 1; Ada -> Bram; Bram -> Ada; night 1", toml='day.1.lynched = ["Ada"]')
    (shelf.root / "list.txt").write_text("heath/posts.jsonl", "utf-8")
    told(shelf, shelf.root / "list.txt")
    assert shelf.rows("SELECT concerns FROM sources") == [('["a ruling is needed on day 1"]',)]
    told(shelf, game)
    assert "a ruling is needed" not in told(shelf, shelf.root / "list.txt")[0]


def test_format_1_is_read_as_it_is_and_upgraded_whole_by_the_next_game(shelf):
    with closing(sqlite3.connect(shelf.db)) as db:
        db.executescript((SUPPORT / "archive_format_1.sql").read_text("utf-8"))
    old, posts = shelf.db.read_bytes(), shelf.rows("SELECT * FROM posts")
    assert len(read_stats(shelf.db, None, None).games) == 2 and shelf.db.read_bytes() == old
    told(shelf, shelf.game())
    assert (shelf.rows("PRAGMA user_version"), shelf.sizes("games", "sources")) == ([(3,)], [3, 1])
    assert shelf.rows("SELECT * FROM posts WHERE game_id < 3") == [(*post, None) for post in posts]
