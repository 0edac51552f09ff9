"""Mistakes that a GM can make or has to mend, none of which may leave the desk stuck or out of date."""

import sqlite3
from contextlib import closing

import pytest

from support.board import Reply
from support.desks import Visitor, filed
from support.plays import GM, write_game
from wolftally import api
from wolftally.desk.session.read_times import next_read


def read_again(desk):
    desk.do("thread/check")
    desk.settle()


@pytest.fixture
def before_the_game(server, game):
    game.board.posts[0].html = "Welcome."
    game.write('[aliases]\nGus = ["Gussie"]', rules="mafia")
    return Visitor(server, game.file)


def deal(desk, **more):
    return desk.send(
        "roles/deal", desk.form("roles", "setup-form") | {"setup.mafia": "2", "setup.cop": "1"}, **more
    )


def test_only_someone_who_is_out_of_the_game_can_be_a_substitute(server, tmp_path):
    desk = Visitor(server, write_game(tmp_path, "day 1; Ada -> Bram", toml='day.1.dead = ["Gus"]'))
    assert (
        "can't hold a second seat" in desk.send("players/substitute", {"out": "Ada", "in": "bram"})["problem"]
    )
    desk.do("players/substitute", {"out": "Ada", "in": "Gus"})
    assert desk.send("players/substitute", {"out": "Cleo", "in": "Gus"})["field"] == "in"
    assert desk.send("players/substitute", {"out": "Ada", "in": "Teasel"})["field"] == "out"
    assert len(filed(desk)["subs"]) == 1


def test_a_substitute_gets_the_forums_spelling(server, tmp_path):
    desk = Visitor(server, write_game(tmp_path, "day 1; Ada -> Bram; Teasel: I can sub."))
    desk.do("players/substitute", {"out": "Ada", "in": "teasel"})
    assert filed(desk)["subs"][0]["in"] == "Teasel"


def test_a_player_leaves_the_list_with_their_nickname(before_the_game):
    desk, form = before_the_game, before_the_game.form("settings", "settings")
    desk.do("settings", form | {"players": form["players"].replace("Gus", "")})
    assert ("Gus" in filed(desk)["players"], filed(desk)["aliases"]) == (False, {})


def test_the_rule_set_changes_once_the_deal_is_taken_back(before_the_game):
    desk = before_the_game
    deal(desk)
    assert desk.send("settings", desk.form("settings", "settings"), rules="werewolf-lite")["field"] == "rules"
    desk.do("roles/take-back")
    desk.do("settings", desk.form("settings", "settings"), rules="werewolf-lite")
    assert (filed(desk)["rules"], "setup" in filed(desk)) == ("werewolf-lite", False)


def test_dealing_again_after_an_undo_draws_afresh(before_the_game):
    desk = before_the_game
    undo, seed = deal(desk)["undo"], filed(desk)["seed"]
    desk.do(undo)
    desk.file.write_text(f'seed = "{seed}"\n{desk.file.read_text()}')
    deal(desk)
    assert filed(desk)["seed"] != seed


def test_a_deal_waits_for_the_gms_word_on_a_new_sign_up(before_the_game, game):
    desk = before_the_game
    game.board.add("Teasel", "<b>In</b>")
    read_again(desk)
    assert deal(desk)["problem"] == "First settle who plays: Teasel."
    assert "undo" in deal(desk, despite="Teasel")


@pytest.mark.parametrize("words", ["/out", "/sub"])
def test_a_listed_player_who_will_not_play_is_offered_for_removal(before_the_game, game, words):
    desk = before_the_game
    game.board.add("Gus", words)
    read_again(desk)
    desk.do("sign-ups", desk.form("sign-ups", "sign-ups-form"))
    assert "Gus" not in filed(desk)["players"]


def test_a_player_who_deletes_their_sign_up_is_asked_about(before_the_game, game):
    desk = before_the_game
    game.board.add("Ada", "/in"), (sign_up := game.board.add("Gus", "/in")), game.board.add("Bram", "/in")
    read_again(desk)
    game.board.delete(sign_up)
    read_again(desk)
    assert "Does Gus play?" in desk.page("sign-ups").text_content()


