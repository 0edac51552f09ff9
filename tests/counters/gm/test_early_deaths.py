"""A death that the game file puts before votes which came before the GM told of it."""

from support.plays import GM, tally, write_game
from wolftally import api

FILED = 'day.1.deaths = [{ player = "Gus", post = 2 }]'
NEWS = f"{GM}: Gus has been modkilled. The day continues."
# With Gus alive, four votes of eight are no hammer.
SCRIPT = f"day 1; Gus: Hello; Ada Bram Cleo Dov -> Finn; Ada: <b>Unvote</b>; {NEWS}; Bram -> Ada"
EIGHT = 'players = ["Ada", "Bram", "Cleo", "Dov", "Esme", "Finn", "Gus", "Hana"]'


def test_the_gm_is_asked_where_the_death_falls(tmp_path):
    file = write_game(tmp_path, SCRIPT, "majority", f"{EIGHT}\n{FILED}")
    count = api.count(file, gm=True)
    assert count.status == "needs-ruling"
    api.edit(file, count.doubts[0].options[1].edit)
    assert (api.count(file).status, api.count(file).totals["Finn"]) == ("open", 2)


def test_nothing_is_asked_if_no_vote_came_between():
    assert not tally(f"day 1; Gus: Hello; {NEWS}; Ada -> Finn", "majority", FILED).questions
