"""Two games in Chromium, from the sign-ups to the archive. The GM uses nothing but the desk and the forum."""

import re
import sqlite3
from contextlib import closing
from urllib.parse import unquote

import pytest

from support.board import CHALLENGE, Board, Reply
from support.live_games import from_bbcode
from wolftally import api

GM = "Reeve"
CAST = [
    *("Alder", "Bracken", "Comfrey", "Dock", "Elder", "Fennel", "Gorse", "Hazel", "Iris", "Juniper"),
    *("Kelp", "Lovage", "Mallow", "Nettle", "Orris", "Plantain", "Quince", "Rowan", "Sorrel"),
]
MOST_ACTIONS = 8  # in a day and a night, besides two for each order and one for each page


@pytest.fixture
def board():
    with Board(per_page=10) as board:
        board.add(GM, "Sign-ups for Wolves of Tarnwick are open. Post <b>In</b> to play.")
        yield board


def sign_up(board, names):
    for name in names:
        board.add(name, "<b>In</b>")


def vote(board, voters, target):
    return [board.add(voter, f"<b>Vote {target}</b>") for voter in voters]


def choose_rules(gm, name):
    gm.choose("Rule set", name)
    gm.click("That's right, go on")
    gm.sees("look them over again", "#toast")


def deal(gm, players, **counts):
    """Returns who holds each role, as the messages tell them."""
    gm.click("Deal the roles", role="link")
    for role, count in counts.items():
        gm.fill(re.compile(f"^{role}", re.I), str(count))
    gm.click("Deal the roles")
    gm.sees("Send each player a role message")
    messages = gm.page.locator("[data-copy]").evaluate_all("all => all.map(it => it.dataset.copy)")
    told = dict(zip(players, messages, strict=True))
    assert gm.copy("Copy message", "#hand-1") == told[players[1]]
    return told


def give_order(gm, player, choice):
    gm.choose(f"Order from {player}", choice)
    gm.click(f"Record the order from {player}")


def holder(told, words):
    (player,) = (player for player, message in told.items() if words in message)
    return player


def finish(gm, home):
    """Returns the report, and the number of posts in the archive."""
    gm.go("Finish")
    gm.click("The game is over")
    with gm.page.expect_download() as download:
        gm.click("Save the players' report", role="link")
    gm.click("Archive the game")
    gm.sees("Archived wolves-of-tarnwick")
    with closing(sqlite3.connect(home / "games" / "archive.db")) as db:
        (posts,) = db.execute("select count(*) from posts").fetchone()
    return download.value.path().read_text("utf-8"), posts


def test_a_game_on_a_forum_that_can_be_polled(gm, server, board, home):
    def time_passes():
        (game,) = server.recent_games.open_games.values()
        game.wake(poll=True)

    sign_up(board, CAST[:-1])
    gm.page.goto(server.address())
    gm.fill("The thread's address", board.url)
    gm.click("Read the thread")
    gm.sees("18 players, from the sign-ups")
    choose_rules(gm, "werewolf-lite")
    gm.click("That's right, go on")
    sign_up(board, CAST[-1:])
    time_passes()
    gm.sees("Sorrel is in")
    gm.click("Update the list")
    gm.sees("The players (19)")

    told = deal(gm, CAST, werewolf=1, seer=1)
    wolf, seer = holder(told, "Hunt:"), holder(told, "Seer scan:")
    lynched, eaten, *others = (name for name in CAST if name not in (wolf, seer))
    assert wolf not in told[seer]
    gm.go("Night")
    gm.click("Passes", f"li:has(b:text-is('{wolf}'))")
    board.add(GM, from_bbcode(gm.copy("Copy the opening post")))

    # The day is close, and the deciding vote is edited after the desk has seen it.
    vote(board, others[:4], eaten)
    *_, edited = vote(board, others[4:9], lynched)
    time_passes()
    gm.actions = 0
    gm.go("Day")
    gm.sees("Day 1")
    gm.sees(wolf, "#not-voting")
    assert f"[b]{lynched} (5):[/b]" in gm.copy("Copy the count")
    board.edit(edited, f"<b>Vote {eaten}</b>", marked=False)
    board.add(seer, "Who moved?")
    time_passes()
    gm.sees(f"Vote {lynched}", "#questions .post")
    gm.sees(f"Vote {eaten}", "#questions .post")
    gm.sees(f"If the day ended now: {eaten} lynched", "#questions")
    gm.click(f"A vote for {lynched}", "#questions")
    gm.go("Night")
    gm.sees("The post waits for the hunt order")
    give_order(gm, wolf, f"hunt {eaten}")
    gm.fill("Your story", "The mill wheel has stopped.")  # it must outlast the changes that follow
    give_order(gm, seer, f"seer-scan {wolf}")
    gm.sees(f"{eaten} dies.", "#result")
    assert wolf in gm.copy("Copy", "#messages")
    update = gm.copy("Copy the update")
    assert gm.actions - 4 <= MOST_ACTIONS
    assert "The mill wheel has stopped." in update
    assert f"{eaten} died in the night" in update
    assert "story goes here" not in update
    assert "scan" not in update

    board.add(GM, from_bbcode(update))
    vote(board, others, wolf)
    time_passes()
    gm.sees("Night 2")
    gm.sees("The game is won by the village", "#result")
    gm.sees("it waits until the day has closed", "#update")
    gm.click("Close the day now")
    board.add(GM, from_bbcode(gm.copy("Copy the closing post")))
    time_passes()
    gm.go("Day")
    gm.sees(f"{wolf} is lynched.", "#count")
    report, posts = finish(gm, home)
    assert f"{lynched} is lynched" in report
    assert posts == len(board.posts)


