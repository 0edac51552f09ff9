"""Posts, absences and prods. Day 1 opens on Friday 2 May at 08:00."""

import json
from datetime import UTC, datetime, timedelta

import pytest
from click.testing import CliRunner

from support.plays import GM, replay, tally, write_game
from wolftally.cli import main

OPENED = datetime(2025, 5, 2, 8, tzinfo=UTC)


def activity(script, hours, toml="", rules="majority"):
    played = replay(script, rules, toml, OPENED + timedelta(hours=hours))
    return {each.player: each for each in played.activity(played.tally()).players}


def test_a_prod_is_due_from_the_later_of_the_last_post_and_the_opening():
    players = activity("Bram: Confirm; day 1; @10:00 Ada: Hi; Ada: Again", 48)
    assert [
        (each.posts, each.last_post, each.prod_due)
        for each in (players["Ada"], players["Bram"], players["Cleo"])
    ] == [
        (2, 4, False),
        (0, 1, True),
        (0, None, True),
    ]
    assert not activity("day 1", 47.9)["Cleo"].prod_due


def test_no_prod_is_due_at_night_or_without_the_rule():
    assert not activity("day 1; night 1", 99)["Ada"].prod_due
    assert not activity("day 1", 99, rules="plurality")["Ada"].prod_due


@pytest.mark.parametrize(
    "words",
    [
        "<b>V/LA until Monday</b>",
        "V/LA until Monday",
        "Busy week. @Mod: I'll be vla till Monday, sorry",
        "Declaring absence through Monday",
    ],
)
def test_the_clock_starts_again_when_an_absence_ends(words):
    script, back = f"day 1; Ada: {words}", 88  # hours until the end of Monday
    assert [
        (each.away, each.prod_due) for each in (activity(script, back + more)["Ada"] for more in (-1, 47, 48))
    ] == [
        (True, False),
        (False, False),
        (False, True),
    ]
    assert activity(script, 1)["Ada"].away_is_excused == words.startswith("<b>")


@pytest.mark.parametrize(
    "words",
    [
        "Bram is V/LA until Monday",
        "I was V/LA",
        "I'm not V/LA",
        "V/LA?",
        "<blockquote>V/LA until Monday</blockquote>Hm",
        "Absence makes me suspicious",
    ],
)
def test_talk_of_an_absence_is_none(words):
    assert not activity(f"day 1; Ada: {words}", 1)["Ada"].away


def test_an_absence_that_is_announced_ahead_starts_on_its_date():
    script = "day 1; Ada: <b>V/LA from 20 May to 22 May</b>"
    assert [(each.away, each.prod_due) for each in (activity(script, h)["Ada"] for h in (60, 19 * 24))] == [
        (False, True),
        (True, False),
    ]
    assert tally(f"{script}; Bram -> Cleo; day 2", "winter-king", day=1).absent == ()


@pytest.mark.parametrize("words", ["<b>Back from V/LA</b>", "I'm back, V/LA is over", "No longer V/LA."])
def test_coming_back_ends_an_absence(words):
    back = activity(f"day 1; Ada: <b>V/LA until 20 May</b>; Ada: {words}", 60)["Ada"]
    assert (back.away, back.prod_due) == (False, True)


@pytest.mark.parametrize(
    ("words", "away"),
    [("I'll be away until Monday", True), ("On vacation until Jun. 9", True), ("Go away for good", False)],
)
def test_an_everyday_word_needs_a_date(words, away):
    assert activity(f"day 1; Ada: {words}", 1)["Ada"].away == away


def test_a_prod_counts_once_however_often_it_is_told():
    told = f"{GM}: Prodding Ada and Bram.; {GM}: Ada has been prodded.<br>Cleo will be prodded soon."
    filed = 'prods = [{ player = "ada", at = 2025-05-04T12:00:00Z }]'
    players = activity(f"day 1; {told}; Ada: Here", 60, filed)
    assert [(players[name].prods, players[name].prodded) for name in ("Ada", "Bram", "Cleo")] == [
        (2, True),
        (1, True),
        (0, False),
    ]


def test_a_substitute_starts_afresh():
    players = activity(
        f"day 1; {GM}: Prodding Ada.; @20:00 Bram: Hi",
        50,
        'subs = [{ out = "Ada", in = "Teasel", post = 3 }]',
    )
    assert (players["Teasel"].prods, players["Teasel"].prod_due, "Ada" in players) == (0, False, False)


def test_the_command(tmp_path):
    file = write_game(tmp_path, "day 1; Ada: Hi", "majority")
    arguments = ["activity", str(file), "--at", "2025-05-04 08:00 GMT"]
    assert (
        "Ada: 1 post today; last #2, 1 d 23 h 59 min ago\nBram: 0 posts today; due a prod"
        in CliRunner().invoke(main, arguments).stdout
    )
    first = json.loads(CliRunner().invoke(main, [*arguments, "--format", "json"]).stdout)["players"][0]
    assert (
        first.items()
        >= {"player": "Ada", "posts": 1, "last_post": 2, "prod_due": False, "away": False}.items()
    )


def test_a_poll_tells_the_gm_alone_when_a_prod_falls_due(game):
    game.write(rules="majority")
    game.poll("--gm")
    game.wait(hours=47)
    game.chat(1)
    assert "prod" not in game.poll("--gm")
    game.wait(hours=1)
    assert "prod" not in game.poll()
    news = game.poll("--gm")
    assert ("Ada is due a prod" in news, "Gus is due" in news) == (True, False)
    assert game.is_quiet()


@pytest.mark.parametrize("words", ["Ada is V/LA until Monday.", "Ada and Bram will be on VLA until May 5"])
def test_the_gms_word_on_an_absence_holds_back_the_prod(words):
    players = activity(f"day 1; {GM}: {words}", 60)
    assert (players["Ada"].away, players["Ada"].prod_due, players["Cleo"].prod_due) == (True, False, True)


@pytest.mark.parametrize("words", ["Ada is back from V/LA.", "Ada is no longer V/LA"])
@pytest.mark.parametrize("declared", [f"{GM}: Ada is V/LA until Monday", "Ada: V/LA until Monday"])
def test_the_gms_word_ends_an_absence(declared, words):
    assert not activity(f"day 1; {declared}; {GM}: {words}", 1)["Ada"].away


@pytest.mark.parametrize(
    ("words", "asks"),
    [
        ("Ada has been prodded.", False),
        ("Ada is V/LA until Friday.", False),
        ("Ada has been prodded and removed.", True),
    ],
)
def test_a_notice_on_attendance_alone_raises_no_question(words, asks):
    result = tally(f"day 1; Ada -> Bram; {GM}: {words}; Bram Cleo -> Gus; Dov -> Esme", "majority")
    assert bool(result.questions) == asks


def test_a_bold_absence_ends_with_the_last_day_that_it_excuses():
    script = "day 1; @11:00 Ada: <b>Absent today and tomorrow</b>; day 2; day 3"
    game = replay(script, "winter-king", now=OPENED + timedelta(days=2, hours=1))
    assert not next(each for each in game.activity(game.tally()).players if each.player == "Ada").away


@pytest.mark.parametrize("words", ["I'm away today and tomorrow", "V/LA tomorrow"])
def test_an_absence_through_tomorrow_ends_at_tomorrows_midnight(words):
    script, midnight = f"day 1; @11:00 Ada: {words}", 40
    assert [activity(script, midnight + more)["Ada"].away for more in (-1, 1)] == [True, False]
