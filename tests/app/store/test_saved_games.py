"""A game whose thread is a folder of saved pages, which the GM saves over, copies and puts back."""

import os
import shutil
import sqlite3
from contextlib import closing
from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support.board import CHALLENGE, Board
from support.forums import ORIGIN, last_page
from support.live_games import LiveGame
from support.paths import SUPPORT
from support.plays import START, write_game
from wolftally import api
from wolftally.app.game import OpenGame
from wolftally.app.loading.game_files import load_game
from wolftally.app.loading.saved_pages import add_page, page_number, pages_to_save, saving_advice
from wolftally.app.options import Options
from wolftally.errors import PagesLacking, ThreadError

DEADLINE = f"[day.1]\ndeadline = {(START + timedelta(hours=2)).isoformat()}"


class SavedGame(LiveGame):
    def write(self, toml="", **keys):
        super().write(toml, **{"thread": "pages", **keys})

    def save(self, *numbers, content=None):
        """Save over those pages, or all, as of the board's clock."""
        (self.folder / "pages").mkdir(exist_ok=True)
        for number in numbers or range(1, last_page(self.board.posts, self.board.per_page) + 1):
            path = self.folder / "pages" / f"{number}.html"
            path.write_text(content or self.board.page(number), "utf-8")
            os.utime(path, (self.board.clock.timestamp(),) * 2)

    def load_and_save(self, *numbers):
        """Save those pages a moment later. No two loads of a real page have the same bytes."""
        self.wait(seconds=10)
        for number in numbers:
            self.save(number, content=f"{self.board.page(number)}<!-- {self.board.clock} -->")

    @property
    def standing(self):
        return [(post.number, int(post.id)) for post in self.replay.thread.posts if not post.deleted]

    @property
    def on_the_forum(self):
        return [(number, post.id) for number, post in enumerate(self.board.posts, 1)]

    @property
    def replay(self):
        return OpenGame(str(self.file), Options()).replay()

    @property
    def to_save(self):
        replay = self.replay
        return [page.number for page in pages_to_save(replay, replay.tally())]


def saved_game(folder, engine="xenforo2"):
    board = Board(engine, per_page=5, start=START)
    board.origin = ORIGIN
    game = SavedGame(board, folder)
    game.announce("Day 1")
    return game


@pytest.fixture
def saved(request, tmp_path):
    (tmp_path / "game").mkdir()
    return saved_game(tmp_path / "game", getattr(request, "param", "xenforo2"))


def kinds(result):
    return {(flag["kind"], flag["player"]) for flag in result["flags"]}


@pytest.mark.parametrize("saved", ["xenforo2", "phpbb3", "smf"], indirect=True)
@pytest.mark.parametrize("minutes", [0, 30])
@pytest.mark.parametrize("thread", ["pages", "pages/1.html"])
def test_saving_over_a_page_loses_no_first_text(saved, minutes, thread):
    saved.write(thread=thread)
    edited, deleted = saved.vote("Ada", "Bram"), saved.vote("Cleo", "Bram")
    saved.chat(1), saved.save()
    assert "Bram 2" in saved.poll() and saved.poll() == ""
    saved.board.edit(edited, "<b>Vote Dov</b>", marked=False)
    saved.board.delete(deleted)
    saved.wait(minutes=minutes), saved.save()
    assert '"Vote Dov"' in saved.poll()
    result = saved.count()
    assert result["votes"] == {"Ada": "Bram", "Cleo": "Bram"}
    assert kinds(result) == {("changed", "Ada"), ("deleted", "Cleo")}


def test_an_edit_means_the_post_that_was_last_read_though_a_newer_save_waits(saved):
    chat, *_ = saved.chat(1)[0], saved.vote("Ada", "Bram"), saved.vote("Cleo", "Dov")
    saved.save(), saved.count()
    saved.board.delete(chat)
    saved.wait(minutes=5), saved.save()
    api.edit(saved.file, api.Edit("add", ("day", 1, "rulings"), {"post": 3, "ignore": True}))
    assert saved.count()["votes"] == {"Cleo": "Dov"}


def test_a_day_that_is_closed_by_hand_needs_no_save_from_after_its_deadline(saved):
    saved.vote("Ada", "Bram"), saved.chat(5), saved.save()
    saved.write(f"{DEADLINE}\ncloses = 7")
    assert (saved.count()["status"], saved.to_save) == ("final", [])