def test_a_game_behind_a_wall_from_saved_pages(gm, server, board, home):
    """The pages come in each of the three ways."""
    cast = CAST[:6]
    board.hooks.append(
        lambda asked: None if "Chrome" in asked.headers["User-Agent"] else Reply(CHALLENGE, 403)
    )

    def drop(number):
        files = gm.page.evaluate_handle(
            "page => { const it = new DataTransfer(); it.items.add(new File([page], 'a.html')); return it }",
            board.page(number),
        )
        gm.page.dispatch_event("main", "drop", {"dataTransfer": files})

    def save(number):
        (home / "Downloads" / f"Tarnwick {len(board.posts)} {number}.html").write_text(
            board.page(number), "utf-8"
        )

    def click_bookmark(number):
        forum = gm.page.context.new_page()
        forum.goto(board.page_url(number))
        with forum.expect_popup() as popup:
            forum.evaluate(unquote(bookmark).removeprefix("javascript:"))
        popup.value.wait_for_event("close")
        forum.close()
        gm.page.bring_to_front()

    sign_up(board, cast)
    gm.page.goto(server.address())
    drop(1)
    gm.sees("6 players, from the sign-ups")
    choose_rules(gm, "mafia")
    gm.click("That's right, go on")
    told = deal(gm, cast, mafia=1, cop=1)
    mafioso, cop = holder(told, "Kill:"), holder(told, "Investigate:")
    lynched, shot, leaver, last = (name for name in cast if name not in (mafioso, cop))
    gm.go("Night")
    board.add(GM, from_bbcode(gm.copy("Copy the opening post")))
    gm.go("Thread")
    bookmark = gm.page.get_attribute("#bookmarklet", "href")

    loading = gm.page.context.new_page()
    code = unquote(bookmark).removeprefix("javascript:")
    loading.set_content(f"<script>window.alert = said => document.title = said; {code}</script>")
    assert "still loading" in loading.title()
    loading.goto(board.url), loading.goto(board.page_url(2)), loading.go_back()
    loading.evaluate(f"() => {{ window.alert = said => document.title = said; {code} }}")
    assert "an old copy" in loading.title()
    loading.close()

    vote(board, [shot, leaver, last, cop], lynched)
    save(2)
    gm.sees("Page 1", ".pages")
    click_bookmark(1)
    gm.sees("The desk has 12 posts, on 2 pages.")
    gm.go("Players")
    gm.choose("Who leaves", leaver)
    gm.fill("Who comes in", "Teasel")
    gm.click("Bring in the substitute")
    gm.go("Night")
    board.add(GM, from_bbcode(gm.copy("Copy the dusk post")))
    click_bookmark(2)
    gm.sees("The post waits for the kill order")
    gm.choose("From", mafioso, "#pasted")
    gm.fill("Paste a player's message", f"Let's kill {shot.lower()} tonight.")
    gm.click("Read it")
    gm.click("Record it")
    give_order(gm, cop, f"investigate {mafioso}")
    update = gm.copy("Copy the update")
    assert f"Teasel replaces {leaver}." in update

    board.add(GM, from_bbcode(update))
    vote(board, ["Teasel", last, cop], mafioso)
    drop(2)
    gm.sees("Night 2")
    board.add(GM, from_bbcode(gm.copy("Copy the closing post")))
    click_bookmark(2)
    report, posts = finish(gm, home)
    assert f"{mafioso} is eliminated" in report
    assert posts == len(board.posts)
    # The game file is the record: the commands find the same game in it.
    assert api.night(server.recent_games.games()[0].path, 1).dead == (shot,)
    assert all("Chrome" in asked.headers["User-Agent"] for asked in board.requests)
