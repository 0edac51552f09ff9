"""A declared absence lasts as long as it says."""

import pytest

from support.plays import replay, tally

DAYS = "night 1; day 2; night 2; day 3; night 3; day 4; night 4"  # day 1 is Friday 2 May


@pytest.mark.parametrize(
    ("words", "days"),
    [
        ("<b>Absent</b>", [1]),
        ("<b>I hereby declare my absence</b>", [1]),
        ("<b>Requesting absence</b> for the next 3 days, sorry", [1, 2, 3]),
        ("<b>Absent today and tomorrow</b>", [1, 2]),
        ("<b>Absent tomorrow</b>", [2]),
        ("<b>Absence for days 2 and 3</b>", [2, 3]),
        ("<b>V/LA until day three</b>", [1, 2, 3]),
        ("<b>V/LA until Sunday</b>", [1, 2, 3]),
        ("<b>V/LA until 3 May</b>", [1, 2]),
        ("<b>Absent until further notice</b>", [1, 2, 3, 4]),
        ("<b>His absence is odd</b>", []),
    ],
)
def test_the_days_that_are_excused(words, days):
    tallies = replay(f"day 1; Ada: {words}; {DAYS}", toml='house.deadline = "20:00 GMT"').tallies()
    assert [each.day for each in tallies if "Ada" in each.absent] == days
    assert tallies[-1].missed.get("Ada", 0) == 4 - len(days)


def test_an_absence_with_no_end_stops_when_the_player_votes():
    script = "day 1; Ada: <b>Absent for a while</b>; night 1; day 2; Ada -> Gus; night 2; day 3; night 3"
    assert tally(script).missed["Ada"] == 1


def test_an_absence_declared_at_night_is_for_the_next_day():
    tallies = replay("day 1; night 1; Ada: <b>Absent</b>; day 2; night 2").tallies()
    assert [each.absent for each in tallies] == [(), ("Ada",)]


@pytest.mark.parametrize("words", ["I will be absent today", "Absent tonight"])
def test_today_is_one_game_day_though_the_next_opens_before_midnight(words):
    script = f"day 1; @11:00 Ada: <b>{words}</b>; @20:05 Moth: <b>Day 2</b>"
    assert [each.absent for each in replay(script, "winter-king").tallies()] == [("Ada",), ()]
