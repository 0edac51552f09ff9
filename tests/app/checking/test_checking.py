import io
import json
import re
from html import escape

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from support.plays import GM, START, replay, write_game
from wolftally import limits
from wolftally.app.checking.compare import check_draft, check_thread, read_draft
from wolftally.cli import main
from wolftally.data.posts import Post
from wolftally.errors import WolftallyError
from wolftally.reports.check import check_data, check_document
from wolftally.reports.document import as_json, render
from wolftally.reports.tally_formats import render_tally

VOTING = "day 1; Ada Bram -> Cleo; Cleo -> Dov; Bram -> Dov"
RIGHT = "Dov (2): Cleo, Bram<br>Cleo (1): Ada"


def checked(script, post=None, day=None, **game):
    return check_thread(replay(script, **game), post, day).tallies


def differences(tally):
    return [(each.voter, each.posted, each.counted, each.post) for each in tally.differences]


def draft(game, text, day=None):
    return check_draft(game, read_draft(io.BytesIO(text if isinstance(text, bytes) else text.encode())), day)


def test_a_missed_move_is_explained_by_its_post():
    (tally,) = checked(f"{VOTING}; Moth: Cleo (2): Ada, Bram<br>Dov (1): Cleo")
    assert differences(tally) == [("Bram", "Cleo", "Dov", 5)]
    assert tally.differences[0].reason == "Bram moved to Dov in #5"
    assert not tally.wrong_totals


def test_each_tally_is_recounted_as_of_its_own_post():
    tallies = checked(f"{VOTING}; Moth: {RIGHT}; Ada -> Dov; Moth: {RIGHT}; Moth: {RIGHT}<br>As of post 6")
    assert [(tally.post, tally.agrees) for tally in tallies] == [(6, True), (8, False), (9, True)]


def test_a_voter_left_out_is_posted_as_not_voting():
    (tally,) = checked(f"{VOTING}; Moth: Dov (2): Cleo, Bram")
    assert differences(tally) == [("Ada", None, "Cleo", 2)]


def test_a_vote_that_did_not_count_is_the_explanation():
    (tally,) = checked(f"{VOTING}; Esme: Vote: Cleo; Moth: Dov (2): Cleo, Bram<br>Cleo (2): Ada, Esme")
    assert differences(tally) == [("Esme", "Cleo", None, 6)]
    assert "did not count" in tally.differences[0].reason


def test_a_voter_in_two_places():
    (tally,) = checked(f"{VOTING}; Moth: {RIGHT}<br>Not voting: Ada, Dov, Esme, Finn, Gus")
    assert differences(tally) == [("Ada", None, "Cleo", 2)]


def test_a_wrong_total_disagrees_and_a_short_list_of_the_idle_is_a_note():
    wrong, short = checked(f"{VOTING}; Moth: {RIGHT.replace('2', '3')}; Moth: {RIGHT}<br>Not voting (1): Dov")
    assert [(total.target, total.posted, total.counted) for total in wrong.wrong_totals] == [("Dov", 3, 2)]
    assert not wrong.agrees and short.agrees and len(short.notes) == 3


def test_totals_alone():
    right, wrong = checked(f"{VOTING}; Moth: Tally<br>Dov: 2<br>Cleo: 1; Moth: Tally<br>Dov: 2")
    assert right.agrees
    assert [total.target for total in wrong.wrong_totals] == ["Cleo"]


def test_the_tally_in_a_days_opening_post_is_the_last_days():
    (tally,) = checked(f"{VOTING}; Moth: <b>Day 2</b><br>{RIGHT}")
    assert (tally.day, tally.agrees) == (1, True)


def test_a_final_count_beside_the_next_days_opening():
    both = checked(f"{VOTING}; Moth: {RIGHT}<br><b>Day 2</b><br>Not voting: Ada, Bram, Cleo")
    assert [(tally.day, tally.agrees) for tally in both] == [(1, True), (2, True)]
    early, stale = checked(f"{VOTING}; day 2; Moth: {RIGHT}; Ada -> Gus; Moth: {RIGHT}")
    assert (early.day, early.agrees, stale.day, stale.agrees) == (1, True, 2, False)


@pytest.mark.parametrize("voter", ["Hana subbing for Bram", "Hana rep. Bram", "Hana (replacing Bram)"])
def test_a_substitute_listed_with_the_one_who_left(voter):
    toml = 'subs = [{ out = "Bram", in = "Hana" }]'
    assert checked(f"{VOTING}; Hana: Hi; Moth: {RIGHT.replace('Bram', voter)}", toml=toml)[0].agrees


def test_substitutes_and_deaths_are_taken_as_of_the_tally():
    toml = 'subs = [{ out = "Bram", in = "Hana" }]\nday.1.deaths = [{ player = "Cleo", post = 8 }]'
    script = f"{VOTING}; Moth: {RIGHT}; Hana: Hello; Moth: Lightning!; Moth: Dov (1): Hana"
    assert [(tally.agrees, tally.notes) for tally in checked(script, toml=toml)] == [(True, ())] * 2


def test_a_final_tally_may_show_true_totals_but_one_in_the_day_may_not():
    toml = 'day.1.orders = [{ by = "Ada", use = "alderman" }]'
    true = "Moth: Cleo (2): Ada<br>Dov (1): Cleo"
    script = f"day 1; Ada -> Cleo; Cleo -> Dov; {true}; Gus -> Ada; Gus: <b>Unvote</b>; night 1; {true}"
    assert [tally.agrees for tally in checked(script, rules="akallabeth", toml=toml)] == [False, True]