def test_a_sign_up_that_the_gm_unticks_is_not_offered_again(before_the_game, game):
    desk = before_the_game
    game.board.add("Teasel", "/in")
    read_again(desk)
    desk.do("sign-ups", shown=desk.form("sign-ups", "sign-ups-form")["shown"])
    assert "Teasel" not in filed(desk)["players"] and "undo" in deal(desk)


def test_a_sign_up_after_the_deal_is_taken_with_its_character_once_the_gm_agrees(before_the_game, game):
    desk = before_the_game
    deal(desk)
    game.board.add("Teasel", "In as Old Tom")
    read_again(desk)
    assert (
        "dealt without Teasel"
        in desk.agree("Change it", "sign-ups", desk.form("sign-ups", "sign-ups-form"))[0]
    )
    assert filed(desk)["aliases"]["Teasel"] == ["Old Tom"]


def sign_up_question(desk):
    return dict(desk.page("sign-ups").xpath("//*[@class='question']/form")[0].form_values())


def test_an_unsure_sign_up_is_asked_about_beside_its_post_until_it_is_answered(before_the_game, game):
    desk = before_the_game
    game.board.add("Teasel", "In if it starts on Monday")
    read_again(desk)
    assert "In if it starts on Monday" in desk.page("sign-ups").text_content()
    assert deal(desk)["problem"] == "First settle who plays: Teasel."
    asked = sign_up_question(desk)
    undo = desk.do("sign-ups/answer", asked, plays="yes")["undo"]
    assert "Teasel" in filed(desk)["players"]
    assert "Look again" in desk.send("sign-ups/answer", asked, plays="no")["problem"]
    desk.do(undo)
    desk.do("sign-ups/answer", sign_up_question(desk), plays="no")
    assert "Teasel" not in filed(desk)["players"] and "undo" in deal(desk)


def test_a_new_unsure_post_is_asked_about_though_the_last_was_answered(before_the_game, game):
    desk = before_the_game
    game.board.add("Gus", "/in")
    for words, plays in (("I might have to drop out", "yes"), ("Mind if I drop?", "no")):
        game.board.add("Gus", words)
        read_again(desk)
        desk.do("sign-ups/answer", sign_up_question(desk), plays=plays)
        assert ("Gus" in filed(desk)["players"]) == (plays == "yes")


def test_an_edit_after_a_ruling_is_reported_until_the_gm_rules_again(server, game):
    post = game.vote("Ada", "Bram")
    desk = Visitor(server, game.file)
    desk.do("post/ruling", desk.form("post?number=2", "ruling-1"), vote="Cleo")
    game.board.edit(post, "<b>Vote Dov</b>")
    read_again(desk)
    assert "edited after it was ruled on" in desk.text("day", "flags")
    assert game.count()["votes"] == {"Ada": "Cleo"}
    desk.do("post/ruling", desk.form("post?number=2", "ruling-1"), vote="Cleo")
    assert not game.count()["flags"]


def test_settings_show_the_daily_deadline_that_the_gm_has_posted(server, game):
    game.board.add(GM, "The daily deadline is 21:00 GMT.")
    desk = Visitor(server, game.file)
    form = desk.form("settings", "settings")
    assert (form["house.deadline"], form["house.deadline:zone"]) == ("21:00", "GMT")
    assert "This is from your post 2." in desk.text("settings")


def test_a_city_is_a_zone_and_times_are_shown_in_it(server, game):
    desk = Visitor(server, game.file)
    desk.do("day/1/deadline", when="2099-07-01T21:30", zone="new york")
    assert "Wed 01 Jul, 21:30 EDT" in desk.text("day")
    assert desk.form("day", "deadline-form")["zone"] == "America/New_York"


def test_the_day_screen_leads_to_the_archive_once_the_gm_has_posted_the_end(server, game):
    game.announce("Game over")
    assert "Go on to the report and the archive" in Visitor(server, game.file).text("day")


def test_a_game_that_is_ended_by_hand_gets_its_closing_post_into_the_archive(server, game, home):
    game.write('roles = { Ada = "mafia" }', rules="mafia")
    desk = Visitor(server, game.file)
    desk.do("finish")
    desk.settle()
    closing_post = desk.page("update").get_element_by_id("preview").text
    assert closing_post.startswith("(The story goes here.)\n\nGame over\n\n> The roles\n> Ada was: Mafia")
    assert api.update(game.file).post.ending.winners == ()
    game.announce("Game over")
    desk.do("archive")
    desk.settle()
    with closing(sqlite3.connect(home / "games" / "archive.db")) as db:
        assert db.execute("select count(*) from posts").fetchone() == (2,)


