"""Game files and rule sets as people type and save them."""

import re
from contextlib import suppress
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.plays import replay, write_game
from wolftally import api
from wolftally.app.loading.game_files import load_game
from wolftally.app.loading.rule_books import shipped_rule_sets
from wolftally.data.times import read_daily, read_moment
from wolftally.errors import GameFileError, WolftallyError

SCRIPT = "day 1; Ada -> Bram; Cleo -> Dov; night 1"


@pytest.mark.parametrize(
    ("toml", "words"),
    [
        ('plyers = ["Ada"]', ["plyers", 'Did you mean "players"']),
        ('day.1.silensed = ["Ada"]', ["day.1.silensed", '"silenced"']),
        ('[day.1]\nseed = "x"', ["day.1.seed", "above the first [section]"]),
        ('[house]\nsubs = [{ out = "Ada", in = "Hew" }]', ["house.subs", "above the first"]),
        ("[house]\nrulings = []", ["house.rulings", "[day.2]"]),
        ("[roles]\nfinished = true", ["roles.finished", "above the first"]),
        ('[night.1]\ndead = ["Ada"]', ["night.1.dead", "[day.2]"]),
        ('deadline = "20:00 GMT"', ["deadline", "[house]", "[day.2]"]),
        ('[day1]\ndead = ["Ada"]', ["[day.1]"]),
        ('cookies = "C:\\temp\\new.txt"', ["cookies", "with /"]),
        ('day.1.dead = ["Adda"]', ["day.1.dead", '"Adda"', '"Ada"']),
        ('day.one.dead = ["Ada"]', ["day.one", "[day.2]"]),
        ('day.1.opens = "soon"', ["day.1.opens", "whole number"]),
        ("day.1 = { opens = 5, closes = 2 }", ["day.1.closes"]),
        ("day.1.closes = 9\nday.2.opens = 4", ["day.2.opens"]),
        ("day.1.deadline = 2025-05-02T20:00:00", ["day.1.deadline", "zone"]),
        ('day.1.deadline = "02/05/2025 20:00 GMT"', ["day.1.deadline", "year first"]),
        ("day.1.deadline = 2024-05-02T20:00:00Z", ["day.1.deadline", "before the day opens"]),
        ("day.1.rulings = [{ post = 2 }]", ["day.1.rulings[1]", "ignore = true"]),
        ('day.1.orders = [{ by = "Ada", use = "wieght" }]', ["day.1.orders[1].use", '"weight"']),
        ('day.1.orders = [{ use = "weight" }]', ["day.1.orders[1]", '"by"']),
        ('night.7.orders = [{ by = "Zed", use = "weight" }]', ["night.7.orders[1].by", "Zed"]),
        ('roles.Ada = ["wizard"]', ["roles.Ada", "wizard"]),
        ('aliases.Zed = ["Z"]', ["aliases.Zed"]),
        ('[aliases]\nSt.Ada = ["Z"]', ["aliases.St", "in quotes"]),
        ('house.tie = "all"', ["house.tie", '"ties"']),
        ('house.ties = "coin"', ["house.ties", "random"]),
        ('house.deadline = "20:00"', ["house.deadline", "zone"]),
        ('house.deadline = "20:00 EST"', ["house.deadline", "America/New_York"]),
        ("house.weights = { Zed = 2 }", ["house.weights.Zed"]),
        ('forum_timezone = "Mars/Olympus"', ["forum_timezone"]),
        ('rules = "akalabeth"', ["rules", '"akallabeth"']),
        ('players = ["Ada", " ada"]', ["players", "twice"]),
        ('players = ["Ada", "Moth"]', ["players", "gm"]),
        (f"players = {[f'p{n}' for n in range(501)]}", ["players", "500"]),
        ('subs = [{ out = "Zed", in = "Hew" }]', ["subs[1].out", "Zed"]),
        ('subs = [{ out = "Ada", in = "Gus" }]', ["subs[1]", "post = "]),
    ],
)
def test_an_error_names_the_file_the_key_and_the_fix(toml, words):
    with pytest.raises(GameFileError) as caught:
        replay(SCRIPT, toml=toml)
    assert all(word in str(caught.value) for word in ["game.toml", *words]), caught.value


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("rules = “majority”".encode(), "straight quotes"),
        (b'thread = "C:\\Users\\pages"', "with /"),
        (b"players = Ada, Bram", "in quotes"),
        (b"[house]\n[house]", "only once"),
        ('gm = ["Zoë"]'.encode("cp1252"), "UTF-8"),
        ('gm = ["Moth"]'.encode("utf-16"), "UTF-8"),
        (b"{\\rtf1\\ansi", "rich text"),
        (b"# nothing yet", "empty"),
        (b"```toml\nseed = 1\n```", "backticks"),
        (b"seed = 1\n[day 2]\n", "line 2 .* with a dot"),
        (b'dead: ["Ada"]\n', "Put ="),
        (b'Big Bram = ["seer"]\n', "with a space"),
        ('Zoë = ["seer"]\n'.encode(), "an accent"),
        ('Åsa = ["seer"]\n'.encode(), "an accent"),
        (b'dead = ["Ada", "Bram]\n', "not closed"),
        (b'dead = ["Ada" "Bram"]\n', "lacks a comma"),
        (b'dead = ["Ada"\n', "closing ]"),
        (b"rulings = [{ post = #8 }]\n", "without #"),
        (b"finished = True\n", "lower case"),
        (b"deadline = 20:00 GMT\n", "with its zone"),
        (b"rulings = [{ post = 8, vote = Ada }]\n", "Text goes in quotes"),
        (b"a = " + b"[" * 5000, "nested"),
        (b"a." * 400_000 + b"b = 1", "nested"),
        (b"#" * 1_000_001, "limit"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_is_not_toml_says_why(tmp_path, content, words):
    (tmp_path / "game.toml").write_bytes(content)
    with pytest.raises(GameFileError, match=words):
        load_game(tmp_path / "game.toml")


def test_a_broken_line_is_not_quoted_as_it_may_be_secret(tmp_path):
    (tmp_path / "game.toml").write_text("seed = three herons\n")
    with pytest.raises(GameFileError) as caught:
        load_game(tmp_path / "game.toml")
    assert "herons" not in str(caught.value)


def test_a_player_may_share_a_name_with_a_key():
    toml = 'players = ["Ada", "Bram", "Cleo", "Dov", "Seed"]\naliases.Seed = ["Pip"]'
    assert replay("day 1; Ada -> Pip", toml=toml).tally().votes == {"Ada": "Seed"}


def test_a_file_as_people_save_it_gives_the_clean_result(tmp_path):
    game = write_game(tmp_path, SCRIPT, toml='house.ties = "all"\nday.1.absent = ["Gus"]')
    clean = api.count(game)
    text = 'Thread = "posts.jsonl"\n\nRULES = "Plurality"\ngm = "moth "\nseed = 7\n'
    text += f'players = {list(clean.living)}\n[House]\nTies = "ALL"\n[Day.1]\nabsent = "gus"\n'
    game.write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
    assert api.count(game).wagons == clean.wagons
    assert (api.count(game).lynched, api.count(game).missed) == (clean.lynched, clean.missed)


def test_a_rule_set_of_ones_own(tmp_path):
    (tmp_path / "ours.toml").write_text('extends = "akallabeth"\nties = "none"\nlynched_word = "banished"')
    result = api.count(write_game(tmp_path, SCRIPT, "ours.toml"))
    assert (result.lynched, result.words.lynched, result.deadline.hour) == ((), "banished", 0)


@pytest.mark.parametrize(("text", "words"), [('extends = "ours.toml"', "itself"), ("hamer = true", "hammer")])
def test_a_fault_in_ones_own_rule_set_names_that_file(tmp_path, text, words):
    (tmp_path / "ours.toml").write_text(text)
    with pytest.raises(GameFileError, match=rf"ours\.toml.*{words}"):
        api.count(write_game(tmp_path, SCRIPT, "ours.toml"))


@pytest.mark.parametrize("name", shipped_rule_sets())
def test_each_rule_set_loads_and_knows_the_roles_of_its_orders(name):
    rules = replay(SCRIPT, name).game.rules
    assert {role for ability in rules.abilities.values() for role in ability.roles} <= set(rules.roles)


@pytest.mark.parametrize(
    "typed",
    [
        "2025-07-01T22:00:00Z",
        "2025-07-02 00:00+02:00",
        "2025/7/1 24:00 Europe/Stockholm",
        "2025-07-01, 10 pm gmt",
    ],
)
def test_spellings_of_a_moment(typed):
    assert read_moment(typed) == datetime(2025, 7, 1, 22, tzinfo=UTC)


def test_a_named_zone_follows_summer_time_and_gmt_does_not():
    eve = datetime(2025, 3, 29, 21, tzinfo=UTC)
    assert read_daily("20:30 Europe/Stockholm").after(eve).hour == 18
    assert read_daily("20:30 GMT").after(eve).hour == 20


@given(st.text("0123456789:-/.+ TZGMapmEurope\0", max_size=30))
def test_any_text_is_a_moment_or_a_plain_refusal(text):
    with suppress(ValueError):
        assert read_moment(text).tzinfo is UTC


KEYS = ["opens", "closes", "deadline", "dead", "deaths", "lynched", "orders", "rulings", "resets"]
KEYS += ["post", "player", "by", "use", "on", "vote", "ties"]
values = st.recursive(
    st.sampled_from(
        ['"Ada"', '"weight"', '""', "2", "-1", "0", "true", "1.5", "nan", "2025-05-02", "20:00:00"]
    ),
    lambda inner: (
        st.lists(inner, max_size=3).map(lambda items: f"[{', '.join(items)}]")
        | st.dictionaries(st.sampled_from(KEYS), inner, max_size=3).map(
            lambda table: "{" + ", ".join(f"{key} = {value}" for key, value in table.items()) + "}"
        )
    ),
    max_leaves=6,
)
PLACES = [
    "day",
    "house",
    "house.ties",
    "house.abilities",
    "house.weights",
    "house.deadline",
    "house.day_length",
]
PLACES += ["subs", "roles", "aliases", "players", "gm", "rules", "seed", "live"]
places = st.sampled_from([*PLACES, *(f"day.1.{key}" for key in KEYS[:9])])


@given(st.lists(st.tuples(places, values), min_size=1, max_size=2, unique_by=lambda pair: pair[0][:3]))
def test_any_game_file_counts_or_is_refused_in_words(pairs):
    toml = "\n".join(f"{place} = {value}" for place, value in pairs)
    try:
        assert replay(SCRIPT, toml=toml).tally(gm=True).status
    except WolftallyError as error:
        assert re.search(r"\w+ \w+", str(error))
