"""What goes wrong around the close of a day."""

import os
from datetime import UTC, datetime, timedelta

import pytest

from support.board import Reply
from support.forums import SKINS
from wolftally.data.storage.store import Store

ENGINES = pytest.mark.parametrize("game", ["xenforo2", "phpbb3", "mybb", "discourse"], indirect=True)


def with_deadline(game, **span):
    game.write(
        f'date_order = "MDY"\n[day.1]\ndeadline = {(game.board.clock + timedelta(**span)).isoformat()}'
    )


@ENGINES
def test_an_early_vote_edited_just_before_the_close_needs_a_ruling(game):
    with_deadline(game, minutes=30)
    vote = game.vote("Ada", "Bram")
    game.chat(45)
    game.poll()
    game.board.edit(vote, "<b>Vote Cleo</b>", marked=False)
    assert game.is_quiet()
    game.wait(minutes=31)
    news = game.poll(status=3)
    assert '"Vote Cleo"' in news and "is lynched" not in news
    assert game.is_quiet()


@ENGINES
@pytest.mark.parametrize("gone", [slice(5, 10), slice(-6, None)])
def test_deleting_a_whole_page_loses_no_vote(game, gone):
    game.write('date_order = "MDY"')
    for voter in ("Ada", "Cleo", "Dov"):
        game.vote(voter, "Bram"), game.chat(6)
    game.poll()
    del game.board.posts[gone]
    game.vote("Esme", "Ada")
    news = game.poll()
    assert "Esme votes Ada" in news and "votes Bram" not in news and "opened" not in news
    result = game.count()
    assert (result["day"], result["totals"]) == (1, {"Bram": 3, "Ada": 1})


def test_a_day_that_loses_its_opening_post_is_reported_and_can_be_put_back(game):
    game.vote("Ada", "Bram"), game.announce("Night 1")
    opening = game.announce("Day 2")
    game.vote("Cleo", "Dov")
    game.poll()
    game.board.edit(opening, "Count to follow.")
    assert "Day 2's opening post is gone" in game.poll() and game.is_quiet()
    game.write("[day.2]\nopens = 4")
    assert "Day 2 opened" in game.poll() and game.count()["votes"] == {"Cleo": "Dov"}


def test_a_deleted_opening_post_stands_unless_it_cut_into_a_day(game):
    slip = game.announce("Day 2")
    game.poll()
    game.board.delete(slip)
    assert game.count()["day"] == 1
    game.announce("Night 1")
    opening = game.announce("Day 2")
    game.vote("Cleo", "Dov")
    game.poll()
    game.board.delete(opening)
    assert (game.count()["day"], game.count()["votes"]) == (2, {"Cleo": "Dov"})


def test_an_outage_across_the_deadline_delays_the_result_and_changes_nothing(game):
    with_deadline(game, minutes=30)
    game.vote("Ada", "Bram"), game.chat(12)
    game.poll()
    game.vote("Cleo", "Dov"), game.vote("Esme", "Dov"), game.wait(hours=1), game.vote("Ada", "Esme")
    for page in (None, 1):
        game.board.fail(page)
        assert "lynched" not in game.run("poll").stdout
        assert game.count("--offline")["status"] == "open"
        game.board.mend()
    news = game.poll()
    assert news.count("Dov is lynched") == 1 and "Cleo votes Dov" in news and game.is_quiet()


def test_a_cached_page_from_before_the_deadline_closes_no_day(game):
    game.board.clock = datetime.now(UTC).replace(microsecond=0) - timedelta(minutes=10)
    with_deadline(game, minutes=9)
    game.vote("Ada", "Bram")
    old = SKINS["xenforo2"].page(game.board.posts, origin=game.board.origin)
    game.vote("Cleo", "Dov"), game.vote("Esme", "Dov"), game.wait(minutes=10)
    game.board.hooks.append(lambda _: Reply(old, headers={"Age": 300}))
    assert game.count()["status"] == "open"
    game.board.mend()
    assert game.count()["lynched"] == ["Dov"]


@pytest.mark.parametrize("step", range(1, 9))
def test_a_poll_that_dies_at_any_write_reports_each_piece_once(game, monkeypatch, step):
    game.vote("Ada", "Bram"), game.chat(8)
    game.poll()
    game.vote("Cleo", "Bram"), game.announce("Night 1")
    writes = iter(range(1, 99))

    def dying(write):
        def once(*arguments):
            write(*arguments)
            if next(writes) == step:
                raise MemoryError

        return once

    with monkeypatch.context() as patch:
        for name in ("save", "remember"):
            patch.setattr(Store, name, dying(getattr(Store, name)))
        news = game.run("poll").stdout
    news += game.poll()
    assert (news.count("Cleo votes Bram"), news.count("Bram is lynched")) == (1, 1) and game.is_quiet()


@pytest.mark.skipif(os.name == "nt", reason="Windows has no file modes")
def test_a_store_restored_with_wider_rights_is_made_private_again(game):
    game.poll()
    (store := game.folder / "game.store.db").chmod(0o644)
    game.poll()
    assert store.stat().st_mode & 0o777 == 0o600


def test_a_secret_draw_with_no_seed_holds_up_no_public_news(game):
    game.write('day.1.orders = [{ by = "Cleo", use = "degreaser", on = "Ada" }]', rules="tf2")
    game.vote("Ada", "Bram")
    public = game.poll()
    assert "Bram" in public and "seed" not in public
    assert "seed = " in game.poll("--gm")
