"""Which pages a GM should save again, and adding a page to a game's folder."""

import os
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from hashlib import sha256
from pathlib import Path

from ...counters.replay import Replay
from ...data.game import Game
from ...data.posts import PageToSave, SavedPage, Thread
from ...data.results.tally import Tally
from ...data.storage.files import write_whole
from ...data.thread_identity import same_thread
from ...errors import ThreadError
from ...scraper.source import file_errors, is_json_lines, is_url
from .paths import beside

__all__ = ["PageToSave", "add_page", "advice_before_closing", "page_number", "pages_to_save", "saving_advice"]

_GAP = "A post may be missing from it, or between it and its neighbour."
_DEADLINE = "It was last saved before the deadline, so votes may be missing."
_CLOSE = "It was last saved before the day closed, so an edit or a deletion may be missing."
_TIME_TO_SAVE_A_DAY = timedelta(minutes=15)  # enough for all the pages of a long day
_RENUMBERED = "A post has been deleted on this page or near it, so the later post numbers here are too high."


def pages_to_save(replay: Replay, tally: Tally) -> list[PageToSave]:
    """Return the pages whose saving again could change this day's count, in order.

    The list is empty unless the thread is read from saved pages.
    """
    thread, stale = replay.thread, dict(_stale_pages(replay, tally))
    urls = {page.number: page.url for page in thread.pages}
    gaps = (gap for gap in thread.gaps if tally.opens < gap.before and gap.after <= tally.through_post)
    reasons = {page: _RENUMBERED} if (page := _page_to_find_a_deletion(thread, tally)) else {}
    reasons |= stale | {number: _GAP for gap in gaps for number in gap.pages}
    if why := _about_a_shorter_save(replay, tally):
        reasons[thread.pages[-1].number] = why
    return [PageToSave(number, urls.get(number), why) for number, why in sorted(reasons.items())]


def saving_advice(replay: Replay, tally: Tally) -> list[str]:
    """Return warnings for the GM about pages that were saved too early.

    A gap between pages is left out, because it is reported as a doubt with advice of its own.
    """
    stale = dict(_stale_pages(replay, tally))
    page = _page_to_find_a_deletion(replay.thread, tally)
    advice = (
        _about_stale_pages(tally.day, stale) if stale else "",
        _about_a_shorter_save(replay, tally),
        f"Reload and save page {page} again. {_RENUMBERED}" if page else "",
    )
    return list(filter(None, advice))


def advice_before_closing(replay: Replay, tally: Tally) -> list[str]:
    """Return a warning about an open day's earlier pages, for a GM whose next post would close that day."""
    from ...scraper.saved.lacking import named_pages

    thread = replay.thread
    since = thread.read_at - _TIME_TO_SAVE_A_DAY if thread.read_at else None
    old = [
        page.number for page in thread.pages[:-1] if page.last >= tally.opens and _may_predate(page, since)
    ]
    advice = (
        "Before you post this, reload and save {} again: an edit or a deletion there could change the result."
    )
    return [advice.format(named_pages(old))] if old else []


def _about_stale_pages(day: int, stale: dict[int, str]) -> str:
    from ...scraper.saved.lacking import named_pages

    pages, were = named_pages(stale), "was" if len(stale) == 1 else "were"
    if _DEADLINE in stale.values():
        return (
            f"Day {day}'s deadline has passed, but the thread was last saved before it. "
            f"Reload and save {pages} again, and any new ones."
        )
    them = "it" if len(stale) == 1 else "them"
    return (
        f"{pages.capitalize()} {were} last saved before day {day} closed, so a later edit or deletion "
        f"would not show. Reload and save {them} again."
    )


def _about_a_shorter_save(replay: Replay, tally: Tally) -> str:
    """Return advice for the latest day, if a save is not believed because it lacks the thread's last post."""
    thread = replay.thread
    if not (thread.has_a_shorter_save and thread.read_at and tally.day == max(replay.days, default=None)):
        return ""
    return (
        f"A later save lacks post {thread.posts[-1].number}. If that post was deleted, post anything in the "
        "thread, and save the last page again. If not, reload the page before you save it."
    )


