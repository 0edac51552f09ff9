"""The GM runs the game from the thread."""

from datetime import UTC, datetime

import pytest

from support.plays import flagged, tally


def test_kill_during_the_day_lapses_votes():
    result = tally("day 1; Ada -> Gus; Gus Bram -> Dov; Moth: <b>##kill gus</b> for talking")
    assert result.votes == {"Bram": "Dov"}


def test_kill_and_revive_at_night_hold_from_the_next_day():
    script = "day 1; Ada -> Gus; night 1; Moth: <b>##Kill</b> @Ada (villager)<br><b>##revive Gus</b>; day 2"
    assert tally(script, day=1).votes == {"Ada": "Gus"}
    assert {"Ada", "Gus"} & set(tally(script).living) == {"Gus"}


def test_revive_takes_back_a_kill():
    assert "Ada" in tally("day 1; Moth: <b>##kill Ada</b>; Moth: <b>##revive Ada</b>").living


@pytest.mark.parametrize("command", ["##sub Hew for Gus", "##sub Gus for Hew", "##SUB @Hew in for @Gus"])
def test_sub(command):
    result = tally(f"day 1; Gus -> Ada; Moth: <b>{command}</b>; Bram -> Hew", toml='day.1.absent = ["Hew"]')
    assert result.votes == {"Hew": "Ada", "Bram": "Hew"}


@pytest.mark.parametrize("command", ["##alias Gus = the Baker", "##alias the Baker = Gus"])
def test_alias(command):
    assert tally(f"day 1; Ada -> the baker; Moth: <b>{command}</b>").votes == {"Ada": "Gus"}


def test_absent_and_reset():
    result = tally("day 1; Ada -> Gus; Moth: <b>##reset ##absent Ada</b>; Bram -> Dov; night 1")
    assert (result.votes, "Ada" in result.missed) == ({"Bram": "Dov"}, False)


@pytest.mark.parametrize("time", ["21:30 GMT", "2025-05-02 23:30 Europe/Stockholm", "2025-05-02T21:30Z"])
def test_deadline(time):
    result = tally(f"day 1; Moth: <b>##deadline {time}</b>; @21:00 Ada -> Gus", "winter-king")
    assert (result.deadline, result.votes) == (datetime(2025, 5, 2, 21, 30, tzinfo=UTC), {"Ada": "Gus"})


def test_the_game_file_wins():
    script = "day 1; Moth: <b>##deadline 21:30 GMT ##sub Hew for Gus ##kill Ada</b>"
    toml = 'subs = [{ out = "Gus", in = "Ivo", post = 1 }]\n'
    toml += '[day.1]\ndeadline = 2025-05-02T10:00:00Z\nrevived = ["Ada"]'
    result = tally(script, toml=toml)
    assert result.deadline.hour == 10
    assert {"Ada", "Hew", "Ivo"} & set(result.living) == {"Ada", "Ivo"}


@pytest.mark.parametrize(
    "post",
    [
        "Bram: <b>##kill Ada</b>",
        "Moth: ##kill Ada",
        "Moth: <blockquote><b>##kill Ada</b></blockquote>No.",
        "Moth: I won't write <b>##kill Ada</b> yet.",
    ],
)
def test_what_is_no_command(post):
    assert "Ada" in tally(f"day 1; {post}").living


@pytest.mark.parametrize(
    "command", ["##kill Adda", "##deadline soon", "##deadline 21:00", "##sub Hew", "##alias x"]
)
def test_a_command_that_cannot_be_followed_holds_up_the_result(command):
    script = f"day 1; Ada -> Gus; Moth: <b>{command}</b>; night 1"
    result = tally(script, gm=False)
    assert (result.status, flagged(result)) == ("needs-ruling", [("bad-command", 3)])
    assert tally(script, toml="day.1.rulings = [{ post = 3, ignore = true }]").status == "final"
