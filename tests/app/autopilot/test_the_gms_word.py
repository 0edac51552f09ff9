"""What the GM says or changes while the autopilot runs is followed, or holds it."""

import pytest

from support.board import Reply
from support.mail import ENGINES, NINE, ROLES, by_night
from support.plays import GM
from wolftally.app.autopilot.account import Account


def with_a_kill(game):
    by_night(game).board.write("Ada", "Kill Esme"), game.poll()
    return game


def has_dawned(game, hours):
    game.wait(hours=hours), game.poll()
    return len(game.board.replies) == 2


def is_paused(game):
    return game.filed()["live"].get("paused", False)


def test_the_deadline_command_at_night_moves_the_night(mail_game):
    game = with_a_kill(mail_game)
    game.announce("##deadline 2025-05-04 12:00 GMT")
    assert [has_dawned(game, hours) for hours in (49, 30)] == [False, True]


def test_a_second_extension_is_asked_about_too(mail_game):
    game = with_a_kill(mail_game)
    for _ in range(2):
        game.board.add(GM, "Extending the night deadline by 24 hours."), game.poll()
        game.board.write(GM, "1"), game.poll()
    assert [has_dawned(game, hours) for hours in (73, 24)] == [False, True]


@pytest.mark.parametrize(
    "words",
    [
        "I had to modkill Hana for talking outside the thread, sorry all.",
        "I won't process the night before Sunday evening.",
    ],
)
def test_loose_news_at_night_holds_the_dawn(mail_game, words):
    game = with_a_kill(mail_game)
    game.board.add(GM, words)
    assert not has_dawned(game, 49)
    game.board.write(GM, "1")
    assert has_dawned(game, 0)


def test_loose_news_of_a_death_holds_the_dawn_no_longer_once_the_death_is_recorded(mail_game):
    game = with_a_kill(mail_game)
    game.board.add(GM, "I had to modkill Hana for talking outside the thread, sorry all.")
    game.announce("##kill Hana")
    assert has_dawned(game, 49)


@pytest.mark.parametrize(("answer", "posts"), [(None, 0), ("1", 1), ("3", 0)])
def test_a_ruling_by_day_is_asked_about_at_once_and_holds_the_dusk(mail_game, answer, posts):
    game = mail_game
    game.set_up(ROLES), game.announce("Day 1"), game.poll()
    game.board.add(GM, "Gus is immune today."), game.poll()
    assert "may be a ruling" in game.texts_to(GM)[0]
    if answer:
        game.board.write(GM, answer), game.poll()
    for voter in ("Ada", "Bram", "Cleo", "Dov", "Esme"):
        game.vote(voter, "Gus")
    game.poll(status=0 if posts else 3)
    assert (len(game.board.replies), len(game.texts_to(GM))) == (posts, 2 - posts)


@pytest.mark.parametrize(
    ("words", "posts_again", "is_held"),
    [
        ("Dov, you're out. Don't quote your PM.", False, True),
        ("Sorry Wren, that's against the rules, I have to take you out of the game.", False, True),
        ("Thanks Dov, you are right.", True, False),
    ],
)
def test_words_to_a_player_who_then_falls_silent_hold_the_dusk(mail_game, words, posts_again, is_held):
    game = mail_game
    game.set_up(ROLES, players=[name.replace("Hana", "Dr. Wren") for name in NINE])
    game.announce("Day 1"), game.vote("Dov", "Gus"), game.board.add(GM, words)
    for voter in ("Ada", "Bram", "Cleo", "Esme", *(["Dov"] * posts_again)):
        game.vote(voter, "Gus")
    game.run("poll")
    assert (not game.board.replies, "dies here" in " ".join(game.texts_to(GM))) == (is_held, is_held)


def test_an_answer_about_a_ruling_does_not_settle_a_removal_in_the_same_post(mail_game):
    game = mail_game
    game.set_up(ROLES), game.announce("Day 1"), game.vote("Cleo", "Gus")
    game.board.add(GM, "Cleo, quoting your PM is against the rules. Sorry, but I have to pull you.")
    game.poll(), game.board.write(GM, "1"), game.poll()
    first, second = game.texts_to(GM)
    assert "may be a ruling" in first and "Cleo dies here" in second


def test_a_late_dawn_does_not_put_the_dusk_in_doubt(mail_game):
    game = with_a_kill(mail_game)
    game.board.add(GM, "I am away tomorrow so day will start a bit late, probably around 9pm."), game.poll()
    assert not any("may close" in text for text in game.texts_to(GM)) and not has_dawned(game, 49)


