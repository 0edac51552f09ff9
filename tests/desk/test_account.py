"""The forum account at the desk: its questions, and the buttons that post and send."""

from threading import Event

import pytest
from lxml import html

from support.board import Board
from support.desks import Visitor, filed
from support.mail import BUSY, NINE, ROLES, by_night
from support.plays import GM
from wolftally import api
from wolftally.desk.session.worker import Task


def test_one_click_sends_every_role_once(server, mail_game):
    mail_game.set_up(ROLES, "send")
    desk = Visitor(server, mail_game.file)
    (form,) = desk.page("roles").xpath("//form[contains(@action,'account/send')]")
    for _ in range(2):
        desk.do(form.action, dict(form.form_values())), desk.settle()
    assert [mail.to for mail in mail_game.board.mail] == NINE
    assert not desk.page("roles").xpath("//*[@data-tick]")


def test_a_night_at_the_desk_takes_an_answer_and_one_click(server, mail_game):
    game = by_night(mail_game, "inbox send")
    game.board.write("Ada", "Kill Esme"), game.board.write("Cleo", "Check Ada, or maybe not")
    desk = Visitor(server, game.file)
    (form,) = desk.page("account").xpath("//form[@class='answers']")
    desk.do(form.action, dict(form.form_values()), answer="1"), desk.settle()
    (button,) = desk.page("update").xpath("//button[@name='seen']")
    desk.do(button.get("formaction"), seen="stale"), desk.settle()
    assert "has changed" in desk.ask("GET", "account").text and not game.board.replies
    for _ in range(2):
        desk.do(button.get("formaction"), seen=button.get("value"), story="[i]Fog.[/i]"), desk.settle()
    assert len(game.board.replies) == 1 and "[i]Fog.[/i]" in game.board.replies[0]
    assert game.texts_to("Cleo")[-1] == "Ada is mafia." and not desk.ask("GET", "unsent").text.strip()
    assert api.count(game.file, options=api.Options(offline=True)).day == 2


def test_a_deal_that_has_gone_out_is_taken_back_only_on_the_gms_word(server, mail_game):
    mail_game.set_up("setup = { mafia = 2 }", "send")
    api.deal(mail_game.file), mail_game.run("send", "--yes")
    desk = Visitor(server, mail_game.file)
    assert desk.send("roles/take-back")["field"] == "despite"
    desk.do("roles/take-back", despite="on")
    api.deal(mail_game.file), mail_game.run("send", "--yes")
    assert [mail.to for mail in mail_game.board.mail if "in place of the last" in mail.subject] == NINE


def test_a_night_isnt_cut_short_and_a_kept_story_is_posted(mail_game):
    game = by_night(mail_game, "inbox send", f'{ROLES}night.1.story = "Fog."')
    game.board.write("Ada", "Kill Esme"), game.poll()
    assert "nothing has come from Cleo" in game.run("update", "--post").stderr and not game.board.replies
    game.board.write("Cleo", "pass"), game.run("update", "--post")
    assert "[quote]Fog.[/quote]" in game.board.replies[0]


def test_the_night_shows_what_players_wrote_and_a_full_inbox_is_no_stale_thread(server, mail_game):
    game = by_night(mail_game, "inbox")
    game.board.write("Esme", "Is <b>self-voting</b> allowed?")
    game.board.is_full = True
    desk = Visitor(server, game.file)
    assert "Is self-voting allowed?" in desk.text("night", "received")
    page = desk.page("day").text_content()
    assert "It is full" in page and "could not be brought up to date" not in page


def test_a_failure_to_post_is_shown_until_the_game_moves_on(server, mail_game):
    game = by_night(mail_game, "send")
    desk = Visitor(server, game.file)
    desk.do("account/post", seen="stale"), desk.settle()
    desk.do("thread/check"), desk.settle()
    assert "alarm" in desk.ask("GET", "account").text
    game.announce("Day 2")
    desk.do("thread/check"), desk.settle()
    assert "alarm" not in desk.ask("GET", "account").text


def test_an_open_page_shows_an_order_while_the_worker_is_still_busy(desk):
    busy, free = Event(), Event()
    desk.game.run_in_background(Task("slow", "Sending", lambda: [busy.set(), free.wait()]))
    busy.wait()
    before = desk.ask("GET", "state").json["version"]
    desk.file.write_text(f"# changed by a poll\n{desk.file.read_text('utf-8')}", "utf-8")
    after = desk.ask("GET", "state").json["version"]
    free.set()
    assert after > before


def test_the_desk_shows_the_new_day_while_the_results_are_still_going_out(server, mail_game):
    game = by_night(mail_game, "inbox send")
    game.board.write("Ada", "Kill Esme"), game.board.write("Cleo", "Check Ada")
    desk, days, send = Visitor(server, game.file), [], game.board._send
    game.board._send = lambda *message: (days.append(desk.game.held_game().today), send(*message))[1]
    (button,) = desk.page("update").xpath("//button[@name='seen']")
    desk.do(button.get("formaction"), seen=button.get("value")), desk.settle()
    assert days == [2]


