"""The shipped layouts and the GM's own templates."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from support.plays import GM, PLAYERS, posts_from, replay, tally
from support.whole_games import as_html
from wolftally.app.checking.compare import check_thread
from wolftally.data.layout import Layout
from wolftally.data.posts import Post
from wolftally.errors import GameFileError
from wolftally.reports.tally_formats import tally_to_post

DAY = "day 1; Ada Bram Cleo -> Gus; Dov -> No Lynch; Esme: Vote Ada; Finn: V/LA until Sunday"
STEPS = st.tuples(
    st.sampled_from(PLAYERS),
    st.sampled_from([" -> Gus", " -> Ad", " -> Zzz", "* -> Bram", ": Vote Dov", ": <b>Absent</b>"]),
)


def count(script, toml, fmt="bbcode", rules="majority"):
    posts = posts_from(script) if isinstance(script, str) else script
    return tally_to_post(tally(posts, rules, toml, gm=False, now=posts[-1].time), fmt)


def own(template):
    return f"templates.tally = {json.dumps(template)}"


@settings(max_examples=40, deadline=None)
@given(
    st.lists(STEPS, max_size=9),
    st.sampled_from(["majority", "akallabeth"]),
    st.sampled_from(["text", "bbcode", "markdown"]),
)
def test_the_standard_template_gives_the_standard_count(steps, rules, fmt):
    plain = tally("; ".join(["day 1", *map("".join, steps)]), rules, 'day.1.note = "Be [nice]."', gm=False)
    assert tally_to_post(replace(plain, layout=Layout("standard", "", "", "UTC")), fmt) == tally_to_post(
        plain, fmt
    )


def test_the_mafiascum_count_carries_on_the_gms_numbers_and_gives_a_note_once():
    earlier = f"{GM}: <b>Votecount #1.07</b><br>Gus (3): Ada, Bram, Cleo<br>Not voting (3): Esme, Finn, Gus"
    assert "Note on #6, Esme" in count(DAY, 'layout = "mafiascum"')
    later = count(f"{DAY}; {earlier}; Finn: Vote Ada", 'layout = "mafiascum"')
    assert later.startswith("[area=Vote Count 1.8]")
    assert ("Note on #6" in later, "Note on #9, Finn" in later) == (False, True)


def test_the_mafiascum_count():
    earlier = f"{GM}: <b>Vote Count 1.1</b><br>Gus (3): Ada, Bram, Cleo<br>Not voting (3): Esme, Finn, Gus"
    toml = 'layout = "mafiascum"\nforum_timezone = "New York"\nhouse.day_length = "7d"\n'
    toml += 'day.1.note = "Seeking a sub."'
    assert count(f"{DAY}; {earlier}", toml).splitlines() == [
        "[area=Vote Count 1.2]",
        "[b]Gus (3):[/b] Ada, Bram, Cleo [b](E-1)[/b]",
        "[b]No Elimination (1):[/b] Dov",
        "",
        "[b]Not voting (3):[/b] Esme, Finn, Gus",
        "",
        "With 7 alive, it takes 4 to eliminate.",
        "[b]Deadline:[/b] Fri 09 May 2025, 04:00 EDT, in [countdown]2025-05-09 04:00:00[/countdown]",
        "[b]V/LA:[/b] Finn until Sun 04 May",
        "",
        "[size=85][i]Counted by wolftally through post [/i]#8[/size]",
        "",
        "[b]Mod notes:[/b]",
        "Seeking a sub.",
        "[/area]",
    ]


@pytest.mark.parametrize("layout", ["standard", "mafiascum", "paradox"])
@pytest.mark.parametrize("fmt", ["bbcode", "markdown"])
def test_a_posted_count_agrees_and_says_nothing_as_the_gm(layout, fmt):
    toml = f'layout = "{layout}"\nhouse.day_length = "7d"'
    posts = posts_from(f"{DAY}; Gus: <b>Vote Zzz. Voting is closed. Ada is dead.</b>")
    posted = [*posts, Post(9, GM, as_html(count(posts, toml, fmt), fmt), "9", posts[-1].time)]
    before, after = (replay(each, "majority", toml, posts[-1].time) for each in (posts, posted))
    assert [each.agrees for each in check_thread(after, None, None).tallies] == [True]
    for field in ("status", "votes", "living", "deadline", "flags", "questions"):
        assert getattr(after.tally(gm=True), field) == getattr(before.tally(gm=True), field), field


def test_a_majority_that_kills_nobody_is_not_called_a_hammer():
    day = "day 1; Ada Bram Cleo Dov -> "
    assert "Gus is eliminated. The hammer fell in post 5." in count(f"{day}Gus", "", "text")
    for text in count(f"{day}No Lynch", "", "text"), count(f"{day}Gus", "day.1.lynched = []", "text"):
        assert "Nobody is eliminated. The votes reached a majority in post 5." in text


def test_public_notes_have_no_label_and_none_is_on_a_replaced_vote():
    text = count("day 1; Ada -> Zzz; Ada -> Gus; Bram -> Zzz", "", "text")
    assert ("Note on #4, Bram: " in text, "#2" in text, "unknown-target" in text) == (True, False, False)


def test_misses_are_listed_only_where_they_are_punished():
    script = "day 1; Ada -> Gus; day 2"
    assert "Missed so far" not in count(script, "")
    missed = (
        count(script, "house.penalty_at = 2", "text", "plurality")
        .partition("Missed so far: ")[2]
        .partition("\n")[0]
    )
    assert missed == "Bram (1), Cleo (1), Dov (1), Esme (1), Finn (1)"  # Gus missed too, but is dead


@pytest.mark.parametrize(
    ("fmt", "name"), [("bbcode", "［b］*A*"), ("markdown", r"\[b\]\*A\*"), ("text", "[b]*A*")]
)
def test_a_players_name_stays_text(fmt, name):
    toml = 'players = ["[b]*A*", "Bram"]\n' + own("[u]{{ living | join(' ') }}[/u]")
    assert name in count("day 1", toml, fmt).splitlines()[0]


def test_the_signature_is_added_where_a_template_lacks_it():
    assert (
        count("day 1", own("Tally {{ day }}"), "text") == "Tally 1\n\nCounted by wolftally through post #1\n"
    )


@pytest.mark.parametrize(
    ("template", "words"),
    [
        ("{{ roles }}", 'no value called "roles"'),
        ("{% if false %}{{ new }}{% endif %}", 'line 1: there is no value called "new"'),
        ("{% for player in away %}{{ player.nme }}{% endfor %}", 'no value called "nme"'),
        ("one\n{% if day %}", "line 2"),
        ("{{ title.__class__.__mro__ }}", 'no value called "__mro__"'),
        ("{{ title['__class__']['__mro__'] }}", "unsafe"),
        ("{{ title.ljust(999999999) }}", "can't call"),
        ("{{ living | slice(999999999) }}", "No filter named 'slice'"),
        ("{% for a in living %}" * 4 + "{% endfor %}" * 4, "over 3 loops"),
        ("{{ title * 999999999 }}", "can't multiply"),
        ("{{ 1 / 0 }}", "division by zero"),
        ("{% include 'game.toml' %}", "no loader"),
    ],
)
def test_a_faulty_template_is_a_plain_error(template, words):
    with pytest.raises(GameFileError, match=words):
        count("day 1", own(template))


def test_an_absent_player_is_not_taken_for_one_whose_vote_lapsed():
    script = "day 1; Ada Bram Cleo Dov -> Esme; Esme -> Ada; Finn: <b>Absent</b>; night 1"
    text = count(script, 'layout = "paradox"\nhouse.autolynch_at = 1', "text", "plurality")
    assert "Autolynched: Gus" in text and "lapses" not in text
