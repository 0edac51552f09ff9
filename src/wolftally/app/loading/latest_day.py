"""Reads the latest day from that day's pages alone, for `count --today`."""

from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from msgspec.structs import replace

from ...counters.replay import Replay
from ...data.facts import Facts
from ...data.game import Game
from ...data.gamefile.mentions import locate
from ...data.names import name_key
from ...data.posts import Post, Thread
from ...data.results.tally import Tally
from ...errors import ThreadError, WolftallyError
from ...parsers.copies.forum_changes import as_written
from ...parsers.statements.phases import read_announcement
from ...scraper.source import is_json_lines, is_url
from ..options import Options
from .game_files import load_game
from .paths import beside, is_archive, is_game_file


def read_latest_day(source: str, options: Options) -> Facts | None:
    """Return the facts in the latest day's pages, or None if the whole game costs no more requests."""
    from ..store.stores import store_path

    game = load_game(Path(source)) if is_game_file(source) else None
    address = game.thread if game else source
    if is_archive(source) or is_json_lines(address) or options.offline:
        return None
    if game and is_url(address) and store_path(game).exists():
        return None
    head, thread = _read_last_pages(address, game, options)
    starts_mid_thread = thread.posts[0].number > 1
    if game and not starts_mid_thread:
        return Facts(game, thread, thread.read_at) if is_url(address) else None
    notes: tuple[str, ...] = ()
    if not game:
        from ..discovery.findings import assume_game

        earlier = [post for post in head if post.number < thread.posts[0].number]
        all_read = replace(thread, posts=[*earlier, *thread.posts])
        game, notes = assume_game(all_read, source, options.rules, options.timezone)
        if starts_mid_thread:
            game = replace(game, day={})  # in mid-thread, a day that nobody opens need not be the first
    if starts_mid_thread:
        game = _without_earlier_openings(game, thread)
    return Facts(game, thread, datetime.now(UTC), notes)


def _read_last_pages(address: str, game: Game | None, options: Options) -> tuple[list[Post], Thread]:
    """Return the posts at the head of the thread, and a thread of its last pages.

    A forum is read backwards until a page opens a day.
    """
    access = options.access(game)
    if is_url(address):
        from ...scraper.paging import Forum
        from ...scraper.walk import read_from_end

        def is_enough(head: list[Post], posts: list[Post]) -> bool:
            return any(_opens_a_day(post, game.gm if game else (head[0].author,), game) for post in posts)

        with Forum(address, access) as forum:
            head, thread = read_from_end(forum, is_enough)
    else:
        from ...scraper.saved.thread import read_last_saved

        head, thread = read_last_saved(beside(game, address) if game else Path(address), access)
    return head, as_written(thread)


def _opens_a_day(post: Post, gms: tuple[str, ...], game: Game | None) -> bool:
    if game and any(facts.opens and facts.opens.names(post) for facts in game.day.values()):
        return True
    if name_key(post.author) not in map(name_key, gms):
        return False
    with suppress(ThreadError):
        phase = read_announcement(post.html)
        return bool(phase and phase.kind == "day" and phase.sure and phase.number is not None)
    return False


def _without_earlier_openings(game: Game, thread: Thread) -> Game:
    """Return the game without the `opens` keys that point before the pages read. Raise if no day opens here.

    Otherwise all those earlier days would open at the first post that was read.
    """
    first = thread.posts[0].number
    if not any(_opens_a_day(post, game.gm, game) for post in thread.posts):
        raise WolftallyError(
            f"No day opens in these pages, which start at post {first}. Save the pages before them too, "
            "back to the GM's post that opens the day."
        )
    game = locate(game, thread.posts)[0]
    earlier_days = {
        day: replace(facts, opens=None)
        for day, facts in game.day.items()
        if facts.opens and facts.opens.post < first
    }
    return replace(game, day=game.day | earlier_days)


def with_what_is_unknown(replay: Replay, tally: Tally) -> Tally:
    """Return the tally with notes on what a count that starts in mid-thread can't know.

    A result that depends on those unknowns needs a ruling.
    """
    if replay.thread.posts[0].number <= 1 or tally.day <= 1:
        return tally
    game, news = replay.game, replay.schedule.news[tally.day]
    earlier_lynches_filed = all(game.facts(day).lynched is not None for day in range(1, min(replay.days)))
    knows_living = earlier_lynches_filed or news.lists_everyone
    rules, closed = game.rules_on(tally.day), tally.status != "open"
    notes = ["Counted from this day's pages alone, so missed votes of earlier days are not known."]
    if not knows_living:
        notes.append(
            "No list of the living was found in them, so players who died earlier may be shown alive."
        )
    depends_on_living = not knows_living and tally.wagons
    depends_on_missed_votes = rules.autolynch_at and tally.not_voting and rules.autolynch_first
    status = "needs-ruling" if closed and (depends_on_living or depends_on_missed_votes) else tally.status
    return replace(
        tally,
        status=status,
        missed={},
        events=(*tally.events, *notes),
        majority=tally.majority if knows_living else None,
    )
