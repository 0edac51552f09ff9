"""The inbox, the sending of messages, and what makes the autopilot hold."""

import pytest

from support.board import Reply
from support.mail import ACCOUNT, ENGINES, NINE, ROLES, by_night
from support.plays import GM

WOLVES = 'roles = { Ada = "werewolf", Cleo = "seer" }\nhouse = { deadline = "20:00 GMT", autolynch_at = 0 }\n'


def test_nothing_is_read_or_sent_until_it_is_turned_on(mail_game):
    game = by_night(mail_game, live="")
    order = game.board.write("Ada", "Kill Esme")
    assert game.is_quiet() and not order.is_read
    assert "it is off" in game.run("send", "--yes").stderr and game.board.mail == [order]


def test_a_poll_with_no_mail_makes_one_more_request(mail_game):
    game = by_night(mail_game)
    assert (game.poll(), len(game.board.requests)) == ("", 2)


def test_what_the_gm_has_read_already_is_left(mail_game):
    game = by_night(mail_game, live="")
    game.board.write("Ada", "Kill Esme").is_read = True
    game.board.write("Cleo", "Check Ada")
    game.set_up(ROLES, "inbox"), game.poll("--dry-run")
    assert not game.orders() and not game.board.mail_to("Cleo")
    game.poll()
    assert game.orders() == [("Cleo", "Ada")]


@pytest.mark.parametrize("mail_game", ENGINES, indirect=True)
def test_an_order_has_its_time_and_a_late_one_is_refused(mail_game):
    game = by_night(mail_game, "inbox")
    sent = game.board.write("Ada", "Kill Esme").time
    game.wait(hours=49)
    game.board.write("Bram", "Kill Finn"), game.poll()
    (order,) = game.filed()["night"]["1"]["orders"]
    assert (order["on"], order["at"].replace(second=0)) == ("Esme", sent.replace(second=0))
    assert game.texts_to("Bram")[0].startswith("Not recorded.")


def test_the_dead_give_no_orders(mail_game):
    game = by_night(mail_game, "inbox", ROLES.replace("Bram", "Gus"))
    game.wait(minutes=5)
    game.board.write("Gus", "Kill Esme"), game.poll()
    assert not game.orders() and not game.board.mail_to("Gus")


def test_whoever_leads_an_open_day_still_gives_orders(mail_game):
    mail_game.set_up(WOLVES, "inbox", "werewolf-lite")
    mail_game.announce("Day 1"), mail_game.vote("Ada", "Cleo"), mail_game.poll()
    mail_game.wait(minutes=5)
    mail_game.board.write("Cleo", "Scan Ada"), mail_game.poll()
    assert mail_game.orders() == [("Cleo", "Ada")]


def test_a_plain_order_puts_an_unsure_one_right(mail_game):
    game = by_night(mail_game)
    game.board.write("Ada", "Kill Esme or Finn"), game.poll("--gm", status=3)
    game.board.write("Ada", "Kill Finn"), game.wait(hours=48), game.poll()
    assert "Finn" in game.board.replies[-1].partition("Night 1")[2].partition("Day 2")[0]


def test_a_full_inbox_holds_the_dawn(mail_game):
    game = by_night(mail_game)
    game.board.write("Ada", "Kill Esme"), game.wait(hours=48)
    game.board.is_full = True
    assert "It is full" in game.poll(status=1) and len(game.board.replies) == 1


def test_an_owed_order_is_a_question_that_the_thread_can_answer(mail_game):
    game = by_night(mail_game)
    game.wait(hours=48)
    assert "1. None came" in game.poll("--gm", status=3)
    game.board.add("Ada", "<b>##answer 1</b>"), game.poll()
    assert len(game.board.replies) == 1
    game.announce("##answer 1"), game.poll()
    assert "Day 2 begins" in game.board.replies[-1]


def test_an_answer_to_an_earlier_question_does_nothing(mail_game):
    game = by_night(mail_game)
    game.board.write("Cleo", "Check Ada or Bram"), game.board.write("Ada", "Kill Esme or Finn"), game.poll()
    subject = f"Re: {game.board.mail_to(GM)[0].subject}"
    for _ in range(2):
        game.board.write(GM, "1", subject), game.poll()
    assert [by for by, _ in game.orders()] == ["Cleo"] and "earlier question" in game.texts_to(GM)[-1]


def test_a_doubtful_day_is_asked_about(mail_game):
    mail_game.set_up(ROLES)
    mail_game.announce("Day 1"), mail_game.poll()
    for voter in NINE[:4]:
        mail_game.vote(voter, "Gus")
    mail_game.vote("Esme", "that fellow"), mail_game.board.add(GM, "<b>##deadline 2025-05-01 09:00 GMT</b>")
    mail_game.wait(hours=2), mail_game.poll(status=3)
    (question,) = mail_game.texts_to(GM)
    assert not mail_game.board.replies
    number = next(part for part in question.partition(" Gus (")[0].split()[::-1] if part[0].isdigit())
    mail_game.board.write(GM, number), mail_game.poll()
    assert "Gus is eliminated" in mail_game.board.replies[0]


