import tomllib

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st
from msgspec import json
from msgspec.structs import replace

from support.plays import LATER, PLAYERS, posts_from, replay
from wolftally.app.discovery.findings import assume_game
from wolftally.app.jobs import drafting
from wolftally.app.loading.game_files import load_game
from wolftally.app.options import Options
from wolftally.cli import main
from wolftally.counters.replay import Replay
from wolftally.data.facts import Facts
from wolftally.data.posts import Post, Thread
from wolftally.errors import WolftallyError

ROSTER = "<b>Players</b><br>" + "<br>".join(f"{n}. {name}" for n, name in enumerate(PLAYERS, 1))
OPENING = f"Moth: Vote like this: <b>Vote Ada</b><br>{ROSTER}"
DAY_ONE = f"{OPENING}; day 1; Ada Bram Dov -> Cleo; Cleo -> Dov"


def assumed(thread, rules=None, timezone=None):
    thread = Thread(posts_from(thread) if isinstance(thread, str) else thread)
    game, _ = assume_game(thread, "thread", rules, timezone)
    return Replay(Facts(game, thread, LATER))


def saved(folder, posts):
    rows = ({"number": p.number, "author": p.author, "html": p.html, "time": p.time} for p in posts)
    (folder / "posts.jsonl").write_bytes(b"".join(json.encode(row) + b"\n" for row in rows))
    return str(folder / "posts.jsonl")


def test_the_opening_list_gives_the_players_who_never_post_and_no_spectator():
    game = assumed(f"{DAY_ONE}; Heckler -> Ada").game
    assert (game.gm, list(game.players), game.rules.name) == (("Moth",), PLAYERS, "plurality")


SIGN_UPS = "; ".join(f"{name}: In!" for name in (*PLAYERS, "Heckler"))
VOTING = "day 1; Ada Bram Dov -> Cleo; Cleo -> Dov; Esme -> Gus"
STRUCK = ROSTER.replace("Cleo", "<s>Cleo</s> lynched").replace("Gus", "<s>Gus</s> hunted")
CHARACTERS = ["Hob the Baker", "Lady Frost", "Sir Wat of the Long Marsh", "Old Tom", "Nan", "the Monk", "Nan"]


@pytest.mark.parametrize(
    "line", ["{0} as {1}", "3. {0} plays {1} - a villager", "{1} ({0})", "3. {1} - {0}", "{1}, played by {0}"]
)
def test_a_roster_with_role_play_names(line):
    roster = "<br>".join(map(line.format, PLAYERS, CHARACTERS))
    found = assumed(f"Moth: Players<br>{roster}; {SIGN_UPS}; {VOTING}; Finn -> Old Tom")
    assert list(found.game.players) == PLAYERS and found.tally().votes["Finn"] == "Dov"
    assert found.game.aliases.keys() == set(PLAYERS) - {"Esme", "Gus"}


@pytest.mark.parametrize(
    "set_up",
    [
        f"Moth: Players<br>1. Ada<br>2. Heckler; {SIGN_UPS}; Moth: {ROSTER}",
        f"Moth: Sign up!; Ada -> Bram; {SIGN_UPS}; Moth: {ROSTER}",
        f"Moth: Villagers<br>Seer<br>Priest<br>Doctor; {SIGN_UPS}; Moth: {ROSTER}",
        f"Moth: Villagers<br>Seer<br>Priest<br>Doctor<br>{ROSTER}; {SIGN_UPS}",
        f"Moth: {STRUCK}; {SIGN_UPS}",
    ],
    ids=["early list", "joke vote", "roles first", "roles above", "struck out"],
)
def test_the_roster_among_sign_ups(set_up):
    assert sorted(assumed(f"{set_up}; {VOTING}").game.players) == PLAYERS


def test_a_tally_by_role_play_names_adds_no_player():
    roster = ROSTER.replace("Finn", "Finn as Old Tom").replace("Gus", "Gus as the Monk")
    tally = "Vote count<br>Cleo (3): Ada, Bram, Dov<br>Not voting: Old Tom, the Monk"
    assert list(assumed(f"Moth: {roster}; {VOTING}; Moth: {tally}").game.players) == PLAYERS


@pytest.mark.parametrize("columns", [(0, 1, 2), (0, 2, 1), (1, 2)])
def test_a_roster_in_a_table(columns):
    rows = zip(range(1, 8), PLAYERS, CHARACTERS, strict=True)
    table = "".join(f"<tr>{''.join(f'<td>{row[at]}</td>' for at in columns)}</tr>" for row in rows)
    assert list(assumed(f"Moth: Players<table>{table}</table>; {SIGN_UPS}; {VOTING}").game.players) == PLAYERS


