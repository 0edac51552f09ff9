"""The command and the Python interface, end to end."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner
from plays import write_game

from wolftally import api
from wolftally.cli import main

EXAMPLE = Path(__file__).parents[1] / "examples" / "harrowmere" / "game.toml"


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def test_the_example_game():
    one, two, three = api.count_days(EXAMPLE)
    assert [day.lynched for day in (one, two, three)] == [("Dunlin",), ("Pike",), ("Yarrow",)]
    assert {"late", "edited"} <= {flag.kind for flag in one.flags}
    assert (two.totals["Pike"], two.autolynched) == (4, ("Wicket",))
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
    days = json.loads(run("explain", EXAMPLE, "--player", "wicket", "--format", "json").stdout)["days"]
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
