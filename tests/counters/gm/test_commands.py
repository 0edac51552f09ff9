"""The GM runs the game from the thread."""

from datetime import UTC, datetime

import pytest

from support.plays import flagged, replay, tally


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


def test_day_and_night_commands_set_the_days_bounds():
    script = """Moth: <b>##day one</b>; Ada -> Gus; Moth: <b>##Night 1</b>; Bram -> Dov
    Moth: <b>##night 1</b><br><b>##day2</b>; Ada -> Dov"""
    first, second = replay(script).tallies()
    assert (first.lynched, flagged(first)) == (("Gus",), [("late", 4)])
    assert (second.opens, second.votes, second.flags) == (5, {"Ada": "Dov"}, ())


def test_a_day_command_beats_a_guess_but_moves_no_day_that_was_announced():
    guessed = "day 1; Ada -> Gus; Moth: Gus was lynched.; Ada Bram Cleo Dov -> Finn; Moth: <b>##day 2</b>"
    assert tally(guessed).opens == 8
    assert tally("day 1; day 2; Ada -> Gus; Moth: <b>##day 2</b>").votes == {"Ada": "Gus"}


def test_a_night_command_lets_no_vote_in_after_the_deadline():
    script = "day 1; Ada -> Gus; @20:30 Bram Cleo -> Dov; Moth: <b>##night 1</b>"
    assert tally(script, "winter-king").lynched == ("Gus",)


def test_a_second_gm_counts_from_the_post_that_names_them():
    script = """day 1; Owl: <b>Night 1</b>; Moth: <b>##gm Wren and @Owl.</b>
    Ada -> Gus; Owl: <b>Night 1</b>; Bram -> Dov"""
    assert (tally(script).votes, tally(script).status) == ({"Ada": "Gus"}, "final")


@pytest.mark.parametrize(
    ("typed", "lynched"),
    [("Gus", ("Gus",)), ("@gus and Dov.", ("Dov", "Gus")), ("No one", ()), ("Finn on day 1", ("Finn",))],
)
def test_lynch_gives_the_result_and_closes_the_day(typed, lynched):
    result = tally(f"day 1; Ada -> Gus; Bram -> Dov; Moth: <b>##lynch {typed}</b>; Cleo -> Dov")
    assert (result.status, result.lynched, flagged(result)) == ("final", lynched, [("late", 5)])


@pytest.mark.parametrize(
    "rest",
    [
        "Moth: <b>##lynch Gus</b><br><b>Day 2</b>; Ada -> Finn",
        "day 2; Moth: <b>##lynch Gus</b>; Ada -> Finn",
        "day 2; Ada -> Finn; Moth: <b>##lynch Gus (day 1)</b>",
    ],
)
def test_lynch_can_settle_the_day_before(rest):
    first, second = replay(f"day 1; Ada -> Gus; Bram -> Dov; night 1; {rest}").tallies()
    assert (first.status, first.lynched, second.status, second.votes) == (
        "final",
        ("Gus",),
        "open",
        {"Ada": "Finn"},
    )


@pytest.mark.parametrize(
    ("typed", "vote"), [("3 Dov", "Dov"), ("#3: vote Dov", "Dov"), ("3 unvote", None), ("3 ignore", "Finn")]
)
def test_rule_settles_a_post(typed, vote):
    result = tally(f"day 1; Ada -> Finn; Ada -> Zebedee; night 1; Moth: <b>##rule {typed}</b>")
    assert (result.status, result.votes.get("Ada")) == ("final", vote)


def test_a_lynch_of_a_player_who_is_dead_already_needs_a_ruling():
    result = tally("day 1; Ada -> Gus; day 2; Ada -> Finn; Moth: <b>##lynch Gus</b>")
    assert result.status == "needs-ruling" and "was dead by then" in result.doubts[0].reason


def test_the_game_file_beats_lynch_and_rule():
    script = "day 1; Ada -> Zebedee; Moth: <b>##rule 2 Dov</b><br><b>##lynch Dov</b>"
    result = tally(script, toml='[day.1]\nlynched = ["Gus"]\nrulings = [{ post = 2, vote = "Finn" }]')
    assert (result.votes, result.lynched) == ({"Ada": "Finn"}, ("Gus",))


@pytest.mark.parametrize(
    "command",
    [
        *("day", "day 1", "night soon", "night 7", "gm", "gm Ada", "lynch Zebedee", "lynch Gus on day 3"),
        *("rule Gus", "rule 1 Gus", "rule 99 Gus", "rule 3 Zebedee"),
    ],
)
def test_a_command_that_cannot_be_followed_is_flagged(command):
    assert ("bad-command", 4) in flagged(tally(f"day 1; day 2; Ada -> Gus; Moth: <b>##{command}</b>"))


@pytest.mark.parametrize(
    ("words", "is_asked"),
    [
        ("<b>##deadline 2025-05-03 20:00 GMT</b>", True),
        ("The deadline is extended by 24 hours.", True),
        ("The deadline is extended by 1 hour.", False),
        ("<b>##deadline 21:00 GMT</b>", False),
    ],
)
def test_the_gm_is_asked_about_a_posted_deadline_that_the_game_file_overrules(words, is_asked):
    script = f"day 1; Ada -> Gus; Moth: {words}; @22:00 Bram Cleo -> Dov"
    toml = 'house.deadline = "20:00 GMT"\n[day.1]\ndeadline = 2025-05-02T21:00:00Z\n'
    result = tally(script, toml=toml)
    assert (result.status, result.lynched, len(result.questions)) == ("final", ("Gus",), is_asked)
    assert [flag.kind for flag in tally(script, toml=toml, gm=False).flags] == ["late", "late"]
    ruled = f'{toml}rulings = [{{ post = 3, ignore = true, about = "deadline" }}]'
    assert not tally(script, toml=ruled).questions
