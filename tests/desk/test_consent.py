"""The desk asks before a click changes what the players have been told."""

import pytest

from support.desks import Visitor, filed
from support.past_nights import DAY_1, DAY_2, GAME, out, write_wolves
from support.plays import write_game
from wolftally import api


def test_the_desk_offers_a_late_message_to_the_next_night(server, tmp_path):
    desk = Visitor(server, write_wolves(tmp_path, DAY_1))
    pasted = {"sender": "Ada", "message": "hunt Finn"}
    desk.agree("It is for night 2", desk.read_message(1, pasted), pasted, all="yes")
    assert api.night(desk.file, 1).dead == ("Esme",) and "[night.2]" in desk.file.read_text()


def test_the_desk_keeps_what_was_posted_as_one_change(server, tmp_path):
    desk = Visitor(server, write_wolves(tmp_path, DAY_2))
    desk.agree("Change it, and keep what was posted", "night/1/order", by="Ada", use="hunt", on="Finn")
    assert out(desk.file) == {"Esme"} and "survived" in desk.file.read_text()
    desk.do("changes/0/undo")
    assert out(desk.file) == {"Esme"} and 'Finn" }' not in desk.file.read_text()


def test_an_undo_is_made_as_it_is_or_not_at_all(server, tmp_path):
    desk = Visitor(server, write_wolves(tmp_path, DAY_2))
    desk.agree("Change all of this", "night/1/order", by="Ada", use="hunt", on="Finn")
    desk.agree("Change it", "changes/0/undo")
    assert out(desk.file) == {"Esme"} and "survived" not in desk.file.read_text()


def test_an_answer_that_names_the_wolves_target_is_secret(server, tmp_path):
    desk = Visitor(server, write_wolves(tmp_path, f"{DAY_1}; Moth: There was no kill.<br><b>Day 2</b>"))
    (form,) = desk.page("day").xpath("//*[@id='questions']//form")
    assert desk.do(form.action, dict(form.form_values()), ruling=form.xpath(".//button/@value")[0])["secret"]


def test_a_late_order_in_place_of_a_standing_one_is_asked_about(server, tmp_path):
    desk = Visitor(server, write_wolves(tmp_path, DAY_1, GAME.replace("orders =", "standing =")))
    assert "consent" in desk.send("night/1/order", by="Bram", use="seer-scan", on="Ada")


def test_the_desk_asks_again_if_the_changes_are_not_those_that_were_shown(server, tmp_path):
    desk = Visitor(server, write_wolves(tmp_path, DAY_2))
    assert "consent" in desk.send("night/1/order?consent=change&shown=0", by="Ada", use="hunt", on="Finn")


def test_the_desk_changes_a_rule_from_today_and_overrides_a_later_days(server, tmp_path):
    toml = 'house.ties = "all"\nhouse.deadline = "none"\nday.3.house.ties = "first"'
    desk = Visitor(
        server, write_wolves(tmp_path, "day 1; Ada -> Esme; Bram -> Finn; day 2; Ada -> Bram", toml)
    )
    desk.do("settings", desk.form("settings", "settings") | {"house.ties": "none"})
    assert out(desk.file) == {"Esme", "Finn"} and "first" not in desk.file.read_text()
    assert desk.form("settings", "settings")["house.ties"] == "none"
    assert 'From this day on: ties = "none"' in desk.text("settings", "later-rules")


def test_the_desk_ends_a_standing_order_from_tonight(server, tmp_path):
    desk = Visitor(
        server, write_wolves(tmp_path, DAY_2, GAME.replace("orders =", "standing =").replace("Esme", "Finn"))
    )
    (form,) = desk.page("night").xpath("//form[contains(., 'End it') and contains(., 'seer scan')]")
    assert "Bram" in api.night(desk.file, 2).learned
    desk.do(form.action, dict(form.form_values()))
    assert [list(api.night(desk.file, number).learned) for number in (1, 2)] == [["Bram"], []]
    assert "seer scan on" not in desk.text("night", "orders")
    assert "is a standing order, and acts tonight" in desk.text("night/1", "orders")


