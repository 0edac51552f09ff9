"""Where days open and close."""

from datetime import UTC, datetime, timedelta

import pytest
from msgspec.structs import replace

from support.plays import facts_from, flagged, posts_from, tally
from wolftally.app.loading.sources import as_of
from wolftally.counters.replay import Replay
from wolftally.errors import GameFileError, WolftallyError


def test_a_post_on_the_stroke_of_the_deadline_is_late():
    result = tally("day 1; @19:59 Ada -> Bram; @20:00 Ada -> Cleo", "winter-king")
    assert (result.votes, result.through_post, flagged(result)) == ({"Ada": "Bram"}, 2, [("late", 3)])


def test_dead_time_belongs_to_neither_day():
    script = "day 1; Ada -> Bram; @22:00 Cleo -> Dov; day 2"
    assert flagged(tally(script, "winter-king", day=1)) == [("late", 3)]
    assert tally(script, "winter-king", day=2).votes == {}


def test_the_clock_closes_a_day():
    deadline = datetime(2025, 5, 2, 20, tzinfo=UTC)
    before = tally("day 1; Ada -> Bram", "winter-king", now=deadline - timedelta(seconds=1))
    assert (before.status, before.lynched, before.missed) == ("open", (), {})
    assert tally("day 1; Ada -> Bram", "winter-king", now=deadline).lynched == ("Bram",)


@pytest.mark.parametrize(
    ("house", "deadline"),
    [
        ('deadline = "24:00 GMT"', "2025-05-03T00:00Z"),
        ('deadline = "8pm europe/stockholm"', "2025-05-02T18:00Z"),
        ('deadline = "07:30 UTC"', "2025-05-03T07:30Z"),
        ('deadline = "21.15 GMT-5"', "2025-05-03T02:15Z"),
        ('deadline = "20:00 GMT"\nday_length = 3', "2025-05-04T20:00Z"),
    ],
)
def test_daily_deadlines(house, deadline):
    assert tally("day 1", toml=f"[house]\n{house}").deadline == datetime.fromisoformat(deadline)


def test_a_night_announcement_closes_the_day_but_an_old_one_does_not():
    assert tally("day 2; night 1; Ada -> Bram").status == "open"
    assert flagged(tally("day 2; night 2; Ada -> Bram")) == [("late", 3)]


def test_the_game_file_beats_the_thread_and_the_daily_deadline():
    script = "Moth: hello; day 1; night 1; @21:00 Ada -> Bram; Cleo -> Dov"
    result = tally(script, "winter-king", "day.1 = { opens = 1, closes = 4 }")
    assert (result.opens, result.votes, flagged(result)) == (1, {"Ada": "Bram"}, [("late", 5)])


def test_a_day_stays_open_until_its_closing_post_is_there():
    assert tally("day 1; Ada -> Bram", toml="day.1.closes = 9").status == "open"


def test_an_opening_post_kept_up_to_date_opens_nothing():
    script = "Moth: <b>Day 2</b>; day 1; Ada -> Bram; day 2"
    assert tally(script, day=1).lynched == ("Bram",)


def test_facts_of_days_before_the_thread_still_hold():
    toml = 'day.1 = { lynched = ["Gus"], orders = [{ by = "Ada", use = "alderman" }] }\nday.2.dead = ["Finn"]'
    result = tally("day 3; Ada -> Bram", "akallabeth", toml)
    assert result.totals == {"Bram": 2}
    assert not {"Gus", "Finn"} & set(result.living)


def test_a_deadline_needs_times_with_a_zone():
    posts = [replace(post, time=None, local_time=post.time) for post in posts_from("day 1; Ada -> Bram")]
    with pytest.raises(GameFileError, match="forum_timezone"):
        tally(posts, "winter-king")
    assert tally(posts).votes == {"Ada": "Bram"}


def test_as_of_a_post_or_a_time():
    facts = facts_from("day 1; Ada -> Bram; @12:00 Ada -> Cleo", "winter-king")
    for at in (2, datetime(2025, 5, 2, 11, tzinfo=UTC)):
        result = Replay(as_of(facts, at)).tally()
        assert (result.status, result.votes) == ("open", {"Ada": "Bram"})
    with pytest.raises(WolftallyError, match="no post 9"):
        as_of(facts, 9)


@pytest.mark.parametrize(
    ("script", "day", "words"), [("Ada -> Bram", None, "opens"), ("day 1", 4, "no day 4")]
)
def test_a_day_that_is_not_there(script, day, words):
    with pytest.raises(WolftallyError, match=words):
        tally(script, day=day)


def test_day_zero_is_shown_and_kills_nobody():
    result = tally("day 0; Ada Bram Cleo Dov -> Gus; night 0", "majority")
    assert (result.totals, result.lynched, result.missed, result.hammer_post) == ({"Gus": 4}, (), {}, None)


def test_a_thread_read_before_the_deadline_gives_no_final_count():
    facts = facts_from("day 1; Ada -> Bram", "winter-king")
    early = replace(facts.thread, read_at=datetime(2025, 5, 2, 19, tzinfo=UTC))
    assert Replay(replace(facts, thread=early)).tally().status == "open"
