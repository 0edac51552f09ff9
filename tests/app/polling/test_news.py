"""What a poll reports, where, and only once."""

import json
import os
import subprocess
import sys

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from support.board import CHALLENGE, Reply
from support.live_games import JSON, TOKEN
from support.plays import write_game
from wolftally.app.options import Options
from wolftally.app.polling.poll import poll_games
from wolftally.app.store import stores
from wolftally.cli import main
from wolftally.reports.news import chat_messages

ALDERMAN = '[day.1]\norders = [{ by = "Ada", use = "alderman" }]\n'


def test_a_whole_game(game):
    board, players = game.board, ["Ada", "Bram", "Cleo", "Dov", "Gus"]
    game.write(rules="winter-king", players=players)
    assert "Day 1 opened at post 1. It ends on Thu 01 May, 20:00 UTC." in game.poll()
    assert game.is_quiet()

    first, spam, second = game.vote("Ada", "Bram"), game.chat(11), game.vote("Bram", "Ada")
    game.vote("Cleo", "Bram")
    board.throttle(page=2)
    assert game.poll().splitlines()[1:] == [
        *("#2 Ada votes Bram.", "#14 Bram votes Ada.", "#15 Cleo votes Bram.", "Day 1: Bram 2, Ada 1.")
    ]
    for post in spam[:7]:
        board.delete(post)
    game.vote("Cleo", "Dov")
    game.chat(9)
    board.fail(page=1, status=500)
    assert "status 500" in game.poll(status=1)
    board.mend()
    assert game.poll().splitlines()[1:] == ["#9 Cleo votes Dov.", "Day 1: Bram 1, Ada 1, Dov 1."]

    game.vote("Cleo", "Bram")
    game.poll()
    game.wait(hours=10, minutes=30)
    assert game.is_quiet()
    game.wait(minutes=45)
    assert "Day 1 ends in 44 min. Yet to vote: Dov, Gus." in game.poll()
    assert game.is_quiet()

    board.edit(first, "<b>Vote Dov</b>", marked=False)
    assert game.is_quiet()
    game.wait(hours=1)
    news = game.poll(status=3)
    assert 'first held "Vote Bram", which stands, and was changed to "Vote Dov"' in news
    assert "needs a ruling on #2" in news and "is lynched" not in news
    assert game.is_quiet()
    assert '{ post = 2, id = "704", vote = "Bram" }' in game.poll("--gm")

    ruled = '[day.1]\nrulings = [{ post = 2, vote = "Bram" }]'
    game.write(ruled, rules="winter-king", players=players)
    assert "The GM will announce the result." in (news := game.poll()) and "is lynched" not in news
    assert game.pages_read == {1, 2, 3, 4}

    game.announce("Day 2")
    game.vote("Ada", "Cleo"), game.vote("Cleo", "Dov"), game.vote("Dov", "Cleo")
    assert "Result: Bram is lynched." in game.poll()
    game.wait(days=1)
    board.fail(page=4, status=200, body=CHALLENGE)
    assert game.run("poll").stdout == ""
    board.mend()
    news = game.poll("--gm")
    assert "Result: Cleo is lynched." in news and news.count("Gus has missed 2 votes") == 1
    board.delete(second)
    assert game.poll().count("The post has been deleted") == 1
    assert game.is_quiet()


def test_the_hammer_is_reported_once(game):
    game.write(rules="majority", players=["Ada", "Bram", "Gus"])
    game.poll()
    game.vote("Ada", "Bram"), game.vote("Gus", "Bram")
    assert "The hammer fell in post 3." in game.poll()
    game.chat(1)
    assert game.poll() == ""


def test_the_first_poll_of_a_game_under_way_skips_its_past(game):
    game.vote("Ada", "Bram"), game.announce("Day 2"), game.vote("Ada", "Cleo")
    assert game.poll().splitlines()[1:] == ["Day 2 opened at post 3.", "Day 2: Cleo 1."]


def test_a_thread_with_no_day_yet_says_so_once(game):
    game.board.posts[0].html = "Sign up here."
    assert "No day has opened yet" in game.poll()
    game.chat(1)
    assert game.poll() == ""


def test_a_sub_repeats_no_votes(game):
    game.poll()
    game.vote("Ada", "Bram"), game.vote("Bram", "Ada")
    game.poll()
    game.announce("##sub Hal for Ada")
    assert " votes " not in game.poll()


