"""No order in the inbox is lost, and whoever it concerns is told what became of it."""

import pytest

from support.mail import NINE, ROLES, by_night
from support.plays import GM
from wolftally import api
from wolftally.app.autopilot.account import Account

BLOCKER = ROLES.replace('Ada = "mafia"', 'Ada = ["mafia", "roleblocker"]')


def is_still_night(game):
    game.wait(hours=48), game.poll()
    return len(game.board.replies) == 1


@pytest.mark.parametrize(
    "messages",
    [
        ("Block that loud fellow", "Kill Esme"),
        ("Kill Esme", "Please cancel that", "Night 2: kill Finn"),
    ],
)
def test_an_order_about_something_else_leaves_a_message_waiting(mail_game, messages):
    game = by_night(mail_game, toml=BLOCKER)
    for text in messages:
        game.board.write("Ada", text), game.poll()
    assert is_still_night(game)


@pytest.mark.parametrize(("target", "asks"), [("Finn", False), ("Dov", True)])
def test_a_message_replaces_no_order_that_the_gm_may_have_recorded_after_it(mail_game, target, asks):
    game = by_night(mail_game)
    game.board.write("Cleo", f"Check {target}")
    api.edit(game.file, *api.read_orders(game.file, "Cleo", "Check Finn").edits, confirm=True)
    game.poll()
    assert game.orders() == [("Cleo", "Finn")]
    assert any("may be the later order" in text for text in game.texts_to(GM)) == asks


@pytest.mark.parametrize(
    ("by_hand", "told"),
    [
        ("", "has recorded no order"),
        ('{ by = "Cleo", use = "investigate", on = "Finn" }', "investigate on Finn"),
    ],
)
def test_a_player_is_told_what_stands_after_the_gm_has_dealt_with_a_message(mail_game, by_hand, told):
    game = by_night(mail_game)
    game.board.write("Cleo", "Check Ada or Bram"), game.poll()
    game.file.write_text(f"{game.file.read_text('utf-8')}\n[night.1]\norders = [{by_hand}]\n", "utf-8")
    game.poll()
    game.board.write(GM, "3"), game.poll()
    assert told in game.texts_to("Cleo")[-1]


def test_a_pass_puts_an_unsure_order_right(mail_game):
    game = by_night(mail_game)
    game.board.write("Ada", "Kill Esme or Finn"), game.poll()
    game.board.write("Ada", "No kill tonight"), game.poll()
    assert "takes the place of your earlier message" in game.texts_to("Ada")[1]
    assert not is_still_night(game) and len(game.count()["living"]) == 8


def test_words_take_back_no_order_that_came_after_them(mail_game):
    game = by_night(mail_game)
    game.board.write("Ada", "Kill Esme"), game.board.write("Ada", "Please cancel that"), game.poll()
    game.wait(minutes=5), game.board.write("Bram", "Kill Finn"), game.poll()
    assert not is_still_night(game) and game.orders() == [("Bram", "Finn")]


@pytest.mark.parametrize("mail_game", ["phpbb3", "xenforo2"], indirect=True)
def test_a_page_without_its_message_is_an_error_and_is_tried_again(mail_game):
    game = by_night(mail_game)
    order = game.board.write("Cleo", "Check Ada")
    order.is_unavailable = True
    assert "a page without it" in game.poll(status=1)
    order.is_unavailable = False
    game.poll()
    assert game.orders() == [("Cleo", "Ada")]


@pytest.mark.parametrize(
    ("subject", "text", "recorded"),
    [
        ("Kill Esme", "Thanks!", [("Ada", "Esme")]),
        ("Kill Esme", "Kill Esme", [("Ada", "Esme")]),
        ("Kill Esme", "Kill Finn", []),
        ("Re: Kill Esme", "Kill Finn", [("Ada", "Finn")]),
        ("Night 1 action", "Kill Finn", [("Ada", "Finn")]),
        ("Orders (20250501)", "Kill Finn", [("Ada", "Finn")]),
        ("Ada's night action", "Kill Finn", [("Ada", "Finn")]),
        ("Ada", "Kill Finn", [("Ada", "Finn")]),
        ("Mafia kill N1", "Kill Finn", [("Ada", "Finn")]),
        ("Kill", "Kill Finn", [("Ada", "Finn")]),
        ("Newbie 1917", "Kill Finn", [("Ada", "Finn")]),
        ("Night 2", "Kill Finn", []),
        ("Backup target", "Kill Finn", []),
        ("If I get lynched", "Kill Finn", []),
    ],
)
def test_a_subject_of_the_senders_own_is_part_of_the_message(mail_game, subject, text, recorded):
    game = by_night(mail_game)
    game.board.write("Ada", text, subject), game.poll()
    assert game.orders() == recorded