def test_the_order_of_a_player_who_is_then_modkilled_is_asked_about(mail_game):
    game = with_a_kill(mail_game)
    game.announce("Ada is modkilled.")
    assert not has_dawned(game, 49) and "they have sent kill on Esme" in game.texts_to(GM)[0]
    game.board.write(GM, "1"), game.poll()
    assert not game.orders()


def test_a_polite_resume_is_followed(mail_game):
    game = with_a_kill(mail_game)
    game.announce("##pause"), game.poll(), game.wait(minutes=5), game.board.write(GM, "Resume, thanks")
    assert has_dawned(game, 49)


def test_an_older_resume_does_not_end_a_pause(mail_game):
    game = with_a_kill(mail_game)
    game.board.write(GM, "resume"), game.wait(minutes=5), game.announce("##pause")
    assert not has_dawned(game, 49)
    game.board.write(GM, "resume")
    assert has_dawned(game, 0)


@pytest.mark.parametrize(
    ("words", "pauses"),
    [("Sorry, I meant 2", True), ("2", True), ("1", False), ("Thanks, good night!", False)],
)
def test_second_thoughts_about_an_answer_pause_the_game(mail_game, words, pauses):
    game = by_night(mail_game)
    game.board.write("Ada", "Kill Esme or Finn"), game.wait(hours=49), game.poll()
    subject = f"Re: {game.board.mail_to(GM)[0].subject}"
    game.board.write(GM, "1", subject), game.board.write(GM, words, subject)
    assert (has_dawned(game, 0), is_paused(game)) == (not pauses, pauses)


@pytest.mark.parametrize("mail_game", ENGINES, indirect=True)
def test_a_players_words_that_were_passed_on_are_no_command(mail_game):
    game = by_night(mail_game)
    game.board.write("Dov", "Can you wait for me?"), game.poll(), game.poll()
    assert "wait for me" in game.texts_to(GM)[0] and not is_paused(game)


def test_a_later_resume_in_the_thread_ends_a_pause(mail_game):
    game = with_a_kill(mail_game)
    game.board.write(GM, "pause"), game.wait(minutes=5), game.announce("##resume")
    assert has_dawned(game, 49)


def test_a_pause_is_taken_from_a_subject_or_from_the_middle_of_a_line(mail_game):
    game = with_a_kill(mail_game)
    game.board.write(GM, "Back tomorrow", "Pause"), game.poll()
    assert is_paused(game)
    game.announce("##resume"), game.board.write(GM, "Don't post the dawn yet"), game.poll()
    assert is_paused(game)
    game.announce("##resume"), game.board.add(GM, "Sorry, ##pause please"), game.poll()
    assert is_paused(game)


def test_the_gm_is_told_of_an_answer_in_the_middle_of_a_line(mail_game):
    game = by_night(mail_game)
    game.board.write("Ada", "Kill Esme or Finn"), game.poll()
    game.board.add(GM, "OK <b>##answer 2</b>"), game.poll()
    assert "at the start of a line" in game.texts_to(GM)[-1] and not game.orders()


def test_the_gm_is_told_that_a_second_story_replaces_the_first(mail_game):
    game = with_a_kill(mail_game)
    game.board.write(GM, "Story: Fog."), game.board.write(GM, "Story: Rain."), game.poll()
    assert ["in place of" in text for text in game.texts_to(GM)] == [False, True]


def test_a_question_that_comes_back_is_asked_again(mail_game):
    game = by_night(mail_game)
    game.wait(hours=49), game.poll()
    game.announce("##pause"), game.poll()
    game.announce("##resume"), game.poll()
    assert sum("None came" in text for text in game.texts_to(GM)) == 2


def test_a_new_deal_between_two_messages_stops_the_old_roles(mail_game, monkeypatch):
    def deal_again(account):
        if mail_game.board.mail:
            mail_game.file.write_text(mail_game.file.read_text().replace('"osier"', '"alder"'))

    mail_game.set_up(ROLES)
    monkeypatch.setattr(Account, "wait_out_the_flood_limit", deal_again)
    mail_game.run("send", "--yes"), mail_game.poll()
    assert [mail.to for mail in mail_game.board.mail] == ["Ada", GM]
    assert "some were not sent" in mail_game.texts_to(GM)[0]


