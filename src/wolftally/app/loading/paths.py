"""What kind of file a name stands for, and where a game's other files are."""

import os
from pathlib import Path

from ...data.game import Game
from ...errors import WolftallyError
from ...scraper.source import is_url


def beside(game: Game, path: str) -> Path:
    """A path in a game file is relative to that file."""
    # Unlike Path's, this expanduser leaves "~old pages" alone where no user has that name.
    return Path(game.file).parent / os.path.expanduser(path)  # noqa: PTH111


def check_not_needed(output: Path, source: str, game: Game, cookies: Path | None) -> None:
    """A result may replace an earlier result, but nothing that a game is read from."""
    thread = Path(source) if is_archive(source) else beside(game, game.thread)
    if would_be_a_page(output, thread):
        raise WolftallyError(f"{output} would be taken for a page of the thread. Write it to another folder.")
    needed = (Path(source), thread, cookies)
    if any(path and _same_file(output, path) for path in needed):
        raise WolftallyError(f"{output} is a file that the game needs. Choose another name with -o.")


def would_be_a_page(output: Path, thread: Path) -> bool:
    return output.suffix.lower() in (".html", ".htm", ".json") and _same_file(output.parent, thread)


def _same_file(one: Path, other: Path) -> bool:
    try:
        return one.samefile(other)
    except OSError:  # one of them is missing, or is a URL
        return False


def is_game_file(source: str) -> bool:
    # Notepad and TextEdit add ".txt" without saying so.
    return not is_url(source) and source.lower().endswith((".toml", ".txt"))


def is_archive(source: str) -> bool:
    return not is_url(source) and source.lower().endswith((".db", ".sqlite", ".sqlite3"))
