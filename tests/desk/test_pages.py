"""Starting a game, and the ways in which pages come in."""

import os
import re
import time
from urllib.parse import unquote

import pytest
from lxml import html

from support.board import CHALLENGE, Board
from support.desks import Visitor, filed, saved
from support.forums import ORIGIN, SKINS, chatter
from support.members import PASSWORD, USER, MembersBoard
from support.paths import EXAMPLES
from wolftally import api
from wolftally.desk import guard
from wolftally.desk.session.recent_games import game_id
from wolftally.desk.session.shortcuts import shortcut_files
from wolftally.desk.showing import cleaned

PAGES = [(EXAMPLES / f"harrowmere/pages/page-{n}.html").read_text("utf-8") for n in (1, 2, 3)]
OTHER_THREAD = SKINS["xenforo2"].page(chatter(3))


def start(server, path, fields):
    desk = Visitor(server)
    desk.do(path, fields)
    return desk.open(server.recent_games.games()[0].path)


@pytest.fixture
def begun(server):
    """Page 1 of 3 has been dropped on the first screen."""
    return start(server, "/start-from-page", saved(PAGES[0]))


def bookmark(desk):
    code = unquote(desk.page("thread").get_element_by_id("bookmarklet").get("href"))
    assert desk.server.key not in code
    return re.search(rf'"{desk.origin}(.*)"\)$', code)[1]


def test_lacking_pages_are_links_and_the_last_of_them_drafts_the_game(begun):
    links = begun.page("").xpath("//p[@class='pages']/a/@href")
    assert [link.rpartition("/")[2] for link in links] == ["page-2", "page-3"]
    for page in PAGES[1:]:
        begun.do("thread/pages", saved(page))
    begun.settle()
    assert "The GM: Lamplighter." in begun.text("", "guesses")
    assert api.count(begun.file, day=1).lynched == ("Dunlin",)


def test_the_walk_through(begun):
    for page in PAGES[1:]:
        begun.do("thread/pages", saved(page))
    begun.settle()
    begun.do("settings", begun.form("settings", "settings"))
    (button,) = begun.page("day/2").xpath("//button[starts-with(., 'A vote for Pike')]")
    form = next(button.iterancestors("form"))
    begun.do(form.action, dict(form.form_values()), ruling=button.get("value"))
    assert "needs your ruling" in begun.text("day/2")
    begun.agree("Change it", "night/2/order", by="Hollyhock", use="alderman")
    assert begun.text("day/2").startswith("Day 2 final")
    assert "Pike is lynched" in begun.text("day/2", "true-count")


def test_the_watched_folder_gives_up_only_this_threads_pages(begun, home):
    files = {"a.html": PAGES[1], "b.htm": PAGES[2], "other.html": OTHER_THREAD, "bill.html": "<p>Due: 9"}
    for name, text in files.items():
        (home / "Downloads" / name).write_text(text, "utf-8")
    begun.settle()
    assert "The desk has 45 posts, on 3 pages." in begun.text("thread")
    assert len(list(begun.file.with_name("pages").iterdir())) == 3
    assert {path.name: path.read_text("utf-8") for path in (home / "Downloads").iterdir()} == files


def test_no_request_names_a_file(begun, home, tmp_path):
    assert begun.send("thread/watch", folder=str(tmp_path))["field"] == "folder"
    assert begun.send("/start", address=str(EXAMPLES / "harrowmere/pages"))["field"] == "address"
    assert begun.ask("GET", "/static/../web.py").status_code == 404
    begun.do("thread/pages", saved(PAGES[1], name="../../../escaped.html"))
    assert not list(tmp_path.rglob("escaped*"))


@pytest.mark.parametrize("page", [OTHER_THREAD, CHALLENGE, ""])
def test_a_wrong_file_is_refused_beside_its_field(begun, page):
    assert begun.send("thread/pages", saved(page))["field"] == "page"
    assert len(list(begun.file.with_name("pages").iterdir())) == 1


def test_an_upload_past_the_limit_is_refused(begun, monkeypatch):
    monkeypatch.setattr(guard, "LARGEST_UPLOAD", 1_000)
    assert "too big" in begun.send("thread/pages", saved(PAGES[1]))["problem"]


