"""The HTML report, as text. test_page_browser.py looks at it in a browser."""

from datetime import timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import html
from msgspec.structs import replace

from support.plays import PLAYERS, START, posts_from, replay
from wolftally.counters.replay import Replay
from wolftally.reports.html.page import game_page
from wolftally.reports.html.story import Story

GAME = """day 1; Ada Bram -> Cleo; Cleo -> Ada; Dov -> Ada; Dov -> Cleo; Esme: Vote Ada; Finn: <b>Absent</b>
night 1; day 2; Ada -> Bram"""
ALDERMAN = 'seed = "quince jelly"\n[day.{}]\norders = [{{ by = "Ada", use = "alderman" }}]'
ROLES = '[roles]\nAda = ["werewolf"]'
EARLY = START + timedelta(days=2, hours=1)


def page(played, gm=False):
    return game_page(Story(played, gm=gm))


def tree(*args, gm=False, **options):
    return html.fromstring(page(replay(*args, **options), gm))


def words(element):
    return " ".join(" ".join(element.itertext()).split())


def grid(root, name):
    return {
        words(row[0]): [words(cell) for cell in row[1:]] for row in root.xpath(f'//*[@id="{name}"]//tbody/tr')
    }


def follow(root, name):
    (link,) = root.xpath(f'//*[@id="players"]/ul//a[.="{name}"]/@href')
    return root.get_element_by_id(link[1:])


def marks(element):
    """The side of each name that has one."""
    return {a.text: a.get("class")[-2:] for a in element.find_class("side") if a.tag == "a"}


def test_each_day_has_its_tally_chart_and_flags():
    root = tree(GAME)
    day = root.get_element_by_id("day-1")
    assert "Cleo is lynched." in words(day)
    assert words(day.find_class("wagons")[0][0]) == (
        "3 Cleo † lynched Ada #2 2 May 08:01 Bram #3 2 May 08:01 Dov #6 2 May 08:04"
    )
    assert "did not count. It is not bold." in words(day) and "not-bold" not in words(day)
    described = day.find_class("plot")[0][0].get("aria-label")
    assert "Cleo: at most 3, at the end 3. Ada: at most 2, at the end 1." in described
    assert [words(figure.find_class("riders")[0]) for figure in day.find_class("make-up")] == [
        *("Ada Bram Dov", "Cleo Dov")
    ]
    assert "Bram leads." in words(root.get_element_by_id("day-2"))


def test_a_player_can_be_followed_through_the_game():
    root = tree(GAME)
    assert words(follow(root, "Dov")).startswith(
        "Dov Alive at the last count. Their vote at the end of each day: "
        "Day 1 Cleo Day 2 not voting Day 1 ended on Cleo , who was lynched "
        "#5 2 May 08:03 votes Ada · 2nd on the wagon. "
        "#6 2 May 08:04 votes Cleo · 3rd on the wagon. It stands. "
        "Day 2 not voting"
    )
    assert "Voted for by Cleo , Dov (left)." in words(follow(root, "Ada"))
    assert "Vote Ada did not count. It is not bold." in words(follow(root, "Esme"))


def test_the_grid_tells_why_a_player_has_no_vote():
    script = "day 1; Ada Bram Dov Finn -> Cleo; Ada: <b>Unvote</b>; Esme: Vote Ada; Cleo -> Gus; night 1"
    toml = '[day.1]\ndeaths = [{ player = "Gus", post = 9 }]'
    votes = grid(tree(script.replace("; night", "; Ada: Hm.; night"), toml=toml), "votes")
    assert [votes[name] for name in ("Ada", "Esme", "Cleo", "Gus")] == [
        *(["unvoted"], ["vote not counted"], ["vote lapsed † lynched"], ["† died by day"])
    ]
    strict = grid(tree(script, toml="house.autolynch_at = 2"), "votes")
    assert (strict["Ada"], strict["Gus"]) == (["unvoted counts as missed"], ["missed"])


def test_nobody_vanishes_unexplained():
    toml = 'day.1.dead = ["Gus"]\nday.2.dead = ["Dov"]\nday.2.revived = ["Cleo"]'
    root = tree(GAME, toml=toml)
    votes = grid(root, "votes")
    assert (votes["Dov"], votes["Gus"]) == (["Cleo † died that night", ""], ["† died before day 1", ""])
    news = [{*map(words, day)} for day in root.find_class("news")]
    assert news == [{"† Gus died before day 1."}, {"† Dov died in night 1.", "↑ Cleo is back in the game."}]
    assert "Alive at the last count" in words(follow(root, "Cleo"))


