"""Searching an archive, and its records."""

import json
import re
import sqlite3

import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.archives import Shelf, run
from support.paths import ROOT
from wolftally.data.storage.archive.queries import read_stats, search_posts
from wolftally.data.storage.archive.schema import open_to_read
from wolftally.errors import WolftallyError

HEATH = """day 1; Ada: The wolves were howling near the café; Bram: <blockquote>The wolves</blockquote>Not so
Cleo: NOT a wolf AND "proud" (text: near*); Ada Bram -> Cleo; Cleo -> Ada; night 1; day 2; Ada Bram -> Dov"""
FEN = "day 1; Dov: I heard a howl\x1b[2J; Ada Dov -> Bram; Bram -> Ada; night 1"


@pytest.fixture(scope="module")
def db(tmp_path_factory):
    shelf = Shelf(tmp_path_factory.mktemp("shelf"))
    shelf.add(shelf.game(HEATH), shelf.game(FEN, folder="fen"))
    return shelf.db


@pytest.mark.parametrize(
    ("words", "game", "player", "authors"),
    [
        (["howl"], None, None, ["Ada", "Dov"]),
        (["howl"], "fen", None, ["Dov"]),
        (["howl"], None, "ADA", ["Ada"]),
        (["howl"], "fen", "Ada", []),
        (["wolves"], None, None, ["Ada"]),
        (["CAFE", "wolves", "?"], None, None, ["Ada"]),
        (["were howling"], None, None, ["Ada"]),
        (["howling were"], None, None, []),
        (["NOT", "AND", '"proud', "text:"], None, None, ["Cleo"]),
        (["wol*"], None, None, []),
    ],
)
def test_search(db, words, game, player, authors):
    found = search_posts(db, words, game, player, 20)
    assert ([hit.author for hit in found.posts], found.total) == (authors, len(authors))


@given(st.lists(st.text(alphabet="\"'*^():-+{} \0\udc80%", max_size=6), max_size=3))
def test_no_words_are_query_syntax(db, noise):
    assert search_posts(db, ["proud", *noise], None, None, 5).total == 1


def test_a_search_shows_where_and_how_many(db):
    done = run("search", "howl", "--db", db, "--limit", 1)
    assert done.stdout.startswith(
        "heath, day 1, #2 Ada (2025-05-02)\n  The wolves were howling near the café\n"
    )
    assert "Found 2 posts, of which these are the first 1." in done.stdout
    hit = json.loads(run("search", "heard", "--db", db, "--format", "json").stdout)["posts"][0]
    assert (hit["excerpt"], hit["matches"]) == ("I heard a howl [2J", [[2, 7]])


def test_a_players_record_runs_across_games(db):
    stats = read_stats(db, None, "bram")
    [record] = stats.players
    assert (record.games, record.votes, record.on_lynch, record.lynched) == (2, 3, 1, 1)
    assert [(vote.game, vote.day, vote.target) for vote in stats.last_votes] == [
        *(("fen", 1, "Ada"), ("heath", 1, "Cleo"), ("heath", 2, "Dov"))
    ]
    assert [(p.partner, p.together, p.both_voted) for p in stats.partners] == [("Ada", 2, 3)]
    assert [seat.fate for seat in read_stats(db, "fen", "Bram").seats] == ["lynched"]


@pytest.mark.parametrize(
    ("options", "line"),
    [
        ([], "2 games, 7 players, 17 posts"),
        (["--game", "heath"], "Day 1: Cleo voted out (#7)"),
        (["--player", "Cleo"], "heath: 2 posts, voted out on day 1"),
    ],
)
def test_stats_in_words_and_json(db, options, line):
    assert line in run("stats", "--db", db, *options).stdout.splitlines()
    assert json.loads(run("stats", "--db", db, *options, "--format", "json").stdout)[
        "seats" if options else "games"
    ]


def test_mistakes_are_named(db):
    with pytest.raises(WolftallyError, match='Did you mean "Bram"'):
        read_stats(db, None, "Bramm")
    with pytest.raises(WolftallyError, match='Did you mean "Bram"'):
        search_posts(db, ["howl"], None, "Bramm", 5)
    with pytest.raises(WolftallyError, match="Give a word"):
        search_posts(db, ["*"], None, None, 5)
    with pytest.raises(WolftallyError, match="Cannot open"):
        read_stats(db.with_name("missing.db"), None, None)
    assert not db.with_name("missing.db").exists()


def test_a_reader_cannot_write(db):
    with open_to_read(db) as archive, pytest.raises(sqlite3.OperationalError, match="readonly"):
        archive.execute("DELETE FROM votes")


def test_every_table_and_view_answers_and_is_documented(db):
    manual = (ROOT / "docs" / "archive.md").read_text("utf-8")
    with open_to_read(db) as archive:
        names = {name for name in (*archive.table_names(), *archive.view_names()) if "_fts_" not in name}
        for name in names:
            archive.execute(f"SELECT * FROM {name}").fetchall()
    assert names <= set(re.findall(r"^\| `(\w+)`", manual, re.M))