def test_a_list_of_the_dead():
    dawn = "<b>Day 2</b><br>Dead:<br>Cleo - Villager<br>Gus - Seer"
    assert "Gus" not in assumed(f"{DAY_ONE}; Moth: {dawn}; Ada -> Dov").tally().living


def test_an_unfinished_list_loses_no_vote():
    assert len(assumed(f"Moth: Players<br>1. Ada<br>2. Finn; {SIGN_UPS}; {VOTING}").tally().votes) == 5


def test_votes_on_day_zero_are_no_sign_up_jokes():
    found = assumed(f"{OPENING}; day 0; Ada -> Gus; Moth: <b>Night 0</b><br>Finn was hunted.; {VOTING}")
    assert ["Finn" in tally.living for tally in found.tallies()] == [True, False]


def test_a_co_gm_is_named_or_calls_the_night_and_a_spectator_is_neither():
    tally = "Unofficial vote count<br>Cleo (3): Ada, Bram, Dov"
    script = f"{OPENING}<br>Heron is my co-GM.; Heron: Hi; {VOTING}; Heckler: {tally}; Wren: <b>Night 1</b>"
    assert assumed(script).game.gm == ("Moth", "Heron")
    script += "; Wren: <b>Day 2</b>"
    assert assumed(script).game.gm == ("Moth", "Heron", "Wren")


def test_a_death_told_by_a_role_play_name():
    script = f"{DAY_ONE}; Moth: <b>Day 2</b><br>Old Tom was found dead."
    assert "Gus" not in assumed(script.replace("7. Gus", "7. Gus as Old Tom")).tally().living
    game = replay(script, toml='aliases.Gus = ["Old Tom"]')
    assert "Gus" not in game.tally().living


def test_a_thread_of_bare_votes_has_one_day_and_no_gm():
    found = assumed("Ada Bram -> Cleo; Cleo -> Ada; Dov: Thinking.; Bram Dov -> Esme")
    assert found.game.gm == ()
    assert found.tally().votes == {"Ada": "Cleo", "Cleo": "Ada", "Bram": "Esme", "Dov": "Esme"}


def test_a_second_gm_is_one_who_posts_tallies_and_does_not_play():
    tally = "<b>Vote count</b><br>Cleo (3): Ada, Bram, Dov<br>Dov (1): Cleo"
    assert assumed(f"{DAY_ONE}; Heron: {tally}; Heron: {tally}; Gus: {tally}").game.gm == ("Moth", "Heron")


@pytest.mark.parametrize(
    "dawn",
    [
        "<b>Alive (5):</b> Ada, Bram, Dov, Esme, Finn",
        "Vote count<br>Not voting: Ada, Bram, Dov, Esme, Finn",
        "Cleo was lynched. In the night the wolves killed <b>Gus</b>.",
    ],
)
def test_the_dead_of_the_night(dawn):
    found = assumed(f"{DAY_ONE}; Moth: <b>Day 2</b><br>{dawn}; Gus Ada -> Dov")
    assert "Gus" not in found.tally().living
    assert found.tally().votes == {"Ada": "Dov"}


def test_substitutes_by_the_gms_word_or_by_the_tallies():
    stated = f"{DAY_ONE}; Moth: Hana replaces Dov.; Hana -> Ada"
    idle = "Moth: Vote count<br>Cleo (3): Ada, Bram, {}<br>Not voting: Cleo, Esme, Finn, Gus"
    implied = f"{DAY_ONE}; {idle.format('Dov')}; Hana: Hello; {idle.format('Hana')}; Hana -> Ada"
    for script in stated, implied:
        found = assumed(script)
        assert [(sub.out, sub.newcomer) for sub in found.game.subs] == [("Dov", "Hana")]
        assert found.tally().votes["Hana"] == "Ada" and len(found.game.players) == 7