def test_the_bookmarks_key_adds_this_threads_pages_and_opens_nothing_else(begun, harrowmere):
    address = bookmark(begun)

    def hand_over(page, origin="null", to=address):
        return begun.ask("POST", to, data=saved(page), headers={"Origin": origin})

    taken = hand_over(PAGES[1])
    assert "Page 2 is on your desk" in taken.text
    assert begun.server.key not in taken.text
    assert not any(name.startswith("Access-Control") for name, _ in taken.headers)
    assert hand_over(OTHER_THREAD).status_code == 422
    assert hand_over(PAGES[2], "https://elsewhere.example").status_code == 403
    key = address.rpartition("=")[2]
    for path in (f"day?key={key}", f"day?pages_key={key}&key=", address):
        assert begun.ask("GET", path).status_code == 403
    other = Visitor(begun.server, harrowmere).address(f"hand-over?pages_key={key}")
    assert hand_over(PAGES[2], to=other).status_code == 403
    assert hand_over(PAGES[2], ORIGIN).status_code == 200


def test_a_page_can_be_dropped_as_soon_as_a_check_for_bots_is_met(server):
    with Board(posts=chatter(8)) as board:
        board.fail(status=403, body=CHALLENGE)
        desk = start(server, "/start", {"address": board.url})
        desk.do("thread/pages", saved(board.page(1)))
        desk.settle()
        assert "Is this your game?" in desk.text("")


def test_a_check_for_bots_is_asked_once_and_leads_to_saved_pages(server, home):
    with Board(posts=chatter(8)) as board:
        board.fail(status=403, body=CHALLENGE)
        desk = start(server, "/start", {"address": board.url})
        assert "does not try to pass" in desk.text("")
        desk.do("thread/use-pages")
        desk.settle()
        assert desk.page("").xpath("//p[@class='pages']/a/@href") == [board.url]
        (home / "Downloads" / "a-stranger.html").write_text(PAGES[0], "utf-8")
        (home / "Downloads" / "ours.html").write_text(board.page(1), "utf-8")
        desk.settle()
        assert "Is this your game?" in desk.text("")
        assert len(board.requests) == 1


def test_the_players_can_be_typed_in_where_the_thread_cant_be_read(server):
    with Board() as board:
        board.add("Reeve", "A game is coming.")
        board.fail(status=404)
        desk = start(server, "/start", {"address": board.url})
        assert "Type in the players myself" in desk.text("")
        assert desk.send("thread/by-hand", gm="Reeve", players="Ada\nReeve")["field"] == "players"
        board.mend()
        desk.do("thread/by-hand", gm="Reeve", players="Ada\nBeech")
        desk.settle()
        assert "Before the first day" in desk.text("day")


@pytest.mark.parametrize("welcome", ["A game is coming.", "Vote like this: <b>Vote Example</b>"])
def test_a_game_is_set_up_before_anyone_has_signed_up(server, welcome):
    with Board() as board:
        board.add("Reeve", welcome)
        desk = start(server, "/start", {"address": board.url})
        assert {"The GM: Reeve.", "Nobody has signed up yet."} <= set(desk.page("").xpath("//li/text()"))
        desk.do("settings", desk.form("settings", "settings"))
        board.add("Ada", "<b>In</b>")
        desk.do("thread/check")
        desk.settle()
        desk.do("sign-ups", desk.form("sign-ups", "sign-ups-form"))
        assert "The players (1)" in desk.text("day")


def test_a_mistyped_address_is_corrected_where_it_fails(server):
    with Board() as board:
        board.add("Reeve", "A game is coming.")
        desk = start(server, "/start", {"address": f"{board.origin}/thraeds/"})
        assert desk.form("", "correct-address") == {"address": f"{board.origin}/thraeds/"}
        desk.do("thread/use-address", address=board.url)
        desk.settle()
        assert "Is this your game?" in desk.text("")


def test_a_thread_is_started_once_unless_its_game_is_removed(server):
    with Board(posts=chatter(30)) as board:
        first = start(server, "/start", {"address": board.url})
        assert start(server, "/start", {"address": board.page_url(2)}).file == first.file
        assert start(server, "/start-from-page", saved(board.page(1))).file == first.file
        first.do(f"/remove/{game_id(first.file)}")
        assert start(server, "/start", {"address": board.url}).file != first.file


