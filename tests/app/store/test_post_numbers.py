"""Numbers in the game file stay with their posts when the forum renumbers them."""

import pytest

from wolftally import api
from wolftally.app.loading.game_files import load_game
from wolftally.app.store.sync import read_live
from wolftally.counters.replay import Replay
from wolftally.scraper.access import Access

NO_DELAY = api.Options(delay=0)


def test_every_kind_of_mention_follows_its_post(game):
    spam = game.chat(12)
    game.write(
        """subs = [{ out = "Ada", in = "Hal", post = 4 }]
        [day.1]
        opens = 5
        closes = 11
        resets = [6]
        deaths = [{ player = "Dov", post = 7 }]
        orders = [{ by = "Bram", use = "jarate", post = 8 }]
        rulings = [{ post = 9, ignore = true }]
        [day.2]
        opens = 99""",
        rules="tf2",
    )
    game.poll()
    game.board.delete(spam[0])
    facts = Replay(read_live(load_game(game.file), Access(delay=0), offline=False)).facts
    day = facts.game.day[1]
    numbers = [facts.game.subs[0].post, day.opens.post, day.resets[0].post, day.deaths[0].post]
    assert [*numbers, day.orders[0].post, day.rulings[0].post, day.closes.post] == [3, 4, 5, 6, 7, 8, 10]
    assert day.rulings[0].id == str(spam[7].id) and facts.game.day[2].opens.post == 99
    assert "9 is now 8" in facts.notes[0]


def test_a_ruling_keeps_its_post_when_reworded_and_a_new_one_gets_todays(game):
    spam, *_ = game.chat(1), game.vote("Ada", "Bram"), game.vote("Cleo", "Bram")
    game.write('[day.1]\nrulings = [{ post = 3, vote = "Dov" }]')
    game.count()
    game.board.delete(spam[0])
    assert game.count()["votes"] == {"Ada": "Dov", "Cleo": "Bram"}
    game.write('[day.1]\nrulings = [{ post = 3, vote = "Esme" }]')
    assert game.count()["votes"] == {"Ada": "Esme", "Cleo": "Bram"}
    game.write('[day.1]\nrulings = [{ post = 3, ignore = true }, { post = 3, vote = "Esme" }]')
    assert game.count()["votes"] == game.count("--offline")["votes"] == {"Ada": "Esme"}


@pytest.mark.parametrize("typed", [3, 4])
def test_a_ruling_typed_around_an_unseen_deletion_finds_the_vote(game, typed):
    spam, *_ = game.chat(2), game.vote("Ada", "Bram"), game.chat(2)
    game.count()
    game.board.delete(spam[0])
    game.write(f'[day.1]\nrulings = [{{ post = {typed}, vote = "Dov" }}]')
    assert game.count()["votes"] == {"Ada": "Dov"}


def test_a_typed_number_that_fits_two_votes_is_a_question_that_each_answer_settles(game):
    spam, first, second = game.chat(1), game.vote("Ada", "Bram"), game.vote("Cleo", "Dov")
    game.announce("Night 1")
    game.count()
    game.board.delete(spam[0])
    game.write("[day.1]\nrulings = [{ post = 3, ignore = true }]")
    assert game.count()["status"] == game.count("--offline")["status"] == "needs-ruling"
    (doubt,) = api.count(game.file, gm=True, options=NO_DELAY).doubts
    assert [option.outcome for option in doubt.options] == ["Dov lynched", "Bram lynched"]
    assert [option.edit.value[0]["id"] for option in doubt.options] == [str(first.id), str(second.id)]
    api.edit(game.file, doubt.options[1].edit, options=NO_DELAY)
    assert (game.count()["status"], game.count()["votes"]) == ("final", {"Ada": "Bram"})


def test_a_typed_ruling_on_a_post_with_no_bold_never_moves_to_a_vote_in_silence(game):
    spam, *_ = game.chat(1), game.board.add("Cleo", "I'm going with Dov today."), game.vote("Esme", "Bram")
    game.count()
    game.write('[day.1]\nrulings = [{ post = 3, vote = "Dov" }]')
    game.board.delete(spam[0])
    assert [flag["kind"] for flag in game.count()["flags"]] == ["unsure-post"]


def test_the_store_knows_that_a_deleted_command_outlasted_its_day(game):
    _, command, _ = game.vote("Ada", "Gus"), game.announce("##lynch Dov"), game.announce("Day 2")
    game.poll()
    game.board.delete(command)
    assert game.count("--day", 1)["lynched"] == game.count("--day", 1, "--offline")["lynched"] == ["Dov"]


def test_a_typed_close_around_an_unseen_deletion_means_the_post_that_was_last_shown(game):
    spam, *_ = game.chat(1), game.vote("Ada", "Bram")
    game.count()
    game.write("[day.1]\ncloses = 3")
    game.board.delete(spam[0])
    game.vote("Ada", "Cleo")
    assert (game.count()["lynched"], game.count()["status"]) == (["Bram"], "needs-ruling")


