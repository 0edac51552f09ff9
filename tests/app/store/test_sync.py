"""The store's copy of a thread that changes, as `count` sees it."""

import json
import sqlite3
import threading
from contextlib import closing

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support.board import CHALLENGE, Board
from support.forums import SKINS
from support.live_games import LiveGame
from support.paths import SUPPORT
from support.plays import START
from wolftally.app.loading.game_files import load_game
from wolftally.app.store import known_calls
from wolftally.app.store.stores import locked_store
from wolftally.app.store.sync import read_live
from wolftally.parsers.votes import players_posts
from wolftally.scraper.access import Access


def flags(result):
    return {(flag["kind"], flag["player"]) for flag in result["flags"]}


def facts(game, **options):
    return read_live(load_game(game.file), Access(delay=0), **{"offline": False, **options})


@pytest.mark.parametrize("game", [*SKINS, "discourse"], indirect=True)
def test_hidden_edits_and_deletions_are_caught_on_every_engine(game):
    game.write('date_order = "MDY"')
    edited, deleted = game.vote("Ada", "Bram"), game.vote("Cleo", "Bram")
    game.chat(24)
    game.poll()
    game.board.edit(edited, "<b>Vote Dov</b>", marked=False)
    game.board.delete(deleted)
    game.vote("Dov", "Ada")
    news = game.poll()
    assert '"Vote Bram"' in news and '"Vote Dov"' in news and "deleted" in news
    result = game.count("--offline")
    assert result["votes"] == {"Ada": "Bram", "Cleo": "Bram", "Dov": "Ada"}
    assert flags(result) == {("changed", "Ada"), ("deleted", "Cleo")}
    assert game.is_quiet()
    game.vote("Esme", "Ada")
    assert "Esme votes Ada" in game.poll()


def test_markup_that_varies_is_no_edit(game):
    link = '<b>Vote Bram</b> <a href="/x.php?sid={}">see</a> <time>{}</time>'
    post = game.board.add("Ada", link.format("a" * 32, "A moment ago"))
    game.write(rules="akallabeth")
    game.poll()
    post.html = link.format("b" * 32, "5 minutes ago")
    assert game.is_quiet()
    assert not game.count()["flags"]


def test_a_note_on_a_vote_seen_before_the_edit_is_no_doubt(game):
    post = game.vote("Ada", "Bram")
    game.poll()
    game.board.edit(post, post.html)
    game.announce("Night 1")
    assert game.count()["status"] == "final"


def test_a_post_that_comes_back_is_no_longer_deleted(game):
    post = game.vote("Ada", "Bram")
    game.chat(9)
    game.count()
    game.board.delete(post)
    assert flags(game.count()) == {("deleted", "Ada")}
    game.board.posts.insert(1, post)
    game.poll()
    assert not game.count("--offline")["flags"]


def test_a_count_of_a_long_game_rereads_only_what_can_matter(game):
    first = game.vote("Ada", "Bram")
    game.chat(58)
    game.count()
    game.announce("Day 2")
    game.chat(9)
    game.count()
    assert game.pages_read == set(range(1, 15))  # day 1 had not been read since it closed
    game.count()
    assert game.pages_read == {13, 14}
    first.html = "Nothing"
    assert facts(game, day=1).thread.posts[1].texts == ["<b>Vote Bram</b>", "Nothing"]


def test_a_game_file_may_be_ahead_of_the_store(game):
    game.chat(60)
    game.count()
    game.announce("##sub Hal for Ada"), game.vote("Hal", "Bram")
    game.write('[day.1]\nabsent = ["Hal"]')
    assert game.count()["votes"] == {"Hal": "Bram"}


def test_a_deletion_in_mid_read_hides_no_vote(game):
    chat = game.chat(9)
    game.vote("Ada", "Bram")
    game.chat(12)

    def delete(request):
        if request.page == 2 and chat[0] in game.board.posts:
            game.board.delete(chat[0])

    game.board.hooks.append(delete)
    posts = facts(game).thread.posts
    assert [(p.number, p.id) for p in posts] == [(n, str(p.id)) for n, p in enumerate(game.board.posts, 1)]