@pytest.mark.parametrize("order", ["Hana, Ivo", "Ivo, Hana"])
def test_two_substitutes_in_one_tally_each_get_the_seat_whose_vote_they_keep(order):
    new, other = order.split(", ")
    before = "Moth: Vote count<br>Cleo (2): Ada, Dov<br>Gus (1): Finn<br>Not voting: Bram, Cleo, Esme, Gus"
    after = (
        f"Moth: Vote count<br>Gus (1): {other}<br>Cleo (2): Ada, {new}<br>Not voting: Bram, Cleo, Esme, Gus"
    )
    script = f"{DAY_ONE}; {before}; Hana: Hello; Ivo: Hello; {after}"
    subs = assumed(f"{script}; Hana Ivo -> Ada").game.subs
    assert {sub.out: sub.newcomer for sub in subs} == {"Dov": new, "Finn": other}


def test_two_substitutes_in_one_tally_go_by_whom_the_gm_named_together():
    count = "Moth: Vote count<br>Cleo (3): Ada, Bram, Dov<br>Not voting: Cleo, {}, Gus"
    told = "Moth: Finn's slot: filled by Hana, with thanks!"
    script = (
        f"{DAY_ONE}; {count.format('Esme, Finn')}; {told}; Hana: Hi; Ivo: Hi; {count.format('Hana, Ivo')}"
    )
    subs = assumed(f"{script}; Hana Ivo -> Ada").game.subs
    assert {sub.out: sub.newcomer for sub in subs} == {"Finn": "Hana", "Esme": "Ivo"}


def test_an_account_that_the_tallies_call_something_else():
    tally = "Moth: Vote count<br>Cleo (2): Ada, Quill<br>Not voting: Cleo, Dov"
    game = assumed(f"Moth: <b>Day 1</b>; Cleo: Hi; Dov: Hi; Ada Bram -> Cleo; {tally}; {tally}").game
    assert game.aliases == {"Bram": ("Quill",)} and len(game.players) == 4


@pytest.mark.parametrize(
    "between",
    [
        "Moth: Votecount 1.3<br>Cleo (3): Ada, Bram, Dov\n"
        "Moth: Votecount 2.1<br>Not voting: Ada, Bram, Dov, Esme",
        "night 1; Moth: The sun is up.",
    ],
)
def test_a_day_that_nobody_announces(between):
    found = assumed(f"{OPENING}; Ada Bram Dov -> Cleo; {between}; Ada Bram Esme -> Dov")
    assert [tally.totals for tally in found.tallies()] == [{"Cleo": 3}, {"Dov": 3}]


def test_a_stated_deadline_keeps_late_votes_out_until_it_is_extended():
    start = f"{OPENING}; day 1; Moth: Deadline: Friday 2 May, 20:00 GMT; Ada -> Bram"
    late = "@20:00 Cleo Dov -> Ada"
    assert assumed(f"{start}; {late}").tally().lynched == ("Bram",)
    assert assumed(f"{start}; Moth: The deadline is extended by one day.; {late}").tally().totals["Ada"] == 2


def test_a_deadline_is_not_daily_where_a_day_runs_for_weeks():
    votes = "; ".join(["@30:00 Ada -> Cleo"] * 6)
    assert assumed(f"{OPENING}<br>Deadlines are at 20:00 GMT.; day 1; {votes}").tally().deadline is None


def test_posts_with_no_times_are_counted_with_no_deadline():
    posts = [replace(post, time=None) for post in posts_from(DAY_ONE)]
    assert assumed(posts, "winter-king").tally().totals == {"Cleo": 3, "Dov": 1}


@pytest.mark.parametrize("script", ["", "Moth: Sign up here."])
def test_a_thread_with_no_game(script):
    with pytest.raises(WolftallyError, match=r"no posts|no players"):
        assumed(script)


SAID = [
    *(f"<b>Vote {name}</b>" for name in ("Ada", "Bram", "Moth", "Nobody", "Zed")),
    *(f"<b>{phase} {number}</b>" for phase in ("Day", "Night") for number in (0, 1, 2, 3)),
    *("Bram replaces Ada", "Ada replaces Bram", "Zed replaces Cleo", "Cleo replaces Moth", "Ada was killed"),
    *("Alive: Ada, Bram, Cleo", "Alive: Bram, Cleo, Dov, Zed", "<b>Game over</b>", ROSTER),
    *(f"Votecount {day}.1<br>Ada (1): Bram<br>Not voting: Ada, Cleo, Dov" for day in (1, 2, 3)),
    *("The deadline is 08:05 GMT daily", "Deadline: 1 May, 08:09 GMT"),
]