LAYOUTS = [
    '[day.1]\ncloses = 4  # by hand\nrulings = [{ post = 3, vote = "Dov" }]',
    '[Day.1]\nCloses = "#4"  # by hand\nrulings = { post = 3, vote = "Dov" }',
    '[day.1]\ncloses = 4  # by hand\n[[day.1.rulings]]\npost = 3\nvote = "Dov"',
    'day.1.closes = 4  # by hand\nday.1.rulings = [\n  { post = 3, vote = "Dov" },\n]',
]


@pytest.mark.parametrize("typed", LAYOUTS)
def test_a_typed_number_gets_its_id_once_it_has_moved_so_the_file_needs_no_store(game, typed):
    spam, *_ = game.chat(1), game.vote("Ada", "Bram"), game.vote("Cleo", "Dov"), game.vote("Cleo", "Bram")
    game.write(typed)
    as_typed = game.file.read_text()
    assert game.count()["totals"] == {"Dov": 2} and game.file.read_text() == as_typed
    game.board.delete(spam[0])
    assert game.count()["totals"] == {"Dov": 2} and "# by hand" in game.file.read_text()
    with_ids = game.file.read_text()
    game.file.write_text(as_typed)  # an editor that was left open saves its old text
    assert game.count()["totals"] == {"Dov": 2} and game.file.read_text() == with_ids
    (game.folder / "game.store.db").unlink()
    assert game.count()["totals"] == {"Dov": 2}


@pytest.mark.parametrize("deleted", [0, 1])
@pytest.mark.parametrize("store", ["kept", "lost"])
def test_edits_mean_the_posts_last_shown_whatever_is_deleted_before_the_next_read(game, deleted, store):
    chat = game.chat(1)
    game.vote("Ada", "Bram")
    game.vote("Cleo", "Esme")
    chat += game.chat(1)
    game.count()
    game.board.delete(chat[deleted])
    game.vote("Hal", "Dov")
    ruling = api.Edit("add", ("day", 1, "rulings"), {"post": 3, "vote": "Dov"})
    sub = api.Edit("add", ("subs",), {"out": "Cleo", "in": "Hal", "post": 6})
    api.edit(game.file, ruling, sub, options=NO_DELAY)
    if store == "lost":
        (game.folder / "game.store.db").unlink()
    assert game.count()["votes"] == {"Ada": "Dov", "Hal": "Dov"}
    api.edit(game.file, api.Edit("remove", ruling.path, ruling.value), options=NO_DELAY)
    assert game.count()["votes"] == {"Ada": "Bram", "Hal": "Dov"}


def test_a_close_and_a_ruling_on_a_post_that_this_copy_never_had_keep_their_place(game):
    _, last, _ = game.vote("Ada", "Bram"), game.chat(1)[0], game.vote("Ada", "Cleo")
    ref = f'post = 3, id = "{last.id}"'
    game.write(f"[day.1]\ncloses = {{ {ref} }}\nrulings = [{{ {ref}, ignore = true }}]")
    game.board.delete(last)
    assert (game.count()["lynched"], game.count()["status"]) == (["Bram"], "final")


def test_a_ruling_on_a_deleted_post_that_no_store_holds_is_warned_of(game):
    vote, _ = game.vote("Ada", "Zebedee"), game.chat(1)
    game.write(f'[day.1]\nrulings = [{{ post = 2, id = "{vote.id}", vote = "Dov" }}]')
    game.board.delete(vote)
    assert "ruling on post 2 has no effect" in game.run("count").stderr


def test_deleting_a_days_last_post_lets_no_late_vote_in(game):
    last, _ = game.vote("Ada", "Bram"), game.vote("Cleo", "Dov")
    game.write("[day.1]\ncloses = 2")
    game.count()
    game.board.delete(last)
    assert game.count()["votes"] == {"Ada": "Bram"}


def test_a_rule_command_keeps_its_post_through_a_deletion(game):
    spam, *_ = game.chat(1), game.vote("Ada", "Bram"), game.vote("Cleo", "Bram")
    game.announce("##rule 3 Dov")
    game.poll()
    game.board.delete(spam[0])
    assert game.count()["votes"] == game.count("--offline")["votes"] == {"Ada": "Dov", "Cleo": "Bram"}
    (game.folder / "game.store.db").unlink()
    assert game.count()["votes"] == {"Ada": "Dov", "Cleo": "Bram"}


def test_a_substitute_from_the_thread_of_sign_ups_plays_from_the_first_post(game):
    game.vote("Hal", "Bram")
    game.write('subs = [{ out = "Ada", in = "Hal", post = 18, id = "36" }]')
    assert game.count()["votes"] == {"Hal": "Bram"}
