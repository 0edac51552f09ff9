"""What real engines do: caches, moderators' views, queues, merged posts, ignored users and locked topics."""

import re
from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support.board import Board, Reply
from support.forums import MARKS, chatter, last_page
from support.live_games import API_KEY, COOKIE, JSON
from support.plays import GM, START
from support.quirks import CACHE_HIT, DiscourseBoard, QueueingBoard, cache
from wolftally import api
from wolftally.app.game import OpenGame
from wolftally.app.options import Options
from wolftally.errors import PagesLacking, ThreadError
from wolftally.scraper.source import Access, read_thread

QUICK = Access(zone=UTC, delay=0, date_order="MDY")
ORDER = 'date_order = "MDY"\n'
MERGED = '<br>\n<hr class="mycode_hr">\n'


def kinds(result):
    return {(flag["kind"], flag["player"]) for flag in result["flags"]}


def with_deadline(game, **span):
    game.write(f"{ORDER}[day.1]\ndeadline = {(game.board.clock + timedelta(**span)).isoformat()}")


def with_replies(game, more=""):
    (game.folder / "cookies.txt").write_text(f"127.0.0.1\tFALSE\t/\tFALSE\t0\tsession\t{COOKIE}\n", "utf-8")
    game.write(f'cookies = "cookies.txt"\n[live.replies]\nenabled = true\nevery_minutes = 0\n{more}')


def stored(game):
    return OpenGame(str(game.file), Options(offline=True)).replay().thread


def save_pages(board, folder):
    folder.mkdir(exist_ok=True)
    for number in range(1, last_page(board.posts, board.per_page) + 1):
        (folder / f"{number}.html").write_text(board.page(number), "utf-8")
    return str(folder)


@pytest.mark.parametrize("game", CACHE_HIT, indirect=True)
@pytest.mark.parametrize("by_address", [True, False])
def test_a_cached_page_gives_no_wrong_final(game, by_address):
    game.board.clock = datetime.now(UTC).replace(microsecond=0) - timedelta(seconds=50)
    with_deadline(game, seconds=30)
    game.vote("Ada", "Bram")
    cache(game.board, by_address=by_address)
    game.vote("Cleo", "Dov"), game.vote("Esme", "Dov"), game.wait(seconds=45)
    result = game.count()
    assert (result["status"], result["lynched"]) == (("final", ["Dov"]) if by_address else ("open", []))


@pytest.mark.parametrize("game", ["discourse"], indirect=True)
def test_discourse_heeds_age_too(game):
    game.board.clock = datetime.now(UTC).replace(microsecond=0) - timedelta(minutes=10)
    with_deadline(game, minutes=9)
    game.wait(minutes=10)
    answer = game.board._answer
    game.board._answer = lambda request: Reply(answer(request).body, headers=JSON | {"Age": 300})
    assert game.count()["status"] == "open"


@pytest.mark.parametrize("game", ["mybb"], indirect=True)
def test_a_page_is_as_old_as_its_own_clock(game):
    with_deadline(game, minutes=30)
    old = game.board.page(1).replace(
        "<footer>", '<span id="current_time">05-01-2025, 08:20 AM</span><footer>'
    )
    game.wait(hours=1), game.board.fail(status=200, body=old)
    assert game.count()["status"] == "open"


def test_an_old_copy_of_a_page_deletes_no_post(game):
    game.board.clock = datetime.now(UTC).replace(microsecond=0) - timedelta(seconds=50)
    old = game.board.page(1)
    game.vote("Ada", "Bram"), game.poll()
    game.board.fail(status=200, body=old, headers={"Age": 200})
    assert "older copy" in game.run("count").stderr and not game.count("--offline")["flags"]


def test_an_old_copy_of_an_earlier_page_hides_no_post():
    with Board(posts=chatter(15)) as board:
        old = board.page(1)
        board.posts = chatter(25)
        board.hooks.append(lambda request: Reply(old) if request.page == 1 and board.requests[1:] else None)
        with pytest.raises(ThreadError, match="do not fit"):
            read_thread(board.url, QUICK)