@pytest.mark.parametrize("game", ["xenforo2", "phpbb3"], indirect=True)
@pytest.mark.parametrize("per_page", [2, 7, 50])
def test_a_new_page_size_deletes_nothing(game, per_page):
    game.chat(21)
    game.poll()
    game.board.per_page = per_page  # phpBB's stand-in now has no page at the old offset
    game.vote("Ada", "Bram")
    assert "#23 Ada votes Bram" in game.poll()
    assert [(p.number, p.deleted) for p in facts(game, offline=True).thread.posts] == [
        (n, False) for n in range(1, 24)
    ]


@settings(max_examples=15)
@given(st.lists(st.tuples(st.integers(0, 7), st.lists(st.integers(0, 99), max_size=3)), max_size=5))
def test_polls_keep_every_post_and_the_forums_numbers(tmp_path_factory, rounds):
    with Board(per_page=3) as board:
        game = LiveGame(board, tmp_path_factory.mktemp("game"))
        game.announce("Day 1")
        seen = set()
        for added, deleted in [(8, []), *rounds]:
            game.chat(added)
            for place in deleted:
                if len(board.posts) > 1:
                    del board.posts[1 + place % (len(board.posts) - 1)]
            game.poll()
            seen |= {post.id for post in board.posts}
        posts = facts(game, offline=True).thread.posts
    assert [int(post.id) for post in posts] == sorted(seen)
    assert [(p.number, int(p.id)) for p in posts if not p.deleted] == [
        (n, p.id) for n, p in enumerate(board.posts, 1)
    ]


def test_offline_says_how_old_it_is_and_keeps_that_clock(game):
    game.write(rules="winter-king")
    assert "without --offline" in game.run("count", "--offline").stderr
    assert not (game.folder / "game.store.db").exists()
    game.vote("Ada", "Bram")
    game.poll()
    game.wait(days=1)
    done = game.run("count", "--offline")
    assert "as it stood at 2025-05-01 08:00 UTC" in done.stderr and " ago" in done.stderr
    assert "Day 1 vote count" in done.stdout and not game.board.requests


@pytest.mark.parametrize("closer", ["deadline", "announcement"])
def test_no_final_count_comes_from_pages_that_were_not_read_again(game, closer):
    game.write(rules="winter-king")
    game.vote("Ada", "Bram")
    game.chat(11)
    game.poll()
    game.wait(hours=13) if closer == "deadline" else game.announce("Night 1")
    game.board.fail(page=1, status=200, body=CHALLENGE)
    assert "check for bots" in game.poll(status=1)
    offline = game.count("--offline")
    assert (offline["status"], offline["missed"]) == ("open", {})
    game.board.mend()
    assert "Bram is lynched" in game.poll("--gm")
    assert game.count("--offline")["status"] == "final"


def test_a_forum_whose_clock_is_behind_keeps_the_day_open(game):
    game.write(rules="winter-king")
    game.wait(hours=13)
    game.board.fail(status=200, body=game.board.page(1), headers={"Date": "Thu, 01 May 2025 19:59:00 GMT"})
    assert game.count()["status"] == "open"


def test_a_far_shorter_thread_is_an_error_until_the_gm_allows_it(game):
    game.chat(40)
    game.poll()
    del game.board.posts[5:]
    assert "max_deletions = 36" in game.poll(status=1)
    assert not any(post.deleted for post in facts(game, offline=True).thread.posts)
    game.write("[live]\nmax_deletions = 36")
    assert sum(post.deleted for post in facts(game).thread.posts) == 36


def test_another_thread_is_refused_and_a_new_address_is_not(game):
    game.vote("Ada", "Bram")
    game.poll()
    with Board(start=START) as other:
        other.add("Heron", "Same ids, other people.")
        game.write(thread=other.url)
        assert "another thread" in game.poll(status=1)
        assert game.run("count", "--offline").exit_code == 1
        other.posts = game.board.posts
        assert game.poll() == ""