def _page_to_find_a_deletion(thread: Thread, tally: Tally) -> int | None:
    """Return the middle one of the pages that may have lost a post, as a new save of it rules out half."""
    pages = [page for page in thread.pages if page.number in thread.unseen_deletion]
    return pages[len(pages) // 2].number if pages and pages[0].first <= tally.through_post else None


def _stale_pages(replay: Replay, tally: Tally) -> Iterator[tuple[int, str]]:
    """Yield the number of each page that was saved too early for this day's count, with the reason."""
    thread = replay.thread
    if not thread.pages or tally.day not in replay.days:
        return
    day, hammer = replay.days[tally.day], tally.hammer_post
    pages = [page for page in thread.pages if page.last >= tally.opens]
    if hammer is None and not day.closed:
        # A count as of a given post or time has no `read_at`, and so gets no warning about the deadline.
        if thread.read_at and day.deadline and day.deadline <= datetime.now(UTC):
            yield from ((page.number, _CLOSE) for page in pages[:-1] if _may_predate(page, day.deadline))
            yield thread.pages[-1].number, _DEADLINE
        return
    last = day.posts[-1] if hammer is None else day.post_at(hammer)
    closes_at_a_post = hammer is not None or replay.game.facts(tally.day).closes
    closed_at = last.time if closes_at_a_post else day.closed_at
    # A page that shows the hammer, or a post from after the close, must have been saved after the close.
    first_after_close = last.number + 1 if hammer is None else last.number
    pages = [page for page in pages if page.last < first_after_close]
    closing_page = max((page.number for page in thread.pages if page.first <= last.number), default=1)
    for page in pages:
        if page is not thread.pages[-1] and (page.pages < closing_page or _may_predate(page, closed_at)):
            yield page.number, _CLOSE


def _may_predate(page: SavedPage, moment: datetime | None) -> bool:
    return bool(moment and (page.read_at is None or page.read_at < moment))


def page_number(game: Game, data: bytes, name: str) -> int:
    """Return which page of the game's thread a saved file is.

    If the file is no page of that thread, raise a `ThreadError` that says why and calls the file `name`.
    """
    from ...parsers.pages.identities import page_identity
    from ...scraper.saved.files import read_saved_page
    from ...scraper.saved.folder import read_files

    folder, page = _folder(game), read_saved_page(data, name)
    with file_errors(folder):
        for file in read_files(folder) if folder.exists() else ():
            if same_thread(page_identity(file.page), page_identity(page)) is False:
                raise ThreadError(f'{name} is a page of another thread than "{file.page.title or folder}".')
            if file.page.key:
                break
    return page.number


def add_page(game: Game, data: bytes, name: str, saved_at: datetime) -> Path:
    """Put a saved file in the game's folder, if it is a page of the thread. No other save is replaced.

    The copy is dated `saved_at`, the date of the original file, as that can decide whether a day has closed.
    """
    from ...scraper.saved.files import suffix_for

    number, folder = page_number(game, data, name), _folder(game)
    path = folder / f"page-{number}-{sha256(data).hexdigest()[:12]}{suffix_for(data)}"
    folder.mkdir(parents=True, exist_ok=True)
    if not path.exists() or path.stat().st_mtime < saved_at.timestamp():
        # The file is dated before it gets its real name, as a poll may read the folder at any moment.
        draft = path.with_name(f".{path.name}")
        write_whole(draft, data)
        os.utime(draft, (saved_at.timestamp(), saved_at.timestamp()))
        draft.replace(path)
    return path


def _folder(game: Game) -> Path:
    folder = beside(game, game.thread)
    if is_url(game.thread) or is_json_lines(game.thread) or folder.is_file():
        raise ThreadError(
            f"The thread of {game.file} is not a folder of saved pages. Make it one, as thread."
        )
    return folder