def test_a_death_after_a_day_with_no_result_is_not_put_in_the_night():
    root = tree(
        "day 1; Ada -> Bram; Bram -> Ada; night 1; day 2", toml='house.ties = "gm"\nday.2.dead = ["Ada"]'
    )
    assert grid(root, "votes")["Ada"] == ["Bram † out before day 2", ""]


def test_a_substitute_is_named_only_from_when_they_join():
    script = "day 1; Ada -> Cleo; night 1; day 2; Gus -> Ada; Bram -> Gus; Hale: Hello.; Dov -> Hale; night 2"
    root = tree(script, toml='subs = [{ out = "Gus", in = "Hale" }]')
    votes, day = grid(root, "votes"), root.get_element_by_id("day-2")
    assert votes["Gus"] == ["missed", "replaced by Hale"]
    assert votes["Hale for Gus"] == ["", "Ada cast by Gus † lynched"]
    assert [grid(root, "activity")[name] for name in ("Gus", "Hale for Gus")] == [
        *(["1", "1", "0", "1"], ["0", "1", "", "1"])
    ]
    assert "Hale replaced Gus at #7." in words(day) and "Gus (now Hale) #5" in words(day)
    assert "Hale" not in words(root.get_element_by_id("day-1"))
    assert "votes Gus" in words(follow(root, "Bram")) and "votes Hale" in words(follow(root, "Dov"))


def test_a_player_may_come_back_in_another_seat():
    subs = (
        '{ out = "Gus", in = "Hale" }, { out = "Hale", in = "Ivo" }, { out = "Dov", in = "Hale", post = 4 }'
    )
    root = tree("day 1; Hale -> Ada; Ivo -> Bram; Hale -> Cleo", toml=f"subs = [{subs}]")
    assert [words(item) for item in root.find_class("news")[0]] == [
        *("⇄ Hale replaced Gus at #2.", "⇄ Ivo replaced Hale at #3.", "⇄ Hale replaced Dov at #4.")
    ]


def test_the_headline_names_an_autolynch():
    root = tree("day 1; Ada Bram Cleo Dov Esme Finn -> Cleo; night 1", toml="house.autolynch_at = 1")
    assert words(root.find_class("gist")[0]) == "Cleo is lynched. Gus is autolynched."


def test_a_withheld_result_is_not_given_away_by_the_page():
    root = tree("day 1; Ada* -> Bram; night 1", toml='house.publish = "after-update"')
    assert words(root.find_class("verdict")[0]) == "Voting has closed. The GM will announce the result."
    assert not root.find_class("doomed") and not root.find_class("fate")


def test_a_result_that_the_votes_as_cast_dont_give_is_remarked_on():
    script = "day 1; Ada -> Bram; Cleo -> Dov; night 1; day 2"
    assert "The votes as cast did not alone decide" in page(replay(script, "akallabeth", ALDERMAN.format(1)))
    assert "did not alone decide" not in page(replay(GAME))


def test_a_weighted_total_adds_up():
    assert "3 votes + 1 for Ada's vote (alderman) = 4" in words(
        tree(GAME, "akallabeth", ALDERMAN.format(1), gm=True)
    )


def test_sides_and_roles_show_only_in_a_finished_game_or_to_the_gm():
    assert page(replay(GAME, "akallabeth", ROLES)) == page(replay(GAME, "akallabeth"))
    for root in (
        tree(GAME, "akallabeth", ROLES, gm=True),
        tree(GAME, "akallabeth", f"finished = true\n{ROLES}"),
    ):
        assert marks(root.find_class("riders")[0]) == {"Ada": "s1", "Bram": "s0", "Dov": "s0"}
        assert words(root.find_class("key")[0]) == "Sides: the village the wolves"
        assert "With the wolves . King's Men." in words(follow(root, "Ada"))


def test_a_finished_games_public_page_still_has_no_orders_or_seed():
    text = page(replay(GAME, "akallabeth", f"finished = true\n{ALDERMAN.format(1)}"))
    assert "quince" not in text and "alderman" not in text.lower()


def test_a_player_who_is_turned_changes_side_from_the_next_day():
    hunt = 'night.1.orders = [{ by = "Ada", use = "hunt", on = "Bram" }]\n'
    root = tree(GAME, "akallabeth", hunt + ROLES + '\nBram = ["cursed"]', gm=True)
    assert [marks(root.get_element_by_id(f"day-{day}"))["Bram"] for day in (1, 2)] == ["s0", "s1"]
    assert "With the village . From day 2 with the wolves ." in words(follow(root, "Bram"))


