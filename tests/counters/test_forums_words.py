"""A game can name its own words for the day, the night and a vote for nobody, and need no bold."""

import pytest

from support.plays import replay, tally

GERMAN = 'house.day_words = ["Tag"]\nhouse.night_words = ["Nacht"]\nhouse.no_lynch_words = ["Keiner"]'


def test_days_open_and_close_in_the_games_own_words():
    script = """Moth: <b>Tag 1</b>; Ada -> Gus; Moth: <b>NACHT 1</b>; Bram -> Dov
    Moth: <h2>2. Tag</h2>; Ada -> keiner"""
    first, second = replay(script, toml=GERMAN).tallies()
    assert (first.lynched, second.day, second.votes) == (("Gus",), 2, {"Ada": "No Lynch"})


def test_a_day_may_have_a_roman_numeral():
    assert tally("Moth: <b>Tag I</b>; Ada -> Gus; Moth: <b>Tag II</b>", toml=GERMAN).day == 2


def test_the_word_within_a_longer_one_opens_nothing():
    assert tally("Moth: <b>Tag 1</b>; Ada -> Gus; Moth: <b>Montag 2</b>", toml=GERMAN).day == 1


@pytest.mark.parametrize(
    ("style", "voters"), [("bold", "Ada"), ("heading", "Ada Bram"), ("plain", "Ada Bram Cleo")]
)
def test_the_style_decides_which_votes_count(style, voters):
    script = "day 1; Ada -> Gus; Bram: <h3>Vote Gus</h3>; Cleo: Vote: Gus; Dov: Why did you vote Gus?"
    assert list(tally(script, toml=f'house.vote_style = "{style}"').votes) == voters.split()