def test_what_a_count_finds_is_still_news(game):
    post, _ = game.vote("Ada", "Bram"), game.chat(9)
    game.poll()
    post.html = "Never mind."
    game.count()
    assert "changed to no vote" in game.poll()


def test_a_busy_day_is_read_again_every_hour(game):
    post, _ = game.vote("Ada", "Bram"), game.chat(9)
    game.poll()
    post.html = "Never mind."
    game.chat(1)
    assert game.poll() == "" and len(game.board.requests) == 1
    game.wait(hours=1)
    game.chat(1)
    assert "changed to no vote" in game.poll()


def test_a_changed_rule_set_wakes_a_poll(game):
    rules = game.folder / "ours.toml"
    rules.write_text('ties = "all"', "utf-8")
    game.write(rules="ours.toml")
    game.poll()
    rules.write_text('deadline = "21:00 GMT"', "utf-8")
    assert "Day 1 now ends on Thu 01 May, 21:00 UTC." in game.poll()


def test_news_that_was_never_printed_comes_again(game):
    game.vote("Ada", "Bram"), game.vote("Bram", "Ada"), game.announce("Night 1")
    run = poll_games([game.file], Options(delay=0), gm=False, dry_run=False)
    assert next(run).needs_ruling
    run.close()
    game.board.fail(status=403)
    assert "the tie between Ada and Bram" in game.run("poll").stdout
    game.board.mend()
    assert game.is_quiet()


def test_one_bad_game_does_not_stop_the_next(game, tmp_path_factory):
    saved = write_game(tmp_path_factory.mktemp("saved"), "day 1")
    done = CliRunner().invoke(
        main, ["poll", "none.toml", str(saved), game.board.url, str(game.file), "--delay=0"]
    )
    assert done.exit_code == 1 and "Day 1 opened" in done.stdout
    assert all(words in done.stderr for words in ("none.toml", "web address", "takes game files"))


def test_a_full_disk_loses_nothing(game, monkeypatch):
    game.poll()
    game.vote("Ada", "Bram")
    game.board.add("Gus", "Long. " * 20_000)
    store = stores.Store

    def cramped(db):
        db.execute("PRAGMA max_page_count = 1")  # SQLite raises this to the present size
        return store(db)

    with monkeypatch.context() as patch:
        patch.setattr(stores, "Store", cramped)
        assert "Free some disk space" in game.poll(status=1)
    assert game.count("--offline")["through_post"] == 1
    assert "Ada votes Bram" in game.poll()


def test_a_quiet_poll_imports_no_counting(game):
    game.poll()
    script = (
        "import sys; from wolftally.cli import main\n"
        f"main(['poll', {str(game.file)!r}], standalone_mode=False)"
    )
    done = subprocess.run([sys.executable, "-X", "importtime", "-c", script], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "") and "wolftally.app.store.mirror" in done.stderr
    assert not [
        name
        for name in ("wolftally.counters.replay", "rapidfuzz", "dateparser", " rich")
        if name in done.stderr
    ]


def test_tally_files_keep_secrets_apart_and_come_back(game):
    game.write(f'{ALDERMAN}[live]\nfiles = ["t.json", "t.bbcode"]\ngm_files = "gm.json"', rules="akallabeth")
    game.vote("Ada", "Bram")
    game.poll()
    public, secret = game.folder / "t.json", game.folder / "gm.json"
    assert [json.loads(file.read_bytes())["totals"]["Bram"] for file in (public, secret)] == [1, 2]
    assert os.name == "nt" or secret.stat().st_mode & 0o077 == 0
    public.unlink()
    assert game.is_quiet() and public.exists()


