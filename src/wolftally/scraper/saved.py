"""A thread from pages saved in a browser: in any order, overlapping, some of them more than once."""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from itertools import pairwise
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from .. import limits
from ..data.posts import Post, Thread
from ..errors import ThreadError
from ..parsers.dates.times import Clock, possible_orders
from ..parsers.pages.entries import Page
from ..parsers.pages.threads import posts_by_page
from ..parsers.revisions import revise
from .access import Access
from .files import SUFFIXES, read_file

_NEVER = datetime.min.replace(tzinfo=UTC)
_SAME_BATCH = timedelta(seconds=2)  # files this close in date were copied or unpacked together
_SAVE_ALL = "Save every page of the thread into one folder, and give that folder as the thread."


class _Save(Struct):
    path: Path
    page: Page
    posts: list[Post]
    seen: datetime | None  # when the forum served it, where the page says


def read_saved(path: Path, access: Access, whole: bool) -> Thread:
    files = _read_files(path)
    pages = [page for _, page in files]
    orders = possible_orders(pages, access.date_order, access.zone)
    saves = [
        _Save(file, page, posts, Clock(page, orders, access.zone).known_now)
        for (file, page), posts in zip(files, posts_by_page(pages, access.zone, orders), strict=True)
    ]
    oldest_first = _oldest_first(saves)
    if whole or path.is_dir():
        _refuse_gaps(path, saves, oldest_first)
    posts = saves[0].posts if len(saves) == 1 and not whole else _merge(oldest_first)
    url = next((page.address.thread for page in pages if page.address), None)
    ends = [save.seen for save in saves if save.seen and save.page.number == pages[-1].number]
    return Thread(posts, pages[0].title, url, pages[0].engine.name, max(ends, default=None))


def _read_files(path: Path) -> list[tuple[Path, Page]]:
    paths = sorted(filter(_is_page, path.iterdir())) if path.is_dir() else [path]
    if not paths:
        raise ThreadError(f"There are no saved pages in {path}. {_SAVE_ALL}")
    if len(paths) > limits.PAGES:
        raise ThreadError(f"{path} holds {len(paths):,} pages, and the limit is {limits.PAGES:,}.")
    files: list[tuple[Path, Page]] = []
    for file in paths:
        try:
            files.append((file, read_file(file, files[0][1].engine if files else None)))
        except ThreadError as error:
            if file == path:
                raise
            raise ThreadError(f"{error} If that file is not a page of the thread, move it out.") from None
    known = next((file for file in files if file[1].key), files[0])
    for file, page in files:
        if page.engine is not known[1].engine or page.key not in ("", known[1].key):
            raise ThreadError(
                f"{known[0]} and {file} are from different threads. Keep one thread in a folder."
            )
    return sorted(files, key=lambda file: (file[1].number, file[1].entries[0].number or 0))


def _is_page(path: Path) -> bool:
    return path.suffix.lower() in SUFFIXES and not path.name.startswith(".") and path.is_file()


def _oldest_first(saves: list[_Save]) -> list[_Save]:
    """By the forum's clock if every page shows it, else by the files' dates and what the pages hold."""
    if all(save.seen for save in saves):
        return sorted(saves, key=lambda save: (save.seen, _progress(save)))
    by_date = sorted(saves, key=lambda save: save.page.file_date or _NEVER)
    batches = [[by_date[0]]]
    for before, save in pairwise(by_date):
        if (save.page.file_date or _NEVER) - (before.page.file_date or _NEVER) > _SAME_BATCH:
            batches.append([])
        batches[-1].append(save)
    return [save for batch in batches for save in sorted(batch, key=_progress)]


def _progress(save: _Save) -> tuple[int, int, int, int]:
    """How far the thread had come when the page was saved."""
    newest = max(int(post.id) for post in save.posts)
    return save.page.last, newest, sum(post.edited for post in save.posts), save.path.stat().st_mtime_ns