def test_a_renamed_player_is_renamed_on_old_pages_too(game):
    posts = [game.vote("Ada", "Bram"), *game.chat(10), game.vote("Ada", "Cleo")]
    game.poll()
    posts[0].author = posts[-1].author = "Adeline"
    game.poll()
    assert facts(game, offline=True).thread.posts[1].author == "Adeline"


def test_a_post_past_the_limits_is_flagged_and_stops_no_count(game):
    post = game.board.add("Ada", "<i>" * 300 + "<b>Vote Bram</b>")
    game.poll()
    assert [flag["kind"] for flag in game.count()["flags"]] == ["unreadable"]
    post.html = "Sorry."
    assert game.count()["votes"] == {}


def test_a_count_waits_for_the_lock_and_a_poll_leaves(game):
    counted = []
    with locked_store(load_game(game.file), 0):
        assert game.poll() == "" and not game.board.requests
        waiter = threading.Thread(target=lambda: counted.append(facts(game)))
        waiter.start()
        waiter.join(0.05)
        assert not counted
    waiter.join()
    assert len(counted[0].thread.posts) == 1


def test_the_store_can_be_moved_and_keeps_no_password(game):
    game.write('[live]\nstore = "kept/posts.db"', thread=game.board.url.replace("//", "//me:hunter2@"))
    game.poll()
    assert game.is_quiet() and "Authorization" in game.board.requests[0].headers
    assert b"hunter2" not in (game.folder / "kept/posts.db").read_bytes()


def test_a_newer_store_is_refused(game):
    game.poll()
    with closing(sqlite3.connect(game.folder / "game.store.db")) as db:
        db.execute("PRAGMA user_version = 99")
    assert "Upgrade" in game.poll(status=1)


def test_a_quiet_poll_loads_no_posts(game, monkeypatch):
    game.chat(12)
    game.poll()
    monkeypatch.setattr("wolftally.app.store.mirror.load_posts", None)
    assert game.is_quiet()


def test_a_store_in_the_first_format_still_counts(game):
    with closing(sqlite3.connect(game.folder / "game.store.db")) as db:
        db.executescript((SUPPORT / "store_format_1.sql").read_text("utf-8"))
    thread = "https://forum.example/threads/tarnwick.41/"
    game.write('[day.1]\nrulings = [{ post = 4, vote = "Esme" }]', thread=thread)
    result = game.count("--offline")
    assert result["votes"] == {"Ada": "Bram", "Cleo": "Bram", "Dov": "Esme"}
    assert flags(result) == {("deleted", "Ada"), ("changed", "Cleo")}


def test_a_store_in_the_second_format_still_knows_what_each_number_meant(game):
    with closing(sqlite3.connect(game.folder / "game.store.db")) as db:
        db.executescript((SUPPORT / "store_format_2.sql").read_text("utf-8"))
    toml = """subs = [{ out = "Dov", in = "Hal", post = 6 }]
    [day.1]
    closes = 7
    resets = [4]
    deaths = [{ player = "Gus", post = 4 }]
    rulings = [{ post = 5, vote = "Esme" }]"""
    game.write(toml, thread="https://forum.example/threads/tarnwick.41/")
    assert game.count("--offline")["votes"] == {"Cleo": "Esme", "Hal": "Bram", "Esme": "Finn"}
    assert "6 is now 5, 7 is now 6, 4 is now 3, 5 is now 4" in game.run("count", "--offline").stderr


def test_after_one_new_post_only_that_one_is_read_for_votes(game, monkeypatch):
    game.vote("Ada", "Bram"), game.chat(12), game.poll()
    game.vote("Cleo", "Dov")
    read, real = [], known_calls.read_calls
    for module in known_calls, players_posts:
        monkeypatch.setattr(module, "read_calls", lambda html, words: read.append(html) or real(html, words))
    assert "Day 1: Bram 1, Dov 1." in game.poll() and len(read) == 1


def test_the_offline_note_is_whole_in_json(game):
    game.write(rules="winter-king")
    game.vote("Ada", "Bram")
    game.poll()
    (note,) = json.loads(game.run("status", "--offline", "--format=json").stdout)["warnings"]
    assert note.startswith("Offline: this is the thread as it stood at 2025-05-01 08:00 UTC")