@given(
    st.lists(st.tuples(st.sampled_from(["Moth", "Moth", *PLAYERS[:4]]), st.sampled_from(SAID)), max_size=25)
)
def test_any_thread_with_a_vote_can_be_counted(said):
    steps = [f"{author}: {html}" for author, html in said]
    found = assumed("; ".join([*steps, "Esme -> Finn"]))
    for tally in found.tallies():
        assert set(tally.votes) <= set(tally.living)


def test_a_gms_example_vote_on_their_own_name_makes_no_player():
    found = assumed("Moth: Sign up here. Vote like this: <b>Vote Moth</b>; Ada -> Bram; Bram -> Ada")
    assert found.game.gm == ("Moth",)


def test_init_writes_a_file_that_counts_the_same(tmp_path):
    days = "day 1; Ada -> Cleo; Moth: <b>Day 2</b><br>Gus died.; Ada -> Dov"
    script = f"{OPENING}<br>The deadline is 20:00 GMT.; {days}"
    thread, output = saved(tmp_path, posts_from(script)), tmp_path / "games" / "one.toml"
    output.parent.mkdir()
    options = ["--timezone", "Europe/Oslo", "--date-order", "dmy"]
    assert CliRunner().invoke(main, ["init", thread, "-o", str(output), *options]).exit_code == 0
    game = load_game(output)
    assert (game.thread, game.forum_timezone, game.date_order) == ("../posts.jsonl", "Europe/Oslo", "DMY")
    assert len(game.seed) == 32 and "# CHECK" in output.read_text("utf-8")
    with_file, without = (CliRunner().invoke(main, ["count", each]) for each in (str(output), thread))
    assert with_file.stdout == without.stdout and "Dov is lynched" in without.stdout
    assert "assumed" in without.stderr


def test_init_before_the_game_leaves_the_first_day_to_the_gm(tmp_path):
    drafting.write_game_file(saved(tmp_path, posts_from(OPENING)), tmp_path / "game.toml", Options())
    game = load_game(tmp_path / "game.toml")
    assert list(game.players) == PLAYERS and game.facts(1).opens is None


def test_init_refuses_an_existing_file_before_reading_the_thread(tmp_path):
    (output := tmp_path / "game.toml").write_text("mine", "utf-8")
    with pytest.raises(WolftallyError, match="never overwrites"):
        drafting.write_game_file(str(tmp_path / "missing.jsonl"), output, Options())
    assert output.read_text("utf-8") == "mine"


def test_init_keeps_a_file_that_appears_while_it_reads(tmp_path, monkeypatch):
    output = tmp_path / "game.toml"

    def read(source, access):
        output.write_text("mine", "utf-8")
        return Thread(posts_from(DAY_ONE))

    monkeypatch.setattr(drafting, "read_thread", read)
    with pytest.raises(WolftallyError, match="never overwrites"):
        drafting.write_game_file("pages", output, Options())
    assert output.read_text("utf-8") == "mine"


def test_init_writes_no_session_id_and_carries_cookies_over(tmp_path, monkeypatch):
    monkeypatch.setattr(drafting, "read_thread", lambda source, access: Thread(posts_from(DAY_ONE)))
    url, options = "https://forum.example/viewtopic.php?t=7", Options(cookies=tmp_path / "cookies.txt")
    drafting.write_game_file(f"{url}&sid={'a' * 32}", tmp_path / "game.toml", options)
    game = load_game(tmp_path / "game.toml")
    assert (game.thread, game.cookies) == (url, "cookies.txt")


def test_init_quotes_players_text(tmp_path, monkeypatch):
    names = ['a"\nseed = "x', "back\\slash", "del\x7f\u202e", "🦊 # fox", "]\r[roles]"]
    posts = [Post(n, name, "<b>Vote fox</b>", str(n)) for n, name in enumerate(names, 1)]
    monkeypatch.setattr(drafting, "read_thread", lambda source, access: Thread(posts))
    drafting.write_game_file("pages", tmp_path / "game.toml", Options())
    table = tomllib.loads((tmp_path / "game.toml").read_text("utf-8"))
    assert table["players"] == names and "roles" not in table


@pytest.mark.parametrize(
    ("words", "rules"),
    [
        ("We follow the Winter King book.", "winter-king"),
        ("With 7 alive it takes 4 to lynch.", "majority"),
        ("You need 4 votes for a hanging.", "majority"),
        ("More than half of you must agree.", "majority"),
        ("This is a game of mafia.", "plurality"),
    ],
)
def test_the_rule_set(words, rules):
    assert assumed(f"{OPENING}<br>{words}; day 1; Ada -> Bram").game.rules.name == rules
