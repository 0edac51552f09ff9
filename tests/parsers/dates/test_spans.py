from datetime import UTC, datetime

import pytest

from wolftally.parsers.dates.spans import read_span

MONDAY = datetime(2026, 3, 2, 10, tzinfo=UTC)


def days_of_march(words, said_at=MONDAY):
    return tuple(moment and moment.day for moment in read_span(words, said_at))


@pytest.mark.parametrize(
    ("words", "span"),
    [
        *((f"until {end}", (None, 7)) for end in ("Friday", "Fri", "the 6th", "Mar. 6", "06.03.", "6 March")),
        *((words, (5, 9)) for words in ("March 5-8", "5-8 March", "Thu-Sun", "from Thursday to Sunday")),
        ("from 20 March to 22 March", (20, 23)),
        ("this weekend", (6, 9)),
        ("from Friday to Monday", (6, 10)),
        ("from Saturday to Wednesday", (7, 12)),
        ("until Monday", (None, 10)),
        ("until tonight", (None, 3)),
        ("until 5pm", (None, 3)),
        ("for 48 hours", (None, 4)),
        ("next week", (9, 16)),
        ("starting Friday", (6, None)),
        ("on Friday", (6, 7)),
        ("today", (None, 3)),
        (", back on Friday", (None, 7)),
        ("for a while", (None, None)),
    ],
)
def test_a_span(words, span):
    assert days_of_march(words) == span


def test_a_weekend_that_has_begun():
    assert days_of_march("this weekend", MONDAY.replace(day=7)) == (None, 9)