@pytest.mark.parametrize("gm", [False, True])
def test_a_final_count_with_a_hidden_weight_reads_back(gm):
    toml = 'day.1.orders = [{ by = "Cleo", use = "alderman" }]'
    game = replay(f"{VOTING}; night 1", "akallabeth", toml)
    assert game.tally(gm=gm).totals["Dov"] == 2 + gm and draft(game, render_tally(game.tally(gm=gm))).agrees


def test_an_open_days_secrets_change_no_byte():
    script = f"{VOTING}; Moth: Cleo (3): Ada, Bram<br>Dov (1): Cleo"
    secret = 'day.1.orders = [{ by = "Ada", use = "plotter", on = "Gus" }]'
    plain, hidden = (check_thread(replay(script, "winter-king", t, START), None, None) for t in ("", secret))
    assert as_json(check_data(plain)) == as_json(check_data(hidden))


def test_a_players_tally_needs_post():
    script = f"{VOTING}; Gus: {RIGHT}"
    assert "No tally" in render(check_document(check_thread(replay(script), None, None)), "text")
    assert checked(script, post=6)[0].agrees
    for post, words in (2, "holds no tally"), (99, "no post 99"):
        with pytest.raises(WolftallyError, match=words):
            checked(script, post=post)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (b"Good evening", "holds no tally"),
        (b'{\n"Ada": "Cleo",\n"Cleo": "Dov"\n}', "holds no tally"),
        (b"", "holds no tally"),
        ("Dov (1): Cleo".encode("utf-16"), "not UTF-8"),
        (b"x" * (limits.DRAFT_BYTES + 1), "over the limit"),
    ],
    ids=["prose", "json", "empty", "utf-16", "long"],
)
def test_bad_drafts(text, words):
    with pytest.raises(WolftallyError, match=words):
        draft(replay(VOTING), text)


def test_a_draft_is_checked_against_the_thread_as_it_stands():
    old = render_tally(replay(VOTING).tally(), "bbcode")
    assert differences(draft(replay(f"{VOTING}; Ada -> Dov"), old).tallies[0]) == [("Ada", "Cleo", "Dov", 6)]
    assert draft(replay(f"{VOTING}; day 2; Ada -> Gus"), old).agrees


def test_the_command_reads_a_draft_from_standard_input(tmp_path):
    game = str(write_game(tmp_path, VOTING))
    text = "\ufeff[B]Dov (1):[/B] Cleo\r\n\r\n[B]Cleo (2):[/B] Ada, Bram\r\n".encode()
    done = CliRunner().invoke(main, ["check", game, "--draft", "-", "--format", "json"], input=text)
    assert done.exit_code == 3
    assert json.loads(done.stdout)["tallies"][0]["differences"][0]["voter"] == "Bram"


CAST = [
    "Ada",
    "Ada Lee",
    "[RAF] Finn",
    "Gus (the Elder)",
    "x_*Zoë*_x",
    "Dr. No, Jr.",
    "Count 77",
    "@home",
    "Day",
    "Undecided",
]
ENDINGS = ["Vote {}", "Vote {}", "Vote {} please", "Unvote", "Vote Gus", "Vote the tally as of #1"]


def as_a_forum_shows(text, fmt):
    html = escape(text, quote=False)
    if fmt == "bbcode":
        html = re.sub(r"\[(/?[bi])\]", r"<\1>", html)
        html = re.sub(r"\[url=([^]]*)\](.*?)\[/url\]", r'<a href="\1">\2</a>', html)
    elif fmt == "markdown":
        html = re.sub(r"\\(.)", lambda escaped: f"&#{ord(escaped[1])};", text)
        html = re.sub(r"\[(.*?)\]\((.*?)\)", r'<a href="\2">\1</a>', html)
        html = re.sub(r"\*(.+?)\*", r"<i>\1</i>", re.sub(r"\*\*(.+?)\*\*", r"<b>\1</b>", html))
    return html.replace("\n", "<br>")


@given(
    st.lists(
        st.tuples(st.sampled_from(CAST), st.sampled_from([*CAST, "No Lynch"]), st.sampled_from(ENDINGS)),
        max_size=14,
    ),
    st.sampled_from(["text", "bbcode", "markdown"]),
    st.booleans(),
)
def test_wolftallys_own_tallies_read_back(votes, fmt, closed):
    said = [(GM, "Day 1"), *((voter, words.format(on)) for voter, on, words in votes)]
    said += [(GM, "Night 1")] * closed
    posts = [
        Post(n, author, f"<b>{escape(words)}</b>", str(n), url=f"https://forum.example/p/{n}")
        for n, (author, words) in enumerate(said, 1)
    ]
    toml = f"players = {json.dumps(CAST)}"
    game = replay(posts, toml=toml)
    text = render_tally(game.tally(), fmt)
    posts = [*posts, Post(len(posts) + 1, GM, as_a_forum_shows(text, fmt), "tally")]
    for check in draft(game, text), check_thread(replay(posts, toml=toml), None, None):
        assert [(tally.faults, tally.notes) for tally in check.tallies] == [(0, ())]
