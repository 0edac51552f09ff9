"""The tables `posts` and `revisions`, the same in a store and an archive.

A store and an archive each have their own `games` table, with an integer `id`. To bring a game up to date,
call `load_posts`, then `merge_copies` with what was just read, then `save_posts`, all in one transaction.
"""

from collections.abc import Sequence
from datetime import datetime

from sqlite_utils import Database

from ..posts import Post, Revision

_COLUMNS = (
    *("post_id", "number", "author", "html", "time", "edited", "edited_at", "url", "local_time"),
    *("earliest", "latest", "deleted", "last_seen"),
)
_SAVE_POST = f"""
    INSERT INTO posts (game_id, position, {", ".join(_COLUMNS)}) VALUES (?, ?{", ?" * len(_COLUMNS)})
    ON CONFLICT (game_id, post_id) DO UPDATE
    SET position = excluded.position, {", ".join(f"{name} = excluded.{name}" for name in _COLUMNS[1:])}
"""
_SAVE_REVISION = """
    INSERT OR REPLACE INTO revisions (post, revision, html, seen, edited)
    SELECT id, ?, ?, ?, ? FROM posts WHERE game_id = ? AND post_id = ?
"""


def create_post_tables(db: Database) -> None:
    """Create the two tables. This is part of the first migration of both the store and the archive.

    So any change to the tables must be a new migration in each.
    """
    db.execute(
        """CREATE TABLE posts (
            id INTEGER PRIMARY KEY,
            game_id INTEGER NOT NULL REFERENCES games (id),
            post_id TEXT NOT NULL, -- the forum's own
            position INTEGER NOT NULL, -- from 0, deleted posts included
            number INTEGER NOT NULL, -- as the forum last showed it
            author TEXT NOT NULL,
            time TEXT, -- ISO 8601, UTC
            html TEXT NOT NULL, -- the latest text
            edited INTEGER NOT NULL, -- it bears an edit note
            edited_at TEXT,
            deleted INTEGER NOT NULL,
            url TEXT,
            local_time TEXT, -- as displayed, where no zone is known
            earliest TEXT, -- with latest: the span that an inexact time lies in
            latest TEXT,
            UNIQUE (game_id, post_id)
        )"""
    )
    db.table("posts").create_index(["game_id", "position"])
    db.execute(
        """CREATE TABLE revisions (
            post INTEGER NOT NULL REFERENCES posts (id),
            revision INTEGER NOT NULL, -- from 1, the oldest; the latest text is in posts
            html TEXT NOT NULL,
            seen TEXT,
            edited INTEGER NOT NULL,
            PRIMARY KEY (post, revision)
        )"""
    )


def add_last_seen(db: Database) -> None:
    """Add the column `last_seen`. This is part of the third migration of both the store and the archive."""
    db.execute("ALTER TABLE posts ADD COLUMN last_seen TEXT")  # when a deleted post was last there


def load_posts(db: Database, game_id: int) -> list[Post]:
    earlier: dict[str, list[Revision]] = {}
    for post_id, html, seen, edited in db.execute(
        """SELECT post_id, revisions.html, seen, revisions.edited
        FROM revisions CROSS JOIN posts ON posts.id = post WHERE game_id = ? ORDER BY post, revision""",
        [game_id],
    ):
        earlier.setdefault(post_id, []).append(Revision(html, _time_from_text(seen), bool(edited)))
    # An archive of an older format is read as it is, and lacks the newer columns.
    present = db.table("posts").columns_dict
    columns = (name if name in present else "NULL" for name in _COLUMNS)
    query = f"SELECT {', '.join(columns)} FROM posts WHERE game_id = ? ORDER BY position"
    rows = db.execute(query, [game_id])
    return [
        Post(
            number,
            author,
            html,
            id=post_id,
            time=_time_from_text(time),
            edited=bool(edited),
            edited_at=_time_from_text(noted),
            url=url,
            local_time=_time_from_text(local),
            between=(datetime.fromisoformat(first), datetime.fromisoformat(last)) if first else None,
            earlier=tuple(earlier.get(post_id, ())),
            deleted=bool(gone),
            last_seen=_time_from_text(seen),
        )
        for post_id, number, author, html, time, edited, noted, url, local, first, last, gone, seen in rows
    ]


def save_posts(db: Database, game_id: int, posts: Sequence[Post], stored: Sequence[Post]) -> None:
    """Write the posts that differ from the `stored` posts. No row is ever removed.

    `posts` must be the result of `merge_copies`.
    """
    changed = [(at, post) for at, post in enumerate(posts) if at >= len(stored) or post != stored[at]]
    db.conn.executemany(_SAVE_POST, ((game_id, at, *_row(post)) for at, post in changed))
    db.conn.executemany(
        _SAVE_REVISION,
        (
            (nth, old.html, _time_to_text(old.seen), old.edited, game_id, post.id)
            for _, post in changed
            for nth, old in enumerate(post.earlier, 1)
        ),
    )


def remove_posts(db: Database, game_id: int) -> None:
    db.execute("DELETE FROM revisions WHERE post IN (SELECT id FROM posts WHERE game_id = ?)", [game_id])
    db.execute("DELETE FROM posts WHERE game_id = ?", [game_id])


def _row(post: Post) -> tuple[object, ...]:
    """Return the post's values in the order of `_COLUMNS`."""
    earliest, latest = post.between or (None, None)
    return (
        post.id,
        post.number,
        post.author,
        post.html,
        _time_to_text(post.time),
        post.edited,
        _time_to_text(post.edited_at),
        post.url,
        _time_to_text(post.local_time),
        _time_to_text(earliest),
        _time_to_text(latest),
        post.deleted,
        _time_to_text(post.last_seen),
    )


def _time_to_text(time: datetime | None) -> str | None:
    return time.isoformat() if time else None


def _time_from_text(text: str | None) -> datetime | None:
    return datetime.fromisoformat(text) if text else None
