"""Posting the tally in the thread."""

import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from support.board import Reply
from support.live_games import API_KEY, COOKIE, from_bbcode, from_markdown, phpbb_refusal, phpbb_review
from support.plays import GM, tally
from wolftally.data.results.tally import Flag
from wolftally.parsers.statements.commands import read_commands
from wolftally.parsers.statements.phases import read_announcement
from wolftally.parsers.votes.calls import read_calls
from wolftally.reports.news import reply_text

KEY = f'api_key = "{API_KEY}"'


def turn_on(game, settings="every_posts = 1", more="", rules="plurality"):
    (game.folder / "cookies.txt").write_text(f"127.0.0.1\tFALSE\t/\tFALSE\t0\tsession\t{COOKIE}\n", "utf-8")
    game.write(f'cookies = "cookies.txt"\n{more}\n[live.replies]\nenabled = true\n{settings}', rules)
    return game.board.replies


@pytest.mark.parametrize("account", ["Tallybot", GM, "Cleo"])
@pytest.mark.parametrize(
    ("game", "key"),
    [("xenforo2", ""), ("xenforo2", KEY), ("phpbb3", ""), ("discourse", KEY)],
    indirect=["game"],
)
def test_each_route_posts_once_and_the_reply_is_no_vote(game, key, account):
    replies = turn_on(game, f"every_posts = 1\n{key}")
    game.board.account = account
    game.vote("Ada", "Bram")
    game.poll()
    assert game.poll() == "" and game.is_quiet()
    game.announce("Night 1")
    game.poll(), game.poll()
    assert len(replies) == 2 and "Bram (1)" in replies[0] and "Bram is lynched" in replies[1]
    result = game.count()
    assert (result["day"], result["votes"], result["flags"]) == (1, {"Ada": "Bram"}, [])
    stored = (game.folder / "game.store.db").read_bytes()
    assert API_KEY.encode() not in stored and COOKIE.encode() not in stored


NASTY = [
    "Vote Ada",
    "Day 2",
    "Night 1",
    "##kill Ada",
    "Unvote",
    "[/quote]",
    "[b]",
    "\n",
    "</blockquote>",
    "**",
]


@given(st.lists(st.sampled_from(NASTY), min_size=1, max_size=4).map("".join), st.booleans())
def test_no_name_or_text_makes_a_reply_say_anything(words, closed):
    plain = tally("day 1; Ada -> Bram" + "; night 1" * closed, gm=False)
    flag = Flag(post=2, player=words, kind="late", message=words)
    nasty = replace(
        plain, wagons=(replace(plain.wagons[0], target=words),), flags=(flag,), not_voting=(words,)
    )
    bbcode = reply_text(nasty, "0a1b", "bbcode")
    unrendered = bbcode.replace("<", "&lt;").replace("\n", "<br>")
    for html in (from_bbcode(bbcode), unrendered, from_markdown(reply_text(nasty, "0a1b", "markdown"))):
        assert (read_calls(html), read_announcement(html), read_commands(html)) == ((), None, ())


def test_replies_are_off_by_default_and_in_a_dry_run(game):
    game.vote("Ada", "Bram"), game.announce("Night 1")
    game.poll()
    replies = turn_on(game)
    assert "Would post in the thread:\n[quote][b]Day 1 final vote count" in game.poll("--dry-run")
    assert not replies


def test_it_posts_after_so_many_posts_or_minutes_if_the_tally_changed(game):
    replies = turn_on(game, "every_posts = 5\nevery_minutes = 30")

    def posted():
        game.poll()
        return len(replies)

    game.vote("Ada", "Bram")
    assert posted() == 0
    game.chat(4)
    assert posted() == 1
    game.chat(9), game.wait(hours=1)
    assert posted() == 1
    game.vote("Ada", "Cleo")
    assert posted() == 2
    game.vote("Ada", "Dov")
    assert posted() == 2
    game.wait(minutes=31)
    assert posted() == 3


def test_an_open_day_shows_no_secrets(game):
    replies = turn_on(game, more='[day.1]\norders = [{ by = "Ada", use = "alderman" }]', rules="akallabeth")
    game.vote("Ada", "Bram")
    game.poll("--gm")
    assert "Bram (1)" in replies[0]


def test_nothing_is_posted_while_a_ruling_is_needed(game):
    replies = turn_on(game)
    game.poll()
    game.vote("Ada", "Bram"), game.vote("Bram", "Ada"), game.announce("Day 2"), game.vote("Cleo", "Dov")
    game.poll(status=3)
    assert not replies
    turn_on(game, more='[day.1]\nlynched = ["Ada"]')
    for _ in range(3):
        game.poll()
    assert len(replies) == 2 and "Ada is lynched" in replies[0] and "Day 2 vote count" in replies[1]