def guarded_game(tmp_path, script, night, guard='{ by = "Cleo", use = "guard", on = "Ada" }'):
    toml = f"""roles = {{ Ada = "werewolf", Cleo = "guardian-angel" }}
    house.deadline = "none"
    night.{night}.orders = [{{ by = "Ada", use = "hunt", on = "Esme" }}, {guard}]"""
    return write_game(tmp_path, script, "akallabeth", toml)


@pytest.mark.parametrize(("script", "night"), [("Moth: Welcome", 0), ("day 1; Ada -> Gus", 1), (DAY_1, 1)])
def test_once_the_update_is_copied_any_order_may_be_for_the_next_night(server, tmp_path, script, night):
    desk = Visitor(server, guarded_game(tmp_path, script, night, guard=""))
    assert "hand over its page" not in desk.text("night")
    desk.do("copied", ids=desk.page("update").xpath("//@data-tick")[0])
    assert "hand over its page" in desk.text("night")
    desk.agree(f"It is for night {night + 1}", f"night/{night}/order", by="Cleo", use="guard", on="Dov")
    assert [len(filed(desk)["night"][str(number)]["orders"]) for number in (night, night + 1)] == [1, 1]


@pytest.mark.parametrize(("script", "night"), [("Moth: Welcome", 0), (DAY_1, 1)])
def test_on_an_old_copy_an_order_replaces_none_unasked_even_if_nobody_dies_of_it(
    server, tmp_path, script, night
):
    desk = Visitor(server, guarded_game(tmp_path, script, night))
    changes = desk.agree(f"Change night {night}", f"night/{night}/order", by="Cleo", use="guard", on="Dov")
    assert changes == [f"It would take the place of an earlier order for night {night}."]


def test_a_death_in_a_closed_day_says_what_it_does_to_the_lynch(server, tmp_path):
    toml = "day.1.deadline = 2025-05-02T09:00:00Z"
    script = "day 1; Ada Bram -> Gus; Cleo -> Finn"
    desk = Visitor(server, write_game(tmp_path, script, "winter-king", f"{toml}\nday.1.closes = 4"))
    changes = desk.agree("Change it", "players/mark", player="Ada", what="deaths")
    assert "Day 1 has closed" in changes[0]
    assert "On day 1, Finn and Gus would be lynched, where it was Gus." in changes


def test_a_day_order_after_the_update_is_copied_can_go_to_the_next_day(server, tmp_path):
    toml = (
        'roles = { Ada = "werewolf", Cleo = "plotter" }\nhouse.deadline = "none"\nnight.1.no_order = ["Ada"]'
    )
    desk = Visitor(server, write_game(tmp_path, "day 1; Ada -> Gus; night 1", "winter-king", toml))
    desk.do("copied", ids=desk.page("update").xpath("//@data-tick")[0])
    changes = desk.agree("It is for day 2", "night/1/order", by="Cleo", use="plotter", on="Finn")
    assert "On day 1, Finn and Gus would be lynched, where it was Gus." in changes
    assert api.count(desk.file, gm=True).lynched == ("Gus",) and filed(desk)["day"]["2"]["orders"]


@pytest.mark.parametrize(
    ("path", "fields"),
    [
        ("players/mark", {"player": "Finn", "what": "deaths"}),
        ("players/mark", {"player": "Finn", "what": "next-dead"}),
        ("players/substitute", {"out": "Finn", "in": "Teasel"}),
    ],
)
def test_an_old_copy_is_warned_of_after_the_days_close_too(server, game, path, fields):
    game.vote("Ada", "Bram"), game.announce("Night 1")
    assert "last saw the thread" in Visitor(server, game.file).send(path, fields)["consent"]
