"""Edits, rough times, and whether they matter."""

from datetime import timedelta
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from support.plays import flagged, posts_from, tally
from wolftally.data.posts import Revision

CLOSE = "day 1; Ada Bram -> Gus; Cleo -> Dov; night 1"


def with_history(script, number, *earlier, **changes):
    posts = posts_from(script)
    posts[number - 1] = replace(posts[number - 1], earlier=tuple(map(Revision, earlier)), **changes)
    return posts


def test_a_doubt_that_cannot_matter_leaves_the_day_final():
    result = tally("day 1; Ada Bram Cleo Dov* -> Gus; Gus -> Ada; night 1")
    assert (result.status, result.doubts, flagged(result)) == ("final", (), [("edited", 5)])


def test_a_doubt_that_matters_says_what_each_ruling_leads_to():
    script = "day 1; Ada Bram* -> Gus; Cleo -> Dov; night 1"
    (doubt,) = tally(script).doubts
    outcomes = {option.ruling: option.outcome for option in doubt.options}
    assert outcomes['{ post = 3, id = "3", vote = "Dov" }'] == "Dov lynched"
    assert outcomes['{ post = 3, id = "3", unvote = true }'] == "a tie between Dov and Gus"
    for ruling in outcomes:
        assert not tally(script, toml=f"day.1.rulings = [{ruling}]").doubts


def test_doubts_that_matter_only_together():
    result = tally("day 1; Ada Bram Cleo -> Gus; Dov -> Ada; Esme Finn -> Zebedee; night 1")
    assert [doubt.post for doubt in result.doubts] == [6, 7]
    assert "add up" in result.events[0]


def test_an_ambiguous_name_settles_only_on_those_it_fits():
    toml = 'players = ["Ada", "Bram", "Cleo", "Dov", "Marten", "Martha"]'
    assert tally("day 1; Ada Bram -> Dov; Dov -> Ada; Cleo -> Mart; night 1", toml=toml).status == "final"


def test_a_doubt_that_decides_an_autolynch_needs_a_ruling():
    script = "day 1; Bram Cleo Dov Esme Finn -> Gus; day 2; Bram Cleo Dov Esme Finn -> Finn; Ada -> Zebedee"
    assert tally(script, "akallabeth").status == "needs-ruling"


def test_a_later_day_says_that_it_rests_on_an_unsettled_one():
    assert tally("day 1; Ada* -> Gus; day 2", gm=False).rests_on == (1,)


def test_the_revision_first_seen_counts():
    result = tally(with_history(CLOSE, 3, "<b>Vote Dov</b>"))
    assert (result.votes["Bram"], result.status, flagged(result)) == ("Dov", "needs-ruling", [("changed", 3)])
    assert "Vote Dov" in result.flags[0].message and "Vote Gus" in result.flags[0].message
    assert {option.target for option in result.doubts[0].options} == {"Dov", "Gus", None}


def test_a_vote_edited_into_a_post_does_not_count():
    result = tally(with_history(CLOSE, 3, "Thinking."))
    assert ("Bram" not in result.votes, flagged(result)) == (True, [("changed", 3)])


def test_a_deleted_vote_stands():
    result = tally(with_history(CLOSE, 3, deleted=True))
    assert (result.votes["Bram"], flagged(result)) == ("Gus", [("deleted", 3)])


@pytest.mark.parametrize(("rules", "flags"), [("winter-king", []), ("akallabeth", [("edited", 3)])])
def test_an_edit_that_keeps_the_target_is_no_doubt(rules, flags):
    result = tally(with_history(CLOSE, 3, "<b>vote gus</b>", edited=True), rules)
    assert (result.status, flagged(result)) == ("final", flags)


@pytest.mark.parametrize("stamp", ["19:30", "20:30"])
def test_a_time_too_rough_for_the_deadline_is_a_doubt(stamp):
    posts = posts_from(f"day 1; Ada -> Gus; @{stamp} Cleo -> Dov")
    hour = timedelta(hours=1)
    posts[2] = replace(posts[2], between=(posts[2].time - hour, posts[2].time + hour))
    result = tally(posts, "winter-king")
    assert (result.status, flagged(result)[0]) == ("needs-ruling", ("unsure-time", 3))


FIVE = ["Ada", "Bram", "Cleo", "Dov", "Esme"]
SETUPS = [
    ("plurality", ""),
    ("majority", ""),
    ("plurality", 'house.ties = "first"'),
    ("plurality", 'house = { ties = "none", weights = { Ada = 3 } }'),
    ("plurality", 'seed = "s"\nhouse = { ties = "random", weights = { Bram = 4 }, needs = { Dov = 1 } }'),
    ("winter-king", 'day.1.orders = [{ by = "Ada", use = "leader", on = "Bram" }]'),
    ("tf2", 'day.1.orders = [{ by = "Ada", use = "natascha", on = "Bram" }]'),
    ("tf2", 'day.1.orders = [{ by = "Ada", use = "jarate", post = 4 }, { by = "Dov", use = "double-jump" }]'),
]


