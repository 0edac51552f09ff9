"""The database and post tables that the store and the archive share."""

import os
import sqlite3
from contextlib import closing
from datetime import timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace
from sqlite_utils import Database

from support.plays import START
from wolftally.data.posts import Post, Revision
from wolftally.data.storage.database import Format, open_database, transaction
from wolftally.data.storage.posts import add_last_seen, create_post_tables, load_posts, save_posts
from wolftally.errors import StoreError
from wolftally.parsers.copies.merging import WHOLE_THREAD, ThreadCopy, merge_copies


def first(db):
    db.execute("CREATE TABLE games (id INTEGER PRIMARY KEY)")
    db.execute("INSERT INTO games VALUES (1), (2)")
    create_post_tables(db)
    add_last_seen(db)


OLD = Format("ledger", b"TEST", (first,), private=True)
NEW = replace(OLD, migrations=(first, lambda db: db.table("games").add_column("title", str)))
POST = Post(1, "Ada", "now", "7", START, True, START, "https://x.example/7", earlier=(Revision("a", START),))


def make(path, kind=OLD):
    with open_database(path, kind, create=True) as db, transaction(db):
        save_posts(db, 1, [POST], [])
    return path


def test_an_older_format_is_migrated_with_its_posts(tmp_path):
    with open_database(make(tmp_path / "a.db"), NEW, create=False) as db:
        assert "title" in db.table("games").columns_dict
        assert (load_posts(db, 1), load_posts(db, 2)) == ([POST], [])


def test_a_failed_migration_changes_nothing(tmp_path):
    path = make(tmp_path / "a.db")
    broken = replace(NEW, migrations=(*NEW.migrations, lambda db: db.execute("nonsense")))
    with pytest.raises(StoreError), open_database(path, broken, create=False):
        pass
    with open_database(path, OLD, create=False) as db:
        assert "title" not in db.table("games").columns_dict


def test_newer_and_foreign_files_are_refused_untouched(tmp_path):
    with closing(sqlite3.connect(tmp_path / "other.db")) as other:
        other.execute("PRAGMA journal_mode = WAL")
        other.execute("CREATE TABLE posts (x)")
    (tmp_path / "text.db").write_text("players", "utf-8")
    make(tmp_path / "newer.db", NEW)
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    for path in before:
        message = "Upgrade" if path.stem == "newer" else "not a wolftally ledger"
        with pytest.raises(StoreError, match=message), open_database(path, OLD, create=True):
            pass
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_a_missing_file_is_not_made_by_a_reader(tmp_path):
    with pytest.raises(StoreError, match="Cannot open"), open_database(tmp_path / "a.db", OLD, create=False):
        pass
    assert not list(tmp_path.iterdir())


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such modes")
def test_a_private_file_is_its_owners_alone(tmp_path):
    assert make(tmp_path / "a.db").stat().st_mode & 0o077 == 0


def merge(stored, fresh):
    return merge_copies([ThreadCopy(stored), ThreadCopy(fresh, shows_whole=WHOLE_THREAD)])


def test_a_vaguer_time_does_not_replace_a_closer_one():
    vague = replace(POST, time=START + timedelta(minutes=40), between=(START, START + timedelta(hours=1)))
    assert merge([POST], [vague])[0].time == START


def test_a_deleted_post_with_no_zone_gets_a_time_from_its_neighbours():
    stored = [Post(n, "Ada", "", str(n)) for n in (1, 2, 3)]
    later = START + timedelta(hours=1)
    fresh = [replace(stored[0], time=START), replace(stored[2], number=2, time=later)]
    assert merge(stored, fresh)[1].between == (START, later)


@given(st.lists(st.dictionaries(st.integers(1, 9), st.sampled_from("abc")), max_size=6))
def test_no_post_or_text_is_ever_lost(copies):
    with closing(Database(memory=True)) as db:
        first(db)
        texts = {}
        for copy in copies:
            fresh = [Post(n, "Ada", copy[key], str(key)) for n, key in enumerate(sorted(copy), 1)]
            stored = load_posts(db, 1)
            merged = merge(stored, fresh)
            save_posts(db, 1, merged, stored)
            for post in fresh:
                texts.setdefault(post.id, []).append(post.html)
            posts = load_posts(db, 1)
            assert [(p.id, p.number) for p in posts if not p.deleted] == [(p.id, p.number) for p in fresh]
            assert [p.number for p in posts] == sorted(p.number for p in posts)
            assert {p.id: (p.texts[0], set(p.texts)) for p in posts} == {
                key: (seen[0], set(seen)) for key, seen in texts.items()
            }
