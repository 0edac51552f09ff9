"""Tally files that a poll keeps up to date."""

from pathlib import Path

from msgspec.structs import replace

from ...data.game import Game
from ...data.results.tally import Tally
from ...data.storage.files import write_whole
from ...errors import WolftallyError
from ...reports.tally_formats import FILE_FORMATS, tally_file
from ..loading.paths import beside, would_be_a_page
from ..store.stores import store_path
from .settings import live_key


def tally_files(game: Game, cookies: Path | None) -> dict[Path, bool]:
    """Return the path of each tally file in [live], and whether the file gets the GM's view."""
    # Windows and macOS ignore letter case in names.
    taken = {str(path.resolve()).casefold() for path in (Path(game.file), store_path(game), cookies) if path}
    files = {}
    for name, typed in (("files", game.live.files), ("gm_files", game.live.gm_files)):
        for file in typed:
            path, key = beside(game, file).resolve(), live_key(game) / name
            if path.suffix.lower() not in FILE_FORMATS:
                key.fail(f'"{file}" should end in one of {", ".join(FILE_FORMATS)}, which sets its format.')
            if str(path).casefold() in taken:
                key.fail(f'"{file}" is named twice, or is a file that the game needs. Choose another name.')
            if would_be_a_page(path, beside(game, game.thread)):
                key.fail(f'"{file}" would be taken for a page of the thread. Put it in another folder.')
            taken.add(str(path).casefold())
            files[path] = name == "gm_files"
    return files


def write_tally(path: Path, tally: Tally) -> None:
    # Without `now`, the file doesn't say how much time is left, which would soon be wrong.
    data = tally_file(replace(tally, now=None), FILE_FORMATS[path.suffix.lower()])
    try:
        if not path.exists() or path.read_bytes() != data:
            write_whole(path, data, private=tally.gm_view)
    except OSError as error:
        raise WolftallyError(
            f"Cannot write {path}: {error.strerror}. The next poll will try again."
        ) from None