def test_a_pause_holds_everything_and_a_story_goes_in_unread(mail_game):
    game = by_night(mail_game)
    game.board.write("Ada", "Kill Esme"), game.board.write(GM, "Please pause")
    game.board.write(GM, "Story: Fog lay on the fen.<br>Hana is dead."), game.wait(hours=48), game.poll()
    assert len(game.board.replies) == 1
    game.announce("##resume"), game.poll()
    assert "Fog lay on the fen." in game.board.replies[1] and "Hana" in game.count()["living"]


def test_an_extension_in_loose_words_holds_the_dawn(mail_game):
    game = by_night(mail_game)
    game.board.write("Ada", "Kill Esme"), game.board.add(GM, "Extending the night deadline by 24 hours.")
    game.wait(hours=48), game.poll()
    game.board.write(GM, "1"), game.poll()
    assert len(game.board.replies) == 1
    game.wait(hours=24), game.poll()
    assert len(game.board.replies) == 2


def test_a_dry_run_shows_all_and_does_nothing(mail_game):
    game = by_night(mail_game)
    game.board.write("Ada", "Kill Esme"), game.board.write("Cleo", "Check Ada"), game.wait(hours=48)
    public, secret = game.poll("--dry-run"), game.poll("--dry-run", "--gm")
    assert "Day 2 begins" in public and "send to" not in public
    assert "Would send to Cleo" in secret and "Ada is mafia." in secret
    assert (game.orders(), len(game.board.replies), len(game.board.mail)) == ([], 1, 2)


def test_one_update_closes_a_werewolf_day_with_replies_alone(mail_game):
    mail_game.set_up(
        WOLVES + 'night.1.orders = [{ by = "Ada", use = "hunt", on = "Dov" }]', "autopilot", "werewolf-lite"
    )
    mail_game.file.write_text(
        mail_game.file.read_text().replace("enabled = false", "enabled = true, every_minutes = 0")
    )
    mail_game.announce("Day 1"), mail_game.vote("Ada", "Gus"), mail_game.wait(hours=13)
    mail_game.poll(), mail_game.poll()
    assert (len(mail_game.board.replies), mail_game.count()["day"], mail_game.board.mail) == (1, 2, [])


def test_an_account_that_is_no_gm_posts_no_update(mail_game):
    mail_game.set_up(ROLES)
    mail_game.file.write_text(mail_game.file.read_text().replace(f', "{ACCOUNT}"]', "]"))
    mail_game.run("send", "--yes")
    assert "not among the game's GMs" in mail_game.poll(status=1) and not mail_game.board.replies


def test_the_gm_hears_before_the_deadline_that_the_account_may_not_post(mail_game):
    mail_game.set_up(ROLES)
    mail_game.file.write_text(mail_game.file.read_text().replace(f', "{ACCOUNT}"]', "]"))
    mail_game.announce("Day 1"), mail_game.poll(status=1), mail_game.poll(status=1)
    assert sum("not among the game's GMs" in text for text in mail_game.texts_to(GM)) == 1


@pytest.mark.parametrize("mail_game", ENGINES, indirect=True)
def test_a_role_goes_to_that_exact_account_or_to_none(mail_game):
    mail_game.set_up(ROLES)
    mail_game.board.members["ada"] = "Adam"
    del mail_game.board.members["bram"]
    done = mail_game.run("send", "--yes")
    assert sorted(mail.to for mail in mail_game.board.mail) == NINE[2:]
    assert (done.exit_code, done.stdout.count("this is your role")) == (3, 2)
    mail_game.poll()
    assert not mail_game.board.replies


def test_a_refused_role_is_dropped_if_the_roles_change_meanwhile(mail_game):
    mail_game.set_up(ROLES, "send")
    mail_game.board.mail_refusal = Reply('<form id="postform"><p class="error">Too soon.</p></form>')
    assert "Too soon." in mail_game.run("send", "--yes").stderr
    mail_game.board.mail_refusal = None
    mail_game.set_up(ROLES.replace("Cleo", "Dov"), "send"), mail_game.poll()
    assert sorted(mail.to for mail in mail_game.board.mail) == sorted({*NINE} - {"Cleo", "Dov"})


def test_a_reply_to_another_games_message_is_left(mail_game):
    game = by_night(mail_game)
    other = game.board.write("Ada", "Kill Esme", "Re: Other game: your role (0123abcd)")
    game.poll()
    assert not other.is_read and not game.orders()


@pytest.mark.parametrize("mail_game", ["xenforo2"], indirect=True)
def test_a_gms_words_to_a_player_are_no_command(mail_game):
    game = by_night(mail_game)
    game.board.write(ACCOUNT, "Story: you creep up to the door", to="Ada"), game.poll()
    assert "night" not in game.filed()


def test_orders_around_a_substitution_are_recorded_or_asked_about(mail_game):
    game = by_night(mail_game)
    game.board.write("Teasel", "Check Bram"), game.poll()
    game.board.write("Cleo", "Check Ada"), game.announce("Teasel replaces Cleo."), game.poll()
    assert game.orders() == [("Teasel", "Bram")]
    assert "Cleo doesn't hold the seat now" in game.texts_to(GM)[0]
    assert "for Teasel (your role) has not been sent" in game.texts_to(GM)[1]