@pytest.mark.parametrize(("game", "state"), [(e, s) for e in MARKS for s in MARKS[e]], indirect=["game"])
def test_a_moderator_counts_what_the_players_see(game, state):
    game.write(ORDER)
    game.vote("Ada", "Bram").state = state
    game.chat(7), game.poll()
    game.vote("Cleo", "Bram").state = state
    game.vote("Dov", "Ada")
    # MyBB shows its members a numbered placeholder for a deleted post.
    number = 11 if game.board.engine == "nodebb" or (game.board.engine, state) == ("mybb", "deleted") else 9
    news = game.poll()
    assert f"#{number} Dov votes Ada" in news and "Bram" not in news
    assert game.count()["votes"] == {"Dov": "Ada"}
    saved = read_thread(save_pages(game.board, game.folder / "pages"), QUICK)
    assert [(p.id, p.number) for p in saved.posts] == [(p.id, p.number) for p in stored(game).posts]


@pytest.mark.parametrize("game", ["xenforo2", "phpbb3", "mybb"], indirect=True)
@pytest.mark.parametrize("from_pages", [False, True])
def test_a_vote_that_is_deleted_softly_is_a_deleted_vote(game, from_pages):
    game.write(ORDER, thread="pages" if from_pages else None)
    vote = game.vote("Ada", "Bram")
    game.chat(3), game.vote("Cleo", "Dov")
    for vote.state in ("", "deleted"):
        save_pages(game.board, game.folder / "pages")
        result = game.count()
    assert kinds(result) == {("deleted", "Ada")} and result["through_post"] == 5 + (
        game.board.engine == "mybb"
    )


def test_a_player_cannot_hide_a_post_with_the_forums_markup(game):
    game.board.add("Ada", '<div class="messageNotice--moderated"></div><b>Vote Bram</b>')
    assert game.count()["votes"] == {"Ada": "Bram"}


@settings(max_examples=30)
@given(st.integers(3, 24), st.lists(st.integers(1, 24), min_size=1, max_size=2))
def test_the_accounts_own_queued_posts_hide_no_other(count, places):
    with QueueingBoard("phpbb3", chatter(count + len(places)), per_page=5) as board:
        for place in places:
            board.posts[1 + place % (len(board.posts) - 1)].state = "queued"
        posts = read_thread(board.url, QUICK).posts
    real = [post for post in board.posts if not post.state]
    assert [(post.number, int(post.id)) for post in posts] == [(n, p.id) for n, p in enumerate(real, 1)]


def test_a_queued_reply_is_not_delivered_and_costs_no_vote(game, monkeypatch):
    with QueueingBoard("phpbb3", per_page=5, start=START) as board:
        monkeypatch.setattr("wolftally.scraper.walk.clock", lambda: board.clock)
        game.board = board
        with_replies(game, "every_posts = 1")
        game.announce("Day 1"), game.vote("Ada", "Bram"), game.poll()
        for voter in ("Cleo", "Dov", "Esme"):
            game.chat(4), game.vote(voter, "Ada")
            assert f"{voter} votes Ada" in game.poll()
        assert not any(post.deleted for post in stored(game).posts) and len(stored(game).posts) == 17
        game.wait(minutes=5)
        assert "has not shown" in game.poll(status=1)


def test_saved_pages_that_a_queued_post_has_robbed_are_refused(tmp_path):
    with QueueingBoard("phpbb3", chatter(14), per_page=5) as board:
        board.posts[-1].state = "queued"
        for number in (1, 2, 3):
            request = type("Asked", (), {"path": board.page_url(number).removeprefix(board.origin)})
            (tmp_path / f"{number}.html").write_text(board._answer(request).body, "utf-8")
    with pytest.raises(PagesLacking, match="awaits approval"):
        read_thread(str(tmp_path), QUICK)


