"""`count --today`: the latest day, from its own pages alone."""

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
    """None where the whole game is at hand for no more requests than that."""
    from ..store.stores import store_path

    game = load_game(Path(source)) if is_game_file(source) else None
    address = game.thread if game else source
    if is_archive(source) or is_json_lines(address) or options.offline:
        return None
    if game and is_url(address) and store_path(game).exists():
        return None
    head, thread = _read(address, game, options)
    if thread.posts[0].number <= 1 and game:
        return None if not is_url(address) else Facts(game, thread, thread.read_at)
    notes: tuple[str, ...] = ()
    if not game:
        from ..discovery.findings import assume_game

        earlier = [post for post in head if post.number < thread.posts[0].number]
        both = replace(thread, posts=[*earlier, *thread.posts])
        game, notes = assume_game(both, source, options.rules, options.timezone)
        if thread.posts[0].number > 1:
            game = replace(game, day={})  # in mid-thread, a day that nobody opens need not be the first
    if thread.posts[0].number > 1:
        thread, game = _from_the_opening(thread, game)
    return Facts(game, thread, datetime.now(UTC), notes)


def _read(address: str, game: Game | None, options: Options) -> tuple[list[Post], Thread]:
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


def _from_the_opening(thread: Thread, game: Game) -> tuple[Thread, Game]:
    """The game file's marks in earlier pages would all fall on the first post that was read."""
    first = thread.posts[0].number
    if not any(_opens_a_day(post, game.gm, game) for post in thread.posts):
        raise WolftallyError(
            f"No day opens in these pages, which start at post {first}. Save the pages before them too, "
            "back to the GM's post that opens the day."
        )
    game = locate(game, thread.posts)[0]
    past = {n: replace(f, opens=None) for n, f in game.day.items() if f.opens and f.opens.post < first}
    return thread, replace(game, day=game.day | past)


def with_what_is_unknown(replay: Replay, tally: Tally) -> Tally:
    """For a count that starts in mid-thread. A result that turns on what it can't know is not final."""
    if replay.thread.posts[0].number <= 1 or tally.day <= 1:
        return tally
    game, told = replay.game, replay.schedule.news[tally.day]
    filed = all(game.facts(day).lynched is not None for day in range(1, min(replay.days)))
    knows_living = filed or told.lists_everyone
    rules, closed = game.rules_on(tally.day), tally.status != "open"
    notes = ["Counted from this day's pages alone, so missed votes of earlier days are not known."]
    if not knows_living:
        notes.append(
            "No list of the living was found in them, so players who died earlier may be shown alive."
        )
    unsure = (not knows_living and tally.wagons) or (
        rules.autolynch_at and tally.not_voting and rules.autolynch_first
    )
    status = "needs-ruling" if closed and unsure else tally.status
    return replace(
        tally,
        status=status,
        missed={},
        events=(*tally.events, *notes),
        majority=tally.majority if knows_living else None,
    )