@pytest.mark.parametrize(
    ("subject", "text", "holds"),
    [
        ("Cancel my kill", "Thanks!", True),
        ("Don't kill Esme", "Thanks!", True),
        ("Hi", "Thanks, good night!", False),
    ],
)
def test_a_subject_may_take_an_order_back(mail_game, subject, text, holds):
    game = by_night(mail_game)
    game.board.write("Ada", "Kill Esme"), game.board.write("Ada", text, subject), game.poll()
    assert is_still_night(game) == holds


def test_no_answer_puts_an_older_message_over_the_teams_later_kill(mail_game):
    game = by_night(mail_game)
    game.board.write("Ada", "Kill Esme or Finn"), game.wait(hours=3), game.board.write("Bram", "Kill Hana")
    game.poll(), game.board.write(GM, "1"), game.poll()
    assert "kill on Hana was sent later" in game.texts_to(GM)[0] and game.orders() == [("Bram", "Hana")]


@pytest.mark.parametrize("words", ["Good evening.", "Extending the night deadline by 24 hours."])
def test_a_late_order_is_recorded_once_the_deadline_has_moved(mail_game, words):
    game = by_night(mail_game)
    game.board.add(GM, words), game.wait(hours=49), game.board.write("Ada", "Kill Esme"), game.poll()
    assert game.texts_to(GM) and not game.orders()
    game.announce("##deadline 2025-05-05 20:00 GMT"), game.poll()
    assert game.orders() == [("Ada", "Esme")] and game.texts_to("Ada")[-1].startswith("Recorded.")
    game.wait(hours=24)
    assert not is_still_night(game)


def test_a_dry_run_does_not_fix_the_start_of_the_inbox(mail_game):
    game = by_night(mail_game, live="")
    game.set_up(ROLES, "inbox"), game.poll("--dry-run")
    game.board.write("Ada", "Kill Esme").is_read = True
    game.poll()
    assert not game.orders()


def test_a_message_that_the_night_has_left_behind_goes_to_the_gm(mail_game):
    game = by_night(mail_game)
    game.board.write("Cleo", "Check Ada or Bram"), game.poll()
    game.board.write("Ada", "Kill Finn"), game.wait(minutes=5), game.announce("Day 2"), game.poll()
    assert sorted(text for text in game.texts_to(GM) if "ended without" in text) == [
        "Night 1 ended without this message from Ada: Kill Finn",
        "Night 1 ended without this message from Cleo: Check Ada or Bram",
    ]
    assert all(game.texts_to(name)[-1].startswith("Night 1 ended before") for name in ("Ada", "Cleo"))


@pytest.mark.parametrize(
    ("first", "second", "replaced"),
    [
        ("No kill tonight", "Kill Finn", "no kill"),
        ("Kill Esme", "Kill Finn or Hana", "kill on Esme"),
        ("Kill Esme", "Please cancel that", "kill on Esme"),
        ("Kill Esme", "Kill Esme", None),
    ],
)
def test_a_teammate_hears_of_each_way_of_being_overruled(mail_game, first, second, replaced):
    game = by_night(mail_game)
    game.board.write("Ada", first), game.poll()
    game.wait(minutes=5), game.board.write("Bram", second), game.poll()
    game.board.write(GM, "1"), game.poll()
    told = game.texts_to("Ada")[1:]
    assert [f"which was {replaced}." in text for text in told] == ([True] if replaced else [])


def test_confirming_a_role_by_its_name_is_no_order(mail_game):
    mail_game.set_up('roles = { Ada = "mafia", Cleo = "doctor" }', "inbox")
    mail_game.poll()
    mail_game.board.write("Cleo", "Doctor. Confirming!")
    assert "Cleo writes" in mail_game.poll("--gm") and not mail_game.texts_to("Cleo")


