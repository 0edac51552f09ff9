"""The GM's tally settles unsure names, and teaches them."""

from msgspec.structs import replace

from support.plays import posts_from, tally
from wolftally.reports.tally_formats import render_tally

TALLY = "Moth: Vote count<br>Gus (1): Ada<br>Not voting: Bram, Cleo, Dov, Esme, Finn, Gus"


def test_a_nickname_is_settled_and_holds_on_later_days():
    script = f"day 1; Ada -> Whiskers; {TALLY}; Bram Cleo -> Dov; day 2; Bram -> whiskers; night 2"
    assert tally(script, day=1).votes["Ada"] == "Gus"
    second = tally(script)
    assert (second.status, second.lynched) == ("final", ("Gus",))
    assert "was read as Gus" in render_tally(second)


def test_a_name_that_the_gm_did_not_count_either_is_no_longer_a_doubt():
    script = "day 1; Ada -> Gus; Bram -> Whiskers; {}; night 1"
    assert [tally(script.format(post)).status for post in (TALLY, "Moth: Hm.")] == ["final", "needs-ruling"]


def test_a_tally_overrules_no_plain_vote_and_settles_no_edit():
    assert tally(f"day 1; Ada -> Finn; {TALLY}").votes == {"Ada": "Finn"}
    assert tally(f"day 1; Ada* -> Gus; {TALLY}; night 1").status == "needs-ruling"


def test_a_deleted_vote_is_not_shown_under_the_number_that_another_post_now_has():
    posts = posts_from("day 1; Ada -> Gus; Bram -> Gus")
    posts[1:] = replace(posts[1], deleted=True), replace(posts[2], number=2)
    assert "Gus (2): Ada (deleted post, was #2), Bram (#2)" in render_tally(tally(posts))
