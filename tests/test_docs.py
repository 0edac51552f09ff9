"""The docs' commands, game files and Python run as written, on the example game."""

import re
import shlex
import shutil
import tomllib
from pathlib import Path

import pytest
from click.testing import CliRunner

from support.board import Board
from wolftally import api
from wolftally.app.loading.game_files import game_from
from wolftally.app.loading.rule_books import load_rules
from wolftally.cli import main
from wolftally.data.game import DayFacts, GameFile
from wolftally.data.gamefile.keys import Key
from wolftally.data.gamefile.seating import seat_game
from wolftally.data.roster import Roster
from wolftally.data.ruleset import RuleSet

ROOT = Path(__file__).parents[1]
EXAMPLE = ROOT / "examples" / "harrowmere" / "game.toml"
PAGES = {page: page.read_text("utf-8") for page in (ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md")))}
URL = "https://forum.example/threads/harrowmere.318/"


def blocks(page, kind):
    return re.findall(rf"^```{kind}\n(.*?)^```", PAGES[page], re.M | re.S)


def pages_with(kind):
    return pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, kind)], ids=lambda page: page.name)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    shutil.copytree(EXAMPLE.parent, tmp_path, dirs_exist_ok=True)
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pages_with("sh")
def test_commands(page, folder):
    script = "".join(blocks(page, "sh"))
    with Board() as board:
        for post in api.read_posts("pages"):
            board.add(post.author, post.html, post.time)
        for name in ("game.toml", "other-game.toml") if "wolftally poll" in script else ():
            Path(name).write_text(EXAMPLE.read_text("utf-8").replace('"pages"', f'"{board.url}"'), "utf-8")
        for line in re.findall(r"^wolftally (.*)", script.replace(URL, board.url), re.M):
            arguments = shlex.split(line, comments=True)
            if any(option.name == "delay" for option in main.commands[arguments[0]].params):
                arguments += ["--delay", "0"]
            result = CliRunner().invoke(main, arguments, catch_exceptions=False)
            assert result.exit_code in (0, 3), f"{line}: {result.stderr}"


@pages_with("toml")
def test_game_files(page):
    """A block that lists players is a whole game file. Any other is a part of Harrowmere's."""
    for table in map(tomllib.loads, blocks(page, "toml")):
        rest = {} if "players" in table else tomllib.loads(EXAMPLE.read_text("utf-8"))
        game = game_from(rest | table, EXAMPLE)
        assert seat_game(game, Roster(game, []), {}).players


@pages_with("toml rules")
def test_rule_sets(page, folder):
    for block in blocks(page, "toml rules"):
        (folder / "ours.toml").write_text(block, "utf-8")
        assert load_rules("ours.toml", {}, folder, Key("")).title == tomllib.loads(block)["title"]


@pages_with("python")
def test_python(page, folder, capsys):
    for block in blocks(page, "python"):
        exec(block, {})
        assert capsys.readouterr().out


def test_the_readme_shows_a_true_tally():
    (shown,) = blocks(ROOT / "README.md", "text")
    assert shown == api.render(api.count(EXAMPLE, day=1))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", PAGES[page]):
        target = (page.parent / path).resolve() if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", PAGES[target], re.M)
            assert anchor in [re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in headings]


def test_every_command_key_and_setting_is_documented():
    manual = "".join(PAGES.values())
    keys = (*GameFile.__struct_fields__, *DayFacts.__struct_fields__, *RuleSet.__struct_fields__)
    options = {flag for command in main.commands.values() for p in command.params for flag in p.opts[:1]}
    missing = [
        name for name in {*main.commands, *keys} - {"name"} if not re.search(rf"[`\[]{name}\b", manual)
    ]
    assert not missing + [flag for flag in options if flag.startswith("-") and flag not in manual]
