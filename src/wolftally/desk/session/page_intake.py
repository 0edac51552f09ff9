"""Copies saved pages of a thread into its game's folder, from an upload or from a watched folder."""

import os
import re
import time
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from ...app.loading.paths import beside
from ...app.loading.saved_pages import add_page
from ...data.game import Game
from ...data.storage.files import write_whole
from ...data.thread_identity import ThreadIdentity, same_thread
from ...errors import ThreadError
from ...parsers.engines.engine import Engine
from ...parsers.pages.entries import Page
from ...parsers.pages.identities import page_identity, url_identity
from ...scraper.saved import lacking
from ...scraper.saved.files import SUFFIXES, read_bytes, read_saved_page
from ...scraper.saved.folder import SET_ASIDE, read_files
from ...scraper.source import is_json_lines, is_url

ADDRESS = ".address"  # a file with the thread's URL, in a folder that awaits its first page or its game file
_OLDEST_SECONDS = 30 * 24 * 3600  # older files in the watched folder are ignored
_SAME_SAVE_NANOSECONDS = 2 * 10**9  # some disks keep a file's time only this closely
Stamp = tuple[str, int, int]  # a file's name, time of modification in nanoseconds, and size


def pages_folder(game: Game) -> Path | None:
    """Return the folder of the game's saved pages, or None if its thread is a URL or a single file."""
    if is_url(game.thread) or is_json_lines(game.thread):
        return None
    folder = beside(game, game.thread)
    return None if folder.is_file() else folder


def expect_thread(folder: Path, url: str) -> None:
    """Make the folder if need be, and note in it the URL of the thread that it is for."""
    folder.mkdir(parents=True, exist_ok=True)
    write_whole(folder / ADDRESS, url.encode())


def expected_thread(folder: Path) -> str | None:
    with suppress(OSError):
        return (folder / ADDRESS).read_text("utf-8", "replace")
    return None


def take_page(game: Game, data: bytes, name: str, saved_at: datetime, *, chosen: bool) -> int:
    """Add a saved page to the game's folder, and return the page's number.

    A page of another thread is refused. So is a page whose thread is unclear, unless the GM has `chosen` the
    file.
    """
    folder = pages_folder(game)
    if folder is None:
        raise ThreadError("This game doesn't read saved pages. Switch it to them on the Thread screen.")
    page = read_saved_page(data, name)
    refuse_filtered(page, name)
    belongs = same_thread(_folder_identity(folder, page.engine), page_identity(page))
    if belongs is None and (_has_the_awaited_post(folder, page) or _is_like_one_set_aside(folder, page)):
        belongs = True
    if belongs is False or not (belongs or chosen):
        raise ThreadError(
            f"{name} is not a page of this game's thread. If the game has moved, say so under Thread."
        )
    add_page(game, data, name, min(saved_at, datetime.now(UTC)))
    return page.number


def refuse_filtered(page: Page, name: str) -> None:
    """Raise `ThreadError` if the page shows only some of its posts, as after a search or a filter."""
    # A question thread repeats its opening post on every page.
    own = [each.number for each in page.entries if each.number and (each.number > 1 or page.number == 1)]
    lacking.refuse_filtered(own, page.number, page.engine, name)


def set_aside(folder: Path, name: str) -> None:
    """Move a page out of the thread's folder, so that it is neither read nor collected again."""
    (folder / SET_ASIDE).mkdir(exist_ok=True)
    (folder / name).replace(folder / SET_ASIDE / name)


def _was_set_aside(folder: Path, data: bytes, modified: int) -> bool:
    """Whether the GM has taken out this very save. A later save of the same bytes brings the page back."""
    alike = (
        name
        for name, saved, size in stamps(folder / SET_ASIDE)
        if size == len(data) and modified < saved + _SAME_SAVE_NANOSECONDS
    )
    return any(read_bytes(folder / SET_ASIDE / name) == data for name in alike)


def _folder_identity(folder: Path, engine: Engine) -> ThreadIdentity:
    """Return the thread of the folder's first page, or else the thread that the folder awaits."""
    if folder.is_dir() and (held := next(read_files(folder), None)):
        return page_identity(held.page)
    awaited = url_identity(engine, expected_thread(folder) or "")
    return awaited if awaited.id else ThreadIdentity()  # any other URL may still lead to the page's thread


def _has_the_awaited_post(folder: Path, page: Page) -> bool:
    """Whether the page has the post that the folder's address links to. Such a link names no thread."""
    link = expected_thread(folder) or ""
    is_same_forum = page.address and page.address.host == ThreadIdentity(url=link).host
    numbers = re.findall(r"\d+", link.split("/", 3)[-1])
    return bool(is_same_forum) and not set(numbers).isdisjoint(page.ids)


def _is_like_one_set_aside(folder: Path, page: Page) -> bool:
    """Whether the page is of the same thread as one that the GM has taken out, which may be the only one."""
    with suppress(ThreadError, OSError):
        identity = page_identity(page)
        return any(same_thread(page_identity(each.page), identity) for each in read_files(folder / SET_ASIDE))
    return False


def stamps(path: Path) -> frozenset[Stamp]:
    """Return the stamp of a file, or of each page in a folder. A stamp changes when its file is saved."""
    with suppress(OSError):
        if path.is_file():
            return frozenset({(path.name, path.stat().st_mtime_ns, path.stat().st_size)})
        with os.scandir(path) as entries:
            return frozenset(_page_stamps(entries))
    return frozenset()


def _page_stamps(entries: Iterator[os.DirEntry[str]]) -> Iterator[Stamp]:
    for entry in entries:
        if Path(entry.name).suffix.lower() in SUFFIXES and not entry.name.startswith("."):
            with suppress(OSError):  # a browser renames its files as it saves them
                if entry.is_file():
                    yield entry.name, entry.stat().st_mtime_ns, entry.stat().st_size


class Watcher:
    """Copies a thread's pages out of a watched folder. It changes nothing there, and reads each file once."""

    def __init__(self) -> None:
        self._seen: frozenset[Stamp] = frozenset()
        self._situation: object = None

    def collect(self, game: Game, watched: Path) -> None:
        folder = pages_folder(game)
        if not folder or folder.resolve() == watched.resolve():
            return
        # The first page tells which thread this is, so files that were passed over get another look.
        situation = watched, folder, bool(stamps(folder))
        if situation != self._situation:
            self._situation, self._seen = situation, frozenset()
        files, oldest = stamps(watched), (time.time() - _OLDEST_SECONDS) * 1e9
        for name, modified, _ in sorted(files - self._seen):
            if modified > oldest and not (watched / name).is_symlink():
                # A page that is still being written fails, and is tried again once its size has changed.
                with suppress(ThreadError, OSError):
                    saved_at = datetime.fromtimestamp(min(modified / 1e9, time.time()), UTC)
                    if not _was_set_aside(folder, data := read_bytes(watched / name), modified):
                        take_page(game, data, name, saved_at, chosen=False)
        self._seen = files
