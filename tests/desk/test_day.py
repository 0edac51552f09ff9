"""The day's screen: the count, the questions, rulings and deadlines."""

import os
from datetime import UTC, datetime, timedelta

import pytest

from support.desks import Visitor
from support.plays import GM, write_game
from wolftally import api

RULING = 'rulings = [{ post = 28, vote = "Pike" }]'


@pytest.fixture
def live(server, game):
    """The clock of the stand-in forum is at day 1, and `live()` lets the desk poll it."""
    desk = Visitor(server, game.file)

    def poll():
        desk.do("thread/check")
        desk.settle()
        return desk

    return poll


def answers(desk, day):
    """Each question's buttons by their words, with what they send."""
    forms = desk.page(f"day/{day}").xpath("//*[@id='questions']//form")
    return {
        " ".join(button.text_content().split()): {**dict(form.form_values()), "ruling": button.get("value")}
        for form in forms
        for button in form.iter("button")
    }


def test_what_is_copied_is_the_public_count(desk):
    copied = desk.page("day/2").get_element_by_id("copy-count").get("data-copy")
    assert copied == api.render(api.count(desk.file, day=2), "bbcode")
    assert "Hollyhock (1 +1 alderman)" in desk.text("day/2", "true-count")


def test_outside_its_secret_parts_no_screen_shows_a_secret(desk):
    for path in ("day/2", "day/3", "post?number=21", "players", "changes", "thread", "finish"):
        page = desk.page(path)
        for part in page.find_class("secret"):
            part.drop_tree()
        assert "alderman" not in page.text_content().lower(), path


def test_a_question_stands_beside_its_post_and_one_answer_settles_it(desk):
    desk.file.write_text(desk.file.read_text("utf-8").replace(RULING, ""), "utf-8")
    shown = desk.text("day/2", "questions")
    assert "He pushed hardest" in shown
    assert "Leads to: EmberFox42 lynched, Wicket autolynched A vote for EmberFox42" in shown
    answer = answers(desk, 2)["A vote for Pike as counted now"]
    desk.do("day/2/answer", answer)
    assert api.count(desk.file, day=2).status == "final"
    assert not answers(desk, 2)
    assert "settled meanwhile" in desk.send("day/2/answer", answer)["problem"]


def test_a_changed_vote_shows_both_texts_while_the_day_is_open(game, live):
    vote = game.vote("Ada", "Bram")
    live()
    game.board.edit(vote, "<b>Vote Cleo</b>", marked=False)
    game.vote("Bram", "Ada")
    shown = live().text("day", "questions")
    assert "As first seen Vote Bram As it reads now Vote Cleo" in shown
    assert "If the day ended now" in shown


def test_a_tie_is_a_question(game, live):
    game.vote("Ada", "Bram"), game.vote("Bram", "Ada"), game.announce("Night 1")
    desk = live()
    desk.do("day/1/answer", answers(desk, 1)["Bram"])
    assert game.count()["lynched"] == ["Bram"]


def test_a_second_ruling_replaces_the_first(desk):
    post = desk.form("post?number=28", "ruling-1")
    desk.agree("Change all of this", "post/ruling", post, verdict="ignore")
    desk.agree("Change it", "post/ruling", post, vote="Yarrow")
    assert api.count(desk.file, day=2).votes["SaltMarshHare"] == "Yarrow"
    assert desk.file.read_text("utf-8").count("post = 28") == 1


def test_a_ruling_follows_its_post_through_a_deletion(game, live):
    chat, vote = game.chat(1)[0], game.vote("Ada", "Bram")
    desk = live()
    desk.do("post/ruling", post_id=vote.id, vote="Cleo")
    live()
    game.board.delete(chat)
    game.vote("Bram", "Ada")
    assert "Your ruling" in live().text("post?number=2")
    desk.do("post/ruling", post_id=vote.id, vote="Dov")
    assert "Dov Ada #2" in desk.text("day", "count")
    assert game.count()["votes"] == {"Ada": "Dov", "Bram": "Ada"}


def test_news_is_what_came_since_it_was_marked_as_seen_though_a_post_is_deleted(game, live):
    chat, vote = game.chat(1)[0], game.vote("Ada", "Bram")
    desk = live()
    desk.do("seen", post_id=vote.id)
    game.board.delete(chat)
    game.vote("Cleo", "Ada")
    assert live().text("day", "news") == "New Mark as seen #3 Cleo votes for Ada"
    assert "Ada" not in desk.text("day", "not-voting")


