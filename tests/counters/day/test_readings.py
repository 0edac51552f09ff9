"""What a count makes of names and vote lines that are not sure."""

import json

import pytest

from support.plays import flagged, tally
from wolftally.reports.tally_formats import tally_file

FISH = 'players = ["Ada", "Bram", "Cleo", "Gudgeon42", "Tench", "Tenchmaster", "stickleback"]\n'
TOO_DEEP = "<i>" * 202 + "<b>Vote Bram</b>, or call me Ishmael"


def options(result):
    return [{option.target for option in doubt.options} for doubt in result.doubts]


def test_a_likely_name_counts_and_is_a_doubt_between_it_and_no_vote():
    result = tally("day 1; Ada -> Cleo; Ada Bram -> Gudzilla; Tench -> Cleo; night 1", toml=FISH)
    assert (result.lynched, result.status) == (("Gudgeon42",), "needs-ruling")
    assert flagged(result) == [("unsure-target", 3), ("unsure-target", 4)]
    assert options(result) == [{"Gudgeon42", None}] * 2
    assert all("Gudzilla" in doubt.reason for doubt in result.doubts)


def test_a_likely_name_that_decides_nothing_leaves_the_day_final():
    result = tally("day 1; Ada -> Gudzilla; Bram Tench -> Cleo; Cleo -> Ada; night 1", toml=FISH)
    assert (result.lynched, result.status) == (("Cleo",), "final")


def test_a_likely_name_is_doubted_only_for_its_rival():
    result = tally("day 1; Ada -> Tenchm; night 1", toml=FISH)
    assert (result.lynched, options(result)) == (("Tenchmaster",), [{"Tenchmaster", "Tench"}])


def test_an_unvote_before_a_likely_name_stands_either_way():
    script = "day 1; Ada Bram -> Cleo; Cleo Tench -> Ada; Ada: <b>Unvote, vote Gudzilla</b>; night 1"
    result = tally(script, toml=FISH)
    assert (result.lynched, result.status) == (("Ada",), "final")
    assert [attempt.sure for attempt in result.attempts[-2:]] == [True, False]


@pytest.mark.parametrize(
    ("words", "votes"), [("Bram vote", {"Ada": "Bram"}), ("Let's lynch Bram", {"Ada": "Cleo"})]
)
def test_unsure_words_are_a_doubt_that_a_ruling_settles(words, votes):
    script = f"day 1; Ada -> Cleo; Ada: <b>{words}</b>; night 1"
    result = tally(script)
    assert (result.votes, result.status, flagged(result)) == (votes, "needs-ruling", [("unsure-vote", 3)])
    assert options(result) == [{"Bram", None}]
    ruled = tally(script, toml='day.1.rulings = [{ post = 3, vote = "Bram" }]')
    assert (ruled.lynched, ruled.status, ruled.flags) == (("Bram",), "final", ())


def test_talk_of_the_dead_or_of_ones_own_vote_is_not_flagged():
    script = "day 1; Ada -> Cleo; Ada: <b>Let's lynch Cleo</b>; Bram: <b>Lynch Gus</b>; Owl: <b>Lynch Ada</b>"
    assert tally(script, toml='day.1.dead = ["Gus"]').flags == ()


def test_an_attempt_has_its_best_reading_even_where_it_does_not_count():
    result = tally("day 1; Ada -> Backy; Bram -> Halibut", toml=FISH)
    assert result.votes == {}
    assert [(each.target, each.sure) for each in result.attempts] == [("stickleback", False), (None, False)]


def test_only_a_match_that_a_reader_could_miss_is_disputable():
    result = tally("day 1; Ada -> stick; Bram -> STB; Cleo -> Gudgeon", toml=FISH)
    assert [attempt.text for attempt in result.attempts if attempt.disputable] == ["Vote STB"]
    assert len(json.loads(tally_file(result, "json"))["inexact_matches"]) == 3


def test_a_house_sets_its_own_forms():
    house = 'house = { vote_words = ["röst"], unvote_words = ["ångra"], bare_names = true }'
    script = "day 1; Ada: <b>Röst Bram</b>; Cleo: <b>Bram</b>; Dov -> Ada; Dov: <b>Ångra</b>"
    assert tally(script, toml=house).votes == {"Ada": "Bram", "Cleo": "Bram"}


def test_an_onlookers_post_past_the_limits_is_passed_over():
    result = tally(f"day 1; Owl*: {TOO_DEEP}; Ada Bram -> Cleo; Dov -> Ishmael; Esme -> Cleo; night 1")
    assert (result.lynched, result.status, flagged(result)[0]) == (("Cleo",), "final", ("unreadable", 2))


def test_a_players_post_past_the_limits_is_a_doubt_that_a_ruling_settles():
    script = f"day 1; Ada -> Cleo; Dov: {TOO_DEEP}; night 1"
    assert (tally(script).status, flagged(tally(script))) == ("needs-ruling", [("unreadable", 3)])
    ruled = tally(script, toml="day.1.rulings = [{ post = 3, ignore = true }]")
    assert (ruled.lynched, ruled.status) == (("Cleo",), "final")