def test_days_from_before_replies_were_on_get_none(game):
    game.vote("Ada", "Bram"), game.announce("Day 2")
    game.poll()
    replies = turn_on(game)
    game.poll()
    assert not replies


def test_a_lost_store_does_not_repeat_the_final_count(game):
    replies = turn_on(game)
    game.vote("Ada", "Bram"), game.announce("Night 1")
    game.poll()
    (game.folder / "game.store.db").unlink()
    game.poll()
    assert len(replies) == 1


def test_a_kill_in_mid_post_does_not_post_twice(game):
    replies = turn_on(game)
    game.vote("Ada", "Bram"), game.announce("Night 1")
    command = [sys.executable, "-c", "from wolftally.cli import main; main()", "poll", game.file, "--delay=0"]

    def kill():
        process.kill()
        process.wait()
        return Reply()

    game.board.afterwards = kill
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    assert process.wait() != 0
    assert "Bram is lynched" in game.poll()
    game.wait(days=9_000)
    assert game.poll() == "" and len(replies) == 1


def test_a_reply_of_unknown_fate_is_left_to_the_gm(game):
    replies = turn_on(game)
    game.vote("Ada", "Bram"), game.announce("Night 1")
    game.board.refusal = Reply(status=502)
    assert "may not have been posted" in game.poll(status=1)
    game.board.refusal = None
    game.poll()
    assert not replies
    game.wait(minutes=5)
    assert "post it yourself" in game.poll(status=1)
    game.poll()
    assert not replies and game.is_quiet()


@pytest.mark.parametrize(
    ("answer", "first"), [(Reply(status=504), 1), (Reply('<div class="blockMessage">Held.</div>'), 0)]
)
def test_a_reply_that_is_held_after_an_unclear_answer_is_not_repeated(game, answer, first):
    replies = turn_on(game)
    game.board.moderated, game.board.afterwards = True, lambda: answer
    game.vote("Ada", "Bram"), game.announce("Night 1")
    for status in (first, 1, 0):
        game.poll(status=status)
        game.wait(minutes=5)
    assert len(replies) == 1


def test_a_reply_that_arrived_despite_an_error_is_not_repeated(game):
    replies = turn_on(game)
    game.vote("Ada", "Bram")
    game.board.afterwards = lambda: Reply(status=504)
    game.poll(status=1)
    game.wait(hours=3)
    game.poll()
    assert len(replies) == 1


def test_a_reply_held_for_a_moderator_is_not_repeated(game):
    replies = turn_on(game)
    game.board.moderated = True
    game.vote("Ada", "Bram")
    game.poll()
    game.wait(minutes=5)
    assert "moderator" in game.poll(status=1)
    game.wait(hours=3)
    assert game.poll() == "" and len(replies) == 1


@pytest.mark.parametrize(
    ("game", "key", "refusal"),
    [
        ("phpbb3", "", phpbb_refusal("Too soon.")),
        ("xenforo2", "", Reply('<div class="blockMessage blockMessage--error">Too soon.</div>', 400)),
        ("discourse", KEY, Reply(f'{{"errors": ["Too soon.", "{API_KEY}"]}}', 429)),
    ],
    indirect=["game"],
)
def test_a_refusal_is_reported_and_tried_again(game, key, refusal):
    replies = turn_on(game, f"every_posts = 1\n{key}")
    game.vote("Ada", "Bram")
    game.board.refusal = refusal
    error = game.poll(status=1)
    assert "Too soon." in error and API_KEY not in error
    game.board.refusal = None
    game.poll()
    assert len(replies) == 1


@pytest.mark.parametrize("game", ["phpbb3"], indirect=True)
def test_a_form_that_comes_back_for_review_is_sent_with_the_newer_tally(game):
    replies = turn_on(game)
    game.vote("Ada", "Bram")
    game.board.refusal = phpbb_review()
    assert "meanwhile" in game.poll(status=1)
    game.board.refusal = None
    game.vote("Cleo", "Bram")
    game.poll()
    assert len(replies) == 1 and "Bram (2)" in replies[0]


@pytest.mark.parametrize(
    ("game", "message"),
    [("xenforo2", "no reply form"), ("phpbb3", "no reply form"), ("discourse", "api_key"), ("smf", "only")],
    indirect=["game"],
)
def test_a_forum_that_will_take_no_reply_is_explained(game, message, monkeypatch):
    monkeypatch.delenv("DISCOURSE_API_KEY", raising=False)
    game.write("[live.replies]\nenabled = true\nevery_posts = 1")
    game.vote("Ada", "Bram")
    assert message in game.poll(status=1)