@pytest.mark.parametrize(
    ("deadlines", "failures", "pause"),
    [([], 0, 120), ([50], 0, 55), ([], 1, 15), ([], 3, 60), ([], 99, 600), ([-45], 4, 15), ([-3600], 0, 120)],
)
def test_the_thread_is_read_soon_after_a_deadline_or_an_outage(deadlines, failures, pause):
    assert next_read(0, deadlines, is_online=True, failures=failures) == pause


def test_a_substitute_before_the_first_day_is_on_the_list(before_the_game):
    before_the_game.do("players/substitute", {"out": "Ada", "in": "Teasel"})
    listed = before_the_game.page("day").xpath("//*[@id='signed-up']//li/text()")
    assert ("Teasel" in listed, "Ada" in listed) == (True, False)
    assert "Teasel" in [seat.player for seat in api.status(before_the_game.file).seats]


def test_a_pasted_list_of_players_loses_its_numbers_and_marks(before_the_game):
    form = before_the_game.form("settings", "settings")
    before_the_game.do("settings", form | {"players": "1. Ada\n2) @Bram\n- Cleo\n3.14\n2 Cents"})
    assert filed(before_the_game)["players"] == ["Ada", "Bram", "Cleo", "3.14", "2 Cents"]


def test_a_day_order_is_refused_as_a_standing_one(server, tmp_path):
    desk = Visitor(server, write_game(tmp_path, "day 1; Ada -> Bram", "akallabeth"))
    order = {"by": "Ada", "use": "brutal", "on": "Gus", "standing": "on"}
    assert desk.send("night/1/order", order)["field"] == "standing"


def test_a_webhook_that_is_gone_stays_on_the_screen_until_it_is_replaced(server, game, discord):
    game.write(f'live.webhook = "{discord.address("public")}"')
    discord.answers.append(Reply('{"code": 10015}', 404))
    desk = Visitor(server, game.file)
    read_again(desk)
    assert "webhook no longer exists" in desk.page("day").text_content()
    form = desk.form("settings", "settings")
    assert desk.send("settings", form | {"live.webhook": "our channel"})["field"] == "live.webhook"
    desk.do("settings", form | {"live.webhook": discord.address("gm")})
    read_again(desk)
    assert "webhook no longer exists" not in desk.page("day").text_content() and discord.text("gm")


@pytest.mark.parametrize("game", ["smf"], indirect=True)
def test_a_poll_that_lacks_the_forums_zone_points_to_the_setting(server, game):
    game.vote("Ada", "Bram")
    game.write('house.deadline = "20:00 GMT"')
    game.file.write_text(game.file.read_text().replace('forum_timezone = "UTC"', ""))
    assert "Choose the forum's time zone under Settings" in Visitor(server, game.file).text("thread")


@pytest.mark.parametrize(("words", "typed"), [("Sorry Cleo, that is it for you.", ""), ("Enough.", "5")])
def test_a_death_that_is_recorded_after_the_hammer_can_come_before_it(server, tmp_path, words, typed):
    script = f"day 1; Ada Bram Cleo -> Gus; Moth: {words}; Cleo: Bah!; Dov -> Gus"
    desk = Visitor(server, write_game(tmp_path, script, "majority"))
    desk.insist("players/mark", {"player": "Cleo", "what": "deaths", "post": typed})
    assert (filed(desk)["day"]["1"]["deaths"][0]["post"], api.count(desk.file).status) == (5, "open")


def test_no_answer_on_an_open_day_names_the_lynched(server, tmp_path):
    count = "Vote count<br>Finn (2): Ada, Bram<br>Gus (1): Cleo"
    script = f"day 1; Ada Bram Cleo -> Gus; Moth: {count}; Dov: <b>Lynch Finn</b>"
    questions = Visitor(server, write_game(tmp_path, script)).page("day").get_element_by_id("questions")
    assert "If your tally is right" in questions.text_content()
    assert not questions.xpath(".//button[contains(., 'lynched')]")
