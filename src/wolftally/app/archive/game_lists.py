"""Lists the games to archive, which may be named one by one, in a text file of addresses, or by a folder."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from ...data.gamefile.files import read_table, read_text
from ...errors import WolftallyError
from ...scraper.saved.files import SUFFIXES, read_bytes, read_saved_page
from ...scraper.source import is_json_lines, is_url
from ..jobs.own_pages import written_as
from ..loading.paths import is_game_file, path_from

# Any game file sets one of these keys, even a file with a slip in it. No list or rule set does.
_GAME_KEY = re.compile(r"""^ [ \t]* ["']? (?:thread|gm|players) ["']? [ \t]* =""", re.I | re.M | re.X)
_ADDRESS = re.compile(r"""https?:// [^\s<>"\[\]]+""", re.I | re.X)
_PASSWORD = re.compile(r"(?<=://)[^/?#]*@")


class ListedGame(Struct, frozen=True):
    source: str
    found: bool = False  # the game was found in a list or a folder, and not named by the user
    problem: str = ""  # why the game can't be read

    @property
    def label(self) -> str:
        return without_password(self.source)


def without_password(source: str) -> str:
    return _PASSWORD.sub("", source, count=1) if is_url(source) else source


def list_games(sources: Iterable[str]) -> list[ListedGame]:
    """Return each game that the sources name or hold, once, in the order given."""
    games: dict[str, ListedGame] = {}
    for source in sources:
        try:
            found = list(_games_in_source(source))
        except (WolftallyError, OSError) as error:
            found = [ListedGame(source, problem=str(error))]
        for game in found:
            games.setdefault(game.source, game)
    return list(games.values())


def _games_in_source(source: str) -> Iterator[ListedGame]:
    path = Path(source)
    if is_url(source):
        yield ListedGame(source)
    elif path.is_dir() and (games := _games_in_folder(path)) and games != [path]:
        yield from (ListedGame(str(game), found=True) for game in games)
    elif path.suffix.lower() == ".txt" and not _GAME_KEY.search(text := read_text(path)):
        yield from _games_in_list(path, text)
    else:
        yield ListedGame(source)


def _games_in_list(path: Path, text: str) -> list[ListedGame]:
    """Return the games in a text file. A line holds addresses, with any words around them, or else a path."""
    games: list[ListedGame] = []
    for number, line in enumerate(map(str.strip, text.splitlines()), 1):
        if not line or line.startswith("#"):
            continue
        named = path_from(path.parent, line.strip('"'))
        if addresses := _ADDRESS.findall(line):
            games += (ListedGame(_trimmed(address), found=True) for address in addresses)
        elif os.path.lexists(named):
            inside = _games_in_folder(named) if named.is_dir() else []
            games += (ListedGame(str(game), found=True) for game in inside or [named])
        else:
            problem = (
                f'"{line[:80]}" is neither a file nor an address. '
                "Start an address with https://, and a comment with #."
            )
            games.append(ListedGame(f"Line {number} of {path}", True, problem))
    if all(game.problem for game in games):
        raise WolftallyError(
            "It is neither a list of threads nor a game file. A list has an address on each line, "
            'starting with https://, and a game file has a line such as thread = "https://...".'
        )
    return games


def _trimmed(address: str) -> str:
    """Return the address without the punctuation of the sentence or the brackets that it stands in."""
    address = address.rstrip(".,;:'")
    return address[:-1] if address.endswith(")") and "(" not in address else address


def _games_in_folder(folder: Path) -> list[Path]:
    """Return the game files at any depth, and the threads that none of those game files names."""
    found = list(_walk(folder, set()))
    taken = {_thread_of(path) for path in found if is_game_file(str(path))}
    return [path for path in found if path.resolve() not in taken]


def _walk(folder: Path, seen: set[Path]) -> Iterator[Path]:
    """Yield every game file, JSON Lines file and folder of saved pages, from `folder` down."""
    if folder.resolve() in seen:  # a link can lead back
        return
    seen.add(folder.resolve())
    try:
        children = sorted(child for child in folder.iterdir() if not child.name.startswith("."))
    except OSError:
        yield folder  # reading it will say what is wrong
        return
    games = [child for child in children if child.is_file() and _is_game(child)]
    pages = saved_pages(folder)
    # A browser saves a page's pictures and frames in a folder such as "page-1_files".
    asset_prefixes = tuple(page.stem + separator for page in pages for separator in "_- ")
    folders = (child for child in children if child.is_dir() and not child.name.startswith(asset_prefixes))
    games += (game for child in folders for game in _walk(child, seen))
    # Next to other games, a web page or a JSON file is as likely to be notes as a saved page.
    if pages and (not games or any(map(_is_forum_page, pages))):
        yield folder
    yield from games


def saved_pages(folder: Path) -> list[Path]:
    """Return the files in a folder that may be pages of a thread, leaving out wolftally's own reports."""
    files = (file for file in sorted(folder.iterdir()) if file.suffix.lower() in SUFFIXES)
    return [
        file for file in files if file.is_file() and not file.name.startswith(".") and not written_as(file)
    ]


def _is_forum_page(file: Path) -> bool:
    try:
        read_saved_page(read_bytes(file), str(file))
    except (WolftallyError, OSError):
        return False
    return True


def _is_game(file: Path) -> bool:
    if not is_game_file(str(file)):
        return is_json_lines(str(file))
    try:
        return bool(_GAME_KEY.search(read_text(file)))
    except WolftallyError:
        return file.suffix.lower() == ".toml"  # reading it will say what is wrong


def _thread_of(game_file: Path) -> Path | None:
    with suppress(WolftallyError, OSError, ValueError):
        thread = str(read_table(game_file).get("thread"))
        return path_from(game_file.parent, thread).resolve()
    return None