def test_a_tally_file_that_cannot_be_written_keeps_its_old_text(game, monkeypatch):
    game.write('[live]\nfiles = "t.txt"')
    game.poll()
    game.vote("Ada", "Bram")

    def full(descriptor):
        raise OSError(28, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        assert "No space left" in game.poll(status=1)
    assert "No votes stand" in (game.folder / "t.txt").read_text("utf-8") and not [*game.folder.glob(".t*")]
    assert game.poll() == "" and "Bram (1)" in (game.folder / "t.txt").read_text("utf-8")


@pytest.mark.parametrize(
    ("toml", "message"),
    [
        ('[live]\nfiles = "t.doc"', "should end in"),
        ('[live]\nfiles = "T.txt"\ngm_files = "t.txt"', "named twice"),
        ('cookies = "c.txt"\n[live]\nfiles = "c.txt"', "that the game needs"),
        ("[live]\nremind_minutes = [99999999999]", "live.remind_minutes"),
        ('[live]\nwebhook = "$WOLFTALLY_UNSET"', "is not set"),
        ('[live]\nwebhook = "general"', "webhook's address"),
    ],
)
def test_wrong_settings_are_named(game, toml, message):
    game.write(toml)
    assert message in game.poll(status=1)


def hooked(game, discord, monkeypatch, gm="gm"):
    monkeypatch.setenv("GM_HOOK", discord.address(gm))
    live = f'[live]\nwebhook = "{discord.address("public")}"\ngm_webhook = "$GM_HOOK"'
    game.write(ALDERMAN + live, rules="akallabeth")
    game.vote("Ada", "Bram")


def test_secret_news_goes_to_the_gm_alone(game, discord, monkeypatch):
    hooked(game, discord, monkeypatch)
    assert "Bram 2" not in game.poll() + discord.text("public")
    assert "Bram 1" in discord.text("public") and "Bram 2" in discord.text("gm")
    assert game.is_quiet() and len(discord.requests) == 2
    assert game.poll("--gm").splitlines()[1:] == ["Day 1, with secrets: Bram 2."]
    assert TOKEN.encode() not in (game.folder / "game.store.db").read_bytes()


def test_the_public_webhook_is_refused_as_the_gms(game, discord, monkeypatch):
    hooked(game, discord, monkeypatch, gm="public")
    assert "public webhook too" in game.poll(status=1)
    assert "Bram 2" not in discord.text("public")


def test_a_dry_run_sends_nothing_and_uses_up_no_news(game, discord, monkeypatch):
    hooked(game, discord, monkeypatch)
    shown = game.poll("--dry-run")
    assert "Would send to webhook" in shown and "Bram 2" not in shown and not discord.requests
    assert "Bram 2" in game.poll("--dry-run", "--gm")
    assert "Bram 1" in game.poll() and "Bram 1" in discord.text("public")


@pytest.mark.parametrize(
    "answer",
    [
        Reply(TOKEN, 500),
        Reply(status=204),
        Reply(status=307, headers={"Location": f"/{TOKEN}"}),
        Reply("x", 429),
    ],
)
def test_news_waits_for_a_webhook_that_fails(game, discord, monkeypatch, answer):
    hooked(game, discord, monkeypatch)
    discord.answers = [answer] * 30
    error = game.poll(status=1)
    assert "The news is kept" in error and TOKEN not in error
    discord.answers = [Reply('{"retry_after": 0.5}', 429, JSON)]
    assert game.is_quiet() and discord.text("public").count("Bram 1") == 1


def test_a_deleted_webhook_is_not_called_again(game, discord, monkeypatch):
    hooked(game, discord, monkeypatch)
    discord.answers = [Reply("{}", 404, JSON)]
    assert "no such webhook" in game.poll(status=1)
    assert game.is_quiet() and not discord.messages["public"]


@given(st.lists(st.text("ab *\n", max_size=80), max_size=8))
def test_long_news_is_split_and_whole(lines):
    messages = chat_messages([[line] for line in lines], 30)
    assert all(0 < len(message) <= 30 for message in messages)
    assert "".join(messages).count("a") == "".join(lines).count("a")


def test_watch_polls_until_it_is_stopped(game, monkeypatch):
    def sleep(seconds):
        if seconds == 120:
            if len(game.board.posts) > 1:
                raise KeyboardInterrupt
            game.vote("Ada", "Bram")

    monkeypatch.setattr("time.sleep", sleep)
    done = game.run("watch", "--every", 2)
    assert done.exit_code == 0 and done.stdout.count("Day 1 opened") == done.stdout.count("Ada votes") == 1


def test_a_changed_result_is_called_a_correction(game):
    game.vote("Ada", "Bram"), game.announce("Night 1")
    assert "Bram is lynched" in (news := game.poll()) and "Correction" not in news
    game.write('day.1.lynched = ["Dov"]')
    assert "Dov is lynched" in (news := game.poll()) and "Correction" in news
