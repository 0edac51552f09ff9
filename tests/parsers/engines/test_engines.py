"""The contract that every engine keeps."""

from datetime import UTC, datetime, timedelta

import pytest

from support.board import Board
from support.forums import ORIGIN, SKINS, TITLE, chatter
from wolftally.errors import ThreadError
from wolftally.parsers.engines.known import ENGINES
from wolftally.parsers.markup.body import bold_runs
from wolftally.parsers.pages.documents import without_panels
from wolftally.parsers.pages.reader import read_page
from wolftally.scraper.paging import Forum
from wolftally.scraper.source import Access, read_thread

ACCESS = Access(zone=UTC, delay=0)
every_engine = pytest.mark.parametrize("engine", ENGINES)
every_html_engine = pytest.mark.parametrize("engine", SKINS)


def game(count=45):
    posts = chatter(count)
    posts[2].edited_at = posts[2].time + timedelta(minutes=30)
    return posts


def assert_same(thread, said):
    got = [(p.id, p.number, p.author, p.html, p.time, p.edited, p.edited_at) for p in thread.posts]
    assert got == [
        (str(s.id), number, s.author, s.html, s.time, bool(s.edited_at), s.edited_at)
        for number, s in enumerate(said, 1)
    ]


def read_text(tmp_path, text):
    (tmp_path / "page.html").write_text(text, "utf-8")
    return read_thread(str(tmp_path / "page.html"), ACCESS, whole=False)


@every_engine
def test_a_thread_is_read_whole_from_any_of_its_pages(engine):
    with Board(engine, game(), per_page=10) as board:
        thread = read_thread(board.page_url(3), ACCESS)
    assert_same(thread, board.posts)
    assert (thread.engine, thread.title) == (engine, TITLE)
    assert len({post.url for post in thread.posts}) == 45
    assert all(post.url.startswith(board.origin) for post in thread.posts)


@every_engine
def test_what_a_forum_has_learnt_saves_the_next_one_from_looking(engine):
    with Board(engine, game()) as board:
        with Forum(board.url, ACCESS) as first:
            first.fetch(1)
        board.requests.clear()
        with Forum(first.url, ACCESS, first.engine, first.per_page) as second:
            page = second.fetch(2)
            assert len(board.requests) == (2 if engine == "discourse" else 1)
            assert (page.number, page.more) == (2, True)
            assert [post.number for post in second.posts([page])] == list(range(21, 41))
            assert second.fetch(9).number == (1 if engine == "mybb" else 3)


@every_engine
@pytest.mark.parametrize("moment", [2, 3, 4, 5])
def test_a_deletion_in_mid_fetch_costs_no_other_post(engine, moment):
    with Board(engine, game(61)) as board:
        gone = board.posts[1]
        board.hooks.append(lambda _: board.delete(gone) if len(board.requests) == moment else None)
        assert_same(read_thread(board.url, ACCESS), board.posts)
        assert gone not in board.posts


@every_engine
def test_a_thread_that_grows_in_mid_fetch_is_read_to_its_new_end(engine):
    said = game(105)
    with Board(engine, said[:50]) as board:
        board.hooks.append(lambda _: board.posts.extend(said[50:]) if len(board.requests) == 4 else None)
        assert_same(read_thread(board.url, ACCESS), said)


@every_html_engine
def test_saved_pages_are_read_in_any_order(engine, tmp_path):
    for name, number in zip("edcba", range(1, 6), strict=True):
        (tmp_path / f"{name}.html").write_text(SKINS[engine].page(game(), number), "utf-8")
    thread = read_thread(str(tmp_path), ACCESS)
    assert_same(thread, game())
    assert thread.posts[7].url.startswith(ORIGIN)


@every_html_engine
def test_one_saved_page_knows_its_place(engine, tmp_path):
    thread = read_text(tmp_path, SKINS[engine].page(game(13), 2))
    assert [post.number for post in thread.posts] == [11, 12, 13]
    with pytest.raises(ThreadError, match="lacks page 1 of 2"):
        read_thread(str(tmp_path / "page.html"), ACCESS)


@every_html_engine
@pytest.mark.parametrize(
    "trouble",
    ["<div>", "<b><i>", "<table><tr><td>", "<blockquote>", "</body></html>", "\0\x0b", "<div>" * 150],
)
def test_broken_markup_costs_no_later_post(engine, trouble, tmp_path):
    said = game(6)
    said[1].html += trouble
    posts = read_text(tmp_path, SKINS[engine].page(said)).posts
    assert [(p.author, p.html, p.edited) for p in posts[2:]] == [
        (s.author, s.html, bool(s.edited_at)) for s in said[2:]
    ]
    assert not posts[1].edited


@every_html_engine
@pytest.mark.parametrize("place", [0, 2, 5])
@pytest.mark.parametrize("stray", ["</div>", "</div> </DIV></div>", "</blockquote>", "</td></tr></table>"])
def test_a_stray_end_tag_loses_no_vote(engine, place, stray, tmp_path):
    said = game(6)
    said[place].html = f"Well.{stray}<br><b>Vote Yarrow</b>"
    posts = read_text(tmp_path, SKINS[engine].page(said)).posts
    assert [(p.author, p.time, p.edited, bold_runs(p.html)) for p in posts] == [
        (s.author, s.time, bool(s.edited_at), bold_runs(s.html)) for s in said
    ]