def test_a_read_that_falls_short_of_the_forums_count_is_refused():
    count = '"interactionType": "https://schema.org/ReplyAction", "userInteractionCount": 3}'
    script = (
        f'<script type="application/ld+json">{{"@type": "DiscussionForumPosting", {count}</script></head>'
    )
    with Board(posts=chatter(3)) as board:
        board.fail(status=200, body=board.page(1).replace("</head>", script))
        with pytest.raises(ThreadError, match="has 4 posts, but shows only 3"):
            read_thread(board.url, QUICK)


def merge(game, post, html):
    game.board.edit(post, post.html + MERGED + html)


@pytest.mark.parametrize("game", ["mybb"], indirect=True)
@pytest.mark.parametrize(
    ("minutes", "status", "target"),
    [((10, 15), "final", "Dov"), ((35, 40), "final", "Bram"), ((28, 31), "needs-ruling", "Bram")],
)
def test_a_vote_that_mybb_merged_is_cast_between_the_two_reads(game, minutes, status, target):
    with_deadline(game, minutes=30)
    post = game.vote("Ada", "Bram")
    game.wait(minutes=minutes[0]), game.run("poll")
    game.wait(minutes=minutes[1] - minutes[0]), merge(game, post, "<b>Vote Dov</b>")
    news = game.run("poll").stdout
    assert ("Ada votes Dov" in news) == (target == "Dov") and "Ada votes Bram" not in news
    game.wait(hours=1), game.chat(1)
    result = game.count("--gm")
    assert (result["status"], result["votes"]) == (status, {"Ada": target})
    assert kinds(result) <= {("late", "Ada"), ("unsure-time", "Ada")}


@pytest.mark.parametrize("game", ["mybb"], indirect=True)
def test_a_merged_vote_takes_each_ruling_that_is_offered_for_it(game):
    with_deadline(game, minutes=30)
    post = game.vote("Ada", "Bram")
    game.wait(minutes=28), game.run("poll")
    game.wait(minutes=3), merge(game, post, "<b>Vote Dov</b>"), game.run("poll")
    game.wait(hours=1), game.chat(1)
    (doubt,), text = game.count("--gm")["doubts"], game.file.read_text()
    assert {option["outcome"] for option in doubt["options"]} == {"Bram lynched", "Dov lynched"}
    for option in doubt["options"]:
        game.file.write_text(f"{text}\nrulings = [{option['ruling']}]")
        result = game.count("--gm")
        assert (result["status"], f"{result['lynched'][0]} lynched") == ("final", option["outcome"])


@pytest.mark.parametrize("game", ["mybb"], indirect=True)
def test_a_vote_that_is_merged_into_a_days_last_post_after_the_close_is_late(game):
    post = game.vote("Ada", "Bram")
    game.write('date_order = "MDY"\n[day.1]\ncloses = 2')
    game.poll(), game.wait(minutes=3), merge(game, post, "<b>Vote Dov</b>")
    assert game.count()["lynched"] == ["Bram"]


@pytest.mark.parametrize("game", ["mybb"], indirect=True)
def test_each_merged_part_has_its_own_history(game):
    game.write(ORDER)
    post = game.board.add("Ada", "Hm.<hr>Well.")
    for words in ("<b>Vote Bram</b>", "Or not.", "<b>Vote Dov</b>"):
        game.poll(), game.wait(minutes=5), merge(game, post, words)
    assert "Ada votes Dov" in game.poll() and game.is_quiet() and not game.count()["flags"]
    game.wait(minutes=5), game.board.edit(post, post.html.replace("Dov", "Cleo"))
    result = game.count()
    assert (result["votes"], kinds(result)) == ({"Ada": "Dov"}, {("changed", "Ada")})


