"""[day.N.house] changes a setting from that day on, and leaves the days before it alone."""

import pytest

from support import nights
from support.plays import replay, tally
from wolftally.errors import GameFileError

TIES = """day 1; Ada -> Gus; Bram -> Finn; night 1
day 2; Ada -> Cleo; Bram -> Dov; night 2
day 3; Ada -> Bram; night 3"""


def test_a_setting_holds_from_its_day_until_another_changes_it():
    toml = 'house.ties = "none"\nday.2.house.ties = "all"\nday.3.house.result = "majority"'
    assert [each.lynched for each in replay(TIES, toml=toml).tallies()] == [(), ("Cleo", "Dov"), ()]


def test_a_new_daily_deadline_leaves_earlier_afternoons_alone():
    script = "day 1; @15:00 Ada -> Gus; day 2; Ada -> Finn; @15:00 Bram Cleo -> Dov"
    first, second = replay(script, "winter-king", 'day.2.house.deadline = "12:00 GMT"').tallies(gm=True)
    assert (first.lynched, second.lynched) == (("Gus",), ("Finn",))


def test_a_deadline_from_a_later_day_beats_the_one_that_the_gm_posted():
    script = "Moth: The deadline is 20:00 GMT every day.; day 1; Ada -> Gus; day 2; Ada -> Finn"
    days = replay(script, toml='day.2.house.deadline = "12:00 GMT"').tallies()
    assert [each.deadline.hour for each in days] == [20, 12]


def test_a_weight_for_one_player_keeps_the_others():
    script = "day 1; Ada -> Gus; Bram -> Finn; night 1; day 2; Ada -> Cleo; Bram -> Dov"
    days = replay(script, toml="house.weights.Ada = 2\nday.2.house.weights.bram = 3").tallies()
    assert [each.totals for each in days] == [{"Gus": 2, "Finn": 1}, {"Dov": 3, "Cleo": 2}]


@pytest.mark.parametrize(
    ("setting", "post", "counted"),
    [
        ("bare_names = true", "<b>Finn</b>", [False, True]),
        ('vote_words = ["stem"]', "<b>Stem Finn</b>", [False, True]),
        ("exact_names = true", "<b>Vote Finnn</b>", [True, False]),
    ],
)
def test_how_votes_are_read_changes_from_that_day_too(setting, post, counted):
    script = f"day 1; Ada: {post}; Bram Cleo -> Gus; night 1; day 2; Ada: {post}"
    days = replay(script, toml=f"day.2.house.{setting}").tallies()
    assert [each.votes.get("Ada") == "Finn" for each in days] == counted


def test_an_ability_changes_from_that_days_night():
    orders = ("", "Ada hunt Gus, Bram heal Gus", "Ada hunt Finn, Bram heal Finn")
    toml = "house.abilities.heal.chance = 0.0\nday.2.house.abilities.heal.chance = 1.0"
    game = nights.game("akallabeth", "Ada werewolf, Bram doctor", *orders, toml=toml)
    assert [game.night(number)[0].dead for number in (1, 2)] == [("Gus",), ()]


@pytest.mark.parametrize(
    ("line", "named"),
    [
        ('tie = "all"', r'day\.2\.house\.tie.*"ties"'),
        ('dead = ["Ada"]', r"day\.2\.house\.dead.*under a day"),
        ('night = "mafia"', "another book"),
        ("weights.Zed = 2", r"day\.2\.house\.weights.*Zed"),
    ],
)
def test_a_mistake_is_named_with_its_section(line, named):
    with pytest.raises(GameFileError, match=named):
        tally("day 1", toml=f"[day.2.house]\n{line}")