def test_only_a_save_from_after_the_deadline_closes_the_day(saved):
    saved.write(DEADLINE)
    saved.vote("Ada", "Bram"), saved.chat(5), saved.save()
    assert (saved.count()["status"], saved.to_save) == ("open", [1, 2])
    assert api.count(saved.folder / "pages").status == "open"
    assert "deadline has passed" in saved.run("poll").stderr and not saved.run("poll").output
    saved.wait(hours=3), saved.save(2)
    assert (saved.count()["status"], saved.to_save) == ("final", [1])
    replay = saved.replay
    assert pages_to_save(replay, replay.tally())[0].url == saved.board.url
    assert saving_advice(replay, replay.tally())[0].startswith("Page 1 was last saved before day 1 closed")
    saved.save(1)
    assert saved.to_save == []


def test_the_pages_of_other_days_are_not_asked_for(saved):
    saved.chat(4), saved.announce("Day 2"), saved.vote("Ada", "Bram"), saved.chat(5), saved.save()
    saved.wait(hours=1), saved.announce("Night 2"), saved.save(3)
    assert saved.to_save == [2]


def test_the_forums_clock_beats_the_files_date(saved):
    saved.write(DEADLINE)
    page = saved.board.page(1).replace("<html", f'<html data-csrf="{START.timestamp() + 60:.0f},c0ffee"')
    saved.wait(hours=3), saved.save(content=page)
    assert saved.count()["status"] == "open"


def test_a_date_in_the_future_closes_nothing(saved):
    saved.write(DEADLINE)
    saved.board.clock = datetime.now(UTC) + timedelta(hours=2)
    saved.save()
    assert saved.count()["status"] == "open"


def test_json_lines_close_a_day_by_their_date(tmp_path):
    file = write_game(tmp_path, "day 1; Ada -> Bram", rules="winter-king")
    assert api.count(file).status == "final"
    os.utime(tmp_path / "posts.jsonl", (api.read_posts(file)[-1].time.timestamp(),) * 2)
    assert api.count(file).status == "open"


def test_copying_gives_a_save_no_newer_date(saved, tmp_path):
    saved.write(DEADLINE)
    saved.vote("Ada", "Bram"), saved.save(), saved.count()
    shutil.copy(saved.folder / "pages/1.html", saved.folder / "pages/1 - Copy.html")
    copy = shutil.copytree(saved.folder, tmp_path / "copy", copy_function=shutil.copy)
    for file in (saved.file, copy / "game.toml") * 2:
        assert api.count(file).status == "open"


@pytest.mark.parametrize("seen_before", [True, False])
@pytest.mark.parametrize("keeps_its_date", [True, False])
def test_an_older_save_put_back_undoes_nothing(saved, seen_before, keeps_its_date):
    saved.write(DEADLINE)
    vote = saved.vote("Ada", "Bram")
    old = saved.board.page(1)
    if seen_before:
        saved.save(), saved.count()
    saved.board.edit(vote, "<b>Vote Dov</b>", marked=False)
    saved.wait(hours=1), saved.vote("Cleo", "Dov"), saved.chat(4), saved.save(), saved.count()
    saved.board.clock = START + timedelta(minutes=1 if keeps_its_date else 300)
    saved.save(1, content=old)
    result = saved.count()
    assert (result["status"], result["votes"]) == ("open", {"Ada": "Bram", "Cleo": "Dov"})
    assert kinds(result) == {("changed", "Ada")}
    assert saved.replay.thread.posts[1].html == "<b>Vote Dov</b>"


def test_a_deleted_last_post_shows_once_another_follows(saved):
    vote = saved.vote("Ada", "Bram")
    saved.save(), saved.count()
    saved.board.delete(vote), saved.wait(hours=1), saved.chat(1), saved.save()
    assert kinds(saved.count()) == {("deleted", "Ada")}


@pytest.mark.parametrize("saved", ["xenforo2", "phpbb3"], indirect=True)
def test_a_post_that_slid_between_two_saves_is_a_gap(saved):
    chat = saved.chat(5)
    saved.save(), saved.count()
    saved.vote("Ada", "Bram"), saved.chat(2)
    del saved.board.posts[1:3]
    saved.wait(hours=1), saved.save(2)
    (gap,) = saved.replay.thread.gaps
    assert (gap.after, gap.before, saved.to_save) == (6, 7, [1, 2]) and "Save pages 1-2 again" in gap.advice
    to_post = saved.run("count", "--format", "bbcode")
    assert "may lack a post" in to_post.stdout and "Save pages" not in to_post.stdout
    assert "Save pages 1-2 again" in saved.run("count", "--gm").stdout
    saved.wait(minutes=1), saved.save(1)
    thread = saved.replay.thread
    assert not thread.gaps and saved.count()["votes"] == {"Ada": "Bram"}
    assert [post.id for post in thread.posts if post.deleted] == [str(post.id) for post in chat[:2]]


