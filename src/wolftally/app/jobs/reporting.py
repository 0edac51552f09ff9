"""Writes a game's report, or a whole archive as a site."""

from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct

from ...counters.replay import Replay
from ...data.storage.files import write_whole
from ...errors import StoreError, WolftallyError
from ...reports.html.site import FOLDERS, Site
from ...reports.html.story import Story
from ...reports.progress import working_on
from ...reports.wording import counted
from ..game import OpenGame
from ..loading.paths import is_archive
from ..options import Options
from .own_pages import written_as

PAGE_ENDINGS = (".html", ".htm")


class Written(Struct, frozen=True):
    """What to tell the user once a report or a site has been written."""

    notes: Sequence[str]
    errors: Sequence[str] = ()


def wants_site(source: str, output: Path, options: Options) -> bool:
    return is_archive(source) and not options.game and output.suffix.lower() not in PAGE_ENDINGS


def write_report(source: str, output: Path, options: Options, *, gm: bool) -> Written:
    game = OpenGame(source, options)
    if is_archive(source) and not options.game:
        _check_one_game(Path(source))
    game.save(output, _encoded(game.report(gm=gm)), private=gm)
    return Written([*game.replay().facts.notes, f"Wrote {output}."])


def _check_one_game(db: Path) -> None:
    from ...data.storage.archive.reading import read_entries, read_entry

    try:
        read_entry(db, None)
    except StoreError as error:
        if read_entries(db):
            error.args = (f"{error}\nOr give -o a folder, to write all of them as a site.",)
        raise


def write_site(db: Path, folder: Path, *, gm: bool) -> Written:
    """Write an archive's games as a site, replacing any earlier site in the folder.

    A game that can't be counted is left out, and named in the errors.
    """
    from ...data.storage.archive.games import NO_GAMES
    from ...data.storage.archive.reading import read_entries
    from ..archive.recorded_results import read_as_recorded

    games = sorted(read_entries(db), key=lambda entry: (entry.started or "", entry.name))
    if not games:
        raise StoreError(NO_GAMES)
    stale = _pages_of_earlier_site(folder)
    for name in FOLDERS:
        (folder / name).mkdir(parents=True, exist_ok=True)
    site, errors = Site(db.stem), []

    def write(path: str, page: str) -> None:
        write_whole(folder / path, _encoded(page), private=gm)
        stale.discard(folder / path)

    for place, entry in enumerate(games, 1):
        with working_on(f"[{place}/{len(games)}] Writing {entry.name}"):
            try:
                story = Story(Replay(read_as_recorded(db, entry.name)), gm=gm, title=entry.title)
            except WolftallyError as error:
                errors.append(f"{entry.name} was left out. {error}")
            else:
                write(*site.add(entry.name, story))
    for path, page in site.pages():
        write(path, page)
    # A page that is left over from the GM's view would keep its secrets.
    for file in stale:
        file.unlink()
    notes = [f"Wrote a site of {counted(len(games) - len(errors), 'game')}. Open {folder / 'index.html'}."]
    if gm:
        notes.append("This is the GM's view, and holds secrets. Don't publish it.")
    return Written(notes, errors)


def _pages_of_earlier_site(folder: Path) -> set[Path]:
    """Return the pages of the site in the folder. Raise if it holds any other page, so that none is lost."""
    if folder.exists() and not folder.is_dir():
        raise WolftallyError(f"{folder} is a file, and a site needs a folder. Choose another name with -o.")
    places = [folder, *(folder / name for name in FOLDERS)]
    pages = {file for place in places for file in place.glob("*") if file.suffix.lower() in PAGE_ENDINGS}
    if other := min((page for page in pages if written_as(page) != "site"), default=None):
        raise WolftallyError(f"{other} is not a page of an earlier site. Give -o a new or empty folder.")
    return pages


def _encoded(page: str) -> bytes:
    return page.encode("utf-8", "replace")
