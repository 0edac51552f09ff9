"""What kind of file a name stands for, and where a game's other files are."""

import os
from pathlib import Path

from ...data.game import Game
from ...errors import WolftallyError
from ...scraper.source import is_url


def beside(game: Game, path: str) -> Path:
    """Return where a path in the game file points. Such a path is relative to the game file's folder."""
    return path_from(Path(game.file).parent, path)


def path_from(folder: Path, path: str) -> Path:
    """Return where a typed path points, taking it as relative to `folder` and expanding any "~"."""
    # Unlike Path's, this expanduser leaves "~old pages" alone where no user has that name.
    return folder / os.path.expanduser(path)  # noqa: PTH111


def thread_location(game: Game) -> str:
    """Return the URL of the game's thread, or the path of its saved copy."""
    return game.thread if is_url(game.thread) else str(beside(game, game.thread))


def check_not_needed(output: Path, source: str, game: Game, cookies: Path | None) -> None:
    """Raise if writing `output` would replace a file that the game is read from, or pass for a saved page."""
    thread = Path(source) if is_archive(source) else beside(game, game.thread)
    if would_be_a_page(output, thread):
        raise WolftallyError(f"{output} would be taken for a page of the thread. Write it to another folder.")
    needed = (Path(source), thread, cookies)
    if any(path and _same_file(output, path) for path in needed):
        raise WolftallyError(f"{output} is a file that the game needs. Choose another name with -o.")


def would_be_a_page(output: Path, thread: Path) -> bool:
    """Whether `output` would land in the folder of saved pages, and be read as a page of the thread."""
    return output.suffix.lower() in (".html", ".htm", ".json") and _same_file(output.parent, thread)


def _same_file(one: Path, other: Path) -> bool:
    try:
        return one.samefile(other)
    except OSError:  # one of the paths is missing, or is a URL
        return False


def is_game_file(source: str) -> bool:
    # Notepad and TextEdit add ".txt" without saying so.
    return not is_url(source) and source.lower().endswith((".toml", ".txt"))


def is_archive(source: str) -> bool:
    return not is_url(source) and source.lower().endswith((".db", ".sqlite", ".sqlite3"))