@settings(max_examples=120)
@given(
    st.sampled_from(SETUPS),
    st.permutations(FIVE),
    st.lists(st.sampled_from(["Ada", "Bram", "Bram", "Bram", "Dov"]), min_size=5, max_size=5),
    st.sets(st.integers(0, 4), min_size=1, max_size=2),
)
def test_needs_ruling_agrees_with_trying_every_settlement(setup, voters, targets, edited):
    rules, toml = setup
    votes = (f"{voter}{'*' * (i in edited)} -> {targets[i]}" for i, voter in enumerate(voters))
    script, toml = f"day 1; {'; '.join(votes)}; night 1", f"players = {FIVE}\n{toml}\n"
    result = tally(script, rules, toml)
    posts = [i + 2 for i in edited if i + 2 <= result.through_post]
    lynches = set()
    for choices in product(["unvote = true", *(f'vote = "{name}"' for name in FIVE)], repeat=len(posts)):
        rulings = ", ".join(
            f"{{ post = {post}, {choice} }}" for post, choice in zip(posts, choices, strict=True)
        )
        lynches.add(tally(script, rules, f"{toml}day.1.rulings = [{rulings}]").lynched)
    assert bool(result.doubts) == (len(lynches) > 1)


@pytest.mark.parametrize(
    "script",
    [
        # The doubtful voter moves on after the hammer, which hides nothing.
        "Ada* Bram Cleo -> Dov; Esme -> Bram; Finn Gus -> Bram; Dov* -> Dov; Ada Dov -> Dov",
        # The vote that would hammer next is as doubtful as the hammer.
        "Ada Bram Cleo Esme* Finn* -> Dov",
    ],
)
def test_doubts_on_both_sides_of_a_hammer(script):
    result = tally(f"day 1; {script}; night 1", "majority")
    assert (result.lynched, result.status) == (("Dov",), "needs-ruling")
    assert all(doubt.post <= result.hammer_post for doubt in result.doubts)


def test_a_tie_of_three_that_only_two_doubts_together_can_break():
    posts = posts_from("day 1; Ada -> Gus; Bram -> Finn; Cleo -> Esme; night 1")
    posts[1:3] = (replace(post, html="Never mind.", earlier=(Revision(post.html),)) for post in posts[1:3])
    result = tally(posts, toml='house.ties = "none"')
    assert (result.lynched, [doubt.post for doubt in result.doubts]) == ((), [2, 3])


def test_a_doubtful_hammer_for_nobody_may_leave_the_day_open():
    assert tally("day 1; Ada Bram Cleo Dov* -> No Lynch", "majority").status == "needs-ruling"


def test_an_edited_vote_before_one_that_may_be_late_is_still_a_doubt():
    posts = posts_from("day 1; Ada Bram -> Gus; Dov -> Finn; Cleo* -> Gus; @19:30 Cleo -> Gus")
    hour = timedelta(hours=1)
    posts[-1] = replace(posts[-1], between=(posts[-1].time - hour, posts[-1].time + hour))
    assert [doubt.post for doubt in tally(posts, "winter-king").doubts] == [5, 6]


LEAD_OF_ONE = "day 1; Ada Bram -> Gus; Cleo -> Dov"


@pytest.mark.parametrize(
    ("rules", "rest", "minutes", "status"),
    [
        ("plurality", "@09:00 night 1", 10, "final"),
        ("plurality", "@09:00 night 1", 90, "needs-ruling"),
        ("winter-king", "", 13 * 60, "needs-ruling"),
        ("majority", "Esme Finn -> Gus", 0.5, "final"),
        ("majority", "Esme Finn -> Gus", 5, "needs-ruling"),
    ],
)
def test_a_post_edited_after_the_close_may_have_held_a_vote(rules, rest, minutes, status):
    posts = posts_from(f"{LEAD_OF_ONE}; Ada*: Hm.; {rest}")
    posts[4] = replace(posts[4], edited_at=posts[4].time + timedelta(minutes=minutes))
    assert tally(posts, rules).status == status


@pytest.mark.parametrize(("author", "flags"), [("Ada*", [("edited", 5)]), ("Ada", [])])
def test_a_vote_struck_out_by_an_edit_is_a_doubt(author, flags):
    result = tally(f"{LEAD_OF_ONE}; {author}: <b><del>Vote Dov</del></b>; night 1")
    assert flagged(result) == flags and bool(result.doubts) == bool(flags) and result.votes["Ada"] == "Gus"


@pytest.mark.parametrize(
    "wrapper",
    [
        '<span style="color:rgba(0, 0, 0, 0)">{}</span>',
        '<span style="COLOR: Transparent">{}</span>',
        '<div style="display: none">{}</div>',
        '<span style="opacity:0">{}</span>',
        '<span style="font-size:0px">{}</span>',
        '<span style="font-size:20%">{}</span>',
        '<div class="bbCodeSpoiler"><div>{}</div></div>',
        "<details>{}</details>",
    ],
)
def test_a_vote_that_nobody_sees_is_a_doubt_and_does_not_count(wrapper):
    result = tally(f"{LEAD_OF_ONE}; Ada: {wrapper.format('<b>Vote Dov</b>')}; night 1")
    assert (result.lynched, result.status, flagged(result)) == (("Gus",), "needs-ruling", [("invisible", 5)])


@pytest.mark.parametrize(
    "style", ["color:#fff", "background-color:transparent", "color:rgb(9,9,0)", "opacity:0.8"]
)
def test_other_styles_hide_nothing(style):
    assert tally(f'day 1; Ada: <b style="{style}">Vote Dov</b>').votes == {"Ada": "Dov"}
