"""Pages as browsers save them."""

import os
import plistlib
from datetime import UTC, datetime, timedelta
from email.message import EmailMessage

import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.board import CHALLENGE
from support.forums import ORIGIN, SKINS, chatter, discourse_json
from wolftally import limits
from wolftally.errors import ThreadError
from wolftally.parsers.copies.revisions import fingerprint
from wolftally.parsers.pages.reader import read_page
from wolftally.scraper.source import Access, read_thread

page = SKINS["xenforo2"].page


def save(folder, name, content, minute=0):
    path = folder / name
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    os.utime(path, (1_775_000_000 + 60 * minute,) * 2)
    return path


def read(path):
    return read_thread(str(path), Access())


@pytest.mark.parametrize(
    ("name", "declared", "encoding"),
    [
        ("Zoë’s", "utf-8", "utf-8-sig"),
        ("Zoë’s", "utf-8", "utf-16"),
        ("Zoë’s", "iso-8859-1", "cp1252"),
        ("Zoë’s", "iso-8859-1", "utf-8-sig"),
        ("Zoë’s", "no-such-set", "utf-8"),
        ("Волк", "windows-1251", "cp1251"),
        ("人狼", "shift_jis", "shift_jis"),
    ],
)
def test_any_charset(tmp_path, name, declared, encoding):
    said = chatter(1)
    said[0].author = name
    text = page(said).replace('charset="utf-8"', f'charset="{declared}"')
    data = text.encode(encoding).replace(b"Thought", b"\x81 Thought")  # a byte that few sets allow
    assert read(save(tmp_path, "a.html", data)).posts[0].author == name


def test_a_folder_of_every_kind_of_save(tmp_path):
    said = chatter(25)
    save(tmp_path, "Tarnwick.HTM", page(said, 1))
    (tmp_path / "Tarnwick_files").mkdir()
    save(tmp_path / "Tarnwick_files", "advert.html", "<p>Buy</p>")
    save(tmp_path, "._Tarnwick.html", b"\0\5")
    save(tmp_path, "game.toml", "")
    save(tmp_path, "two.webarchive", _web_archive(page(said, 2)))
    message = EmailMessage()
    message["Date"] = "Sat, 21 Mar 2026 10:00:00 +0100"
    message.set_content(page(said, 3), subtype="html", cte="quoted-printable")
    message.add_related(b"GIF89a", "image", "gif")
    save(tmp_path, "three.mhtml", message.as_bytes())
    thread = read(tmp_path)
    assert [(post.author, post.html) for post in thread.posts] == [(s.author, s.html) for s in said]
    assert thread.read_at == datetime(2026, 3, 21, 9, tzinfo=UTC)


def _web_archive(text):
    main = {"WebResourceData": text.encode(), "WebResourceURL": ORIGIN}
    return plistlib.dumps({"WebMainResource": main}, fmt=plistlib.FMT_BINARY)


def test_missing_pages_are_named(tmp_path):
    for number in (1, 4):
        save(tmp_path, f"{number}.html", page(chatter(45), number))
    with pytest.raises(ThreadError, match="lacks pages 2-3, 5 of 5"):
        read(tmp_path)


@pytest.mark.parametrize("engine", SKINS)
def test_a_page_saved_before_it_was_full_leaves_a_gap(tmp_path, engine):
    save(tmp_path, "1.html", SKINS[engine].page(chatter(7)))
    save(tmp_path, "2.html", SKINS[engine].page(chatter(14), 2), minute=5)
    with pytest.raises(ThreadError, match=r"Posts 8 to 10.*Save page 1 again"):
        read(tmp_path)


@pytest.mark.parametrize(("first_footer", "is_in_doubt"), [("UTC", True), ("UTC-01:00", False)])
def test_a_footer_that_changes_between_saves_puts_the_times_in_doubt(tmp_path, first_footer, is_in_doubt):
    for number, zone in enumerate((first_footer, "UTC-01:00"), 1):
        footer = f'<ul id="nav-footer"><li>All times are <span title="{zone}">{zone}</span></li></ul>'
        text = SKINS["phpbb3"].page(chatter(12), number).replace("<footer>A forum</footer>", footer)
        save(tmp_path, f"{number}.html", text)
    first, *_, last = read_thread(str(tmp_path), Access(zone=UTC)).posts
    an_hour_on = last.time, last.time + timedelta(hours=1)
    assert (first.between, last.between) == (None, an_hour_on if is_in_doubt else None)


def test_a_filtered_page_is_refused(tmp_path):
    with pytest.raises(ThreadError, match="only some of posts 1 to 19"):
        read(save(tmp_path, "1.html", page(chatter(2)).replace(">#2<", ">#19<")))


@pytest.mark.parametrize(
    ("other", "message"),
    [
        (CHALLENGE, r"b\.html is a check for bots"),
        (page(chatter(2)).replace(".41", ".42"), "different threads"),
    ],
    ids=["a challenge", "another thread"],
)
def test_a_stranger_in_the_folder_is_named(tmp_path, other, message):
    save(tmp_path, "a.html", page(chatter(2)))
    save(tmp_path, "b.html", other)
    with pytest.raises(ThreadError, match=message):
        read(tmp_path)


