from datetime import UTC, datetime

import pytest

from wolftally.data.times import find_daily, find_moment, read_daily, read_moment

POSTED = datetime(2025, 12, 31, 22, tzinfo=UTC)
DEADLINE = datetime(2026, 1, 1, 21, tzinfo=UTC)


@pytest.mark.parametrize("clock", ["21:00 GMT", "21h00 GMT", "9 p.m. GMT", "22.00 Europe/Oslo", "4pm GMT-5"])
@pytest.mark.parametrize("date", ["2026-01-01", "2026/1/1", "1 January", "Jan 1st,"])
def test_a_value_and_a_sentence_give_the_same_time(date, clock):
    assert read_moment(clock, POSTED) == read_moment(f"{date} {clock}", POSTED) == DEADLINE
    assert find_moment(f"The day ends on {date} at {clock}, so hurry.", POSTED, None) == DEADLINE
    assert read_daily(find_daily(f"Days end at {clock} sharp.", None)).after(POSTED) == DEADLINE


@pytest.mark.parametrize(
    ("typed", "after", "advice"),
    [
        ("2026-01-01 21:00 CET", None, "settles summer time"),
        ("21:00 EST", POSTED, "settles summer time"),
        ("2026-01-01 21:00", None, "needs a time zone"),
        ("1 January 21:00", POSTED, "needs a time zone"),
        ("1 January 21:00 GMT", None, "year first"),
        ("21:00 GMT", None, "year first"),
        ("30 December 21:00 GMT", POSTED, "year first"),
        ("01.01.2026 21:00 GMT", POSTED, "year first"),
    ],
)
def test_a_value_that_could_mean_two_moments_is_refused(typed, after, advice):
    with pytest.raises(ValueError, match=advice):
        read_moment(typed, after)


@pytest.mark.parametrize("sentence", ["Deadline in 1h30", "Deadline: 12.05.2026", "Deadline: 21:30 NZT"])
def test_a_sentence_with_no_sure_time_of_day(sentence):
    assert find_daily(sentence, "Europe/Oslo") is None


def test_a_word_that_only_holds_a_weekdays_letters_puts_no_deadline_a_week_ahead():
    assert find_moment("The day ends today at 20:00 GMT, friends.", POSTED, None) is None
    assert find_moment("The day ends on Wednesday at 20:00 GMT.", POSTED, None).day == 7


@pytest.mark.parametrize(
    "date",
    ["January, the 28th,", "January the 28th", "Wednesday the 28th", "Wednesday, 28.01,", "Wednesday 28.01"],
)
def test_a_date_beside_its_weekday_is_not_taken_for_the_next_such_weekday(date):
    moment = find_moment(f"The deadline is {date} at 20:00 GMT.", POSTED, None)
    assert (moment.month, moment.day, moment.hour) == (1, 28, 20)
