"""One tally in each format, and players' text staying text."""

import csv
import json
from datetime import UTC, datetime

import pytest
from msgspec.structs import replace

from support.plays import posts_from, tally
from wolftally.reports.document import render
from wolftally.reports.tally_formats import render_tally

SCRIPT = "day 1; Ada Bram -> Gus; Cleo -> Esm; Dov: Vote Gus"
NOON = datetime(2025, 5, 2, 12, 30, tzinfo=UTC)


def linked(script, url="https://forum.example/posts/{}/"):
    return [replace(post, url=url.format(post.number)) for post in posts_from(script)]


def test_text_shows_all_that_a_gm_needs():
    lines = render_tally(tally(SCRIPT, "winter-king", gm=False, now=NOON)).splitlines()
    assert lines[0] == "Day 1 vote count"
    assert lines[2:5] == [
        "Gus (2): Ada (#2), Bram (#3)",
        "Esme (1): Cleo (#4)",
        "Not voting (4): Dov, Esme, Finn, Gus",
    ]
    assert "Deadline: Fri 02 May 2025, 20:00 UTC (7 h 30 min left)" in lines
    assert 'Note on #5, Dov: "Vote Gus" did not count. It is not bold.' in lines
    assert not any("was read as" in line for line in lines)  # nobody would dispute "Esm"
    assert lines[-1].endswith("through post #5")


def test_forum_formats_link_each_vote():
    result = tally(linked(SCRIPT), gm=False)
    assert "[b]Gus (2):[/b] Ada ([url=https://forum.example/posts/2/]#2[/url])" in render_tally(
        result, "bbcode"
    )
    assert "**Gus (2):** Ada ([#2](https://forum.example/posts/2/))" in render_tally(result, "markdown")


def test_json_and_csv_hold_the_same_votes():
    result = tally(SCRIPT)
    rows = csv.DictReader(render_tally(result, "csv").splitlines())
    votes = {row["voter"]: row["target"] for row in rows if row["target"]}
    assert votes == json.loads(render_tally(result, "json"))["votes"] == result.votes


def test_ruling_lines_stay_off_the_forum():
    result = tally("day 1; Ada* -> Gus; night 1", gm=False)
    assert '{ post = 2, id = "2", unvote = true }' in render_tally(result, "text")
    assert "post = " not in render_tally(result, "bbcode")
    assert "Needs a ruling" in render_tally(result, "bbcode")


def test_a_brutal_stays_hidden_until_the_lynch_is_settled():
    toml = 'day.1.orders = [{ by = "Gus", use = "brutal", on = "Dov" }]'
    result = tally("day 1; Ada* -> Gus", "akallabeth", toml, gm=False)
    assert (result.status, result.also_dead, result.events) == ("needs-ruling", (), ())


@pytest.mark.parametrize(
    ("name", "fmt", "unsafe"),
    [
        ("[img]x[/img]", "bbcode", "[img]"),
        ("@everyone", "bbcode", "@everyone"),
        ("@everyone", "markdown", "@everyone"),
        ("![x](y) <i>", "markdown", "![x]"),
        ("a\\u001b[2Jb", "text", "\x1b"),
        ("a\\u202eb", "text", "\u202e"),
        ("=1+1", "csv", ",=1"),
    ],
)
def test_a_name_stays_text(name, fmt, unsafe):
    assert unsafe not in render_tally(tally("day 1", toml=f'players = ["{name}"]'), fmt)


@pytest.mark.parametrize("url", ["javascript:alert({})", "https://forum.example/{}][img]x"])
def test_a_link_stays_a_link(url):
    shown = render_tally(tally(linked(SCRIPT, url)), "bbcode")
    assert "javascript" not in shown and "[img]" not in shown


def test_markdown_lines_start_no_heading_or_list():
    shown = render([["# a"], ["- b"], ["1. c"], ["#5 d"]], "markdown")
    assert shown.split("  \n")[:4] == ["\\# a", "\\- b", "1\\. c", "#5 d"]


def test_the_gm_sees_why_a_total_is_not_its_voters():
    shown = render_tally(tally(SCRIPT, "akallabeth", 'day.1.orders = [{ by = "Ada", use = "alderman" }]'))
    assert "Sum for Gus: 3 = 2 for Ada (1 +1 alderman) + 1 for Bram" in shown
    assert "Sum for Esme" not in shown