def test_an_empty_folder_a_missing_file_and_a_huge_one(tmp_path, monkeypatch):
    with pytest.raises(ThreadError, match="no saved pages"):
        read(tmp_path)
    with pytest.raises(ThreadError, match="no file or folder"):
        read(tmp_path / "gone.html")
    monkeypatch.setattr(limits, "PAGE_BYTES", 100)
    with pytest.raises(ThreadError, match="over the limit"):
        read(save(tmp_path, "a.html", page(chatter(2))))


@pytest.mark.parametrize(
    ("new_minute", "marked", "grown"),
    [(5, False, 0), (0, False, 1), (-5, True, 0)],
    ids=["by the files' dates", "by the thread's growth", "by the edit note"],
)
def test_the_newer_copy_of_a_post_is_a_revision(tmp_path, new_minute, marked, grown):
    old, new = chatter(3), chatter(3 + grown)
    new[1].html = "<b>Vote Yarrow</b>"
    new[1].edited_at = new[1].time + timedelta(hours=1) if marked else None
    save(tmp_path, "a.html", page(new), new_minute)
    save(tmp_path, "b.html", page(old))
    posts = read(tmp_path).posts
    assert posts[1].texts == [old[1].html, new[1].html]
    assert not posts[0].earlier


def test_a_post_that_a_later_save_lacks_was_deleted(tmp_path):
    said = chatter(14)
    for number in (1, 2):
        save(tmp_path, f"old{number}.html", page(said, number))
        save(tmp_path, f"new{number}.html", page(said[:3] + said[5:], number), minute=5)
    posts = read(tmp_path).posts
    assert [post.id for post in posts] == [str(post.id) for post in said]
    assert [index for index, post in enumerate(posts) if post.deleted] == [3, 4]
    assert [post.number for post in posts] == [1, 2, 3, 4, 4, *range(4, 13)]


def test_an_opening_post_that_heads_every_page_is_one_post(tmp_path):
    said = chatter(12)
    opening = SKINS["xenforo2"].post(said[0], 1).replace("#1", "")
    save(tmp_path, "1.html", page(said))
    save(tmp_path, "2.html", page(said, 2).replace("<article", opening + "<article", 1))
    assert [post.number for post in read(tmp_path).posts] == list(range(1, 13))


def test_saved_discourse_json_must_hold_the_whole_stream(tmp_path):
    said = chatter(23)
    topic = save(tmp_path, "41.json", discourse_json(said))
    assert len(read_thread(str(topic), Access(), whole=False).posts) == 20
    with pytest.raises(ThreadError, match="lacks 3 of the topic's posts"):
        read(topic)
    save(tmp_path, "rest.json", discourse_json(said, [post.id for post in said[20:]]))
    assert len(read(tmp_path).posts) == 23


def test_posts_that_run_together_are_refused(tmp_path):
    text = SKINS["vbulletin3"].page(chatter(2)).replace('</table>\n<table id="post503">', "")
    with pytest.raises(ThreadError, match="told apart"):
        read(save(tmp_path, "1.html", text))


def test_newest_first_is_refused_where_posts_have_no_numbers(tmp_path):
    with pytest.raises(ThreadError, match="newest post first"):
        read(save(tmp_path, "1.html", SKINS["phpbb3"].page(chatter(4)[::-1])))


@given(
    st.sampled_from(sorted(SKINS)),
    st.integers(0, 3000),
    st.integers(0, 200),
    st.text("<>\"'/ a1=&\0", max_size=6),
)
def test_a_damaged_page_is_read_or_refused(engine, start, length, filler):
    text = SKINS[engine].page(chatter(5), 2, per_page=2)
    try:
        assert read_page(text[:start] + filler + text[start + length :], "a page").entries
    except ThreadError as error:
        assert "a page" in str(error)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ('<img src="/smile.png"> Hi', '<img src="./Tarnwick_files/smile.png" loading="lazy">\nHi'),
        (
            "<blockquote><cite>Today at 9</cite>Hm</blockquote>",
            "<blockquote><cite>May 2</cite>Hm</blockquote>",
        ),
        ('Dusk in <span class="countdown">2 h</span>', 'Dusk in <span class="countdown">1 h</span>'),
        ('See <aside class="onebox">Old title</aside>', 'See <aside class="onebox">New title</aside>'),
        ("A&nbsp;&quot;b&quot;<br />c", 'A\xa0"b"<br>\r\nc'),
    ],
)
def test_what_is_no_revision(one, other):
    assert fingerprint(one) == fingerprint(other)


def test_what_is_a_revision():
    forms = ["{}", "<b>{}</b>", "<s><b>{}</b></s>", "<blockquote><b>{}</b></blockquote>", "<b>{}e</b>"]
    assert len({fingerprint(form.format("Vote Yarrow")) for form in forms}) == len(forms)
