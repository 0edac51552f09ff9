"""The latest day is counted from its own pages."""

import pytest

from support.board import Board
from support.plays import GM, PLAYERS, posts_from
from wolftally import api

CHAT = "; ".join(["Ada: Hm."] * 30)
ALIVE = "<br><b>Alive:</b> Ada, Bram, Cleo, Dov, Esme"
TODAY = "Ada Bram Cleo -> Dov; Finn -> Ada; Esme: Hm.; Esme: Hm.; Esme: Hm."
OPTIONS = api.Options(delay=0)


def board_with(opening):
    board = Board(per_page=5)
    roster = "Players:<br>" + "<br>".join(PLAYERS) + "<br>It takes 4 to lynch."
    script = f"Moth: {roster}; day 1; Ada Bram Cleo Dov -> Gus; {CHAT}; night 1; Moth: {opening}; {TODAY}"
    for post in posts_from(script):
        board.add(post.author, post.html, post.time)
    return board


def game_file(folder, thread):
    (path := folder / "game.toml").write_text(
        f'thread = "{thread}"\nrules = "majority"\ngm = "{GM}"\nplayers = {PLAYERS}', "utf-8"
    )
    return path


@pytest.mark.parametrize("bare", [True, False])
def test_it_asks_for_the_days_pages_and_few_more(tmp_path, bare):
    with board_with(f"<b>Day 2</b>{ALIVE}") as board:
        tally = api.count(board.url if bare else game_file(tmp_path, board.url), today=True, options=OPTIONS)
        assert len(board.requests) <= 2 + 4
    assert (tally.day, tally.status, tally.lynched, tally.missed) == (2, "final", ("Dov",), {})
    assert "Finn" not in tally.votes and "missed votes" in tally.events[-1]


def test_with_no_list_of_the_living_no_result_is_final(tmp_path):
    with board_with("<b>Day 2</b>") as board:
        board.add(GM, "<b>Night 2</b>")
        tally = api.count(game_file(tmp_path, board.url), today=True, options=OPTIONS)
    assert (tally.status, tally.majority) == ("needs-ruling", None)
    assert "may be shown alive" in tally.events[-1]


def test_a_player_who_saved_only_todays_pages(tmp_path):
    (pages := tmp_path / "pages").mkdir()
    with board_with(f"<b>Day 2</b>{ALIVE}") as board:
        for number in 8, 9:
            (pages / f"{number}.html").write_text(board.page(number), "utf-8")
    game = game_file(tmp_path, "pages")
    with pytest.raises(api.ThreadError, match="--today"):
        api.count(game)
    for source in game, pages:
        assert api.count(source, today=True).votes["Ada"] == "Dov"
    assert api.count(game, today=True).totals == {"Dov": 3}
    (pages / "8.html").unlink()
    for source in game, pages:
        with pytest.raises(api.WolftallyError, match="No day opens in these pages"):
            api.count(source, today=True)