def test_a_filtered_page_is_never_taken_in_and_any_page_can_be_taken_out(server, home):
    with Board(posts=chatter(20)) as board:
        desk = start(server, "/start-from-page", saved(board.page(1)))
        filtered = without_posts(board.page(1), *range(1, 19))
        (home / "Downloads" / "filtered.html").write_text(filtered, "utf-8")
        desk.settle()
        assert "The desk has 20 posts" in desk.text("thread")
        assert "shows only some of posts" in desk.send("thread/pages", saved(filtered))["problem"]
        (desk.file.with_name("pages") / "by-hand.html").write_text(filtered, "utf-8")
        desk.settle()
        assert "shows only some of posts" in desk.text("thread")
        desk.do("thread/take-out", file="by-hand.html")
        desk.settle()
        assert "The desk has 20 posts" in desk.text("thread")


def test_a_page_that_was_taken_out_is_collected_again_only_from_a_later_save(server, home):
    with Board(posts=chatter(25)) as board:
        desk = start(server, "/start-from-page", saved(board.page(1)))
        (download := home / "Downloads" / "2.html").write_text(board.page(2), "utf-8")
        os.utime(download, (time.time() - 60,) * 2)
        desk.settle()
        (copy,) = desk.file.with_name("pages").glob("page-2-*")
        desk.do("thread/take-out", file=copy.name)
        (home / "Downloads" / "1.html").write_text(board.page(1), "utf-8")
        download = download.rename(download.with_name("renamed.html"))
        desk.settle()
        assert not copy.exists()
        download.touch()
        desk.settle()
        assert copy.exists()


def without_posts(page, *places):
    page = html.fromstring(page)
    posts = page.xpath("//article[@data-author]")
    for place in places:
        posts[place].drop_tree()
    return html.tostring(page, encoding="unicode")


def test_a_view_of_one_later_post_is_not_taken_for_page_1(server):
    with Board(posts=chatter(3)) as board:
        desk = start(server, "/start-from-page", saved(board.page(1)))
        refusal = desk.send("thread/pages", saved(without_posts(board.page(1), 0, 2)))["problem"]
        assert "shows only some of posts 1 to 2" in refusal


def hand_over_the_pages(desk):
    desk.insist("thread/use-pages")
    desk.settle()


@pytest.mark.parametrize("was_seen", [True, False])
def test_a_page_that_skips_a_post_neither_deletes_it_nor_hides_that_it_is_missing(server, game, was_seen):
    game.board.per_page = 20
    game.vote("Ada", "Bram")
    desk = Visitor(server, game.file)
    hand_over_the_pages(desk)
    early = game.board.page(1)
    game.vote("Cleo", "Dov")
    desk.do("thread/pages", saved(game.board.page(1) if was_seen else early))
    game.chat(2), game.announce("Night 1")
    desk.do("thread/pages", saved(without_posts(game.board.page(1), 2)))
    desk.settle()
    assert not any(post.deleted for post in desk.game.held_game().replay().thread.posts)
    assert ("skip from post 2 to post 4" in desk.text("day")) != was_seen
    desk.do("thread/pages", saved(game.board.page(1)))
    desk.settle()
    assert "skip from" not in desk.text("day") and game.count()["votes"] == {"Ada": "Bram", "Cleo": "Dov"}


def test_taking_a_page_out_keeps_the_edits_that_polls_caught(server, game):
    vote = game.vote("Ada", "Bram")
    game.poll(), game.board.edit(vote, "<b>Vote Dov</b>", marked=False), game.count()
    desk = Visitor(server, game.file)
    hand_over_the_pages(desk)
    for padding in ("", " "):
        desk.do("thread/pages", saved(game.board.page(1) + padding))
    desk.settle()
    desk.do("thread/take-out", file=next(game.folder.glob("*/page-1-*")).name)
    desk.settle()
    assert game.count()["votes"] == {"Ada": "Bram"}


