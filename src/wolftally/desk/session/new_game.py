"""A new game: its folder, and then its game file, once the thread can be read."""

import re
import secrets
from collections.abc import Sequence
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
from .page_intake import ADDRESS, expect_thread, expected_thread

PAGES = "pages"
COOKIES = "cookies.txt"
_LONGEST_NAME = 40


def new_game(games: Path, title: str, url: str | None = None) -> Path:
    """Makes a folder, and returns where the game file will be."""
    name = "-".join(re.findall(r"[^\W_]+", title.lower()))[:_LONGEST_NAME].strip("-") or "game"
    games.mkdir(parents=True, exist_ok=True)
    names = (f"{date.today()}-{name}" + f"-{number}" * (number > 1) for number in count(1))
    folder = next(games / name for name in names if not (games / name).exists())
    folder.mkdir(0o700)
    if url:
        expect_thread(folder, url)
    return folder / "game.toml"


def game_to_be(path: Path) -> Game:
    return Game(
        thread=expected_thread(path.parent) or PAGES,
        gm=(),
        players=(),
        cookies=COOKIES if path.with_name(COOKIES).exists() else None,
        rules=RuleSet(name="", title=""),
        file=str(path),
    )


def start_from_pages(path: Path) -> None:
    """For a forum that won't be read by a program."""
    if url := expected_thread(path.parent):
        expect_thread(path.with_name(PAGES), url)
        path.with_name(ADDRESS).unlink()


def draft_game(path: Path, options: Options) -> tuple[str, ...]:
    """Write the game file from the thread. Returns a sentence for each guess."""
    game = game_to_be(path)
    source = str(path.with_name(PAGES)) if game.thread == PAGES else game.thread
    options = replace(options, cookies=options.access(game).cookies)
    return tuple(write_game_file(source, path, options).assumed.values())


def write_by_hand(path: Path, gm: Sequence[str], players: Sequence[str]) -> None:
    """For a thread that doesn't show who plays."""
    game = game_to_be(path)
    table = {"thread": game.thread, "rules": "plurality", "gm": list(gm), "players": list(players)}
    table |= {"seed": secrets.token_hex(16)} | ({"cookies": game.cookies} if game.cookies else {})
    game_from(table, path)
    write_new(path, "".join(f"{toml_line(*each)}\n" for each in table.items()).encode())
