"""Starts a new game: first its folder, and then its game file, once the thread can be read."""

import re
import secrets
from collections.abc import Iterator, Sequence
from datetime import date
from itertools import count
from pathlib import Path

from msgspec.structs import replace

from ...app.jobs.drafting import write_game_file
from ...app.loading.game_files import game_from
from ...app.options import Options
from ...data.game import Game
from ...data.gamefile.writing import toml_line
from ...data.ruleset import RuleSet
from ...data.storage.files import write_new
from ...errors import without_advice
from .page_intake import ADDRESS, expect_thread, expected_thread

PAGES = "pages"
COOKIES = "cookies.txt"
_LONGEST_NAME = 40


def new_game(games: Path, title: str, url: str | None = None) -> Path:
    """Make a folder for a new game, and return the path that its game file will have."""
    name = "-".join(re.findall(r"[^\W_]+", title.lower()))[:_LONGEST_NAME].strip("-") or "game"
    games.mkdir(parents=True, exist_ok=True)
    names = numbered_names(f"{date.today()}-{name}")
    folder = next(games / name for name in names if not (games / name).exists())
    folder.mkdir(0o700)
    if url:
        expect_thread(folder, url)
    return folder / "game.toml"


def numbered_names(name: str) -> Iterator[str]:
    """Yield "name", "name-2", "name-3" and so on without end."""
    yield name
    yield from (f"{name}-{number}" for number in count(2))


def game_to_be(path: Path) -> Game:
    """Return a stand-in for a game that has no game file yet. It says only how to reach the thread."""
    return Game(
        thread=expected_thread(path.parent) or PAGES,
        gm=(),
        players=(),
        cookies=COOKIES if path.with_name(COOKIES).exists() else None,
        rules=RuleSet(name="", title=""),
        file=str(path),
    )


def start_from_pages(path: Path) -> None:
    """Switch a game that has no game file yet to saved pages, for a forum that refuses programs."""
    if url := expected_thread(path.parent):
        expect_thread(path.with_name(PAGES), url)
        path.with_name(ADDRESS).unlink()


def draft_game(path: Path, options: Options) -> tuple[str, ...]:
    """Write the game file from the thread, and return a sentence for each guess that was made."""
    game = game_to_be(path)
    source = str(path.with_name(PAGES)) if game.thread == PAGES else game.thread
    options = replace(options, cookies=options.access(game).cookies)
    return tuple(map(without_advice, write_game_file(source, path, options).assumed.values()))


def write_by_hand(path: Path, gm: Sequence[str], players: Sequence[str]) -> None:
    """Write a game file from names that the GM typed, for a thread that doesn't show who plays."""
    game = game_to_be(path)
    table = {"thread": game.thread, "rules": "plurality", "gm": list(gm), "players": list(players)}
    table["seed"] = secrets.token_hex(16)
    if game.cookies:
        table["cookies"] = game.cookies
    game_from(table, path)  # raises before an invalid file is written
    write_new(path, "".join(f"{toml_line(*each)}\n" for each in table.items()).encode())