def test_taking_a_page_out_takes_back_the_deletion_that_it_showed(server):
    with Board(posts=chatter(12)) as board:
        desk = start(server, "/start-from-page", saved(board.page(1)))
        folder = desk.file.with_name("pages")
        (first,) = (file.name for file in folder.glob("*.html"))
        board.delete(board.posts[4])
        desk.do("thread/pages", saved(board.page(1)))
        desk.settle()
        assert sum(post.deleted for post in desk.game.held_game().replay().facts.thread.posts) == 1
        (second,) = (file.name for file in folder.glob("*.html") if file.name != first)
        desk.do("thread/take-out", file=second)
        for _ in range(2):
            desk.settle()
            posts = desk.game.held_game().replay().facts.thread.posts
            assert [post.deleted for post in posts] == [False] * 12


def test_a_new_games_thread_is_downloaded_once(server):
    with Board(posts=chatter(200)) as board:
        desk = start(server, "/start", {"address": board.url})
        assert "The desk has 200 posts" in desk.text("thread")
        assert [request.page for request in board.requests].count(5) == 1


def test_a_game_cant_move_to_another_games_thread(server):
    with Board(posts=chatter(12)) as one, Board(posts=chatter(12)) as other:
        start(server, "/start", {"address": one.url})
        desk = start(server, "/start", {"address": other.url})
        for path in ("thread/move", "thread/use-address"):
            assert (
                desk.send(path, address=one.url)["problem"]
                == "Another of your games has that thread already."
            )


def test_a_members_thread_is_read_after_signing_in(server, home):
    with MembersBoard("phpbb3", chatter(8)) as board:
        desk = start(server, "/start", {"address": board.url})
        desk.do("thread/sign-in", user=USER, password="wrong")
        desk.settle()
        assert "That is not the password" in desk.text("")
        desk.do("thread/sign-in", user=USER, password=PASSWORD)
        desk.settle()
        assert "Is this your game?" in desk.text("")
        assert "The desk has 8 posts" in desk.text("thread")
    assert not [file for file in home.rglob("*.*") if PASSWORD.encode() in file.read_bytes()]


def test_a_game_moves_from_its_sign_ups_to_its_own_thread(server, game):
    desk = Visitor(server, game.file)
    with Board("phpbb3") as board:
        board.add(game.board.posts[0].author, "<b>Day 1</b>")
        board.add("Ada", "<b>Vote Dov</b>")
        undo = desk.do("thread/move", address=board.url)["undo"]
        desk.settle()
        assert "Dov Ada #2" in desk.text("day", "count")
    desk.do(undo)
    desk.settle()
    assert "No votes stand" in desk.text("day", "count")


def test_a_game_that_moves_keeps_its_substitutes_and_nothing_about_the_old_posts(server, game):
    game.vote("Gus", "Ada"), game.chat(6), game.announce("Teasel replaces Bram.")
    desk = Visitor(server, game.file)
    desk.insist("players/substitute", {"out": "Ada", "in": "Sorrel"})
    desk.insist("day/1/close", {"post_id": game.board.posts[1].id})
    with Board("phpbb3") as board:
        board.add(game.board.posts[0].author, "<b>Day 1</b>")
        board.add("Sorrel", "<b>Vote Dov</b>"), board.add("Teasel", "<b>Vote Dov</b>")
        assert "left behind" in desk.agree("Change it", "thread/move", address=board.url)[0]
        desk.settle()
        assert "2 Dov Sorrel #2 Teasel #3" in desk.text("day", "count")


def test_a_post_keeps_its_meaning_and_nothing_that_runs_or_loads():
    post = (
        '<span style="font-weight: bold" onclick="x()">Vote <a href="javascript:x()">Ada</a></span>'
        '<script>x()</script><img src="https://forum.example/a.png" alt=":)"><form action="/quit">'
        '<span style="color: transparent" id="secrets">psst</span><div class="quote">said</div></form>'
    )
    assert (
        cleaned(post) == "<b>Vote Ada</b><i>:)</i><mark>psst</mark><div><blockquote>said</blockquote></div>"
    )


def test_the_desk_puts_itself_among_the_programs(server, home):
    desk = Visitor(server)
    desk.do("/shortcut")
    assert all(path.read_bytes() == data for path, data in shortcut_files(home).items())
    assert "Add it to my programs" not in desk.text("/")


