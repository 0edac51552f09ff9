"""Which of the GM's posts that name a day really open it."""

import pytest
from msgspec.structs import replace

from support.plays import posts_from, replay

COUNT = "Moth: <b>Day {} vote count</b><br>{}"
VOTES = COUNT.format(1, "Gus (2): Ada, Bram")


def opens(thread, toml=""):
    """Return the number of each day's opening post."""
    return {number: day.posts[0].number for number, day in replay(thread, toml=toml).days.items()}


def test_a_lone_vote_before_a_threads_first_day_is_a_joke():
    assert opens("Moth: Welcome.; Ada -> Gus; Moth: Gus was lynched.; day 3; Ada -> Dov") == {3: 4}


def test_votes_before_the_first_named_day_are_an_earlier_day_if_it_had_a_lynch():
    assert opens("Moth: Welcome.; Ada Bram -> Gus; Moth: Gus was lynched.; day 2") == {1: 1, 2: 5}


def test_an_edited_post_may_name_a_day_that_opens_later():
    assert opens("Ada: Hello.; Moth*: <b>Day 3</b>; day 1; Ada -> Gus") == {1: 3}


def test_a_day_with_no_number_is_not_the_first_once_many_have_voted():
    assert opens("Ada Bram Cleo Dov -> Gus; Moth: <b>A new day dawns.</b>") == {}


def test_a_look_back_after_the_games_end_opens_no_day():
    script = "day 1; Ada -> Gus; Moth: Gus was lynched.<br><b>Game over</b>; day 2; {} -> Dov"
    assert (list(opens(script.format("Ada"))), list(opens(script.format("Ada Bram Cleo Esme")))) == (
        [1],
        [1, 2],
    )


def test_an_unsure_opening_gives_way_to_a_sure_one_before_any_vote():
    assert opens("day 1; Ada -> Gus; night 1; Moth: Day 2; day 2; Ada -> Dov") == {1: 1, 2: 5}


def test_a_skipped_number_is_a_slip_if_the_next_night_shows_it():
    assert opens("day 1; Ada -> Gus; night 1; day 3; Ada -> Dov; night 2") == {1: 1, 2: 4}


def test_a_repeated_number_opens_no_day_while_the_day_is_open():
    assert opens(f"day 1; Ada Bram -> Gus; Moth: <b>Day 1</b>; Cleo -> Gus; {VOTES}") == {1: 1}


@pytest.mark.parametrize(("rest", "days"), [("", [1]), ("; Cleo -> Gus; night 2", [1, 2])])
def test_one_heading_alone_may_be_a_slip(rest, days):
    script = f"day 1; Ada Bram -> Gus; {VOTES}; {COUNT.format(2, 'Gus (2): Ada, Bram')}{rest}"
    assert list(opens(script)) == days


def test_a_heading_opens_nothing_if_the_gm_opens_the_day_before_any_vote():
    script = f"day 1; Ada Bram -> Gus; night 1; {COUNT.format(2, 'Not voting: Ada, Bram, Cleo')}; day 2"
    assert opens(script) == {1: 1, 2: 6}


@pytest.mark.parametrize(("before", "days"), [("Ada: Hm.", [1]), ("night 1", [1, 2])])
def test_a_deleted_opening_stands_only_after_the_days_close(before, days):
    posts = posts_from(f"day 1; Ada -> Gus; {before}; day 2; Bram -> Dov")
    posts[3] = replace(posts[3], deleted=True)
    assert list(opens(posts)) == days


def test_a_skipped_number_lets_loose_words_about_the_leader_close_the_day():
    script = (
        "day 1; Ada Bram Cleo -> Gus; Moth: Gus was a <b>Villager</b>!; Moth: Finn has died.;"
        " Ada Bram Cleo Esme -> Dov; Moth: Dov was lynched.; day {0}; Ada Bram -> Esme; night {0}"
    )
    assert opens(script.format(3)) == {1: 1, 2: 6, 3: 12}
    assert [each.lynched for each in replay(script.format(3)).tallies()] == [("Gus",), ("Dov",), ("Esme",)]


def test_the_leaders_silence_bears_out_a_lynch_that_is_told_among_other_words():
    told = "Moth: The bell rang twice. Gus has been lynched."
    second = "; ".join(["Ada Bram Cleo Esme -> Dov", *["Ada: Hm."] * 20])
    days = replay(
        f"day 1; Ada Bram Cleo -> Gus; {told}; Moth: Finn was killed last night.; {second}"
    ).tallies()
    assert [(each.day, each.lynched) for each in days] == [(1, ("Gus",)), (2, ())]
