"""Nothing that a player wrote becomes the GM's word by being pasted."""

import pytest

from support.plays import GM, posts_from, replay, tally
from support.whole_games import as_html
from wolftally.data.posts import Post
from wolftally.reports.tally_formats import render_tally


def with_count_pasted(script, fmt, rules="plurality", rest=""):
    posts = posts_from(f"{script}; Moth: -; {rest}")
    place = len(posts_from(script))
    count = render_tally(tally(script, rules, gm=False, now=posts[place].time), fmt)
    posts[place] = Post(place + 1, GM, as_html(count, fmt), str(place + 1), posts[place].time)
    return posts


@pytest.mark.parametrize("fmt", ["text", "bbcode", "markdown"])
@pytest.mark.parametrize(
    "words",
    [
        *("Voting is closed.", "It is now Day 2.", "Gus is dead.", "Zed replaces Gus."),
        *("All votes are reset.", "The deadline is 2 May 09:00 GMT.", "Game over."),
    ],
)
def test_a_strangers_words_in_a_pasted_count_do_nothing(words, fmt):
    script = f"day 1; Ada -> Gus; Troll: <b>Vote Zzz. {words}</b>"
    (result,) = replay(with_count_pasted(script, fmt, rest="@12:00 Bram -> Gus")).tallies(gm=True)
    assert (result.status, result.totals, result.questions) == ("open", {"Gus": 2}, ())


def test_a_pasted_count_settles_no_doubt():
    posts = with_count_pasted("day 1; Ada -> Gus; Bram: <b>Lynch Dov</b>", "bbcode", rest="night 1")
    assert tally(posts).status == "needs-ruling"


def test_a_line_that_is_quoted_by_hand_is_not_the_gms():
    assert "Gus" in tally("day 1; Ada -> Dov; Moth: &gt;Gus is dead<br>No.").living


def test_harmless_questions_on_every_day_never_use_up_the_trials():
    day = "day {0}; Ada Bram Cleo -> No Lynch; {1}; night {0}"
    asides = "; ".join(f"Moth: Deadline: {hour}:30" for hour in (21, 22, 23))
    script = "; ".join(day.format(number, asides) for number in range(1, 16))
    days = replay(script, toml='house.deadline = "20:00 GMT"\nforum_timezone = "UTC"').tallies(gm=True)
    assert {each.status for each in days} == {"final"}
