import pytest
from hypothesis import given
from hypothesis import strategies as st

from wolftally.data.statements import PhaseNotice
from wolftally.parsers.statements.phases import read_announcement


@pytest.mark.parametrize(
    "html",
    [
        "<b>Day 3</b>",
        "<h2>Day Three</h2>",
        '<span style="font-size: 26px">Day 3</span>',
        "[b]Day 3[/b]",
        "<b>Day</b>&nbsp;<b>#3</b>",
        "<b>~~ DAY III ~~</b>",
        "<b>Day 3: Smoke on the Weir</b>",
        "<b>Day 3 - deadline Friday</b>",
        "<b>Smoke on the Weir, Day 3</b>",
        "<b>The Third Day</b>",
        "<b>Dawn of the 3rd day</b>",
        "<b>Day 3 begins!</b>",
        "<b>Day 3 begins in fog</b>",
        "<b>Day 3 has begun on time</b>",
        "<b>Day 3 begins now and ends on Friday</b>",
        "<b>It is now D3. The deadline is Friday.</b>",
        "Welcome to <b>Day 3</b>, everyone.",
        "Nobody died. It is now Day 3.",
        "Day three has dawned.",
        "<b>Night 2 is over and Day 3 begins</b>",
        "<b>Deadline!</b> <b>Day 3</b>",
        "<b>Night 2</b><br>Pike was eaten.<br><b>Day 3</b>",
        "<b>Day 2</b><br>Rudd hanged.<br><b>Night 2</b><br>Pike was eaten.<br><b>Day 3</b>",
        "<b>Day 3</b><br><b>Night 3 begins at 20:00</b>",
        "<b>Day 1</b><br><b>Day 2</b><br><b>Day 3 begins</b>",
    ],
)
def test_what_opens_a_day(html):
    assert read_announcement(html) == PhaseNotice("day", 3)


@pytest.mark.parametrize(
    ("html", "phase", "number"),
    [
        ("<b>Night 2</b>", "night", 2),
        ("<b>Day 2 is over. Night 2 begins.</b><br><b>Day 3 starts in 48 hours</b>", "night", 2),
        ("<b>Day 2 has ended</b>", "night", 2),
        ("<b>End of Day 2</b>", "night", 2),
        ("<b>Night falls</b>", "night", None),
        ("<b>Day 2</b><br>Rudd hanged.<br><b>It is now night.</b>", "night", None),
        ("<b>Night 2</b><br>Pike was eaten.<br><b>Day breaks</b>", "day", None),
        ("<b>Day 0</b>", "day", 0),
        ("<b>Voting is now closed.</b>", "night", None),
        ("<b>Game over</b><br><b>Night 4</b>", "end", None),
        ("<b>The village wins!</b>", "end", None),
        ("The game is over.", "end", None),
        ("<b>Day 1</b><br><b>Night</b>: send me your orders.", "day", 1),
    ],
)
def test_other_announcements(html, phase, number):
    assert read_announcement(html) == PhaseNotice(phase, number)


@pytest.mark.parametrize(
    "html",
    [
        "<b>Night 2</b> orders close with the day.",
        "<b>Next: Day 3</b>",
        "<b>Pike for the win</b>",
        "<b>The wolves win if they reach parity.</b>",
        "<b>The game is not over</b>",
        "See you on Day 3.",
        "<b>Day 3 tally</b>",
        "<b>Day 3 | Votecount 4</b>",
        "<b>Vote count: Day 3</b>",
        "<b>Day 3.2</b>",
        "<b>Day 3</b> ends at noon",
        "<b>Day 3: ends in two hours</b>",
        "<b>Day 3's deadline</b>",
        "<b>Day 3 starts tomorrow</b>",
        "<b>Day 3 begins at 20:00</b>",
        "<b>Day 3 starts on Monday</b>",
        "<b>Day 3 begins once all orders are in</b>",
        "<b>Day 3 will start shortly</b>",
        "<b>End of Day 3: Friday</b>",
        "<b>Pike, villager, lynched Day 3</b>",
        "Pike was lynched on <b>Day 3</b>",
        "<b>Night 2 actions are due on Friday</b>",
        "<b>Good night</b>",
        "<b>Day 1</b><br><b>Day 2</b><br><b>Day 3</b>",
        "<b><s>Day 3</s></b>",
        "<blockquote><b>Day 3</b></blockquote>",
    ],
)
def test_what_opens_nothing(html):
    assert read_announcement(html) is None


@pytest.mark.parametrize(
    "html",
    [
        "Day 3",
        "<b>Day 3</b> Two bodies lay by the weir.",
        "<b>Day 3:</b> my update may be late",
        "Status: <b>Day 3</b>",
        "<b>Night 2 is over</b>",
        "<b>Day 2 begins</b> link<br><b>Day 3 begins</b> link",
    ],
)
def test_what_may_open_a_day(html):
    assert read_announcement(html) == PhaseNotice("day", 3, sure=False)


WORDS = [
    "Day",
    "night",
    "D",
    "2",
    "٣",
    "²",
    "two",
    "II",
    "3rd",
    "begins",
    "is over",
    " ",
    " ",
    ":",
    "<b>",
    "<br>",
]


@given(st.lists(st.sampled_from(WORDS) | st.text(max_size=3), max_size=20).map("".join))
def test_any_post_can_be_read(html):
    said = read_announcement(html)
    assert said is None or said.number is None or 0 <= said.number < 1000
