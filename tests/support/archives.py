"""An archive in a temporary folder, and small games to put into it."""

import json
import sqlite3
from contextlib import closing

import pytest
from click.testing import CliRunner

from support.plays import write_game
from wolftally.cli import main

SCRIPT = """day 1; Ada Bram -> Cleo; Cleo Dov -> Esme; Esme: I hum a lullaby.; Finn -> Zork; Finn -> Gus
Gus -> Finn; night 1; day 2; Ada -> Bram; Bram Dov -> Finn"""


def run(*args):
    return CliRunner().invoke(main, [str(arg) for arg in args], catch_exceptions=False)


class Shelf:
    """An archive, and folders of games to put into it."""

    def __init__(self, root):
        self.root, self.db = root, root / "games.db"

    def game(self, script=SCRIPT, rules="plurality", toml="", folder="heath"):
        (self.root / folder).mkdir(exist_ok=True)
        return write_game(self.root / folder, script, rules, toml)

    def add(self, *args):
        done = run("archive", *args, "--db", self.db)
        assert done.exit_code == 0, done.output
        return done

    def rows(self, query):
        with closing(sqlite3.connect(self.db)) as db:
            return db.execute(query).fetchall()

    def sizes(self, *tables):
        return [self.rows(f"SELECT count(*) FROM {table}")[0][0] for table in tables]

    def count(self, *args):
        return json.loads(run("count", self.db, "--format", "json", *args).stdout)

    def holds(self, text):
        return text.encode() in self.db.read_bytes()


@pytest.fixture
def shelf(tmp_path):
    return Shelf(tmp_path)
