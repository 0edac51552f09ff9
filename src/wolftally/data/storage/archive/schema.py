"""The archive's format. A released migration never changes: any change is a new migration."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from msgspec.structs import replace
from sqlite_utils import Database

from ..database import Format, open_database, version_on_disk
from ..posts import add_last_seen, create_post_tables

_GAME = "game_id INTEGER NOT NULL REFERENCES games (id)"
_POST = "post INTEGER REFERENCES posts (id), number INTEGER"
_TABLES = {
    "games": """id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE, title TEXT NOT NULL, url TEXT,
        rule_set TEXT NOT NULL, started TEXT, ended TEXT, finished INTEGER NOT NULL, secrets TEXT NOT NULL,
        inferred INTEGER NOT NULL, archived_at TEXT NOT NULL, thread_title TEXT NOT NULL, engine TEXT,
        read_at TEXT, clock TEXT, origin TEXT NOT NULL""",
    "game_files": f"""{_GAME}, version INTEGER NOT NULL, archived_at TEXT NOT NULL,
        holds_secrets INTEGER NOT NULL, game TEXT NOT NULL, rules TEXT NOT NULL,
        PRIMARY KEY (game_id, version)""",
    "players": f"""{_GAME}, player TEXT NOT NULL, seat TEXT NOT NULL, replaced TEXT, joined INTEGER,
        posts INTEGER NOT NULL, fate TEXT NOT NULL, last_day INTEGER, roles TEXT, account TEXT NOT NULL""",
    "days": f"""{_GAME}, day INTEGER NOT NULL, status TEXT NOT NULL, lynched TEXT NOT NULL,
        also_dead TEXT NOT NULL, autolynched TEXT NOT NULL, tied TEXT NOT NULL, living INTEGER NOT NULL,
        opens INTEGER NOT NULL, through_post INTEGER NOT NULL, hammer_post INTEGER, deadline TEXT, url TEXT,
        PRIMARY KEY (game_id, day)""",
    "votes": f"""{_GAME}, day INTEGER NOT NULL, {_POST}, time TEXT, author TEXT NOT NULL, text TEXT NOT NULL,
        verb TEXT NOT NULL, target TEXT, how TEXT NOT NULL, fate TEXT NOT NULL, reason TEXT NOT NULL,
        player TEXT, url TEXT, account TEXT NOT NULL""",
    "turnout": f"""{_GAME}, day INTEGER NOT NULL, player TEXT NOT NULL, stance TEXT NOT NULL, target TEXT,
        on_lynch INTEGER NOT NULL, {_POST}, url TEXT, exit TEXT, seat TEXT NOT NULL, account TEXT NOT NULL""",
    "wagons": f"""{_GAME}, day INTEGER NOT NULL, target TEXT NOT NULL, total INTEGER NOT NULL,
        voters TEXT NOT NULL, lynched INTEGER NOT NULL""",
    "flags": f"""{_GAME}, day INTEGER NOT NULL, {_POST}, player TEXT, kind TEXT NOT NULL,
        message TEXT NOT NULL, url TEXT""",
    "orders": f"""{_GAME}, phase TEXT NOT NULL, cycle INTEGER NOT NULL, player TEXT NOT NULL,
        ability TEXT NOT NULL, target TEXT""",
    "outcomes": f"""{_GAME}, day INTEGER NOT NULL, recount INTEGER NOT NULL, recorded_at TEXT NOT NULL,
        status TEXT NOT NULL, lynched TEXT NOT NULL, also_dead TEXT NOT NULL, autolynched TEXT NOT NULL,
        totals TEXT NOT NULL, PRIMARY KEY (game_id, day, recount)""",
    "recorded_tallies": f"""{_GAME}, day INTEGER NOT NULL, tally TEXT NOT NULL, pinned TEXT NOT NULL,
        PRIMARY KEY (game_id, day)""",
}
_INDEXES = {
    "posts": [["author", "game_id"]],
    "players": [["game_id"], ["account"]],
    "votes": [["game_id", "day"], ["account"], ["post"]],
    "turnout": [["game_id", "day", "target"], ["account"], ["post"]],
    "wagons": [["game_id", "day"]],
    "flags": [["game_id", "day"], ["post"]],
    "orders": [["game_id"]],
}
_VIEWS = {
    "final_tallies": """
        SELECT name AS game, day, status, target, total, voters, wagons.lynched
        FROM wagons JOIN days USING (game_id, day) JOIN games ON games.id = game_id
        WHERE status != 'open' ORDER BY game, day, total DESC""",
    "voting_records": """
        SELECT player, name AS game, day, stance, target, on_lynch, exit, number, turnout.url, account
        FROM turnout JOIN games ON games.id = game_id ORDER BY account, game_id, day""",
    "voting_pairs": """
        SELECT max(one.player) AS player, max(other.player) AS partner,
            sum(one.target = other.target) AS together, count(*) AS both_voted,
            count(DISTINCT one.game_id) AS games, one.account
        FROM turnout AS one JOIN turnout AS other USING (game_id, day)
        WHERE one.account != other.account AND one.stance = 'voted' AND other.stance = 'voted' AND day > 0
        GROUP BY one.account, other.account HAVING together ORDER BY together DESC, both_voted""",
    "missed_votes": """
        SELECT name AS game, day, player, account
        FROM turnout JOIN games ON games.id = game_id WHERE stance = 'missed' ORDER BY game, day, player""",
    "player_records": """
        SELECT max(player) AS player, count(DISTINCT game_id) AS games, sum(posts) AS posts,
            (SELECT count(*) FROM votes WHERE account = p.account AND verb = 'vote') AS votes,
            (SELECT count(*) FROM turnout WHERE account = p.account) AS days,
            (SELECT count(*) FROM turnout WHERE account = p.account AND on_lynch) AS on_lynch,
            (SELECT count(*) FROM turnout WHERE account = p.account AND stance = 'missed') AS missed,
            sum(fate = 'lynched') AS lynched, account
        FROM players AS p GROUP BY account ORDER BY games DESC, posts DESC, account""",
    "game_records": """
        SELECT name AS game, title, rule_set, started, ended,
            (SELECT count(*) FROM players WHERE game_id = games.id AND replaced IS NULL) AS players,
            (SELECT count(*) FROM days WHERE game_id = games.id) AS days,
            (SELECT count(*) FROM posts WHERE game_id = games.id) AS posts,
            (SELECT count(*) FROM votes WHERE game_id = games.id AND verb = 'vote') AS votes, url
        FROM games ORDER BY started, game""",
    "transcripts": """
        SELECT name AS game, day, number, author, coalesce(time, local_time) AS time, text, posts.url
        FROM games JOIN posts ON games.id = game_id ORDER BY game, position""",
    "recounts": """
        SELECT name AS game, day, first.recorded_at, first.status AS first_status,
            first.lynched AS first_lynched, first.totals AS first_totals, later.recorded_at AS recounted_at,
            later.status, later.lynched, later.totals
        FROM outcomes AS first JOIN outcomes AS later USING (game_id, day) JOIN games ON games.id = game_id
        WHERE first.recount = 0 AND later.recount > 0 ORDER BY game, day, later.recount""",
}


def _version_1(db: Database) -> None:
    for name, columns in _TABLES.items():
        db.execute(f"CREATE TABLE {name} ({columns})")
    create_post_tables(db)
    db.execute("ALTER TABLE posts ADD COLUMN day INTEGER")
    db.execute("ALTER TABLE posts ADD COLUMN text TEXT")
    # No triggers: a game's posts are indexed in one statement, which is many times faster.
    db.execute(
        "CREATE VIRTUAL TABLE posts_fts USING FTS5 "
        "(text, tokenize='porter unicode61 remove_diacritics 2', content=\"posts\")"
    )
    for table, indexes in _INDEXES.items():
        for indexed in indexes:
            db.table(table).create_index(indexed)
    for name, query in _VIEWS.items():
        db.create_view(name, query)


def _version_2(db: Database) -> None:
    db.execute(
        """CREATE TABLE sources (place TEXT PRIMARY KEY, game_id INTEGER NOT NULL REFERENCES games (id),
        state TEXT NOT NULL, read_at TEXT NOT NULL, concerns TEXT NOT NULL)"""
    )


def _version_3(db: Database) -> None:
    """From this format on, a stored game file may also hold post ids and later rules."""
    add_last_seen(db)


ARCHIVE = Format("archive", b"WTar", (_version_1, _version_2, _version_3))


@contextmanager
def open_to_read(path: Path) -> Iterator[Database]:
    """Open a read-only snapshot of the archive, which stays the same throughout the block."""
    # A reader needs nothing that formats 2 and 3 add, so an older archive is left as it is.
    as_it_is = replace(ARCHIVE, migrations=ARCHIVE.migrations[: version_on_disk(path) or None])
    with open_database(path, as_it_is, create=False) as db:
        db.execute("PRAGMA query_only = ON")
        db.execute("BEGIN")
        yield db