@every_html_engine
@pytest.mark.parametrize("place", [0, 2, 5])
@pytest.mark.parametrize("depth", [1, 2])
def test_a_vote_between_a_stray_end_tag_and_a_start_tag_is_kept(engine, place, depth, tmp_path):
    said = game(6)
    said[place].html = f"Well.{'</div>' * depth}<b>Vote Yarrow</b>{'<div>' * depth}So."
    posts = read_text(tmp_path, SKINS[engine].page(said)).posts
    assert [(p.author, p.time, p.edited, bold_runs(p.html)) for p in posts] == [
        (s.author, s.time, bool(s.edited_at), bold_runs(s.html)) for s in said
    ]


def test_a_stray_end_tag_in_the_last_post_of_a_theme_that_leaves_one_open(tmp_path):
    said = game(3)
    said[2].html = "Well.</div> <b>Vote Yarrow</b>"
    page = SKINS["xenforo2"].page(said).replace("<body>", "<body><div>")
    assert bold_runs(read_text(tmp_path, page).posts[2].html) == ["Vote Yarrow"]


def test_a_themes_own_words_after_a_body_are_left_out(tmp_path):
    page = SKINS["phpbb3"].page(game(4)).replace("</b></div>", "</b></div><br>____<br><b>Vote Nobody</b>")
    posts = read_text(tmp_path, page.replace("</footer>", "</footer></div>")).posts
    assert not any("Nobody" in post.html for post in posts)


@every_html_engine
@pytest.mark.parametrize("trouble", ["<!--", "<textarea>", "<script>", "<plaintext>", "<blockquote>" * 5000])
def test_markup_that_hides_later_posts_is_refused(engine, trouble, tmp_path):
    said = game(6)
    said[1].html += trouble
    said[4].html += "<!-- note --><script></script>"
    with pytest.raises(ThreadError, match="open"):
        read_text(tmp_path, SKINS[engine].page(said))


@every_html_engine
def test_a_page_that_is_cut_short_is_refused(engine, tmp_path):
    page = SKINS[engine].page(game(6))
    with pytest.raises(ThreadError, match="cut short"):
        read_text(tmp_path, page[: page.index("Thought 3") + 4])


def test_a_theme_without_the_usual_classes(tmp_path):
    page = SKINS["vbulletin4"].page(chatter(2)).replace("postcontent", "words")
    posts = read_text(tmp_path, page.replace('class="username"', 'href="member.php?u=4"')).posts
    assert [(post.author, post.html) for post in posts] == [(said.author, said.html) for said in chatter(2)]


def test_a_guest_is_not_named_after_a_group(tmp_path):
    group = 'Sorrel<span class="ipsEntry__group"><a>Visitors</a></span>'
    page = SKINS["invision"].page(chatter(1)).replace("<a>Sorrel</a>", group)
    assert read_text(tmp_path, page).posts[0].author == "Sorrel"


def test_the_options_of_a_poll_are_no_votes():
    assert bold_runs('<div class="poll"><ul><li><strong>Vote Sorrel</strong></li></ul></div>') == []


@every_html_engine
def test_only_the_body_is_bold(engine, tmp_path):
    posts = read_text(tmp_path, SKINS[engine].page(game(4))).posts
    assert [bold_runs(post.html) for post in posts] == [["Vote Sorrel"], ["Vote Teasel"]] * 2


@pytest.mark.parametrize(
    ("shown", "first", "minutes"),
    [
        ("Sun 9am", "2026-03-15T09:00Z", 60),
        ("Friday 11 PM", "2026-03-13T23:00Z", 60),
        ("Fri 9:05 am", "2026-03-20T09:05Z", 0),
        ("Sun Mar 08, 2026 12am", "2026-03-08T00:00Z", 60),
    ],
)
def test_a_weekday_is_the_latest_one_and_a_bare_hour_is_a_span(shown, first, minutes):
    with Board("phpbb3", chatter(1)) as board:
        page = board.page(1).replace("Fri Mar 20, 2026 09:00 AM", shown)
        board.fail(status=200, body=page, headers={"Date": "Fri, 20 Mar 2026 12:00:00 GMT"})
        (post,) = read_thread(board.url, ACCESS).posts
    start = datetime.fromisoformat(first)
    assert post.time == start
    assert post.between == ((start, start + timedelta(minutes=minutes, seconds=-1)) if minutes else None)


@pytest.mark.parametrize("named", [True, False])
def test_cutting_out_the_authors_panels_changes_no_post(named):
    page = SKINS["xenforo2"].page(game(4)).replace("</section>", "</section></div>")
    page = page.replace("<section", '<div class="message-cell message-cell--user"><section')
    page = page.replace('class="message-main"', 'class="message-cell message-cell--main"')
    page = page if named else page.replace("data-author", "data-other")
    engine = ENGINES["xenforo2"]
    assert read_page(page, "it", likely=engine).entries == read_page(page, "it").entries
    assert ("Joined" in without_panels(page, *engine.author_panel)) != named