def test_a_day_closes_at_the_post_that_the_page_showed(game, live):
    chat, vote = game.chat(1)[0], game.vote("Ada", "Bram")
    desk = live()
    game.board.delete(chat)
    game.vote("Ada", "Cleo")
    live().insist("day/1/close", {"post_id": vote.id})
    assert game.count()["lynched"] == ["Bram"]
    assert "The day closes after post 2" in desk.text("day", "recorded")


@pytest.mark.parametrize("typed", [False, True])
def test_undo_and_redo_around_a_deletion_mean_the_same_post(game, live, typed):
    chat, vote, _ = game.chat(1)[0], game.vote("Ada", "Bram"), game.vote("Cleo", "Bram")
    game.write("[day.1]\nrulings = [{ post = 3, ignore = true }]" * typed)
    desk = live()
    desk.do("post/ruling", post_id=vote.id, vote="Dov")
    if not typed:
        desk.do("changes/0/undo")
    game.board.delete(chat)
    live().do("changes/0/undo" if typed else "changes/0/redo")
    assert game.count()["votes"] == {"Cleo": "Bram"} | ({} if typed else {"Ada": "Dov"})


def test_no_click_asks_the_forum(game, live):
    vote, desk = game.vote("Ada", "Bram"), live()
    game.board.requests.clear()
    desk.do("post/ruling", post_id=vote.id, vote="Cleo")
    desk.insist("players/substitute", {"out": "Ada", "in": "Sorrel"})
    for path in ("day", "players", "thread", "settings"):
        desk.page(path)
    desk.settle()
    assert not game.board.requests


def test_the_desk_leaves_the_news_for_cron(game, live):
    live()
    game.vote("Ada", "Bram")
    live()
    assert "Ada" in game.poll()


def test_a_forum_that_is_down_leaves_the_last_count_and_says_so(game, live):
    game.vote("Ada", "Bram")
    live()
    game.board.fail(status=404)
    assert "could not be brought up to date" in live().text("day", "page")
    assert "Bram Ada #2" in live().text("day", "count")


def test_a_deadline_is_moved_in_the_gms_zone(game, live):
    desk, moment = live(), datetime(2099, 7, 1, 19, 30, tzinfo=UTC)
    desk.do("day/1/deadline", when="2099-07-01T21:30", zone="Europe/Stockholm")
    shown = desk.form("day", "deadline-form")
    assert desk.do("day/1/deadline", shown, hours=24)["said"] == "Day 1's deadline is Thu 02 Jul, 21:30 CEST."
    assert desk.do("day/1/deadline", shown, hours=24)["said"] == "Nothing needed changing."
    assert "moved meanwhile" in desk.send("day/1/deadline", shown, hours=1)["problem"]
    assert datetime.fromisoformat(game.count()["deadline"]) == moment + timedelta(days=1)
    assert desk.send("day/1/deadline", when="2099-07-01T21:30", zone="CET")["field"] == "zone"


def test_a_deadline_that_is_offered_is_shown_in_the_gms_zone(game, live):
    desk = live()
    desk.do("day/1/deadline", when="2099-07-01T21:30", zone="Europe/Stockholm")
    game.board.add(GM, "Let us make the deadline 10pm Stockholm time instead.")
    assert "The deadline is Wed 01 Jul, 22:00 CEST" in answers(live(), 1)


def test_a_pasted_tally_is_checked(desk):
    draft = "Vote count\nYarrow (2): EmberFox42, Hollyhock\nOld Mother Rye (2): Yarrow, SaltMarshHare"
    result = desk.do("day/3/check", draft=draft)["result"]
    assert "That tally has 2 differences" in " ".join(result.split())
    assert "It has SaltMarshHare on Old Mother Rye, and the count has SaltMarshHare on Yarrow" in result
    assert desk.send("day/3/check", draft="")["field"] == "draft"


def test_a_substitute_takes_over_from_their_first_vote_and_not_from_an_earlier_remark(game, live):
    game.board.add("Sorrel", "Just watching.")
    game.vote("Ada", "Bram"), game.vote("Sorrel", "Cleo")
    desk = live()
    assert "Sorrel votes in bold without being in the game" in desk.text("players")
    assert desk.insist("players/substitute", {"out": "Ada", "in": "Sorrel"})["said"].endswith("from post 4.")
    assert game.count()["votes"] == {"Sorrel": "Cleo"}


