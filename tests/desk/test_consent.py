"""The desk asks before a click changes what the players have been told."""

from support.desks import Visitor
from support.past_nights import DAY_1, DAY_2, GAME, out, write_wolves
from wolftally import api


def test_the_desk_offers_a_late_message_to_the_next_night(server, tmp_path):
    desk = Visitor(server, write_wolves(tmp_path, DAY_1))
    desk.agree("It is for night 2", "night/1/confirm", sender="Ada", message="hunt Finn", all="yes")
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
