"""Deaths early in a day: before its first vote, or by the game file before the GM told of them."""

import pytest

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


@pytest.mark.parametrize("before", ["day 1", "day 1; Ada Bram Cleo Dov -> Finn; day 2"])
def test_a_modkill_before_the_days_first_vote_is_that_days(before):
    living = "Alive: Ada, Bram, Cleo, Dov, Esme, Gus" + ", Finn" * (before == "day 1")
    count = tally(f"{before}; {GM}: {living}; Gus: Hello; {NEWS}; Ada -> Bram", "majority")
    assert (count.questions, "Gus" in count.living) == ((), False)
