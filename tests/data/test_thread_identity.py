"""Whether two copies are of the same thread."""

import pytest

from wolftally.data.posts import Post
from wolftally.data.thread_identity import ThreadIdentity, same_thread

URL, RENAMED = "https://forum.example/threads/day-one.7/", "https://WWW.forum.example/threads/over.7/"
ELSEWHERE = "https://other.example/threads/day-one.7/"


def posts(authors, first_id=500, text="Hello"):
    return [Post(n, author, f"{text} {n}", str(first_id + n)) for n, author in enumerate(authors, 1)]


def answer(one, other):
    one, other = ThreadIdentity(**one), ThreadIdentity(**other)
    assert same_thread(one, other) is same_thread(other, one)
    return same_thread(one, other)


@pytest.mark.parametrize(
    ("other", "expected"),
    [
        ({}, None),
        ({"engine": "xenforo2", "title": "The Fen"}, None),
        ({"title": "The Heath"}, True),
        ({"id": "7"}, True),
        ({"url": URL}, True),
        ({"id": "7", "url": RENAMED, "title": "Over"}, True),
        ({"id": "7", "url": ELSEWHERE, "title": "The Heath"}, True),
        ({"id": "7", "url": ELSEWHERE, "title": "The Fen"}, False),
        ({"id": "8", "title": "The Heath", "posts": posts("ABC")}, False),
        ({"engine": "mybb", "id": "7"}, False),
        ({"id": "7", "url": ELSEWHERE, "title": "The Heath", "posts": posts("XYZ")}, False),
    ],
)
def test_what_a_page_says_of_itself(other, expected):
    page = {"engine": "xenforo2", "id": "7", "url": URL, "title": "The Heath", "posts": posts("ABC")}
    assert answer(page, other) is expected


@pytest.mark.parametrize(
    ("url", "shown", "expected"),
    [
        (URL, posts("AYZ", text="Edited"), True),
        (URL, posts("XYZ"), True),
        (URL, posts("XYZ", text="Edited"), False),
        (URL, posts("ABC", first_id=900), None),
        (RENAMED, posts("ABZ", text="Edited"), True),
        (RENAMED, posts("AYZ"), False),
        (RENAMED, posts("ABC", first_id=900), False),
        (ELSEWHERE, posts("ABC"), True),
        (ELSEWHERE, posts("ABC", text="Edited"), False),
        ("", posts("ABC"), True),
        ("", posts("ABC", first_id=900), None),
    ],
)
def test_the_further_apart_the_addresses_the_more_the_posts_must_agree(url, shown, expected):
    assert answer({"url": URL, "posts": posts("ABC")}, {"url": url, "posts": shown}) is expected