@pytest.mark.parametrize(
    ("system", "python", "command"),
    [
        ("linux", "/opt/my $tools/python", r'Exec="/opt/my \\$tools/python" -m wolftally.desk'),
        ("darwin", "/opt/my tools/python", "'/opt/my tools/python' -m wolftally.desk"),
        ("win32", r"C:\My Tools\python.exe", r'start "" "c:\my tools\pythonw.exe" -m wolftally.desk'),
    ],
)
def test_a_shortcut_quotes_the_path_as_its_system_needs(home, system, python, command):
    assert command in next(iter(shortcut_files(home, system, python).values())).decode()


def click_the_bookmark(desk, page):
    key = desk.server.recent_games.bookmark_key(game_id(desk.file))
    return desk.ask("POST", f"hand-over?pages_key={key}", data=saved(page)).status_code


def test_the_bookmark_knows_the_thread_after_its_only_page_is_taken_out(server):
    with Board(posts=chatter(5)) as board:
        desk = start(server, "/start-from-page", saved(board.page(1), at=time.time() - 60))
        (only,) = desk.file.with_name("pages").glob("*.html")
        desk.do("thread/take-out", file=only.name), desk.settle()
        assert "needs to see this page" in desk.text("players")
        board.add("Ada", "One more.")
        assert click_the_bookmark(desk, board.page(1)) == 200
        desk.settle()
        assert "The desk has 6 posts" in desk.text("thread")


def test_the_bookmark_brings_back_a_page_that_was_taken_out(server, game):
    desk = Visitor(server, game.file)
    hand_over_the_pages(desk)
    desk.do("thread/pages", saved(game.board.page(1), at=time.time() - 60))
    (first,) = game.folder.glob("*/page-1-*")
    game.vote("Ada", "Bram")
    desk.do("thread/pages", saved(game.board.page(1)))
    (second,) = set(game.folder.glob("*/page-1-*")) - {first}
    desk.do("thread/take-out", file=second.name)
    assert click_the_bookmark(desk, game.board.page(1)) == 200
    desk.settle()
    assert game.count()["votes"] == {"Ada": "Bram"}


@pytest.mark.parametrize(("linked", "status"), [(0, 200), (1, 422)])
def test_a_link_to_a_post_stands_for_the_thread_of_the_page_that_has_it(server, game, linked, status):
    desk = Visitor(server, game.file)
    hand_over_the_pages(desk)
    desk.do("thread/move", address=f"{game.board.origin}/posts/{game.board.posts[0].id + linked}/")
    assert click_the_bookmark(desk, game.board.page(1)) == status


def test_the_update_of_an_open_day_waits_for_a_fresh_copy_of_the_thread(server, game):
    game.vote("Ada", "Bram")
    desk = Visitor(server, game.file)
    hand_over_the_pages(desk)
    for age, is_offered in ((3600, False), (0, True)):
        desk.do("thread/pages", saved(game.board.page(1), at=time.time() - age))
        desk.settle()
        assert ("Copy the update" in desk.page("update").text_content()) == is_offered


def test_a_game_with_no_nights_closes_with_its_last_count(server, game):
    game.vote("Ada", "Bram"), game.announce("Night 1"), game.poll()
    game.write("finished = true")
    closing = Visitor(server, game.file).page("update").get_element_by_id("preview").text
    assert "Bram is lynched" in closing and "night rules" not in closing


def test_an_order_on_a_copy_that_is_hours_old_may_be_for_the_next_day(server, game):
    roles = 'roles = { Ada = "werewolf", Cleo = "brutal" }\n'
    game.write(roles + 'night.1.orders = [{ by = "Ada", use = "hunt", on = "Finn" }]', "winter-king")
    game.vote("Ada", "Bram"), game.announce("Night 1")
    desk = Visitor(server, game.file)
    hand_over_the_pages(desk)
    desk.do("thread/pages", saved(game.board.page(1), at=time.time() - 19 * 3600))
    desk.settle()
    desk.agree("It is for day 2", "night/1/order", by="Cleo", use="brutal", on="Dov")
    assert [day for day, facts in filed(desk)["day"].items() if facts.get("orders")] == ["2"]
