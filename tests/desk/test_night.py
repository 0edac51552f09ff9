"""Roles, orders and the update, on the example as it stands at the end of day 2."""

import shutil

import pytest
import tomlkit

from support.desks import Visitor, filed
from support.paths import EXAMPLES
from wolftally import api


@pytest.fixture
def desk(server, example):
    desk = Visitor(server, example)
    desk.do("post/ruling", desk.form("post?number=28", "ruling-1"), vote="Pike")
    desk.do("post/ruling", desk.form("post?number=31", "ruling-1"), about="tally")
    return desk


def offered(desk, title):
    """Return who sends the orders on a line of the roll call, and the targets that it offers."""
    form = desk.line(title).find(".//form[@class='choosing']")
    return form.fields["by"], [
        value.partition(" ")[2] for value in form.inputs["choice"].value_options if value
    ]


def test_orders_are_picked_from_what_each_player_may_do(desk):
    living = ["Captain Quince", "EmberFox42", "Hollyhock", "Old Mother Rye", "SaltMarshHare"]
    assert offered(desk, "Yarrow") == ("Yarrow", living)
    desk.do("night/1/order", by="Old Mother Rye", use="guard", on="Hollyhock")
    assert "Hollyhock" not in offered(desk, "Old Mother Rye")[1]


def test_the_update_waits_for_the_hunt(desk):
    assert desk.line("Yarrow").get("class") == "waiting"
    assert not desk.page("update").xpath("//*[@data-copy]")
    desk.choose("Yarrow", "pass")
    assert desk.line("Yarrow").get("class") == "passed"
    assert "There was no kill" in desk.page("update").get_element_by_id("copy-update").get("data-copy")


def test_a_new_order_replaces_the_old_and_an_undo_brings_that_back(desk):
    desk.do("night/2/order", by="Yarrow", use="hunt", on="Hollyhock")
    undo = desk.do("night/2/order", by="Yarrow", use="hunt", on="Captain Quince")["undo"]
    assert filed(desk)["night"]["2"]["orders"] == [{"by": "Yarrow", "use": "hunt", "on": "Captain Quince"}]
    desk.do(undo)
    assert api.night(desk.file, 2).dead == ("Hollyhock",)
    desk.do("night/2/withdraw", order="Yarrow: hunt on Hollyhock")
    assert api.night(desk.file, 2).dead == ()


def test_each_private_message_is_its_own_players(desk):
    desk.do("night/2/order", by="EmberFox42", use="seer-scan", on="Yarrow")
    (button,) = desk.page("night").xpath("//*[@id='messages']//*[@data-copy]")
    (message,) = api.night(desk.file, 2).messages
    assert (button.get("data-to"), button.get("data-copy")) == ("EmberFox42", message.text)


def test_a_refused_message_comes_with_a_reply_and_cant_be_recorded(desk):
    pasted = {"sender": "Yarrow", "message": "eat Dunlin"}
    result = desk.do("night/2/message", pasted)["result"]
    assert "To Yarrow:" in result
    assert "Record it" not in result
    assert "problem" in desk.send("night/2/confirm", pasted, order="Yarrow: hunt on Dunlin")


def test_a_pasted_order_says_what_it_replaces_and_a_standing_one_is_filed_as_such(desk):
    desk.do("night/2/order", by="Yarrow", use="hunt", on="Hollyhock")
    pasted = {"sender": "Yarrow", "message": "Eat Hollyhock. No, make it SaltMarshHare."}
    assert "It replaces <b>Yarrow: hunt on Hollyhock</b>" in desk.do("night/2/message", pasted)["result"]
    desk.do(desk.read_message(2, pasted), pasted, order="Yarrow: hunt on SaltMarshHare")
    assert [order["on"] for order in filed(desk)["night"]["2"]["orders"]] == ["SaltMarshHare"]
    pasted = {"sender": "Yarrow", "message": "Eat Hollyhock every night"}
    desk.do(desk.read_message(2, pasted), pasted, order="Yarrow: hunt on Hollyhock, every night")
    assert filed(desk)["night"]["2"]["standing"] == [{"by": "Yarrow", "use": "hunt", "on": "Hollyhock"}]
    assert api.night(desk.file, 2).dead == ("Hollyhock",)


def test_a_pasted_order_replaces_no_order_that_came_after_it_was_read(desk):
    pasted = {"sender": "Yarrow", "message": "Eat SaltMarshHare"}
    record = desk.read_message(2, pasted)
    desk.do("night/2/order", by="Yarrow", use="hunt", on="Hollyhock")
    assert "has come in" in desk.send(record, pasted, all="yes")["problem"]
    assert api.night(desk.file, 2).dead == ("Hollyhock",)