def test_a_deleted_first_post_of_a_page_is_found(saved):
    saved.chat(4)
    vote = saved.vote("Ada", "Bram")
    saved.chat(2), saved.save(), saved.count()
    saved.board.delete(vote), saved.wait(hours=1), saved.save()
    assert kinds(saved.count()) == {("deleted", "Ada")} and not saved.replay.thread.gaps


STEPS = st.lists(
    st.tuples(st.integers(0, 6), st.lists(st.integers(0, 99), max_size=2), st.booleans()), max_size=5
)


@settings(max_examples=25)
@given(STEPS)
def test_no_post_is_lost_and_saving_every_page_mends_all(tmp_path_factory, steps):
    game = saved_game(tmp_path_factory.mktemp("game"))
    posts, seen = game.board.posts, set()
    for added, deleted, every_page in [(8, [], True), *steps, (1, [], True)]:
        first = last_page(posts, 5)
        game.chat(added)
        for place in deleted:
            if len(posts) > 1:
                del posts[1 + place % (len(posts) - 1)]
        game.wait(hours=1)
        last = last_page(posts, 5)
        first = 1 if every_page else min(first, last)
        game.load_and_save(*range(first, last + 1))
        seen |= {post.id for post in posts[(first - 1) * 5 :]}
        thread = game.replay.thread
        assert {int(post.id) for post in thread.posts} == seen
        assert not {int(post.id) for post in thread.posts if post.deleted} & {post.id for post in posts}
    assert not thread.gaps and game.standing == game.on_the_forum


@settings(max_examples=25)
@given(STEPS)
def test_saving_the_pages_that_are_asked_for_gives_the_forums_numbers(tmp_path_factory, steps):
    game = saved_game(tmp_path_factory.mktemp("game"))
    posts = game.board.posts
    game.chat(23), game.save(), game.count()
    for added, deleted, _ in steps:
        first = last_page(posts, 5)
        for place in deleted:
            del posts[1 + place % (len(posts) - 1)]
        game.chat(added + len(deleted) + 1), game.wait(hours=1)
        game.load_and_save(*range(first, last_page(posts, 5) + 1))
        for _ in range(10):
            game.load_and_save(*game.to_save)
        assert not game.to_save and game.standing == game.on_the_forum


@pytest.mark.parametrize("saved", ["xenforo2", "phpbb3"], indirect=True)
def test_a_deletion_on_an_old_page_is_found_by_halves(saved):
    spam = saved.chat(97)[81]
    saved.save(), saved.count()
    saved.board.delete(spam), saved.wait(hours=1), saved.chat(1), saved.load_and_save(20)
    replay, asked = saved.replay, []
    assert saving_advice(replay, replay.tally())[0].startswith(
        "Reload and save page 10 again. A post has been"
    )
    while pages := saved.to_save:
        asked += pages
        saved.load_and_save(*pages)
    assert asked == [10, 15, 18, 17] and saved.standing == saved.on_the_forum


def test_an_update_that_closes_the_day_asks_for_the_days_old_pages(saved):
    def advice():
        return [each for each in api.update(saved.file).warnings if each.startswith("Before you post")]

    saved.write()
    saved.vote("Ada", "Bram"), saved.chat(3), saved.save(), saved.count()
    saved.chat(2), saved.wait(hours=1), saved.load_and_save(2)
    assert "reload and save page 1 again" in advice()[0]
    saved.load_and_save(1)
    assert not advice()


@pytest.mark.parametrize("has_a_clock", [True, False])
def test_a_page_that_went_before_it_was_saved(saved, has_a_clock):
    def save_page_one():
        token = f'data-csrf="{int(saved.board.clock.timestamp())},ab" ' * has_a_clock
        saved.save(1, content=saved.board.page(1).replace("<html ", f"<html {token}"))

    twice = saved.chat(5)[-1]
    save_page_one()
    with pytest.raises(PagesLacking, match="lacks page 2"):
        api.count(saved.file)
    (saved.folder / "pages" / "1.html").rename(saved.folder / "pages" / "old.html")
    saved.board.delete(twice), saved.wait(hours=1), save_page_one()
    if has_a_clock:
        assert saved.standing == saved.on_the_forum
    else:
        with pytest.raises(PagesLacking, match="If its posts were deleted, post in the thread"):
            api.count(saved.file)


