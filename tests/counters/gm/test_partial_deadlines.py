from datetime import timedelta

import pytest

from support.plays import START, replay, tally

LONDON = 'house.deadline = "20:00 Europe/London"'
FRIDAY_MORNING = START + timedelta(days=1, hours=2)


def offered(words, later="Dov -> Ada", now=FRIDAY_MORNING):
    return deadlines_in(tally(f"day 1; Ada Bram -> Cleo; Moth: {words}; {later}", toml=LONDON, now=now))


def deadlines_in(counted):
    edits = (option.edit for each in (*counted.doubts, *counted.questions) for option in each.options)
    return [f"{edit.value:%a %H:%M}" for edit in edits if edit.path[-1] == "deadline"]


@pytest.mark.parametrize(
    ("words", "in_utc"),
    [
        ("Day is extended until Sunday same time.", ["Sun 19:00"]),
        ("In light of the outage we go on for 48 hours, until Sunday same time.", ["Sun 19:00"]),
        ("Day ends on Sunday", ["Sun 19:00"]),
        ("Deadline is now 4 May", ["Sun 19:00"]),
        ("Deadline is now 22:00", ["Fri 21:00"]),
        ("Deadline moved to Sunday 9pm", ["Sun 20:00"]),
        ("Deadline moved to Sunday 9pm Tokyo time", ["Sun 12:00"]),
        ("New deadline: tomorrow at 9", ["Sat 08:00", "Sat 20:00"]),
        ("Moving the deadline up by 3 hours", ["Fri 16:00"]),
        ("I have delayed the deadline by 2 hours.", ["Fri 21:00"]),
    ],
)
def test_what_a_deadline_leaves_out_comes_from_the_one_in_force(words, in_utc):
    assert offered(words) == in_utc


def test_a_later_deadline_is_offered_too_if_votes_come_after_the_one_that_was_read():
    later = "@23:00 Dov Esme Finn -> Ada"
    assert offered("Deadline is now 22:00", later, START + timedelta(days=3)) == ["Fri 21:00", "Sat 19:00"]


def test_a_night_that_runs_until_a_weekday_keeps_its_hour():
    script = "day 1; Ada Bram Dov Esme -> Cleo; night 1; Moth: The night is extended until Tuesday."
    day = replay(script, "mafia", 'house.night_length = "48h"').days[1]
    assert day.night_hint.deadline == day.night_deadline + timedelta(days=2)


@pytest.mark.parametrize(
    ("posts", "filed", "in_utc"),
    [
        (["Let us make the deadline Sunday 9pm instead."], "03T19", ["Sun 20:00"]),
        (["Let us make the deadline Sunday 9pm instead."], "04T20", []),
        (["New deadline: tomorrow at 9"], "03T20", []),
        (["Have 24 more hours, you lot", "Still quiet, so have another 24 hours"], "03T19", ["Sun 19:00"]),
        (["Have 24 more hours, you lot", "Still quiet, so have another 24 hours"], "04T19", []),
        (["I will be at the dentist at 3pm."], "03T19", []),
        (["Deadline is now 9pm", "Deadline extended by 24 hours."], "02T20", ["Sat 20:00"]),
        (["Deadline is now 9pm", "Deadline extended by 24 hours."], "03T20", []),
        (["About 35 hours left until the deadline."], "03T19", []),
    ],
)
def test_loose_words_are_asked_about_though_the_game_file_has_a_deadline(posts, filed, in_utc):
    script = "; ".join(["day 1", "Ada Bram -> Cleo", *(f"Moth: {words}" for words in posts)])
    counted = tally(script, toml=f"{LONDON}\nday.1.deadline = 2025-05-{filed}:00:00Z", now=FRIDAY_MORNING)
    assert deadlines_in(counted) == in_utc


def night_hint(*posts, dusk="", length="48h"):
    """Night 1 is called at noon on Friday 2 May, and lasts until noon on Sunday."""
    script = ["day 1; Ada Bram Dov Esme -> Cleo", f"@12:00 Moth: <b>Night 1</b><br>{dusk}"]
    script += (f"Moth: {words}" for words in posts)
    hint = replay("; ".join(script), "mafia", f'house.night_length = "{length}"').days[1].night_hint
    return hint and (f"{hint.deadline:%a %H:%M}" if hint.deadline else "no time")


@pytest.mark.parametrize(
    ("words", "offered_time"),
    [
        ("Night 1 now ends at 22:00 UTC.", "Fri 22:00"),
        ("The night deadline is moved up to Sat 3 May, 22:00 UTC.", "Sat 22:00"),
        ("Get your actions in by 18:11 UTC.", "Fri 18:11"),
        ("The night is shortened by 12 hours.", "Sun 00:00"),
        ("The night will end on Sunday at 12:30 UTC after all.", "Sun 12:30"),
        ("The night ends in 2 hours.", "Fri 14:0"),
        ("The forum was closed, so the deadline moves to Monday 12:00 UTC.", "Mon 12:00"),
        ("Mafia have not voted, so the deadline is extended by 24 hours.", "Mon 12:00"),
        ("I have moved the deadline by 48 hours.", "Tue 12:00"),
    ],
)
def test_words_that_move_the_night_either_way_are_asked_about(words, offered_time):
    assert night_hint(words).startswith(offered_time)
    assert night_hint(dusk=words).startswith(offered_time)


@pytest.mark.parametrize(
    "words",
    [
        "Reminder: the night ends at 12:00 UTC.",
        "About 48 hours left to send your actions.",
        "Voting closed at 11:55 UTC.",
        "I got your orders at 9am, thanks.",
        "I will be at the dentist at 15:00 UTC.",
    ],
)
def test_a_reminder_or_another_time_is_not_taken_to_move_the_night(words):
    assert night_hint(words) is None


@pytest.mark.parametrize(
    ("words", "offered_time"),
    [
        ("Actions are due by Saturday 20:00 UTC.", "Sat 20:00"),
        ("You have 24 hours to send your actions.", "Sat 12:00"),
        ("Actions by 9am please.", "Sat 09:00"),
        ("Send your actions soon, please.", None),
    ],
)
def test_words_that_give_a_night_its_first_deadline_are_asked_about(words, offered_time):
    assert night_hint(dusk=words, length="none") == offered_time


def test_an_extension_of_a_deadline_that_only_the_game_file_has_is_asked_about_with_no_guess():
    script = "day 1; Ada Bram -> Cleo; Moth: Deadline is half an hour later today"
    counted = tally(script, toml="day.1.deadline = 2025-05-03T20:00:00Z", now=FRIDAY_MORNING)
    assert (len(counted.questions), deadlines_in(counted)) == (1, [])


def test_words_on_the_nights_deadline_are_asked_about_in_turn():
    assert night_hint("The night is extended by 24 hours.", "Orders by 9am would be nice.") == "Mon 12:00"