def test_a_votes_link_lands_on_the_vote_and_in_no_closed_list():
    root = tree("day 1; Ada -> Bram; Ada: <b>Unvote</b><br><b>Vote Cleo</b><br>Vote Dov")
    (link,) = root.find_class("voters")[0].xpath('.//a[.="#3"]/@href')
    assert "votes Cleo" in words(root.get_element_by_id(link[1:]))
    assert link[1:] not in root.xpath("//details//@id")


def test_a_posts_row_has_all_of_its_moves_and_can_name_its_day_and_author():
    root = tree("day 1; Ada: <b>Vote Bram</b> for the puns. Kidding,<br><b>Unvote</b>")
    row = root.get_element_by_id("post-2-1")
    assert "votes Bram" in words(row) and words(row).endswith("then unvotes")
    assert row.xpath(".//@data-context") == ["Day 1: Ada"]


def test_a_vote_that_a_post_repeats_is_listed_once():
    root = tree("day 1; Ada: " + "<b>Vote Bram</b><br>" * 55)
    for place in (follow(root, "Ada"), root.get_element_by_id("day-1")):
        (row,) = place.find_class("rows")[-1]
        assert "(55 times)" in words(row) and "It stands." in words(row)


def test_a_mark_on_the_chart_leads_to_its_change_of_leader():
    root = tree("day 1; Ada -> Bram; Bram -> Ada; Cleo -> Bram")
    (link,) = root.find_class("plot")[0].xpath(".//a/@href")
    assert words(root.get_element_by_id(link[1:])).endswith("1 Bram wins the lead back, with 2.")


def test_with_no_game_file_no_result_is_called_final():
    script = "day 1; Ada Bram -> Gus; Moth: Gus was lynched.; day 2; Ada Bram -> Dov; night 2"
    facts = replay(script).facts

    def badges(root):
        return root.xpath('//*[@class="heading"]/span/text()')

    official, guessed = (html.fromstring(page(Replay(replace(facts, inferred=b)))) for b in (False, True))
    assert badges(official) == ["Final", "Final"] and "guesses" not in words(official.body)
    assert badges(guessed) == ["As the GM announced", "Guessed"]
    assert "This is not an official count." in words(guessed.body)


def test_links_go_to_the_forum_or_else_within_the_page():
    posts = posts_from(GAME)
    posts[1] = replace(posts[1], url="https://forum.example/posts/2")
    posts[2] = replace(posts[2], url="javascript:go()")
    root = tree(posts)
    links = set(root.xpath("//a/@href"))
    assert {link for link in links if not link.startswith("#")} == {"https://forum.example/posts/2"}
    assert "#post-3-2" in links
    assert set(root.xpath("//a[@target='_blank']/@href")) == {"https://forum.example/posts/2"}
    assert not root.xpath("//a[starts-with(@href, 'http')][not(@target)]")
    assert {link[1:] for link in links if link.startswith("#")} <= set(root.xpath("//@id"))


def test_an_open_days_public_page_is_the_same_whatever_the_secrets():
    secret = replay(GAME, "akallabeth", ALDERMAN.format(2), EARLY)
    assert page(secret) == page(replay(GAME, "akallabeth", now=EARLY))
    assert all(told in page(secret, gm=True) for told in ("holds secrets", "Ada: alderman", "quince jelly"))


def test_the_gms_page_warns_of_its_roles_before_the_first_day():
    dealt = replay("Ada: hello", "winter-king", ROLES)
    assert all(told in page(dealt, gm=True) for told in ("Hound of Winter", "holds secrets"))
    assert page(dealt) == page(replay("Ada: hello", "winter-king"))


def test_a_closed_days_public_page_names_no_source():
    assert "hidden effects" not in page(replay(GAME, "akallabeth", ALDERMAN.format(1)))
    text = page(replay(GAME, "akallabeth", 'house.final_totals = "true"\n' + ALDERMAN.format(1)))
    assert "3 votes + 1 for hidden effects" in text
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
        written = page(Replay(replace(played.facts, game=replace(played.facts.game, title=name))))
        assert "\x00" not in written and "\u202e" not in written
        return [(element.tag, element.keys()) for element in html.fromstring(written).iter()]

    assert shape(text) == shape("plain")
