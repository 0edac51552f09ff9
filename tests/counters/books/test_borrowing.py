"""What a rule set gets from its book: day rules that any other can borrow, and other spellings."""

import pytest

from support.nights import night, tables
from support.plays import tally


def test_a_house_rule_borrows_a_day_order():
    toml = 'house.abilities.double-jump = { phase = "day", target = "none" }\nday.1.orders = '
    result = tally("day 1; Ada -> Gus", toml=toml + tables("Gus double-jump"))
    assert [wagon.total for wagon in result.wagons] == [2]


def test_a_house_rule_borrows_the_lovers():
    toml = 'house.roles = ["lover", "romantic"]\nroles = { Ada = "lover", Gus = "romantic" }'
    assert tally("day 1; Ada Bram -> Gus", toml=toml).votes == {"Bram": "Gus"}


@pytest.mark.parametrize("typed", ["sentry", "build Sentry", "base sentry", "build-sentry"])
def test_ways_to_type_a_building(typed):
    result = night("tf2", "Ada engineer blue", f"Ada {typed}")
    assert result.announcement[-1] == "The BLU base has: sentry."


def test_house_spellings_add_to_the_books():
    result = night("akallabeth", "Ada wolf", "Ada eat Gus", toml='house.spellings.eat = "hunt"')
    assert result.dead == ("Gus",)
