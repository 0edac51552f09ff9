"""The command and the Python interface, end to end."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from support.plays import write_game
from wolftally import api
from wolftally.cli import main

EXAMPLE = Path(__file__).parents[1] / "examples" / "harrowmere" / "game.toml"


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def test_the_example_game():
    one, two, three = api.count_days(EXAMPLE)
    assert [day.lynched for day in (one, two, three)] == [("Dunlin",), ("Pike",), ("Yarrow",)]
    assert {"late", "edited"} <= {flag.kind for flag in one.flags}
    assert (two.totals["Pike"], two.autolynched) == (3, ("Wicket",))
    assert {one.status, two.status, three.status} == {"final"}


def test_posts_read_back_to_the_same_count(tmp_path):
    (tmp_path / "posts.jsonl").write_bytes(run("posts", EXAMPLE.with_name("pages")).stdout_bytes)
    (tmp_path / "game.toml").write_text(
        EXAMPLE.read_text("utf-8").replace('"pages"', '"posts.jsonl"'), "utf-8"
    )
    assert api.count(tmp_path / "game.toml", day=2).attempts == api.count(EXAMPLE, day=2).attempts


@pytest.mark.parametrize(
    ("options", "status"),
    [
        ([], 3),
        (["--at", "2"], 0),
        (["--at", "2025-05-02T08:01:30Z"], 0),
        (["--day", "5"], 1),
        (["--at", "noon"], 2),
    ],
)
def test_exit_statuses(tmp_path, options, status):
    game = write_game(tmp_path, "day 1; Ada -> Bram; Cleo -> Dov; night 1")
    result = run("count", game, "--format", "json", *options)
    assert result.exit_code == status
    assert bool(result.stdout) == (status in (0, 3))


def test_a_missing_file_is_a_plain_error(tmp_path):
    result = run("count", tmp_path / "none.toml")
    assert (result.exit_code, result.stdout) == (1, "")
    assert "none.toml" in result.stderr


@pytest.mark.parametrize("typed", ["game", "gmae.toml", "."])
def test_a_slip_in_the_name_points_to_the_game_file(tmp_path, monkeypatch, typed):
    (tmp_path / "game.toml").touch()
    monkeypatch.chdir(tmp_path)
    result = run("count", typed)
    assert result.exit_code == 1
    assert '"game.toml"?' in result.stderr


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        (["count", EXAMPLE, "--day", "one"], 2, "not a whole number"),
        (["count", EXAMPLE, "--delay", "nan"], 2, "from 0 to 3,600"),
        (["count", EXAMPLE, "--game", "other"], 1, "from an archive"),
        (["count", EXAMPLE, "-o", "tally.toml"], 2, ".csv"),
        (["count", "no-such-pages", "--rules", "akalabeth"], 1, '"akallabeth"'),
        (["report", EXAMPLE, "-o", "no-such-folder/game.html"], 1, "Cannot use no-such-folder"),
    ],
)
def test_a_wrong_option_is_explained(arguments, status, words):
    result = run(*arguments)
    assert (result.exit_code, result.stdout) == (status, "")
    assert words in result.stderr


def test_a_tally_file_takes_its_format_from_its_name_and_opens_in_excel(tmp_path):
    assert run("count", EXAMPLE, "-o", tmp_path / "tally.csv").stdout == ""
    printed = run("count", EXAMPLE, "--format", "csv").stdout
    assert (tmp_path / "tally.csv").read_bytes() == printed.encode("utf-8-sig")


def test_a_result_never_replaces_what_it_was_read_from(tmp_path):
    game = write_game(tmp_path, "day 1; Ada -> Bram").rename(tmp_path / "game.toml.txt")
    before = game.read_bytes()
    assert run("count", game, "-o", game).exit_code == 1
    assert game.read_bytes() == before


def test_a_report_is_kept_out_of_the_saved_pages(tmp_path):
    pages = shutil.copytree(EXAMPLE.with_name("pages"), tmp_path / "pages")
    assert "another folder" in run("report", pages, "-o", pages / "game.html").stderr
    assert run("count", pages).stdout.startswith("Day 3")


def test_posts_of_a_game_file_are_those_of_its_thread():
    assert api.read_posts(EXAMPLE) == api.read_posts(EXAMPLE.with_name("pages"))


def test_a_run_with_no_console_writes_its_file(tmp_path):
    code = "import sys; sys.stdout = sys.stderr = None; from wolftally.cli import main; main()"
    game = shutil.copytree(EXAMPLE.parent, tmp_path / "copy") / EXAMPLE.name
    subprocess.run([sys.executable, "-c", code, "count", game, "-o", tmp_path / "tally.txt"], check=True)
    assert "Yarrow is lynched" in (tmp_path / "tally.txt").read_text("utf-8")


def test_a_missing_seed_does_not_show_in_the_public_count(tmp_path):
    game = write_game(
        tmp_path, "day 1; Ada -> Bram", "tf2", 'day.1.orders = [{by="Gus", use="degreaser", on="Ada"}]'
    )
    public = run("count", game)
    assert (public.exit_code, public.stderr) == (0, "")
    assert "seed" in run("count", game, "--gm").stderr


def test_explain_gives_sums_and_keeps_secrets():
    assert (
        "Pike: 4 = 2 for Hollyhock (1 +1 alderman) + 1 for"
        in run("explain", EXAMPLE, "--day", 2, "--gm").stdout
    )
    assert "alderman" not in run("explain", EXAMPLE, "--day", 2).stdout


def test_explain_a_player_or_a_post():
    days = json.loads(run("explain", EXAMPLE, "--player", "wick", "--format", "json").stdout)["days"]
    assert [attempt["fate"] for day in days for attempt in day["attempts"]] == ["late"]
    assert "Replaced in #17" in run("explain", EXAMPLE, "--post", 7).stdout
    assert "No vote attempts" in run("explain", EXAMPLE, "--post", 14).stdout


def test_the_announcement_alone_names_no_role():
    game = EXAMPLE.parents[1] / "akallabeth" / "game.toml"
    assert "werewolf" in run("night", game, "--night", 1).stdout
    assert run("night", game, "--night", 1, "--announcement").stdout.splitlines() == [
        "There was no kill during the night.",
        "Zinnia was found wounded, and can't vote today.",
    ]


def test_rules():
    assert "winter-king" in run("rules").stdout
    assert 'deadline = "20:00 GMT"' in run("rules", "winter-king").stdout
    assert "winter-king" in run("rules", "winterking").stderr


def test_every_command_has_help():
    for name, command in main.commands.items():
        assert command.help, name
        assert run(name, "--help").exit_code == 0


def test_shell_completion():
    env = {"_WOLFTALLY_COMPLETE": "bash_complete", "COMP_WORDS": "wolftally co", "COMP_CWORD": "1"}
    assert "count" in CliRunner().invoke(main, env=env, prog_name="wolftally").stdout


def test_a_count_from_json_lines_loads_no_heavy_library(tmp_path):
    game = write_game(tmp_path, "day 1; Ada -> Bram")
    code = "import sys; from wolftally.cli import main; main(standalone_mode=False); print(*sys.modules)"
    done = subprocess.run(
        [sys.executable, "-c", code, "count", game], capture_output=True, text=True, check=True
    )
    assert not {"requests", "bs4", "dateparser", "rich", "jinja2", "sqlite_utils"} & set(done.stdout.split())


@pytest.mark.skipif(os.name != "posix", reason="Windows has no such permissions")
def test_files_with_secrets_are_for_their_owner_alone(tmp_path):
    game = write_game(tmp_path, "day 1; Ada -> Bram", "mafia", 'roles.Ada = ["mafia"]')
    commands = {
        "gm.txt": ["count", game, "--gm", "-o"],
        "gm.html": ["report", game, "--gm", "-o"],
        "secret.db": ["archive", game, "--secrets", "--db"],
        "draft.toml": ["init", tmp_path / "posts.jsonl", "-o"],
        "public.txt": ["count", game, "-o"],
    }
    for name, words in commands.items():
        run(*words, tmp_path / name)
    run("order", game, "Ada", "kill Cleo", "--yes")
    (tmp_path / "usual").touch()
    modes = {path.name: path.stat().st_mode & 0o777 for path in tmp_path.iterdir()}
    assert modes["public.txt"] == modes["usual"]
    assert {modes[name] for name in (*commands.keys() - {"public.txt"}, game.name)} == {0o600}
