"""The geometry of a day's charts."""

from datetime import timedelta
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from support.plays import PLAYERS, posts_from, replay
from wolftally.reports.html.chart import draw_chart


def chart_of(posts, rules="plurality", **options):
    tally = replay(posts, rules, **options).tally(1)
    return draw_chart(tally, [post for post in posts if post.number <= tally.through_post])


def lasting(span):
    opening, vote = posts_from("day 1; Ada -> Bram")
    return chart_of([opening, replace(vote, time=opening.time + span)])


def test_the_chart_runs_to_the_deadline_and_an_open_days_lines_stop_short():
    posts = posts_from("day 1; @16:00 Ada -> Bram")
    closed = chart_of(posts, "akallabeth")
    assert closed.axis.end == "the deadline, 3 May 00:00"
    assert closed.courses["Bram"].path == "M50 100V50.0H100"
    assert chart_of(posts, "akallabeth", now=posts[-1].time).courses["Bram"].path.endswith("H50")


def test_the_chart_falls_back_on_the_forums_time_and_then_on_post_numbers():
    posts = posts_from("day 1; Ada -> Bram; @09:00 Cleo -> Bram")
    local = [replace(post, time=None, local_time=post.time.replace(tzinfo=None)) for post in posts]
    assert chart_of(local).axis.measure == "the forum's time"
    untimed = chart_of([replace(post, time=None) for post in posts])
    assert (untimed.axis.measure, untimed.courses["Bram"].sizes) == ("by post number", [(50, 1), (100, 2)])


@pytest.mark.parametrize(
    ("span", "labels"),
    [
        (timedelta(days=14), [str(day) for day in range(3, 17)]),
        (timedelta(hours=10), ["08:00", "10:00", "12:00", "14:00", "16:00", "18:00"]),
    ],
)
def test_time_labels_are_round_and_frequent(span, labels):
    assert [tick.label for tick in lasting(span).axis.ticks] == labels


@given(st.timedeltas(timedelta(minutes=2), timedelta(days=900)))
def test_any_length_of_day_has_a_readable_number_of_labels(span):
    ticks = lasting(span).axis.ticks
    assert 2 <= len(ticks) <= 16 and all(0 <= tick.x <= 100 for tick in ticks)


def test_the_lead_is_taken_or_won_back_when_a_tie_is_broken():
    chart = chart_of(posts_from("day 1; Ada -> Bram; Bram -> Ada; Cleo -> Bram; Dov Esme -> Ada"))
    assert [(lead.since.post, lead.leaders, lead.taken) for lead in chart.leads] == [
        (2, ("Bram",), False),
        (3, ("Bram", "Ada"), False),
        (4, ("Bram",), True),
        (5, ("Bram", "Ada"), False),
        (6, ("Ada",), True),
    ]
    assert [lead.since.post for lead in chart.leads if lead.won_back] == [4]


@given(st.lists(st.tuples(st.sampled_from(PLAYERS), st.sampled_from(PLAYERS[:3])), min_size=1, max_size=60))
def test_marks_keep_apart_and_cover_every_change_of_leader(votes):
    chart = chart_of(posts_from("; ".join(["day 1", *(f"{voter} -> {on}" for voter, on in votes)])))
    marks = chart.marks()
    assert all(abs(a.x - b.x) >= 8 or abs(a.y - b.y) >= 9 for a, b in combinations(marks, 2))
    marked = sorted(lead.since.post for mark in marks for lead in mark.leads)
    assert marked == [lead.since.post for lead in chart.leads if lead.taken]


def test_a_reset_hands_the_lead_to_nobody():
    posts = posts_from("day 1; Ada Dov -> Bram; Bram -> Ada; Moth: Start again.")
    chart = chart_of(posts, toml="day.1.resets = [5]")
    assert [lead.leaders for lead in chart.leads] == [("Bram",), ()]


@given(st.lists(st.tuples(st.sampled_from(PLAYERS), st.sampled_from(PLAYERS)), min_size=1, max_size=25))
def test_the_charts_end_as_the_tally_does(votes):
    posts = posts_from("day 1; " + "; ".join(f"{voter} -> {target}" for voter, target in votes))
    chart, tally = chart_of(posts), replay(posts).tally()
    stints = [stint for course in chart.courses.values() for stint in course.stints]
    assert {target: course.votes for target, course in chart.courses.items() if course.votes} == tally.totals
    assert {stint.joined.voter: stint.joined.target for stint in stints if not stint.left} == tally.votes
    assert set(chart.leads[-1].leaders) == set(tally.tied or [tally.wagons[0].target])
    assert all(0 <= stint.start <= stint.end <= 100 for stint in stints)