def test_a_save_with_fewer_posts_to_a_page_gives_way_to_later_saves(saved):
    saved.chat(8), saved.save(), saved.count()
    saved.board.per_page = 3
    saved.load_and_save(1)
    (saved.folder / "pages" / "1.html").rename(saved.folder / "pages" / "small.html")
    saved.board.per_page = 5
    saved.chat(1), saved.load_and_save(1, 2)
    assert saved.standing == saved.on_the_forum


def test_a_post_that_is_approved_on_an_old_page_lowers_no_later_number(saved):
    queued = saved.chat(15)[1]
    saved.board.posts.remove(queued), saved.save(), saved.count()
    saved.board.posts.insert(2, queued), saved.chat(2), saved.wait(hours=1), saved.load_and_save(3, 4)
    assert saved.standing[-8:] == saved.on_the_forum[-8:]


def test_a_post_that_is_restored_takes_no_other_for_deleted(saved):
    chat = saved.chat(9)[0]
    saved.vote("Ada", "Bram"), saved.chat(4), saved.save(), saved.count()
    saved.board.delete(chat), saved.chat(1), saved.wait(hours=1), saved.load_and_save(3), saved.count()
    saved.board.posts.insert(1, chat), saved.chat(2), saved.wait(hours=1), saved.load_and_save(3, 4)
    assert not saved.to_save and saved.standing == saved.on_the_forum


def test_a_deleted_last_post_that_keeps_the_day_open_is_named(saved):
    saved.write(DEADLINE)
    spam = saved.chat(5)[-1]
    saved.save(), saved.count()
    saved.board.delete(spam), saved.wait(hours=3), saved.load_and_save(1)
    replay = saved.replay
    assert replay.tally().status == "open"
    assert pages_to_save(replay, replay.tally())[-1].why.startswith("A later save lacks post 6.")
    assert "If that post was deleted, post anything" in saving_advice(replay, replay.tally())[-1]
    saved.chat(1), saved.load_and_save(2)
    assert saved.to_save == [1, 2]
    saved.load_and_save(1, 2)
    assert (saved.count()["status"], saved.to_save) == ("final", [])
    assert saved.standing == saved.on_the_forum


def test_a_deleted_update_is_named_until_another_post_shows_that_it_has_gone(saved):
    saved.vote("Ada", "Bram"), saved.announce("Day 2"), saved.save(), saved.count()
    saved.board.posts.pop(), saved.load_and_save(1)
    replay = saved.replay
    assert saving_advice(replay, replay.tally())[0].startswith("A later save lacks post 3.")
    saved.chat(1), saved.load_and_save(1)
    assert (saved.count()["day"], saved.to_save) == (1, [])


def test_a_page_is_believed_once_the_thread_is_known_to_have_lost_a_page(saved):
    saved.chat(10), saved.save(), saved.count()
    del saved.board.posts[5:7]
    saved.chat(1), saved.wait(hours=1), saved.load_and_save(2), saved.load_and_save(*saved.to_save)
    assert not saved.to_save and saved.standing == saved.on_the_forum


def test_a_game_goes_from_its_address_to_saved_pages_and_back(game):
    vote = game.vote("Ada", "Bram")
    game.poll()
    game.board.edit(vote, "<b>Vote Dov</b>", marked=False)
    saved = SavedGame(game.board, game.folder)
    saved.wait(minutes=5), saved.vote("Cleo", "Dov"), saved.save()
    assert saved.count()["votes"] == {"Ada": "Bram", "Cleo": "Dov"}
    game.write()
    assert kinds(game.count()) == {("changed", "Ada")}


def test_another_thread_in_the_folder_is_refused(saved):
    saved.save(), saved.count()
    saved.board.posts.clear(), saved.announce("Day 1")
    saved.save(content=saved.board.page(1).replace(".41", ".42"))
    assert "another thread" in saved.run("count").stderr


