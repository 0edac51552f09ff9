"""Brings the store up to date from a forum or from saved pages, and returns the game's facts from it."""

from collections.abc import Sequence
from contextlib import ExitStack, suppress
from datetime import UTC, datetime

from msgspec.structs import replace

from ...counters.replay import Replay
from ...data.facts import Facts
from ...data.game import Game
from ...data.live import Live
from ...data.posts import Post, Thread
from ...data.storage.posts import load_posts
from ...data.storage.store import GAME_ID, Pin, StoredThread
from ...errors import Notice, StoreError, ThreadError, WolftallyError
from ...parsers.copies.forum_changes import as_written
from ...reports.wording import time_and_age
from ...scraper.access import Access
from ...scraper.source import is_url
from .known_calls import known_calls
from .mirror import START, Mirror, grew_last, stored_thread
from .mirror_kinds import mirror_of
from .post_numbers import pin_mentions, with_pins, write_moved_ids
from .stores import StoreReadOnly, locked_store, store_in_memory, store_path

_SHORT_THREAD = 10  # a thread of up to this many pages is always read whole
_LOCK_SECONDS = 1_800


def read_live(game: Game, access: Access, *, offline: bool, day: int | None = None) -> Facts:
    """Bring the store up to date, and return the game's facts.

    This reads again the latest day, any day not read since it closed, and every day from `day` on.
    Day 0 means the whole thread.
    """
    if not is_url(game.thread):
        return _without_secrets(_sync_folder(game, access))
    if offline:
        return _without_secrets(_read_stored(game))
    with locked_store(game, _LOCK_SECONDS) as store, mirror_of(game, access, store) as mirror:
        mirror.read(first_post_to_read(mirror, day))
        return _without_secrets(facts_of(mirror))


def _sync_folder(game: Game, access: Access) -> Facts:
    """Add the folder's saved pages to the store, and return the facts from every save that it holds.

    The time left is by the real clock, but a day closes only by the time at which its pages were saved.
    """
    notes: tuple[str, ...] = ()
    with ExitStack() as stack:
        try:
            store = stack.enter_context(locked_store(game, _LOCK_SECONDS))
        except StoreReadOnly as error:
            store = stack.enter_context(store_in_memory(game))
            notes = (f"{error} Until then, saving over a page loses what it held.",)
        mirror = mirror_of(game, access, store)
        mirror.read(START)
        facts = facts_of(mirror)
    return replace(facts, now=datetime.now(UTC), notes=(*facts.notes, *notes))


def first_post_to_read(mirror: Mirror, day: int | None) -> int:
    copy = mirror.copy
    if not copy or not mirror.resumes or copy.last_page <= _SHORT_THREAD or day == 0:
        return START
    with suppress(WolftallyError):
        return reread_from(Replay(facts_of(mirror)), copy, day)
    copy = mirror.read(None)  # the game file may speak of days and subs that the store has yet to see
    with suppress(ThreadError):
        return reread_from(Replay(facts_of(mirror)), copy, day)
    return START  # a post that can't be read may have been mended since


def facts_of(mirror: Mirror) -> Facts:
    """Return the facts of the mirror's game, and write into its game file the ids of any renumbered posts."""
    game, store = mirror.game, mirror.store
    thread, pins = as_written(mirror.thread, grew_last(store)), store.rows(Pin)
    write_moved_ids(game, pins, thread.posts)
    return replace(_facts(game, thread, pins), known_calls=known_calls(game, thread.posts, store))


def under_another_file(facts: Facts, game: Game, pins: Sequence[Pin]) -> Facts:
    """Return the facts of the same posts under another version of the game file."""
    posts = facts.thread.posts
    calls = facts.known_calls if parsing_settings(game) == parsing_settings(facts.game) else {}
    return with_pins(replace(facts, game=game, known_calls=calls), pin_mentions(game, pins, posts, posts))


def parsing_settings(game: Game) -> tuple[object, ...]:
    """Return the names and words of the game file that affect how a post is parsed."""
    newcomers = [sub.newcomer for sub in game.subs]
    rule_sets = [game.rules, *(later.rules for later in game.later_rules.values())]
    words = {(rules.day_words, rules.night_words, rules.no_lynch_words) for rules in rule_sets}
    return game.gm, game.players, newcomers, game.aliases, game.accounts, game.rules.vote_forms, words


def reread_from(replay: Replay, copy: StoredThread, day: int | None) -> int:
    """Return the number of the post from which to read the thread again.

    That is the first post of the day that was under way at the last full read, or of `day` if it is earlier.
    """
    posts = replay.thread.posts
    checked = posts[_count_checked(posts, copy) - 1].number
    latest = replay.day_of(checked)
    if latest is None:
        return START
    if day is not None:
        latest = min(latest, day)
    openings = (each.posts[0].number for number, each in replay.days.items() if number <= latest)
    return max(openings, default=START)


def _facts(game: Game, thread: Thread, pins: Sequence[Pin]) -> Facts:
    return with_pins(Facts(game, thread, thread.read_at), pins)


def _without_secrets(facts: Facts) -> Facts:
    """Return the facts without [live]. Its webhooks and keys must not reach reports and archives."""
    return replace(facts, game=replace(facts.game, live=Live()))


def _count_checked(posts: Sequence[Post], copy: StoredThread) -> int:
    """Return how many posts there were at the last full read."""
    return next(count for count in range(len(posts), 0, -1) if posts[count - 1].id == copy.checked_through)


def _read_stored(game: Game) -> Facts:
    """Return the facts in the store, without asking the forum.

    If a day has closed since the last full read, the facts are those of that read.
    """
    from ...scraper.session import shown_url

    with store_in_memory(game) as store:
        copy, pins, posts = store.copy(), store.rows(Pin), load_posts(store.db, GAME_ID)
        if not copy or shown_url(game.thread) not in (copy.source, copy.url):
            raise StoreError(
                f"{store_path(game)} holds no posts of this thread yet. Run once without --offline."
            )
        thread = as_written(stored_thread(copy, posts), grew_last(store))
        posts, known = thread.posts, known_calls(game, thread.posts, store)
    facts = replace(_facts(game, thread, pin_mentions(game, pins, posts, posts)), known_calls=known)
    notes, read_at = [], copy.read_at
    if copy.checked_at != copy.read_at:
        thread = facts.thread
        checked = replace(thread, posts=thread.posts[: _count_checked(posts, copy)], read_at=copy.checked_at)
        before = replace(facts, thread=checked, now=copy.checked_at)
        if _closed_days(facts) - _closed_days(before):
            facts, read_at = before, copy.checked_at
            notes.append("A day has closed since, but can't be called final until its pages are read again.")
    # The desk shows the time of the last read in its own place, and so leaves this note out.
    when = f"Offline: this is the thread as it stood at {time_and_age(read_at, datetime.now(UTC))}."
    return replace(facts, notes=(Notice("", when), *notes, *facts.notes))


def posts_last_read(game: Game) -> list[Post]:
    """Return the store's posts, without looking at the forum or at saved pages. Empty if it has none."""
    with store_in_memory(game) as store:
        if not (copy := store.copy()):
            return []
        return as_written(stored_thread(copy, load_posts(store.db, GAME_ID)), grew_last(store)).posts


def _closed_days(facts: Facts) -> set[int]:
    return {tally.day for tally in Replay(facts).tallies() if tally.status != "open"}
