"""Reading the saved pages in a folder, and working out when each was saved."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime, timedelta
from hashlib import sha256
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from ... import limits
from ...data.posts import PageToSave, Post
from ...data.saves import Save
from ...data.thread_identity import same_thread
from ...errors import Notice, PagesLacking, ThreadError
from ...parsers.dates.times import Clock, possible_orders
from ...parsers.pages.addresses import Address
from ...parsers.pages.entries import Page
from ...parsers.pages.identities import page_identity
from ...parsers.pages.threads import posts_by_page
from ..access import Access
from .files import SUFFIXES, read_bytes, read_saved_page

SAVE_ALL = "Save every page of the thread into one folder, and give that folder as the thread."
SET_ASIDE = "set aside"  # the subfolder for the pages that the GM has taken out
_DRIFT = timedelta(minutes=1)  # how far a network drive's clock may run ahead of ours


class SavedFile(Struct):
    path: Path
    digest: str
    modified: int  # in nanoseconds
    page: Page


class Folder:
    """The saved pages at `path`, which is a folder or a single file. They must all be of one thread."""

    def __init__(self, path: Path) -> None:
        self.path = path
        files = list(read_files(path))
        if not files:
            first = PageToSave(1, None, "It has not been saved.")
            raise PagesLacking(Notice(f"There are no saved pages in {path}.", SAVE_ALL), [first])
        known = next((file for file in files if file.page.key), files[0])
        identity = page_identity(known.page)
        for file in files:
            if same_thread(identity, page_identity(file.page)) is False:
                raise ThreadError(
                    f"{known.path} and {file.path} are from different threads. Keep one thread in a folder."
                )
        self.files = sorted(files, key=lambda file: (file.page.number, file.page.entries[0].number or 0))
        pages = [file.page for file in self.files]
        self.engine, self.title = pages[0].engine, pages[0].title
        self.address: Address | None = next((page.address for page in pages if page.address), None)
        self.per_page = max(page.per_page or 0 for page in pages)

    def page_url(self, number: int) -> str | None:
        if not self.address or (self.address.by_offset and number > 1 and not self.per_page):
            return None
        return self.address.page(number, self.per_page)

    def set_aside(self) -> set[str]:
        """Return the digest of each page that the GM has taken out, and has not put back."""
        aside = self.path / SET_ASIDE
        files = filter(_is_page, aside.iterdir()) if aside.is_dir() else ()
        return {sha256(read_bytes(file)).hexdigest() for file in files} - {file.digest for file in self.files}

    def saves(self, access: Access, kept: Sequence[Save] = ()) -> list[Save]:
        """Return the saves in the folder, and any `kept` from earlier readings that are no longer there."""
        known, now = {save.digest: save for save in kept}, datetime.now(UTC)
        reading = max((save.reading for save in kept), default=0) + 1
        copies: dict[str, list[SavedFile]] = {}  # the files that hold the same bytes, by their digest
        for file in self.files:
            copies.setdefault(file.digest, []).append(file)
        dates = {digest: _when_saved(files, known.get(digest), now) for digest, files in copies.items()}
        pages = [replace(files[0].page, file_date=dates[digest][0]) for digest, files in copies.items()]
        orders = possible_orders(pages, access.date_order, access.zone)
        saves = []
        for digest, page, posts in zip(copies, pages, posts_by_page(pages, access.zone, orders), strict=True):
            # A page can stay open in its tab for hours before it is saved, so its earliest time counts.
            signs = (page.fetched, Clock(page, orders, access.zone).shown_now)
            shown = min(filter(None, signs), default=None)
            at, read_at = (shown, shown) if shown else dates[digest]
            save = Save(
                digest=digest,
                number=page.number,
                last=page.last,
                posts=posts,
                listed=page.listed,
                hidden=tuple(entry.id for entry in page.entries if entry.hidden),
                numbered=tuple(entry.id for entry in page.entries if entry.keeps_number),
                uncounted=tuple(entry.id for entry in page.entries if entry.uncounted),
                total=page.total,
                at=at,
                read_at=read_at,
                by_clock=bool(shown),
                reading=known[digest].reading if digest in known else reading,
                files={str(file.path.resolve()): file.modified for file in copies[digest]},
            )
            saves.append(save)
        current_posts = {post.id: post for save in saves for post in save.posts}
        return saves + [_without_its_file(save, current_posts) for save in kept if save.digest not in copies]


def read_files(path: Path) -> Iterator[SavedFile]:
    paths = sorted(filter(_is_page, path.iterdir())) if path.is_dir() else [path]
    if len(paths) > limits.PAGES:
        raise ThreadError(f"{path} holds {len(paths):,} pages, and the limit is {limits.PAGES:,}.")
    engine = None
    for file in paths:
        # The date is taken first, so that a save in mid-read can't lend its date to the older text.
        modified, data = file.stat().st_mtime_ns, read_bytes(file)
        try:
            page = read_saved_page(data, str(file), engine)
        except ThreadError as error:
            if file == path:
                raise
            raise ThreadError(f"{error} If that file is not a page of the thread, move it out.") from None
        engine = engine or page.engine
        yield SavedFile(file, sha256(data).hexdigest(), modified, page)


def _is_page(path: Path) -> bool:
    return path.suffix.lower() in SUFFIXES and not path.name.startswith(".") and path.is_file()


def _when_saved(
    files: list[SavedFile], known: Save | None, now: datetime
) -> tuple[datetime, datetime | None]:
    """Return when these identical files were saved: the best guess, and a time to rely on, if any.

    Copying, unpacking and checking out all give a file a new date. So bytes that have been seen before keep
    their date, unless the very file that held them at the last reading has been written again.
    """
    dates = [file.modified for file in files]
    if known:
        dates = [f.modified for f in files if f.modified > known.files.get(str(f.path.resolve()), f.modified)]
        if not dates:
            return known.at, known.read_at
    seconds = (max(dates) if known else min(dates)) / 1e9
    if seconds > (now + _DRIFT).timestamp():  # a clock is wrong, so the date says nothing
        return now, known.read_at if known else None
    date = min(datetime.fromtimestamp(max(seconds, 0), UTC), now)
    return date, date


def _without_its_file(save: Save, current_posts: dict[str, Post]) -> Save:
    """Return a kept save whose file has been saved over or removed.

    Its posts take their times from the present files where they can, as the game's zone may have been set
    since the save was read.
    """
    posts = [
        replace(post, time=current.time, local_time=current.local_time, between=current.between)
        if (current := current_posts.get(post.id))
        else post
        for post in save.posts
    ]
    return replace(save, posts=posts, files={})
