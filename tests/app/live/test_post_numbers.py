"""Numbers in the game file stay with their posts when the forum renumbers them."""

import pytest

from wolftally.app.game_files import load_game
from wolftally.app.live.sync import read_live
from wolftally.scraper.access import Access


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
    facts = read_live(load_game(game.file), Access(delay=0), offline=False)
    day = facts.game.day[1]
    numbers = [facts.game.subs[0].post, day.opens, *day.resets, day.deaths[0].post, day.orders[0].post]
    assert [*numbers, day.rulings[0].post, day.closes] == [3, 4, 5, 6, 7, 8, 10]
    assert day.rulings[0].id == str(spam[7].id) and facts.game.day[2].opens == 99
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


def test_a_ruling_that_fits_two_votes_is_never_guessed(game):
    spam, vote, _ = game.chat(1), game.vote("Ada", "Bram"), game.vote("Cleo", "Bram")
    game.count()
    game.board.delete(spam[0])
    game.write("[day.1]\nrulings = [{ post = 3, ignore = true }]")
    for _ in range(2):
        assert f'id = "{vote.id}" (Ada)' in game.run("count").stderr
    game.write(f'[day.1]\nrulings = [{{ post = 3, id = "{vote.id}", ignore = true }}]')
    assert game.count()["votes"] == {"Cleo": "Bram"}


def test_deleting_a_days_last_post_lets_no_late_vote_in(game):
    last, _ = game.vote("Ada", "Bram"), game.vote("Cleo", "Dov")
    game.write("[day.1]\ncloses = 2")
    game.count()
    game.board.delete(last)
    assert game.count()["votes"] == {"Ada": "Bram"}