def test_an_unknown_target_is_named_beside_its_field(desk):
    answer = desk.send("night/2/order", by="Yarrow", use="hunt", on="Holyhock")
    assert answer["field"] == "on"
    assert 'Did you mean "Hollyhock"?' in answer["problem"]


def test_a_role_is_changed_by_hand_unless_it_contradicts_itself(desk):
    form = desk.form("roles/1", "hand-form")
    name = "roles.Captain Quince"
    assert desk.send("roles/1", form | {name: ["werewolf", "seer"]})["field"] == name
    desk.do("roles/1", form | {name: ["werewolf", "brutal"], "packs": "North"})
    assert filed(desk)["roles"]["Captain Quince"] == ["werewolf", "brutal"]
    assert filed(desk)["packs"] == {"North": ["Captain Quince"]}


def test_a_deal_can_be_taken_back_until_the_game_begins(server, game):
    game.board.posts[0].html = "Welcome."
    game.write(rules="mafia")
    desk = Visitor(server, game.file)
    form = desk.form("roles", "setup-form")
    assert desk.send("roles/deal", form | {"setup.mafia": "two"})["field"] == "setup.mafia"
    desk.do("roles/deal", form | {"setup.mafia": "2"})
    dealt = filed(desk)
    assert list(dealt["roles"].values()).count(["mafia"]) == 2
    undo = desk.do("roles/take-back")["undo"]
    assert "roles" not in filed(desk)
    assert filed(desk)["seed"] != dealt["seed"]
    desk.do(undo)
    assert filed(desk) == dealt
    game.announce("Day 1")
    desk.do("thread/check")
    desk.settle()
    assert "has begun" in desk.send("roles/take-back")["problem"]


@pytest.mark.parametrize("book", ["akallabeth", "negoksa", "tf2", "winter-king"])
def test_every_book_shows_and_takes_the_orders_that_it_offers(server, tmp_path, book):
    """The example is cut back to its first day, when most powers are still there."""
    file = shutil.copytree(EXAMPLES / book, tmp_path / book) / "game.toml"
    desk = Visitor(server, file)
    for path in ("day", "night", "night/1", "update", "roles", "roles/0", "players", "settings", "thread"):
        assert "Something is in the way" not in desk.page(path).text_content(), path
    posts, last = file.with_name("posts.jsonl"), api.count(file, day=1).through_post
    posts.write_text("".join(posts.read_text("utf-8").splitlines(keepends=True)[:last]), "utf-8")
    kept = {key: value for key, value in filed(desk).items() if key not in ("day", "night", "subs")}
    file.write_text(tomlkit.dumps(kept), "utf-8")
    desk.settle()
    forms = desk.page("night").find_class("choosing")
    assert forms
    for form in forms[:3]:
        choice, by = form.inputs["choice"].value_options[1], form.xpath(".//*[@name='by']//@value")[-1]
        fields = dict(form.form_values(), choice=choice, by=by, post=last, named="tavern")
        undo = desk.insist(form.action, fields)["undo"]
        assert desk.page("night").find_class("stands"), fields
        desk.insist(undo)


def test_the_nights_result_has_the_deaths_that_the_gm_recorded(desk):
    desk.do("night/2/order", by="Yarrow", use="hunt", on="Hollyhock")
    desk.do("players/mark", player="Captain Quince", what="next-dead")
    assert "Captain Quince and Hollyhock die." in desk.text("night", "result")
    desk.do("players/mark", player="Hollyhock", what="next-revived")
    assert "Captain Quince dies." in desk.text("night", "result")


def test_a_refusal_gives_no_advice_on_what_to_type(desk):
    desk.file.write_text(desk.file.read_text("utf-8").partition("[roles]")[0], "utf-8")
    assert desk.send("roles/deal")["problem"] == "There is nothing to deal."


def test_a_game_that_has_begun_asks_for_its_roles_and_folds_the_deal_away(desk):
    desk.file.write_text(desk.file.read_text("utf-8").partition("[roles]")[0], "utf-8")
    assert "which roles you gave out" in desk.text("roles")
    assert desk.page("roles").xpath("//details[not(@open)]//form[@id='setup-form']")


def test_an_earlier_days_question_is_what_the_gm_is_sent_to(server, harrowmere):
    harrowmere.write_text(harrowmere.read_text("utf-8").partition("\n[")[0], "utf-8")
    desk = Visitor(server, harrowmere)
    assert "day 2, which needs your ruling" in desk.text("day")
    assert "Go on to the night" not in desk.text("day")
    assert "Go to day 2" in desk.page("update").text_content()
