"""Starts a new game: first its folder, and then its game file, once the thread can be read."""

import re
import secrets
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from datetime import date
from itertools import count
from pathlib import Path

from msgspec.structs import replace

from ...app.discovery.findings import Findings
from ...app.jobs.drafting import write_game_file
from ...app.loading.game_files import game_from, load_game
from ...app.options import Options
from ...app.store.first_read import read_and_keep
from ...data.edits import Edit
from ...data.game import Game
from ...data.gamefile.writing import toml_line
from ...data.posts import Thread
from ...data.ruleset import RuleSet
from ...data.storage.files import write_new
from ...data.thread_identity import ThreadIdentity, same_thread
from ...errors import WolftallyError, without_advice
from ...parsers.engines.engine import Engine
from ...parsers.engines.known import ENGINES
from ...parsers.pages.identities import page_identity, url_identity
from ...scraper.saved.folder import read_files
from ...scraper.source import is_url
from .page_intake import ADDRESS, expect_thread, expected_thread, pages_folder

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


def new_seed() -> Edit:
    return Edit("set", ("seed",), secrets.token_hex(16))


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


def has_thread(path: Path, identity_of: Callable[[Engine], ThreadIdentity]) -> bool:
    """Whether the game at `path` reads this thread. What identifies a thread's URL depends on the engine."""
    with suppress(WolftallyError, OSError):
        game = load_game(path) if path.exists() else game_to_be(path)
        folder = pages_folder(game)
        if folder and folder.is_dir() and (held := next(read_files(folder), None)):
            return bool(same_thread(page_identity(held.page), identity_of(held.page.engine)))
        url = (expected_thread(folder) or "") if folder else game.thread
        pairs = ((url_identity(engine, url), identity_of(engine)) for engine in ENGINES.values())
        return any(one.host == other.host and same_thread(one, other) for one, other in pairs)
    return False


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

    def draft(thread: Thread | None) -> Findings:
        return write_game_file(source, path, options, may_be_empty=True, thread=thread)

    findings = read_and_keep(game, options, draft) if is_url(source) else draft(None)
    return tuple(map(without_advice, findings.assumed.values()))


def write_by_hand(path: Path, gm: Sequence[str], players: Sequence[str]) -> None:
    """Write a game file from names that the GM typed, for a thread that doesn't show who plays."""
    game = game_to_be(path)
    table = {"thread": game.thread, "rules": "plurality", "gm": list(gm), "players": list(players)}
    table["seed"] = secrets.token_hex(16)
    if game.cookies:
        table["cookies"] = game.cookies
    game_from(table, path)  # raises before an invalid file is written
    write_new(path, "".join(f"{toml_line(*each)}\n" for each in table.items()).encode())
