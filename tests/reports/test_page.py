"""The HTML report, as text. test_page_browser.py looks at it in a browser."""

from datetime import timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import html
from msgspec.structs import replace

from support.plays import PLAYERS, START, posts_from, replay
from wolftally.reports.chart import draw_chart
from wolftally.reports.page import render_page

GAME = """day 1; Ada Bram -> Cleo; Cleo -> Ada; Dov -> Ada; Dov -> Cleo; Esme: Vote Ada; Finn: <b>Absent</b>
night 1; day 2; Ada -> Bram"""
ALDERMAN = 'seed = "quince jelly"\n[day.{}]\norders = [{{ by = "Ada", use = "alderman" }}]'
EARLY = START + timedelta(days=2, hours=1)


def page(played, gm=False):
    return render_page(played.facts, played.roster, played.tallies(gm=gm))


def tree(*args, gm=False, **options):
    return html.fromstring(page(replay(*args, **options), gm))


def words(element):
    return " ".join(" ".join(element.itertext()).split())


def grid(root, name):
    return {
        words(row[0]): [words(cell) for cell in row[1:]] for row in root.xpath(f'//*[@id="{name}"]//tbody/tr')
    }


def chart_of(posts, rules="plurality", **options):
    tally = replay(posts, rules, **options).tally(1)
    return draw_chart(tally, [post for post in posts if post.number <= tally.through_post])


def test_each_day_has_its_tally_chart_and_flags():
    root = tree(GAME)
    day = root.get_element_by_id("day-1")
    assert "Cleo is lynched." in words(day)
    assert words(day.find_class("wagons")[0][0]) == "3 Cleo † lynched Ada #2 Bram #3 Dov #6"
    assert "not-bold" in words(day)
    assert "Cleo: at most 3, at the end 3. Ada: at most 2, at the end 1." in day.find(".//svg").get(
        "aria-label"
    )
    assert "Bram leads." in words(root.get_element_by_id("day-2"))


def test_the_grids_go_by_seat():
    root = tree(GAME + "; Hale -> Ada", toml='subs = [{ out = "Gus", in = "Hale" }]')
    votes = grid(root, "votes")
    assert votes["Ada"] == ["Cleo", "Bram"]
    assert votes["Cleo"] == ["Ada † lynched", "out"]
    assert votes["Finn"] == ["absent", "not voting"]
    assert votes["Hale for Gus"] == ["missed", "Ada"]
    assert grid(root, "activity")["Dov"] == ["2", "2", "2", "0"]


def test_links_go_to_the_forum_or_else_within_the_page():
    posts = posts_from(GAME)
    posts[1] = replace(posts[1], url="https://forum.example/posts/2")
    posts[2] = replace(posts[2], url="javascript:go()")
    root = tree(posts)
    links = set(root.xpath("//a/@href"))
    assert {link for link in links if not link.startswith("#")} == {"https://forum.example/posts/2"}
    assert "#post-3" in links
    assert {link[1:] for link in links if link.startswith("#")} <= set(root.xpath("//@id"))


def test_an_open_days_public_page_is_the_same_whatever_the_secrets():
    secret = replay(GAME, "akallabeth", ALDERMAN.format(2), EARLY)
    assert page(secret) == page(replay(GAME, "akallabeth", now=EARLY))
    assert all(told in page(secret, gm=True) for told in ("holds secrets", "Ada: alderman", "quince jelly"))


def test_a_closed_days_public_page_names_no_source():
    assert "hidden effects" not in page(replay(GAME, "akallabeth", ALDERMAN.format(1)))
    text = page(replay(GAME, "akallabeth", 'house.final_totals = "true"\n' + ALDERMAN.format(1)))
    assert "+1 for hidden effects" in text
    assert "alderman" not in text.lower()


def test_a_doubt_is_shown_and_its_outcomes_only_to_the_gm():
    script = "day 1; Ada* -> Bram; night 1"
    public, secret = (words(tree(script, gm=gm).find_class("notice")[0]) for gm in (False, True))
    assert "may turn on #2" in public
    assert secret.startswith(public)
    assert "Cleo" in secret and "Cleo" not in public


@pytest.mark.parametrize("posts", [[], "Ada: When do we start?"])
def test_a_game_with_no_days_still_has_a_page(posts):
    root = tree(posts)
    assert "No day has opened" in words(root)
    assert list(grid(root, "activity")) == PLAYERS


@given(st.text(alphabet="<>&\"'/ =abs\x00\u202e{}%", min_size=1, max_size=25))
def test_players_text_adds_no_markup(text):
    def shape(name):
        posts = posts_from("day 1; Ada -> Bram; Zed -> Bram")
        played = replay([*posts[:2], replace(posts[2], author=f"Zed{name}")])
        played.facts = replace(played.facts, game=replace(played.facts.game, title=name))
        written = page(played)
        assert "\x00" not in written and "\u202e" not in written
        return [(element.tag, element.keys()) for element in html.fromstring(written).iter()]

    assert shape(text) == shape("plain")


def test_the_chart_runs_to_the_deadline_and_an_open_days_lines_stop_short():
    posts = posts_from("day 1; @16:00 Ada -> Bram")
    closed = chart_of(posts, "akallabeth")
    assert (closed.ticks[-1].label, closed.ticks[-1].note) == ("3 May 00:00", "deadline")
    assert closed.lanes[0].steps[0].x == 50
    assert closed.lanes[0].outline.endswith("H100")
    assert chart_of(posts, "akallabeth", now=posts[-1].time).lanes[0].outline.endswith("H50")


def test_the_chart_falls_back_on_the_forums_time_and_then_on_post_numbers():
    posts = posts_from("day 1; Ada -> Bram; @09:00 Cleo -> Bram")
    local = [replace(post, time=None, local_time=post.time.replace(tzinfo=None)) for post in posts]
    assert chart_of(local).measure == "the forum's time"
    untimed = chart_of([replace(post, time=None) for post in posts])
    assert (untimed.measure, [step.x for step in untimed.lanes[0].steps]) == ("post number", [50, 100])


@given(st.lists(st.tuples(st.sampled_from(PLAYERS), st.sampled_from(PLAYERS)), min_size=1, max_size=25))
def test_every_lane_ends_at_its_wagons_total(votes):
    posts = posts_from("day 1; " + "; ".join(f"{voter} -> {target}" for voter, target in votes))
    lanes = chart_of(posts).lanes
    ends = {lane.target: lane.steps[-1].votes for lane in lanes if lane.steps[-1].votes}
    assert ends == replay(posts).tally().totals
    assert all(0 <= step.x <= 100 for lane in lanes for step in lane.steps)