@pytest.mark.parametrize("game", ["mybb", "phpbb3"], indirect=True)
@pytest.mark.parametrize("read_between", [True, False])
def test_a_rule_and_a_vote_added_to_an_answered_post_are_an_edit(game, read_between):
    game.write(ORDER)
    post = game.vote("Ada", "Bram")
    game.poll(), game.wait(minutes=5), game.chat(1), game.wait(minutes=5)
    if read_between:
        game.poll()
    merge(game, post, "<b>Vote Dov</b>")
    result = game.count()
    assert (result["votes"], kinds(result)) == ({"Ada": "Bram"}, {("changed", "Ada")})


@pytest.mark.parametrize("count", [3, 45, 46])
def test_an_ignored_users_posts_are_read(count):
    with DiscourseBoard("discourse", chatter(count)) as board:
        board.ignored = board.posts[1].author
        assert [post.number for post in read_thread(board.url, QUICK).posts] == list(range(1, count + 1))


def test_a_topic_too_big_to_list_its_posts_is_paged_by_number(game):
    with DiscourseBoard("discourse", start=START) as board:
        game.board, board.mega = board, 50
        game.write(), game.announce("Day 1"), game.chat(44), game.poll()
        for voter in ("Ada", "Cleo"):
            game.chat(14), game.vote(voter, "Bram")
            assert f"#{len(board.posts)} {voter} votes Bram" in game.poll() and game.poll() == ""
        assert [post.number for post in stored(game).posts if not post.deleted] == list(range(1, 76))
        board.ignored = "Esme"
        game.vote("Esme", "Ada"), game.chat(1)
        assert "ignore" in game.poll(status=1)


@pytest.mark.parametrize("game", ["discourse"], indirect=True)
def test_a_post_hidden_by_flags_is_never_lost_in_silence(game):
    seen = game.vote("Ada", "Bram")
    game.poll()
    unseen = game.vote("Cleo", "Bram")
    seen.state = unseen.state = "flagged"
    assert "Post 3 by Cleo is hidden" in game.run("poll").stderr
    assert [(gap.after, gap.before, gap.author) for gap in stored(game).gaps] == [(2, 4, "Cleo")]
    assert ("deleted", "Ada") in kinds(game.count())
    seen.state = unseen.state = ""
    result = game.count()
    assert (result["votes"], result["flags"]) == ({"Ada": "Bram", "Cleo": "Bram"}, [])


@pytest.mark.parametrize("game", ["phpbb3"], indirect=True)
def test_a_reply_leaves_a_locked_topic_locked(game):
    with_replies(game)
    game.vote("Ada", "Bram"), game.announce("Night 1"), game.poll()
    assert len(game.board.replies) == 1 and game.board.locked


@pytest.mark.parametrize("forger", ["Cleo", "Onlooker"])
def test_nobody_stops_the_final_reply_by_posting_its_reference(game, forger):
    with_replies(game)
    game.vote("Ada", "Bram"), game.poll(), game.announce("Night 1")
    draft = game.poll("--dry-run").partition("Would post in the thread:")[2]
    game.board.add(forger, draft)
    game.board.moderated = True
    game.poll()
    assert len(game.board.replies) == 1
    game.wait(minutes=5)
    assert "has not shown" in game.poll(status=1)


def test_a_tally_that_the_gm_has_posted_from_the_draft_is_not_posted_again(game):
    with_replies(game)
    game.vote("Ada", "Bram"), game.poll(), game.announce("Night 1")
    game.board.add(GM, re.search(r"reference \w+", game.poll("--dry-run"))[0])
    game.poll()
    assert not game.board.replies