def test_a_result_that_changes_after_it_was_sent_is_reported(mail_game):
    game = with_a_kill(mail_game)
    game.board.write("Cleo", "Check Ada")
    assert has_dawned(game, 49)
    game.file.write_text(game.file.read_text().replace('on = "Ada"', 'on = "Dov"')), game.poll()
    assert "Cleo (night 1) has changed since it was sent" in game.texts_to(GM)[0]
    assert len(game.texts_to("Cleo")) == 2


def test_the_gms_webhook_hears_once_that_polls_keep_failing(mail_game, discord):
    game = by_night(mail_game)
    game.file.write_text(f'{game.file.read_text()}gm_webhook = "{discord.address("gm")}"\n')
    game.board.mail_refusal = Reply('<form id="postform"></form>')
    game.board.write("Dov", "May I ask a question?")
    told = []
    for _ in range(3):
        game.poll(status=1)
        told.append(discord.text("gm").count("can't go on"))
    assert told == [0, 1, 1]


def test_the_autopilot_holds_for_a_posted_deadline_that_the_game_file_overrules(mail_game):
    mail_game.set_up(f"{ROLES}day.1.deadline = 2025-05-01T20:00:00Z", "inbox send autopilot")
    mail_game.announce("Day 1"), mail_game.announce("##deadline 2025-05-02 20:00 GMT")
    mail_game.wait(hours=13), mail_game.poll()
    assert not mail_game.board.replies and "give another deadline" in mail_game.texts_to(GM)[-1]
    mail_game.board.write(GM, "2"), mail_game.poll()
    assert (mail_game.count()["status"], mail_game.board.replies) == ("open", [])


@pytest.mark.parametrize("command", [["poll"], ["update", "--post"]])
def test_a_change_during_the_flood_pause_stops_the_old_update(mail_game, monkeypatch, command):
    game = with_a_kill(mail_game)
    game.wait(hours=49)

    def change_the_kill(account):
        game.file.write_text(game.file.read_text("utf-8").replace('on = "Esme"', 'on = "Finn"'), "utf-8")

    monkeypatch.setattr(Account, "wait_out_the_flood_limit", change_the_kill)
    done = game.run(*command)
    dawns = [reply for reply in game.board.replies if "died" in reply]
    if command == ["poll"]:
        assert ["Finn died" in reply for reply in dawns] == [True]
    else:
        assert not dawns and "changed just now" in done.stderr


def test_words_that_may_take_the_dusk_post_back_are_a_question(mail_game):
    game = by_night(mail_game, toml=f'{ROLES}house.day_length = "7d"')
    game.board.write("Ada", "Kill Esme"), game.poll()
    game.announce("Oops, sorry about the typo above."), game.poll()
    assert "may close day 1. See the post 1. the day goes on" in game.texts_to(GM)[-1]
    game.board.write(GM, "2"), game.poll()
    assert has_dawned(game, 49)


@pytest.mark.parametrize(
    "words",
    [
        "I'm adding two hours to the day.",
        "The site was down for 30 minutes this evening. Deadline extended by two hours.",
    ],
)
def test_an_extension_in_loose_words_holds_the_result_and_is_offered(mail_game, words):
    game = mail_game
    game.set_up(f'{ROLES}house.deadline = "20:00 GMT"')
    (
        game.announce("Day 1"),
        game.vote("Ada", "Gus"),
        game.wait(hours=11),
        game.board.add(GM, words),
        game.poll(),
    )
    game.wait(minutes=61), game.run("poll")
    question = game.texts_to(GM)[-1]
    assert not game.board.replies and "22:00 UTC" in question


def test_a_substitute_in_loose_words_at_night_is_offered_and_then_holds_nothing(mail_game):
    game = by_night(mail_game)
    (
        game.board.add(GM, "Teasel replaces Hana. Thanks for stepping in, Teasel!"),
        game.board.write("Ada", "Kill Esme"),
    )
    game.poll()
    assert "2. Teasel replaces Hana" in game.texts_to(GM)[-1]
    game.board.write(GM, "2", f"Re: {game.board.mail_to(GM)[-1].subject}"), game.poll()
    game.wait(hours=49), game.poll()
    assert "Teasel" in game.count()["living"] and len(game.board.replies) == 2


@pytest.mark.parametrize(("lacking", "is_explained"), [(GM, True), ("Ada", False)])
def test_only_a_failed_message_to_the_gm_is_explained_in_a_polls_output(mail_game, lacking, is_explained):
    game = by_night(mail_game)
    game.board.write("Ada", "Kill Esme or Finn")
    del game.board.members[lacking.casefold()]
    output = game.run("poll").output
    assert "could not be sent" in output and "Ada" not in output
    assert ("message to the GM" in output) == is_explained