def test_a_modkilled_players_order_waits(mail_game):
    game = by_night(mail_game)
    game.announce("Ada is modkilled."), game.board.write("Ada", "Kill Finn"), game.poll()
    assert not game.orders() and "Ada is out of the game" in game.texts_to(GM)[0]


def test_words_after_an_order_may_take_it_back_but_thanks_do_not(mail_game):
    game = by_night(mail_game)
    game.board.write("Ada", "Kill Esme"), game.board.write("Ada", "Great, thanks!"), game.poll()
    assert not any("1." in text for text in game.texts_to(GM))
    game.board.write("Bram", "Please cancel that"), game.poll()
    game.board.write(GM, "1"), game.poll()
    assert not game.orders()


def test_what_was_read_while_the_inbox_was_off_is_passed_over(mail_game):
    game = by_night(mail_game)
    game.set_up(ROLES, ""), game.poll()
    game.board.write("Ada", "Kill Esme").is_read = True
    game.set_up(ROLES), game.poll()
    assert not game.orders()


def test_a_dawn_by_hand_leaves_a_reminder_and_a_straggler_waits(mail_game):
    game = by_night(mail_game)
    game.board.write("Cleo", "Check Ada"), game.poll()
    game.announce("Day 2"), game.board.write("Ada", "Kill Finn"), game.poll()
    assert not game.orders(2)
    assert "may be for night 1" in game.texts_to(GM)[0] and "Cleo (night 1)" in game.texts_to(GM)[1]


def test_an_order_after_a_quick_dusk_is_no_straggler(mail_game):
    game = by_night(mail_game, "inbox")
    game.announce("Day 2"), game.announce("Night 2"), game.board.write("Ada", "Kill Finn"), game.poll()
    assert game.orders(2) == [("Ada", "Finn")]


def test_a_very_short_day_is_asked_about_before_it_is_opened(mail_game):
    hunt = 'night.1.orders = [{ by = "Ada", use = "hunt", on = "Dov" }]'
    mail_game.set_up(WOLVES + hunt, rules="werewolf-lite")
    mail_game.announce("Day 1"), mail_game.vote("Ada", "Gus"), mail_game.wait(hours=35), mail_game.poll()
    assert not mail_game.board.replies and "would last only" in mail_game.texts_to(GM)[0]


def test_the_game_opens_once_a_poll_has_sent_the_last_role(mail_game):
    mail_game.set_up(ROLES)
    mail_game.board.mail_refusal = Reply('<form id="postform"></form>')
    mail_game.run("send", "--yes")
    mail_game.board.mail_refusal = None
    mail_game.poll(), mail_game.poll()
    assert "Day 1 begins" in mail_game.board.replies[0]


def test_an_order_of_another_kind_leaves_a_taking_back_waiting(mail_game):
    game = by_night(mail_game, toml=ROLES.replace('Ada = "mafia"', 'Ada = ["mafia", "roleblocker"]'))
    for text in ("Kill Esme", "Please cancel that", "Block Cleo"):
        game.board.write("Ada", text), game.poll()
    game.wait(hours=48), game.poll()
    assert len(game.board.replies) == 1
    game.board.write(GM, "1"), game.poll()
    assert game.orders() == [("Ada", "Cleo")]


def test_only_the_teammate_whose_kill_was_replaced_is_told(mail_game):
    game = by_night(mail_game)
    game.board.write("Cleo", "Check Ada"), game.board.write("Ada", "Kill Esme"), game.poll()
    game.wait(minutes=5), game.board.write("Bram", "Kill Finn"), game.poll()
    assert game.texts_to("Ada")[1:] == [
        "A teammate's later order has replaced yours, which was kill on Esme."
    ]
    assert (len(game.texts_to("Cleo")), len(game.texts_to("Bram"))) == (1, 1)


def test_a_change_of_layout_sends_no_role_again(mail_game):
    mail_game.set_up(ROLES, "send"), mail_game.run("send", "--yes")
    mail_game.set_up(f'layout = "mafiascum"\n{ROLES}', "send"), mail_game.run("send", "--yes")
    assert len(mail_game.board.mail) == len(NINE)


def test_the_gms_question_goes_out_before_the_players_receipts(mail_game):
    game = by_night(mail_game)
    game.board.write("Ada", "Kill Esme"), game.board.write("Cleo", "Check Ada, or maybe not")
    game.poll()
    assert [mail.to for mail in game.board.mail[-3:]] == [GM, "Ada", "Cleo"]


def test_a_gm_whose_inbox_is_full_holds_up_no_players_message(mail_game):
    game = by_night(mail_game)
    send, full = game.board._send, Reply('<form id="postform"><p class="error">The inbox is full.</p></form>')
    game.board._send = lambda to, *more: full if to == GM else send(to, *more)
    game.board.write("Ada", "Kill Esme"), game.board.write("Cleo", "Check Ada, or maybe not")
    game.run("poll"), game.run("poll")
    assert [mail.to for mail in game.board.mail[-2:]] == ["Ada", "Cleo"]