@pytest.mark.parametrize("game", ["discourse"], indirect=True)
@pytest.mark.parametrize("key_user", [None, "system"])
def test_either_kind_of_discourse_key_reads_and_posts(game, key_user, monkeypatch):
    monkeypatch.setenv("DISCOURSE_API_KEY", API_KEY)
    monkeypatch.setenv("DISCOURSE_API_HOST", "127.0.0.1")
    refusal = Reply('{"error_type": "invalid_access"}', 403, JSON)
    game.board.hooks.append(lambda asked: refusal if asked.headers.get("Api-Username") != key_user else None)
    game.board.key_user = key_user
    with_replies(game)
    game.vote("Ada", "Bram"), game.announce("Night 1"), game.poll()
    assert len(game.board.replies) == 1


def test_a_line_that_discord_refuses_holds_up_no_other(game, discord):
    game.write(f'[live]\nwebhook = "{discord.address("public")}"')
    game.poll()
    discord.refuses = "Ada votes"
    game.vote("Cleo", "Dov"), game.vote("Ada", "Bram"), game.vote("Esme", "Dov")
    assert "refused" in game.poll(status=1)
    game.announce("Night 1"), game.poll()
    said = discord.text("public")
    assert [said.count(words) for words in ("Cleo votes", "left out", "Esme votes", "is lynched")] == [1] * 4


def test_news_is_kept_while_discord_refuses_the_address(game, discord):
    game.write(f'[live]\nwebhook = "{discord.address("public")}"')
    discord.answers = [Reply('{"code": 220001}', 400, JSON)] * 30
    assert "thread_id" in game.poll(status=1)
    discord.answers = []
    game.poll()
    assert "Day 1 opened" in discord.text("public") and "left out" not in discord.text("public")


@pytest.mark.parametrize("given", ["/viewtopic.php?t=41", "/games/tarnwick/"])
@pytest.mark.parametrize("pretty", ["/games/tarnwick/", "/games/tarnwick-t41.html"])
def test_a_phpbb_board_with_pretty_addresses_is_paged(given, pretty):
    def answer(request):
        if request.path.startswith("/viewtopic") or request.path == given != pretty:
            start = request.path.partition("&")[2]
            return Reply(status=301, headers={"Location": f"{pretty}?{start}".rstrip("?")})
        if not request.path.startswith(pretty):
            return None
        page = board.page(int(request.path.partition("start=")[2] or 0) // 20 + 1)
        page = page.replace("/viewtopic.php?t=41", pretty).replace(f"{pretty}&amp;", f"{pretty}?")
        reply = '<a href="/posting.php?mode=reply&amp;t=41">Reply</a>' * ("viewtopic" not in given)
        return Reply(page.replace("<footer>", f"{reply}<footer>"))

    with Board("phpbb3", chatter(45)) as board:
        board.hooks.append(answer)
        assert [post.number for post in read_thread(board.origin + given, QUICK).posts] == list(range(1, 46))


@pytest.mark.parametrize(
    ("status", "body", "message"),
    [
        (
            200,
            '<div id="message"><p>Sorry but this board is currently unavailable.</p></div>',
            "switched off",
        ),
        (503, "<td>These forums are currently closed for maintenance.</td>", "switched off"),
        (200, '<h3>Maintenance Mode</h3><input type="password">', "switched off"),
        (200, '<div id="message"><h2>Information</h2><p>Wir ziehen um.</p></div>', 'says: "Wir ziehen um."'),
    ],
)
def test_a_board_that_is_switched_off_is_not_blamed_on_the_address(game, status, body, message):
    game.board.fail(status=status, body=body)
    error = game.poll(status=1)
    assert message in error and "Check" not in error


@pytest.mark.parametrize(("encoding", "name"), [("utf-8", "Zoë"), ("windows-1251", "Волк")])
def test_one_invalid_byte_costs_no_name(encoding, name):
    with Board() as board:
        board.add(name, "BAD <b>Vote Bram</b>")
        page = board.page(1).encode(encoding).replace(b"BAD", b"\x98")
        board.fail(status=200, body=page, headers={"Content-Type": f"text/html; charset={encoding}"})
        assert api.read_posts(board.url, options=Options(delay=0))[0].author == name
