"""Settings, undo, and a game file that others change too."""

import tomllib

from hypothesis import given
from hypothesis import strategies as st

from support.desks import Visitor, filed
from support.plays import write_game
from wolftally.app.options import Options
from wolftally.data.gamefile.editing import edited
from wolftally.data.gamefile.keys import Key
from wolftally.data.gamefile.writing import toml_line
from wolftally.desk.server import Server
from wolftally.desk.session.folders import DeskFolders
from wolftally.desk.session.undo import FileChange, reversal, steps_between


def test_only_the_changed_settings_are_written(desk):
    before, form = desk.file.read_text("utf-8"), desk.form("settings", "settings")
    assert desk.do("settings", form)["said"] == "Nothing needed changing."
    typed = {"house.deadline": "23:30", "house.deadline:zone": "Europe/London", "house.ties": "none"}
    desk.do("settings", form | typed | {"house.abilities.hunt.chance": "75", "house.self_votes": ""})
    house = {"deadline": "23:30 Europe/London", "ties": "none", "self_votes": False}
    assert filed(desk)["day"]["4"]["house"] == house | {"abilities": {"hunt": {"chance": 0.75}}}
    assert desk.file.read_text("utf-8").startswith(before)


def test_a_bad_setting_names_its_field_and_saves_nothing(desk):
    before, form = desk.file.read_bytes(), desk.form("settings", "settings")
    for name, typed in (
        ("house.deadline", "teatime"),
        ("house.day_length", "two"),
        ("house.day_length", "0"),
        ("players", "Pike\nPike"),
        ("forum_timezone", "Narnia"),
        ("rules", "../other.toml"),
    ):
        assert desk.send("settings", form | {"title": "Mere", name: typed})["field"] == name
    assert desk.file.read_bytes() == before


def test_two_tabs_lose_no_edit(desk):
    form = desk.form("settings", "settings")
    desk.do("settings", form | {"title": "First tab"})
    desk.do("settings", form | {"house.ties": "none"})
    refused = desk.send("settings", form | {"title": "Second tab"})
    assert (refused["field"], refused["now"]) == ("title", "First tab")
    assert (filed(desk)["title"], filed(desk)["day"]["4"]["house"]) == ("First tab", {"ties": "none"})


def test_an_undo_keeps_later_changes_and_what_was_typed_by_hand(desk):
    undo = desk.do("players/mark", player="Yarrow", what="absent")["undo"]
    desk.do("players/mark", player="Hollyhock", what="absent")
    desk.file.write_text(f'title = "By hand"  # mine\n{desk.file.read_text("utf-8")}', "utf-8")
    redo = desk.do(undo)["redo"]
    desk.do(undo)  # from a second tab
    assert filed(desk)["day"]["3"]["absent"] == ["Hollyhock"]
    assert '"By hand"  # mine' in desk.file.read_text("utf-8")
    desk.do(redo)
    assert filed(desk)["day"]["3"]["absent"] == ["Yarrow", "Hollyhock"]


def test_an_undo_never_overwrites_a_later_value(desk):
    undo = desk.do("settings", desk.form("settings", "settings") | {"title": "One"})["undo"]
    desk.do("settings", desk.form("settings", "settings") | {"title": "Two"})
    assert "changed again" in desk.send(undo)["problem"]
    assert filed(desk)["title"] == "Two"


def test_a_change_can_be_undone_after_a_restart(desk, home):
    before = filed(desk)
    desk.do("day/3/deadline", desk.form("day", "deadline-form"), hours=1)
    again = Server(DeskFolders.under(home), Options(), 0).start()
    try:
        assert again.key != desk.server.key
        Visitor(again, desk.file).do("changes/0/undo")
    finally:
        again.close()
    assert filed(desk) == before


def test_a_broken_game_file_is_explained_until_it_is_mended(desk):
    good = desk.file.read_text("utf-8")
    desk.file.write_text(f"{good}\nsilenced = [", "utf-8")
    assert "Something is in the way" in desk.text("day")
    desk.file.write_text(f'{good}\nsilenced = ["Pyke"]', "utf-8")
    assert 'Did you mean "Pike"?' in desk.text("day")
    (remove,) = desk.page("day").xpath("//main//form/@action")
    desk.do(remove)
    assert "Yarrow is lynched" in desk.text("day")


values = st.integers(0, 2) | st.lists(st.sampled_from(["a", "b", {"post": 1}]), max_size=3)
tables = st.fixed_dictionaries(
    {}, optional={"x": values, "y": st.dictionaries(st.sampled_from("pq"), values)}
)


@given(tables, tables)
def test_an_undo_gives_back_any_earlier_file(before, after):
    text = "\n".join(toml_line(*each) for each in (after | {"z": 1}).items())
    change = FileChange("", None, tuple(steps_between(before, after)))
    undone = tomllib.loads(edited(text, reversal(change, after), Key("")))
    assert not list(steps_between(undone, before | {"z": 1}))


def test_an_undo_never_mixes_two_results_into_a_third(desk):
    desk.do("day/3/result", lynched=["Yarrow"])
    desk.agree("Change it", "day/3/result", lynched=["Yarrow", "Hollyhock"])
    assert "changed again" in desk.send("changes/0/undo")["problem"]
    assert filed(desk)["day"]["3"]["lynched"] == ["Yarrow", "Hollyhock"]


def test_a_new_rule_sets_settings_are_shown_before_the_desk_goes_on(desk):
    desk.game.notes.update(guesses=("The GM: Lamplighter.",))
    desk.file.write_text('thread = "pages"\nrules = "plurality"\ngm = ["Lamplighter"]\nplayers = ["Pike"]\n')
    form = desk.form("settings", "settings")
    assert "house.hammer" not in form
    assert "go" not in desk.do("settings", form | {"rules": "mafia"})
    form = desk.form("settings", "settings")
    assert form["house.hammer"] == "on"
    assert "/day" in desk.do("settings", form)["go"]


def test_a_change_to_any_power_is_secret(desk):
    form = desk.form("settings", "settings")
    ticked = {"house.brutal_at_random": "" if "house.brutal_at_random" in form else "on"}
    assert desk.do("settings", form | ticked)["secret"]


def test_a_ruling_replaces_one_that_was_typed_with_a_capital(server, example):
    example.write_text(f"{example.read_text('utf-8')}Rulings = [{{ post = 28, ignore = true }}]\n", "utf-8")
    desk = Visitor(server, example)
    desk.do("post/ruling", desk.form("post?number=28", "ruling-1"), vote="Pike")
    assert [(each["post"], each["vote"]) for each in filed(desk)["day"]["2"]["Rulings"]] == [(28, "Pike")]


def test_a_fault_in_the_background_is_shown_and_the_desk_goes_on_following(desk, monkeypatch):
    with monkeypatch.context() as broken:
        broken.setattr("wolftally.desk.session.page_intake.Watcher.collect", lambda *_: 1 / 0)
        desk.settle()
        assert "what you see may be old" in desk.text("day", "page")
    desk.settle()
    assert "what you see may be old" not in desk.text("day", "page")


def test_an_edit_to_a_rule_file_of_the_gms_own_is_noticed(server, tmp_path):
    (tmp_path / "base.toml").write_text('ties = "none"')
    (tmp_path / "own.toml").write_text('extends = "base.toml"')
    desk = Visitor(server, write_game(tmp_path, "day 1; Ada -> Gus; Bram -> Finn; night 1", "own.toml"))
    assert "Nobody is lynched" in desk.text("day", "count")
    (tmp_path / "base.toml").write_text('ties = "all"  # from now on')
    assert "Finn and Gus are lynched" in desk.text("day", "count")