@pytest.mark.parametrize(
    ("words", "old", "new", "is_stale"),
    [
        ("Kill Esme", 'on = "Esme"', 'on = "Finn"', True),
        ("Kill Esme", "orders = [", "# orders = [", True),
        ("Kill Esme every night", 'on = "Esme"', 'on = "Finn"', True),
        ("No kill tonight", "[night.1]", '[night.1]\norders = [{by="Bram", use="kill", on="Dov"}]', True),
        ("Kill Esme", "[night.1]", '[night.1]\nstory = "Fog."', False),
        ("Kill Esme every night", "[night.1]", '[night.1]\nstory = "Fog."', False),
        ("Night 2: kill Esme", "[night.2]", '[night.2]\nstory = "Fog."', False),
        ("No kill tonight", "[night.1]", '[night.1]\nstory = "Fog."', False),
    ],
)
def test_a_receipt_says_so_if_its_order_changes_before_it_goes(
    mail_game, monkeypatch, words, old, new, is_stale
):
    def change_the_file(account):
        text = game.file.read_text("utf-8")
        assert old in text
        game.file.write_text(text.replace(old, new), "utf-8")

    game = by_night(mail_game)
    monkeypatch.setattr(Account, "wait_out_the_flood_limit", change_the_file)
    game.board.write("Ada", words), game.poll()
    [receipt] = game.texts_to("Ada")
    assert "Recorded." in receipt and receipt.startswith("This has changed since") == is_stale


def test_two_targets_for_one_ability_are_two_answers(mail_game):
    game = by_night(mail_game, toml=BLOCKER)
    game.board.write("Ada", "Block Cleo. Kill Esme. If she is lynched, kill Finn"), game.poll()
    assert "2. Night 1: block on Cleo; Night 1: kill on Finn 3." in game.texts_to(GM)[-1]
    game.board.write(GM, "2"), game.poll()
    assert game.orders() == [("Ada", "Cleo"), ("Ada", "Finn")] and "Esme" not in game.texts_to("Ada")[-1]


def test_an_unsure_night_order_holds_back_the_dawn_but_not_the_dusk(mail_game):
    game = mail_game
    game.set_up(ROLES)
    game.announce("Day 1"), game.poll()
    game.board.write("Cleo", "Check Ada or Bram"), game.poll()
    for voter in NINE[:5]:
        game.vote(voter, "Gus")
    game.poll(), game.poll()
    assert "Night 1 begins" in game.board.posts[-1].html
    assert sum("Check Ada or Bram" in text for text in game.texts_to(GM)) == 1
    game.board.write("Ada", "Kill Esme")
    assert is_still_night(game)


@pytest.mark.parametrize(
    ("words", "answer", "key"),
    [
        (
            "Hana quoted their role, which is against rule 3, so I have modkilled them.",
            "Hana dies here",
            "day",
        ),
        (
            "Hana has had to drop out. Please welcome Teasel, who takes over her slot!",
            "Teasel replaces Hana",
            "subs",
        ),
    ],
)
def test_loose_words_on_who_plays_hold_the_update_until_they_are_answered(mail_game, words, answer, key):
    game = mail_game
    game.set_up(ROLES)
    game.announce("Day 1"), game.vote("Ada", "Gus"), game.board.add(GM, words), game.board.add("Teasel", "Hi")
    for voter in NINE[1:5]:
        game.vote(voter, "Gus")
    game.poll(), game.poll()
    assert not game.board.replies and f"2. {answer}" in game.texts_to(GM)[-1]
    assert "You have not answered this" in game.run("update").stderr
    game.board.write(GM, "2", f"Re: {game.board.mail_to(GM)[-1].subject}"), game.poll(), game.poll()
    assert key in game.filed() and len(game.board.replies) == 1


def test_an_order_waits_while_its_sender_may_have_been_replaced(mail_game):
    game = by_night(mail_game)
    game.board.add(GM, "Teasel replaces Ada. Thanks for stepping in, Teasel!")
    game.board.write("Ada", "Kill Finn"), game.poll()
    assert not game.orders() and "may say that Ada has been replaced" in game.texts_to(GM)[-1]