def test_absences_deaths_and_aliases(game, live):
    game.vote("Ada", "Bram"), game.vote("Cleo", "the miller")
    desk = live()
    desk.do("players/mark", player="Dov", what="absent")
    desk.agree("Change it", "players/mark", player="Bram", what="deaths")
    desk.do("players/name", player="Ada", kind="aliases", name="the miller")
    assert (game.count()["votes"], game.count()["absent"]) == ({"Cleo": "Ada"}, ["Dov"])
    assert "Ada Cleo #3" in desk.text("day", "count")
    (remove,) = desk.page("players").xpath("//li[contains(., 'Bram dies')]//form/@action")
    assert desk.agree("Change it", remove) == ["Bram would be in the game on day 1."]
    assert game.count()["votes"] == {"Ada": "Bram", "Cleo": "Ada"}


def test_closing_a_day_is_undone_and_redone(game, live):
    vote = game.vote("Ada", "Bram")
    desk = live()
    desk.do(desk.insist("day/1/close", {"post_id": vote.id})["undo"])
    assert game.count()["status"] == "open"
    desk.do("changes/0/redo")
    assert game.count()["lynched"] == ["Bram"]


def test_a_substitute_comes_in_on_an_old_copy_only_after_a_warning(game, live):
    game.vote("Ada", "Bram")
    (warning,) = live().agree("Change it", "players/substitute", {"out": "Ada", "in": "Sorrel"})
    assert "any vote that Ada has cast since would not count" in warning


def test_closing_a_day_first_looks_for_votes_that_the_desk_has_not_read(game, live):
    game.board.clock = datetime.now(UTC)
    vote, desk = game.vote("Ada", "Bram"), live()
    game.vote("Bram", "Ada"), game.vote("Cleo", "Ada")
    assert "Bram and Cleo voted after post 2" in desk.send("day/1/close", post_id=vote.id)["consent"]
    assert game.count()["status"] == "open"


def test_a_day_is_closed_on_an_old_copy_only_after_a_warning(game, live):
    vote = game.vote("Ada", "Bram")
    (warning,) = live().agree("Change it", "day/1/close", post_id=vote.id)
    assert warning.startswith("The desk last saw the thread on Thu 01 May, 08:00 UTC. Any vote since then")
    live().do("changes/0/undo")
    game.board.clock = datetime.now(UTC)
    live().do("day/1/close", post_id=vote.id)
    assert game.count()["lynched"] == ["Bram"]


@pytest.mark.parametrize(
    ("house", "typed", "deadline"),
    [
        ('deadline = "20:00 GMT"', {"house.deadline": "22.30"}, "2025-05-03T22:30"),
        ('deadline = "20:00 GMT"', {"house.deadline": "01:00"}, "2025-05-04T01:00"),
        ('deadline = "20:00 GMT"', {"house.day_length": "2"}, "2025-05-04T20:00"),
        ('deadline = "20:00 GMT"', {"house.deadline": ""}, "2025-05-03T20:00"),
        ('day_length = "36h"', {"house.day_length": "48h"}, "2025-05-04T08:00"),
    ],
)
def test_a_new_deadline_from_today_moves_the_one_that_the_update_stated(
    server, tmp_path, house, typed, deadline
):
    script = "day 1; night 1; @08:00 Moth: <b>Day 2</b><br>Deadline: 3 May 2025, 20:00 GMT; Ada -> Cleo"
    file = write_game(tmp_path, script, toml=f"[house]\n{house}")
    os.utime(tmp_path / "posts.jsonl", (0, datetime(2025, 5, 2, 9, tzinfo=UTC).timestamp()))
    desk = Visitor(server, file)
    said = desk.do("settings", desk.form("settings", "settings") | typed)["said"]
    assert api.count(file).deadline == datetime.fromisoformat(f"{deadline}Z")
    assert f"{deadline[-5:]} " in said.partition("Day 2 ")[2]


def test_a_misspelt_substitute_is_asked_about_when_the_real_one_votes(game, live):
    desk = live()
    assert "check the spelling" in desk.insist("players/substitute", {"out": "Ada", "in": "Sorel"})["said"]
    game.vote("Bram", "Dov"), game.vote("Sorrel", "Cleo"), game.vote("Finn", "Cleo"), game.vote("Gus", "Dov")
    game.vote("Esme", "Cleo"), game.vote("Cleo", "Dov"), game.vote("Dov", "Cleo"), game.vote("Gus", "Finn")
    game.vote("Esme", "Dov")
    game.announce("Night 1")
    assert game.count()["status"] == "needs-ruling"
    assert "Sorrel has no seat, and the substitute Sorel has never posted." in live().text("day", "questions")
    (form,) = desk.page("day").xpath("//*[@id='questions']//form")
    (ruling,) = form.xpath(".//button[contains(., 'Sorrel is the substitute')]/@value")
    desk.do(form.action, dict(form.form_values()), ruling=ruling)
    assert game.count()["totals"] == {"Cleo": 3, "Dov": 3, "Finn": 1}
    assert "Sorel" not in game.file.read_text("utf-8")


