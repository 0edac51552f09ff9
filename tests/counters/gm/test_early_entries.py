"""A modkill before a day's first vote, and changes that the game file dates before the GM's post."""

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


@pytest.mark.parametrize("filed", ['day.2.dead = ["Gus"]', 'day.1.deaths = [{ player = "Gus", post = 3 }]'])
def test_a_death_that_is_filed_before_the_dawn_is_asked_about_too(tmp_path, filed):
    dawn = f"{GM}: <b>Day 2</b><br>Alive: Ada, Bram, Cleo, Dov, Esme, Finn, Gus, Hana"
    script = SCRIPT.replace("day 1", f"day 1; Ada -> Bram; night 1; {dawn}")
    file = write_game(tmp_path, script, "majority", f"{EIGHT}\n{filed}")
    (doubt,) = api.count(file, gm=True).doubts
    api.edit(file, doubt.options[1].edit)
    count = api.count(file, gm=True)
    assert (count.status, count.totals["Finn"], "Gus" in count.living) == ("open", 2, False)


@pytest.mark.parametrize(("answer", "lynched"), [(0, ()), (1, ("Finn",))])
def test_a_leavers_vote_before_the_gms_post_on_the_substitute_is_asked_about(tmp_path, answer, lynched):
    script = f"day 1; Ada Bram Cleo -> Finn; Dov: Hello; Dov -> Finn; {GM}: Teasel replaces Dov.; night 1"
    file = write_game(tmp_path, script, "majority", 'subs = [{ out = "Dov", in = "Teasel", post = 5 }]')
    (doubt,) = api.count(file, gm=True).doubts
    api.edit(file, doubt.options[answer].edit)
    assert (api.count(file).status, api.count(file).lynched) == ("final", lynched)


@pytest.mark.parametrize(
    "words", [f"{GM}: Modkill: Gus", f"{GM}: Gus quoted a role PM, so I have had to let them go. Sorry all."]
)
@pytest.mark.parametrize(("answer", "status"), [(0, "final"), (1, "open")])
def test_an_unvote_before_the_gms_post_on_a_death_is_asked_about_in_any_words(
    tmp_path, words, answer, status
):
    script = f"day 1; Ada Bram Cleo Dov -> Finn; Ada: <b>Unvote</b>; {words}; {GM}: Gus was town, by the way."
    file = write_game(tmp_path, script, "majority", f"{EIGHT}\n{FILED.replace('2', '5')}")
    (doubt,) = api.count(file, gm=True).doubts
    api.edit(file, doubt.options[answer].edit)
    assert (doubt.post, api.count(file, gm=True).status) == (7, status)


@pytest.mark.parametrize("words", ["Gus quoted a role PM, so I have had to modkill them.", "Modkill: Gus"])
def test_later_talk_of_a_death_that_the_gm_has_told_of_is_not_asked_about(words):
    told = f"{GM}: {words}; Ada: Oh"
    script = f"day 1; {told}; Ada -> Finn; {GM}: Gus was a good sport about it."
    assert not tally(script, "majority", FILED.replace("2", "3")).questions


@pytest.mark.parametrize("words", ["Teasel replaces Dov.", "Dov has left us, so do welcome our new friend."])
def test_a_leavers_unvote_before_the_gms_post_on_the_substitute_is_asked_about(tmp_path, words):
    script = f"day 1; Dov -> Finn; Dov: <b>Unvote</b>; {GM}: {words}"
    file = write_game(tmp_path, script, "majority", 'subs = [{ out = "Dov", in = "Teasel", post = 3 }]')
    (question,) = api.count(file, gm=True).questions
    api.edit(file, question.options[1].edit)
    assert (api.count(file).totals, api.count(file, gm=True).questions) == ({}, ())