def test_the_desk_takes_up_what_cron_has_posted(server, mail_game):
    game = by_night(mail_game, "inbox send")
    desk = Visitor(server, game.file)
    game.announce("Day 2"), game.poll()
    game.board.requests.clear()
    desk.settle()
    assert (desk.game.held_game().today, game.board.requests) == (2, [])


@pytest.mark.parametrize("action", ["@action", ".//@formaction"])
def test_a_click_on_an_old_page_removes_no_order_from_the_inbox(server, mail_game, action):
    game = by_night(mail_game, "inbox")
    desk = Visitor(server, game.file)
    form = desk.line("Cleo").find(".//form")
    fields = dict(form.form_values(), choice="investigate Dov")
    game.board.write("Cleo", "Check Ada"), game.poll()
    assert "has come in" in desk.send(form.xpath(action)[0], fields)["problem"]
    assert [order["on"] for order in filed(desk)["night"]["1"]["orders"]] == ["Ada"]


def test_an_answer_that_has_to_wait_overwrites_no_later_order(server, mail_game):
    game, free = by_night(mail_game, "inbox"), Event()
    game.board.write("Cleo", "Check Ada, or maybe not")
    desk = Visitor(server, game.file)
    (form,) = desk.page("account").xpath("//form[@class='answers']")
    desk.game.run_in_background(Task("slow", "Sending", lambda: [free.wait()]))
    desk.do(form.action, dict(form.form_values()), answer="1")
    is_still_offered = bool(desk.page("account").xpath("//form[@class='answers']"))
    desk.choose("Cleo", "investigate Dov")
    undone = desk.send("changes/0/undo")
    free.set(), desk.settle()
    assert "still being recorded" in undone["problem"]
    assert not is_still_offered and "not recorded" in desk.ask("GET", "account").text
    assert [order["on"] for order in filed(desk)["night"]["1"]["orders"]] == ["Dov"]


def test_a_click_goes_before_the_rest_of_a_polls_receipts(server, mail_game):
    game = by_night(mail_game, "inbox")
    desk, events, send = Visitor(server, game.file), [], game.board._send

    def sending(to, *more):
        if not events:
            desk.game.run_in_background(Task("click", "Working", lambda: [events.append("click")]))
        events.append(to)
        return send(to, *more)

    game.board._send = sending
    game.board.write("Ada", "Kill Esme"), game.board.write("Cleo", "Check Ada")
    for _ in range(2):
        desk.do("thread/check"), desk.settle()
    assert events == ["Ada", "click", "Cleo"]


@pytest.mark.parametrize("mail_game", ["discourse"], indirect=True)
def test_discourses_key_is_typed_under_settings(server, mail_game):
    mail_game.write(rules="mafia")
    desk = Visitor(server, mail_game.file)
    desk.do("settings", desk.form("settings", "settings") | {"live.replies.api_key": "k1"})
    assert filed(desk)["live"]["replies"] == {"enabled": False, "api_key": "k1"}


def test_an_answer_can_be_undone_which_pauses_the_autopilot(server, mail_game):
    game = by_night(mail_game)
    game.board.write("Cleo", "Check Ada, or maybe not")
    desk = Visitor(server, game.file)
    (form,) = desk.page("account").xpath("//form[@class='answers']")
    desk.do(form.action, dict(form.form_values()), answer="1"), desk.settle()
    assert desk.line("Cleo").get("class") == "sent"
    (change,) = desk.game.notes.read().changes
    assert (change.label, change.secret) == ("Your answer to the account: Night 1: investigate on Ada", True)
    desk.insist("changes/0/undo")
    assert (desk.line("Cleo").get("class"), filed(desk)["live"]["paused"]) == ("waiting", True)


def test_an_unread_message_gives_way_to_an_order_that_the_gm_chose_later(server, mail_game):
    game = by_night(mail_game, "inbox", ROLES.replace("48h", "none"))
    desk = Visitor(server, game.file)
    game.board.write("Cleo", "Check Ada")
    desk.choose("Cleo", "investigate Dov")
    desk.do("thread/check"), desk.settle()
    assert [order["on"] for order in filed(desk)["night"]["1"]["orders"]] == ["Dov"]
    assert "was sent later" in game.texts_to("Cleo")[-1]


def test_the_roles_stay_sent_when_the_game_moves_to_its_own_thread(server, mail_game):
    mail_game.set_up(ROLES, "send")
    mail_game.run("send", "--yes")
    desk = Visitor(server, mail_game.file)
    with Board("phpbb3") as board:
        board.add(GM, "The game is here.")
        desk.do("thread/move", address=board.url), desk.settle()
        assert [letter.state for letter in desk.game.held_game().records.letters.values()] == ["sent"] * 9