def _refuse_gaps(path: Path, saves: list[_Save], oldest_first: list[_Save]) -> None:
    held = {post.id for save in saves for post in save.posts}
    if lacking := {post for save in saves for post in save.page.listed} - held:
        raise ThreadError(
            f"{path} lacks {len(lacking):,} of the topic's posts. Give the topic's URL instead."
        )
    last = max(save.page.last for save in saves)
    if last > limits.PAGES:
        raise ThreadError(f"The thread in {path} has {last:,} pages, and the limit is {limits.PAGES:,}.")
    numbers = {save.page.number for save in saves}
    if missing := [number for number in range(1, last + 1) if number not in numbers]:
        pages = "page" if len(missing) == 1 else "pages"
        raise ThreadError(f"{path} lacks {pages} {', '.join(_ranges(missing))} of {last}. {_SAVE_ALL}")
    newest = {save.page.number: save for save in oldest_first}
    reached = 0
    for save in saves:
        # A thread of questions and answers repeats its opening post on every page.
        shown = sorted(post.number for post in save.posts if post.number > 1 or save.page.number == 1) or [1]
        before = newest.get(save.page.number - 1)
        hidden = save.page.engine.hides_numbers
        if shown[0] > reached + 1 and not (hidden and (before.page.more if before else reached)):
            raise ThreadError(
                f"Posts {reached + 1} to {shown[0] - 1} are on none of the pages in {path}. "
                f"Save page {max(save.page.number - 1, 1)} again: it may have grown since it was saved."
            )
        if not hidden and shown[-1] - shown[0] >= 2 * len(shown) + 2:
            raise ThreadError(
                f"{save.path} shows only some of posts {shown[0]} to {shown[-1]}. Save the thread's ordinary "
                "pages, without a filter or reader mode."
            )
        reached = max(reached, shown[-1])


def _ranges(numbers: list[int]) -> Iterator[str]:
    held = set(numbers)
    firsts = (number for number in numbers if number - 1 not in held)
    lasts = (number for number in numbers if number + 1 not in held)
    for first, last in zip(firsts, lasts, strict=True):
        yield str(first) if first == last else f"{first}-{last}"


def _merge(oldest_first: list[_Save]) -> list[Post]:
    kept: dict[str, tuple[Post, _Save]] = {}
    by_number: dict[int, list[_Save]] = {}
    for save in oldest_first:
        for older in (s for n in (0, 1) for s in by_number.get(save.page.number + n, ())):
            for gone in _gone(older, save):
                kept[gone] = replace(kept[gone][0], deleted=True), kept[gone][1]
        for post in save.posts:
            if post.id not in kept:
                kept[post.id] = post, save
            elif _edits(kept[post.id][0]) > _edits(post) and not save.seen:
                # An edit note outweighs the dates of the files.
                kept[post.id] = revise(post, kept[post.id][0]), kept[post.id][1]
            else:
                older_post, older = kept[post.id]
                kept[post.id] = revise(older_post, post, older.seen or older.page.file_date), save
        by_number.setdefault(save.page.number, []).append(save)
    posts = [post for post, _ in kept.values()]
    in_order = all(int(a.id) < int(b.id) for save in oldest_first for a, b in pairwise(save.posts))
    if in_order and any(post.deleted for post in posts):
        return _renumber(sorted(posts, key=lambda post: int(post.id)))
    return _renumber(sorted(posts, key=lambda post: (post.number, int(post.id))))


def _edits(post: Post) -> tuple[bool, datetime]:
    return post.edited, post.edited_at or _NEVER


def _gone(older: _Save, newer: _Save) -> list[str]:
    """The posts of the older save that the newer one would show if they still stood."""
    ids = {post.id for post in newer.posts}
    shared = [index for index, post in enumerate(older.posts) if post.id in ids]
    if not shared or newer.page.listed:
        return []
    # Those before the first shared post may have slipped onto the page before.
    start = 0 if older.page.number == newer.page.number == 1 else shared[0]
    goes_on = newer.posts[-1].id != older.posts[shared[-1]].id or not newer.page.more
    end = len(older.posts) if goes_on else shared[-1]
    return [post.id for post in older.posts[start:end] if post.id not in ids]


def _renumber(posts: list[Post]) -> list[Post]:
    """Make the numbers rise, as pages saved before and after a deletion disagree on them."""
    numbered: list[Post] = []
    live = -1
    for post in posts:
        if not post.deleted:
            number = live = max(post.number, live + 1)
        elif numbered:
            number = max(min(max(post.number, live), live + 1), numbered[-1].number)
        else:
            number = 1
        numbered.append(replace(post, number=number))
    return numbered