def test_a_read_only_folder_still_counts_and_uses_its_store(saved, monkeypatch):
    vote = saved.vote("Ada", "Bram")
    saved.save()
    with monkeypatch.context() as patch:
        patch.setattr(os, "access", lambda path, mode: mode != os.W_OK)
        assert saved.count()["votes"] == {"Ada": "Bram"} and "read-only" in saved.poll(status=1)
    assert {path.name for path in saved.folder.iterdir()} == {"game.toml", "pages"}
    saved.count()
    saved.board.edit(vote, "<b>Vote Dov</b>", marked=False), saved.save()
    stored = (saved.folder / "game.store.db").read_bytes()
    monkeypatch.setattr(os, "access", lambda path, mode: mode != os.W_OK)
    assert kinds(saved.count()) == {("changed", "Ada")}
    assert (saved.folder / "game.store.db").read_bytes() == stored


def test_a_poll_of_saved_pages_takes_no_replies_and_writes_among_no_pages(saved):
    saved.save()
    saved.write("[live.replies]\nenabled = true")
    assert "web address" in saved.poll(status=1)
    saved.write('[live]\nfiles = ["pages/tally.json"]')
    assert "taken for a page" in saved.poll(status=1)


@pytest.mark.parametrize("from_pages", [True, False])
@pytest.mark.parametrize("how", [shutil.move, shutil.copy])
def test_a_renamed_or_copied_game_file_keeps_the_threads_history(game, from_pages, how):
    game = SavedGame(game.board, game.folder) if from_pages else game
    save = game.save if from_pages else lambda: None
    vote = game.vote("Ada", "Bram")
    save(), game.poll()
    game.board.edit(vote, "<b>Vote Dov</b>", marked=False), save()
    game.file = how(game.file, game.folder / "wolves.toml")
    assert game.count("--offline")["votes"] == {"Ada": "Bram"}
    news = game.poll()
    assert '"Vote Dov"' in news and "opened" not in news
    assert (game.folder / "game.store.db").exists() == (how is shutil.copy)


def test_another_threads_store_is_not_taken_over(game):
    game.poll()
    game.file.unlink()
    with Board(start=START) as other:
        game.board, game.file = other, game.folder / "next.toml"
        game.write(), game.announce("Day 1")
        assert "Day 1 opened" in game.poll() and (game.folder / "game.store.db").exists()


def test_a_store_in_the_first_format_is_found_under_another_name_and_takes_saved_pages(saved):
    with closing(sqlite3.connect(saved.folder / "old name.store.db")) as db:
        db.executescript((SUPPORT / "store_format_1.sql").read_text("utf-8"))
    gone = saved.vote("Ada", "Bram")
    saved.vote("Cleo", "Ada"), saved.vote("Dov", "Bram"), saved.vote("Esme", "Dov")
    saved.board.delete(gone), saved.save()
    result = saved.count()
    assert result["votes"] == {"Ada": "Bram", "Cleo": "Bram", "Dov": "Bram", "Esme": "Dov"}
    assert kinds(result) == {("deleted", "Ada"), ("changed", "Cleo")}


@pytest.mark.parametrize("source", ["game.toml", "pages"])
def test_the_error_for_lacking_pages_lists_them(saved, source):
    saved.chat(2), saved.save()
    saved.chat(15), saved.save(2, 4)
    with pytest.raises(PagesLacking) as error:
        api.count(saved.folder / source)
    assert [(page.number, page.url) for page in error.value.pages] == [
        (n, saved.board.page_url(n)) for n in (1, 3)
    ]


def test_a_page_is_added_only_if_it_is_of_the_thread(saved):
    saved.write(DEADLINE)
    game, page = load_game(saved.file), saved.board.page(1)
    add_page(game, page.encode(), "a.html", saved.board.clock)
    assert saved.count()["status"] == "open"
    for other, why in ((page.replace(".41", ".42"), "another thread"), (CHALLENGE, "check for bots")):
        with pytest.raises(ThreadError, match=f"b.html is .*{why}"):
            add_page(game, other.encode(), "b.html", START)
    add_page(game, page.encode(), "../c.html", START + timedelta(hours=3))
    assert saved.count()["status"] == "final" and len(list((saved.folder / "pages").iterdir())) == 1
    saved.chat(6)
    assert page_number(game, saved.board.page(2).encode(), "d.html") == 2


def test_the_last_poll_is_on_record(game):
    assert "No poll has succeeded" in game.run("poll", "--last").stdout
    game.poll()
    assert "last poll that succeeded was at" in game.poll("--last") and not game.board.requests
    game.board.fail(status=500), game.poll(status=1)
    done = game.run("poll", "--last")
    assert done.exit_code == 1 and "succeeded was at" in done.stdout and "status 500" in done.stdout
    game.board.mend(), game.poll()
    assert "failed" not in game.poll("--last")
