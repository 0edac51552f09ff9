"""Merging copies of a thread."""

from datetime import UTC, datetime, timedelta
from random import Random

import pytest
from msgspec.structs import replace

from wolftally.data.posts import Post, Revision
from wolftally.parsers.copies.merging import (
    WHOLE_THREAD,
    Stretch,
    ThreadCopy,
    merge_copies,
    merge_into_stored,
)

START = datetime(2026, 3, 1, tzinfo=UTC)


def posts(ids, first=1):
    return [Post(number, "Ada", f"Post {key}", key) for number, key in enumerate(ids, first)]


def whole(posts):
    return ThreadCopy(posts, shows_whole=WHOLE_THREAD)


def outline(posts):
    """Each post's id and number. A deleted post is in brackets."""
    return " ".join(("({}{})" if post.deleted else "{}{}").format(post.id, post.number) for post in posts)


def test_an_edit_keeps_the_older_text_and_when_it_was_last_seen():
    [post], later = posts("a"), START + timedelta(hours=1)
    copies = [ThreadCopy([post], START), ThreadCopy([post], later), ThreadCopy([replace(post, html="New")])]
    assert merge_copies(copies) == [replace(post, html="New", earlier=(Revision(post.html, later),))]


def test_an_edit_note_on_the_same_words_is_a_revision():
    [post] = posts("a")
    assert merge_copies([whole([post]), whole([replace(post, edited=True)])])[0].texts == [post.html] * 2


@pytest.mark.parametrize(
    ("stretches", "deleted"),
    [
        ([], ""),
        ([Stretch("b", "d")], "c"),
        ([Stretch(None, "b")], "a"),
        ([Stretch("d", None)], "e"),
        (WHOLE_THREAD, "ace"),
    ],
)
def test_a_post_is_deleted_only_where_a_later_copy_is_whole(stretches, deleted):
    merged = merge_copies([whole(posts("abcde")), ThreadCopy(posts("bd"), shows_whole=stretches)])
    assert [(post.id, post.deleted) for post in merged] == [(key, key in deleted) for key in "abcde"]


def test_a_post_that_comes_back_is_no_longer_deleted():
    gone = merge_copies([whole(posts("abc")), whole(posts("ac"))])
    assert outline(gone) == "a1 (b2) c2"
    assert merge_copies([whole(gone), whole(posts("abc"))]) == posts("abc")


def test_a_stretch_can_end_at_a_post_of_another_page():
    first_page = ThreadCopy(posts("ac"), shows_whole=[Stretch(None, "c"), Stretch("c", "e")])
    copies = [whole(posts("abcde")), first_page, ThreadCopy(posts("e", 3))]
    assert outline(merge_copies(copies, "abcde")) == "a1 (b2) c2 (d3) e3"


def test_pages_from_before_and_after_a_deletion_get_rising_numbers():
    copies = [ThreadCopy(posts("de", 3)), ThreadCopy(posts("abc"))]
    assert outline(merge_copies(copies, "abcde", renumber=True)) == "a1 b2 c3 d4 e5"


def test_a_post_that_only_an_old_copy_has_does_not_shift_the_stored_numbers():
    merged = merge_into_stored(ThreadCopy(posts("acde")), posts("abc"), newer=False)
    assert outline(merged) == "a1 b2 c2 d3 e4"


def test_the_newest_copy_decides_the_order_of_moved_posts():
    assert outline(merge_copies([whole(posts("abcd")), whole(posts("adb"))])) == "a1 d2 b3 (c3)"


def test_gaps_in_the_numbers_and_the_parts_of_a_merged_post_are_kept():
    thread = [Post(n, "Ada", "", key) for n, key in [(1, "12"), (1, "12.2"), (5, "20"), (9, "31")]]
    merged = merge_copies([whole(thread), whole([*thread[:2], thread[3]])])
    assert merged == [*thread[:2], replace(thread[2], deleted=True), thread[3]]


@pytest.mark.parametrize(
    ("fresh", "newer", "expected"),
    [
        (posts("bc", 2), False, "a1 b2 c3 d4"),
        (posts("bc"), False, "(a1) b2 c3 d4"),
        (posts("acd"), False, "a1 (b2) c2 d3"),
        (posts("ab"), True, "a1 b2 (c3) (d4)"),
    ],
)
def test_only_a_newer_copy_speaks_for_the_posts_beyond_its_ends(fresh, newer, expected):
    assert outline(merge_into_stored(ThreadCopy(posts("abcd")), fresh, newer=newer)) == expected


@pytest.mark.parametrize("paged", [False, True])
@pytest.mark.parametrize("seed", range(25))
def test_successive_copies_give_every_post_once_with_its_texts(seed, paged):
    random, forum, texts, copies = Random(seed), {"0": "Welcome"}, {}, []
    for reading in range(1, 7):
        forum |= {str(10 * reading + nth): "Hello" for nth in range(random.randrange(6))}
        forum = {key: html for key, html in forum.items() if key == "0" or random.random() > 0.2}
        forum |= {key: f"Edit {reading}" for key in forum if random.random() < 0.2}
        shown = [Post(number, "Ada", forum[key], key) for number, key in enumerate(forum, 1)]
        for key, html in forum.items():
            texts[key] = list(dict.fromkeys([*texts.get(key, ()), html]))
        size = 3 if paged else len(shown)
        ends = [None, *(post.id for post in shown[size::size]), None]
        pages = [
            ThreadCopy(shown[at : at + size], shows_whole=[Stretch(*ends[nth : nth + 2])])
            for nth, at in enumerate(range(0, len(shown), size))
        ]
        copies += random.sample(pages, len(pages))
    order = sorted(texts, key=int)
    merged = merge_copies(copies, order if paged else None, renumber=paged)
    assert [(post.id, post.texts) for post in merged] == [(key, texts[key]) for key in order]
    assert [replace(post, earlier=()) for post in merged if not post.deleted] == shown
    assert [post.number for post in merged] == sorted(post.number for post in merged)
