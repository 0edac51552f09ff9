"""Edits keep the GM's file as he wrote it, and are made whole or not at all."""

import os
import tomllib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.plays import write_game
from wolftally import api
from wolftally.api import Edit, GameFileError, Options
from wolftally.app.game import OpenGame
from wolftally.data.gamefile.editing import edit_file, edited
from wolftally.data.gamefile.keys import Key
from wolftally.data.gamefile.writing import toml_line
from wolftally.data.storage.files import write_new, write_whole

SCRIPT = "day 1; Ada -> Bram; Cleo* -> Dov; Dov -> Bram; Esme -> Dov; Finn -> Dov; night 1"
IGNORE = Edit("add", ("day", 1, "rulings"), {"post": 3, "ignore": True})
LAYOUTS = [
    "",
    "# mine\n[day.1]\n# why\nabsent = ['Gus']  # ill\n\n[house]\nties = 'none'",
    "[day.2]\n[house]\nties = 'none'\n[day.1]\nrulings = [\n  { post = 2, unvote = true }, # no\n]\n",
    "day.1.absent = ['Gus']\nseed = 'x'\n",
    "day = { 1 = { absent = ['Gus'] } }\n",
    "[Day.1]\nRulings = { post = 2, unvote = true }\n",
    "[[day.1.rulings]]\npost = 2\nunvote = true\n",
]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_ruling_goes_into_any_layout_and_comments_stay(tmp_path, layout):
    game = write_game(tmp_path, SCRIPT, toml=layout)
    api.edit(game, IGNORE, Edit("set", ("title",), "Heath"), Edit("add", ("day", 3, "dead"), "Gus"))
    assert "Cleo" not in api.count(game).votes
    text = game.read_text("utf-8")
    assert all(f"# {comment}" in text for comment in ("mine", "why", "ill", "no") if f"# {comment}" in layout)
    assert tomllib.loads(text)["title"] == "Heath"
    api.edit(game, Edit("remove", IGNORE.path, IGNORE.value), Edit("remove", ("title",)))
    assert api.count(game).votes["Cleo"] == "Dov" and "Heath" not in game.read_text("utf-8")


def test_players_whose_names_differ_in_a_dash_keep_their_own_lines():
    edits = [Edit("set", ("roles", "Ash_1"), ["seer"]), Edit("set", ("roles", "ash-1"), ["priest"])]
    text = edited('[Roles]\nAsh-1 = ["wolf"]\n', edits, Key(""))
    assert tomllib.loads(text) == {"Roles": {"Ash-1": ["priest"], "Ash_1": ["seer"]}}


def test_a_file_from_windows_stays_as_it_was_saved(tmp_path):
    game = write_game(tmp_path, SCRIPT)
    game.write_bytes(before := b"\xef\xbb\xbf" + game.read_bytes().replace(b"\n", b"\r\n"))
    api.edit(game, IGNORE)
    assert (after := game.read_bytes()).startswith(before) and after.count(b"\n") == after.count(b"\r\n")


@given(st.text(st.characters(codec="utf-8"), min_size=1), st.text(st.characters(codec="utf-8")))
def test_any_name_reads_back(name, alias):
    assert tomllib.loads(toml_line(name, [{"vote": alias}])) == {name: [{"vote": alias}]}
    text = edited("seed = 'x'", [Edit("add", ("day", 1, "dead"), name)], Key(""))
    assert tomllib.loads(text)["day"]["1"]["dead"] == [name]


def test_an_edit_that_would_stop_the_count_is_refused_with_its_key(tmp_path):
    game = write_game(tmp_path, SCRIPT)
    before = game.read_bytes()
    with pytest.raises(GameFileError) as refusal:
        api.edit(game, IGNORE, Edit("add", ("day", 1, "absent"), "Guss"))
    assert refusal.value.key == "day.1.absent" and 'Did you mean "Gus"' in refusal.value.problem
    assert game.read_bytes() == before


def test_a_change_made_in_an_editor_is_kept(tmp_path):
    path = write_game(tmp_path, SCRIPT)
    game = OpenGame(str(path), Options())
    game.count()
    path.write_text(path.read_text("utf-8") + "title = 'Mine'\n", "utf-8")
    with pytest.raises(GameFileError, match="changed meanwhile"):
        game.edit(Edit("set", ("title",), "Other"))
    game.edit(IGNORE)
    assert "Mine" in path.read_text("utf-8") and "Cleo" not in game.count().votes


def test_a_save_during_the_edit_wins(tmp_path):
    path = write_game(tmp_path, SCRIPT)
    with pytest.raises(GameFileError, match="in an editor"):
        edit_file(path, [IGNORE], None, lambda table: path.write_text("seed = 'mine'", "utf-8"))
    assert path.read_text("utf-8") == "seed = 'mine'"


def test_each_option_of_a_doubt_can_be_applied_whatever_the_names(tmp_path):
    players = 'players = ["Ada", "Bram", "Cleo", "Dov", "Esme", "Finn", "Gus \\"G\\" Grey"]'
    (doubt,) = api.count(write_game(tmp_path, SCRIPT, toml=players)).doubts
    for option in doubt.options:
        assert tomllib.loads(f"r = {option.ruling}")["r"] == option.edit.value
        api.edit(game := write_game(tmp_path, SCRIPT, toml=players), option.edit)
        assert api.count(game).votes.get("Cleo") == option.target


def test_a_failed_write_leaves_the_old_file_and_no_other(tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    (old := tmp_path / "report.html").write_bytes(b"old")
    monkeypatch.setattr(os, "fsync", full)
    for write, path in (write_whole, old), (write_new, tmp_path / "game.toml"):
        with pytest.raises(OSError, match=path.name):
            write(path, b"new")
    assert old.read_bytes() == b"old" and list(tmp_path.iterdir()) == [old]