def test_a_story_is_posted_even_if_the_autopilot_is_quicker_than_the_click(server, mail_game):
    game, free = by_night(mail_game), Event()
    game.board.write("Ada", "Kill Esme"), game.board.write("Cleo", "Check Ada")
    desk = Visitor(server, game.file)
    (button,) = desk.page("update").xpath("//button[@name='seen']")
    desk.game.run_in_background(Task("slow", "Sending", lambda: [free.wait()]))
    desk.do(button.get("formaction"), seen=button.get("value"), story="Fog.")
    game.wait(hours=49), game.poll()
    free.set(), desk.settle()
    assert ["Fog." in reply for reply in game.board.replies] == [False, True]
    assert "Day 2 has been opened meanwhile" in desk.ask("GET", "account").text


def test_a_question_that_is_answered_before_its_turn_is_not_sent(server, mail_game):
    game = by_night(mail_game, "inbox")
    game.board.write("Cleo", "Check Ada, or maybe not")
    game.board.mail_refusal = BUSY
    desk = Visitor(server, game.file)
    (form,) = desk.page("account").xpath("//form[@class='answers']")
    game.board.mail_refusal = None
    game.wait(minutes=5)
    desk.do(form.action, dict(form.form_values()), answer="1"), desk.settle()
    assert not game.texts_to(GM) and "The GM has recorded this" in game.texts_to("Cleo")[-1]


def test_a_pause_stops_the_roles_that_are_going_out(server, mail_game):
    mail_game.set_up(ROLES, "send autopilot")
    desk, send = Visitor(server, mail_game.file), mail_game.board._send
    mail_game.board._send = lambda *message: (desk.do("account/pause", paused="yes"), send(*message))[1]
    (form,) = desk.page("roles").xpath("//form[contains(@action,'account/send')]")
    desk.do(form.action, dict(form.form_values())), desk.settle()
    assert [mail.to for mail in mail_game.board.mail] == NINE[:1]


def test_a_click_on_an_update_that_is_out_already_keeps_no_story_for_the_next(server, mail_game):
    game = by_night(mail_game)
    game.board.write("Ada", "Kill Esme"), game.poll()
    desk = Visitor(server, game.file)
    (button,) = desk.page("update").xpath("//button[@name='seen']")
    game.wait(hours=49), game.poll(), desk.settle()
    desk.do(button.get("formaction"), seen=button.get("value"), story="Fog."), desk.settle()
    assert "Fog." not in game.file.read_text("utf-8")


def test_no_dawn_post_is_offered_while_a_message_may_take_an_order_back(server, mail_game):
    game = by_night(mail_game, "inbox send")
    for sender, text in ("Ada", "Kill Esme"), ("Cleo", "Check Ada"), ("Cleo", "I'd rather not after all"):
        game.board.write(sender, text), game.poll()
    desk = Visitor(server, game.file)
    assert not desk.page("update").xpath("//*[@data-copy]") and "Cleo wrote" in desk.ask("GET", "update").text
    (form,) = desk.page("account").xpath("//form[@class='answers']")
    desk.do(form.action, dict(form.form_values()), answer="1"), desk.settle()
    assert desk.page("update").xpath("//*[@data-copy]") and "waiting for nobody" in desk.text("night")


def test_record_all_is_not_offered_once_the_gm_has_corrected_a_reading(server, mail_game):
    game = by_night(mail_game, "send", ROLES.replace('Ada = "mafia"', 'Ada = ["mafia", "roleblocker"]'))
    desk, pasted = Visitor(server, game.file), {"sender": "Ada", "message": "Kill Esme or Finn. Block Cleo"}
    buttons = html.fromstring(desk.do("night/1/message", pasted)["result"]).xpath("//button[@name='order']")
    instead = next(each for each in buttons if "instead" in each.text and "Finn" in each.text)
    desk.do(instead.get("formaction"), pasted, order=instead.get("value"))
    assert game.orders() == [("Ada", "Finn")]
    assert "Record all" not in desk.do("night/1/message", pasted)["result"]


@pytest.mark.parametrize(("answer", "has_a_clock"), [("moved", True), ("stays", False)])
def test_a_first_deadline_in_loose_words_is_settled_on_the_night_screen(
    server, mail_game, answer, has_a_clock
):
    game = by_night(mail_game, "send", ROLES.partition("\n")[0])
    game.board.add(GM, "Actions are due by Saturday 20:00 UTC.")
    desk = Visitor(server, game.file)
    assert "There is none" in desk.text("night")
    desk.do("night/1/deadline", hint=answer)
    assert (
        "deadline: " not in desk.text("night")
        and bool(desk.page("night").xpath("//*[@role='timer']")) == has_a_clock
    )


def test_a_substitutes_briefing_stays_in_view_until_it_is_sent(server, mail_game):
    game = by_night(mail_game, "send")
    game.announce("Sorrel replaces Cleo.")
    assert "You take over from Cleo" in Visitor(server, game.file).ask("GET", "unsent").text