def test_a_result_that_is_set_on_an_open_day_stays_in_view(live):
    desk = live()
    desk.insist("day/1/result", {"lynched": "Ada"})
    assert "Ada will be lynched" in desk.text("day", "overruled")


def test_a_later_deadline_reopens_a_day_that_was_closed_by_hand(game, live):
    vote = game.vote("Ada", "Bram")
    live().insist("day/1/close", {"post_id": vote.id})
    said = live().insist("day/1/deadline", {"when": "2099-07-01T21:30", "zone": "GMT"})["said"]
    assert ("no longer closes after post 2" in said, game.count()["status"]) == (True, "open")


def test_deleting_an_update_takes_it_back_unless_the_players_vote_on(game, live):
    game.vote("Ada", "Bram"), game.announce("Night 1")
    update = game.announce("Day 2")
    live(), game.board.delete(update)
    assert live().game.held_game().today == 1
    game.vote("Ada", "Cleo"), game.vote("Dov", "Cleo")
    assert live().game.held_game().today == 2


def test_a_deleted_update_gives_way_to_the_one_posted_in_its_place(game, live):
    game.vote("Ada", "Bram"), game.announce("Night 1")
    wrong = game.board.add(GM, "Cleo died in the night.<br><b>Day 2</b>")
    live(), game.wait(minutes=5), game.board.delete(wrong)
    game.board.add(GM, "Dov died in the night.<br><b>Day 2</b>")
    live()
    assert {"Cleo", "Dov"} & set(game.count()["living"]) == {"Cleo"}


def test_a_substitute_after_the_close_is_not_charged_with_the_leavers_miss(game, live):
    game.write('house.autolynch_at = 2\nhouse.deadline = "20:00 GMT"')
    game.vote("Ada", "Bram"), game.wait(hours=13)
    live().insist("players/substitute", {"out": "Gus", "in": "Sorrel"})
    game.announce("Day 2")
    assert {"Gus", "Sorrel"} & game.count("--day", 1)["missed"].keys() == {"Gus"}
    assert "Sorrel" in game.count()["living"] and "Sorrel" not in game.count()["missed"]


def test_a_miss_on_an_earlier_day_is_excused(game, live):
    game.write("house.autolynch_at = 2")
    game.vote("Ada", "Bram"), game.announce("Day 2")
    assert "Is excused for day 1" in live().text("players")
    live().insist("players/mark", {"player": "Gus", "what": "absent-1"})
    assert {"Finn", "Gus"} & game.count()["missed"].keys() == {"Finn"}


def test_a_vote_between_a_deleted_opening_and_its_repost_is_asked_about(game, live):
    game.vote("Ada", "Gus"), game.announce("Night 1")
    update, _ = game.announce("Day 2"), game.vote("Bram", "Cleo")
    live(), game.wait(minutes=5), game.board.delete(update)
    assert "You have deleted this post, which opened day 2" in live().text("day", "questions")
    game.announce("Day 2"), game.vote("Ada", "Dov"), game.announce("Night 2")
    assert game.count()["status"] == "needs-ruling"
    (form,) = live().page("day").xpath("//*[@id='questions']//form")
    (ruling,) = form.xpath(".//button[contains(., 'Those votes count')]/@value")
    live().do(form.action, dict(form.form_values()), ruling=ruling)
    assert game.count()["votes"] == {"Ada": "Dov", "Bram": "Cleo"}


def test_a_substitute_for_the_days_victim_is_asked_about(game, live):
    game.vote("Ada", "Bram"), game.announce("Night 1")
    (warning,) = live().agree("Change it", "players/substitute", {"out": "Bram", "in": "Sorrel"})
    assert warning == "Bram is out of the game as this day closes, and so Sorrel would be too."


def test_the_day_says_when_a_brutals_victim_was_drawn(server, tmp_path):
    toml = 'seed = "s"\nroles = { Ada = "werewolf", Gus = "brutal" }'
    desk = Visitor(server, write_game(tmp_path, "day 1; Ada -> Gus; night 1", "akallabeth", toml))
    (victim,) = api.count(desk.file, gm=True).also_dead
    assert f"{victim} was drawn at random" in desk.text("day")


def test_a_leavers_vote_is_news_under_their_own_name(game, live):
    game.vote("Ada", "Bram"), game.announce("Sorrel replaces Ada.")
    assert "Ada (Sorrel's seat) votes for Bram" in live().text("day", "news")
