"""The `wolftally` command. Each subcommand imports what it needs, to keep start-up short."""

from __future__ import annotations

import io
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO, TypeVar

import click

from .errors import WolftallyError

if TYPE_CHECKING:
    from datetime import datetime

    from .replay import Replay
    from .reports.document import Document

Command = TypeVar("Command", bound=Callable[..., Any])
FAILED, LOOK = 1, 3
_FILE = click.Path(dir_okay=False, path_type=Path)
_TEXT_FORMATS = ("text", "bbcode", "markdown", "json")


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise
        except (WolftallyError, OSError) as error:
            _warn([f"Error: {error}"])
            sys.exit(FAILED)


def _warn(notes: Iterable[str]) -> None:
    from .reports.document import printable

    for note in notes:
        for line in note.split("\n"):
            click.echo(printable(line), err=True)


def _print(document: Document, fmt: str = "text") -> None:
    from .reports.document import render, show

    if fmt == "text" and sys.stdout.isatty():
        show(document)
    else:
        sys.stdout.write(render(document, fmt))


def _print_either(document: Callable[[], Document], data: Callable[[], Any], fmt: str) -> None:
    from .reports.document import as_json

    if fmt == "json":
        sys.stdout.write(as_json(data()))
    else:
        _print(document(), fmt)


def _replay(
    source: str, reading: dict[str, Any], day: int | None = 0, at: int | datetime | None = None
) -> Replay:
    from .replay import Replay
    from .sources import Options, as_of, read_facts

    facts = read_facts(source, Options(**reading), day if at is None else 0)
    facts = facts if at is None else as_of(facts, at)
    _warn(facts.notes)
    return Replay(facts)


def _post_or_time(ctx: click.Context, param: click.Parameter, typed: str | None) -> int | datetime | None:
    from .data.times import read_moment

    if typed is None:
        return None
    try:
        number = typed.strip().removeprefix("#").replace(",", "")
        return int(number) if number.isdecimal() else read_moment(typed)
    except ValueError as error:
        raise click.BadParameter(f"give a post number or a time. {error}.") from None


def _options(*options: Callable[[Command], Command]) -> Callable[[Command], Command]:
    def add(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return add


def _format(*formats: str) -> Callable[[Command], Command]:
    choice = click.Choice(formats, case_sensitive=False)
    return click.option("--format", "fmt", type=choice, default="text", help="How to write the result.")


def _fetching(command: Command) -> Command:
    return _options(
        click.option("--timezone", metavar="ZONE", help="The zone of the forum's times: Europe/Stockholm."),
        click.option(
            "--date-order",
            type=click.Choice(["DMY", "MDY", "YMD"], case_sensitive=False),
            help="How the forum writes dates, where the page doesn't settle it.",
        ),
        click.option(
            "--cookies", type=_FILE, help="A cookies.txt from your browser, for members-only forums."
        ),
        click.option(
            "--delay", type=click.FloatRange(0, 3600), metavar="SECONDS", help="Pause between requests."
        ),
    )(command)


def _rules(command: Command) -> Command:
    return click.option("--rules", metavar="NAME", help="The rule set, where there is no game file.")(command)


def _reading(command: Command) -> Command:
    return _options(
        _rules,
        click.option("--offline", is_flag=True, help="Use the stored posts, and don't ask the forum."),
        click.option("--game", metavar="NAME", help="Which game, where GAME is an archive."),
        _fetching,
    )(command)


def _gm(command: Command) -> Command:
    return click.option("--gm", is_flag=True, help="Show everything, secrets included.")(command)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="wolftally")
def main() -> None:
    """Count the votes in a forum game of Werewolf or Mafia.

    THREAD is a thread's URL, a saved page, a folder of saved pages or a JSON Lines file.
    GAME is a game file; a bare THREAD or an archive will do too.

    Exit status: 0 done, 1 failed, 2 wrong usage, 3 done and the GM must look.
    """
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # Windows would write files in its local code page
            stream.reconfigure(encoding="utf-8", errors="replace")


@main.command()
@click.argument("source", metavar="GAME|THREAD")
@click.option("--day", type=click.IntRange(0), metavar="N", help="The day to count. Default: the latest.")
@click.option("--at", metavar="POST|TIME", callback=_post_or_time, help="Count as if the thread ended there.")
@_gm
@_format(*_TEXT_FORMATS, "csv")
@_reading
def count(
    source: str, day: int | None, at: int | datetime | None, gm: bool, fmt: str, **reading: Any
) -> None:
    """Print a day's tally."""
    from .discovery.staleness import stale_notes
    from .reports.tally import render_tally, tally_document
    from .sources import is_game_file

    replay = _replay(source, reading, day, at)
    tally = replay.tally(day, gm=gm)
    if fmt == "text":
        _print(tally_document(tally, advice=True))
    else:
        sys.stdout.write(render_tally(tally, fmt))
    if is_game_file(source):
        _warn(stale_notes(replay, tally))
    if tally.status == "needs-ruling":
        if fmt != "text":
            _warn([f"Day {tally.day} needs a ruling. Count it with --gm and no --format to see the choices."])
        sys.exit(LOOK)


@main.command()
@click.argument("thread")
@_fetching
def posts(thread: str, **reading: Any) -> None:
    """Print a thread as JSON Lines."""
    from .reports.jsonl import write_posts
    from .scraper.source import read_thread
    from .sources import Options

    write_posts(read_thread(thread, Options(**reading).access(), whole=False).posts, sys.stdout.buffer)


@main.command()
@click.argument("source", metavar="GAME")
@click.option("--day", type=click.IntRange(0), metavar="N", help="Only this day. Default: the latest.")
@click.option("--player", metavar="NAME", help="The votes by and on this player, on every day.")
@click.option("--post", type=int, metavar="N", help="What became of this post.")
@_gm
@_format(*_TEXT_FORMATS)
@_reading
def explain(
    source: str, day: int | None, player: str | None, post: int | None, gm: bool, fmt: str, **reading: Any
) -> None:
    """Show every vote attempt, its fate and the sums."""
    from .explaining import select
    from .reports.explain import explanation, explanation_data

    tallies = select(_replay(source, reading), day, player, post, gm)
    _print_either(lambda: explanation(tallies), lambda: explanation_data(tallies), fmt)


@main.command()
@click.argument("name", required=False)
def rules(name: str | None) -> None:
    """List the rule sets, or show one's settings."""
    from .data.ruleset import built_in, load_rules
    from .data.tables import Key
    from .reports.rules import rule_set_list, rule_set_settings

    loaded = [load_rules(each, {}, Path(), Key("")) for each in ([name] if name else built_in())]
    _print(rule_set_settings(loaded[0]) if name else rule_set_list(loaded))


@main.command()
@click.argument("source", metavar="GAME")
@click.option(
    "--night", "number", type=click.IntRange(0), metavar="N", required=True, help="It follows day N."
)
@click.option("--announcement", is_flag=True, help="Only the public announcement, ready to post.")
@_format(*_TEXT_FORMATS)
@_reading
def night(source: str, number: int, announcement: bool, fmt: str, **reading: Any) -> None:
    """Resolve a night's orders, for the GM's eyes."""
    from .reports.night import night_data, night_document

    replay = _replay(source, reading, number)
    result, day = replay.night(number)
    if announcement:
        _print_either(lambda: [[line] for line in result.announcement], lambda: result.announcement, fmt)
    else:
        _print_either(lambda: night_document(result), lambda: night_data(result), fmt)
    if day and not replay.days[number].closed and day.hammer_post is None:
        _warn([f"Day {number} is still open. This is the night if it closes as of post {day.through_post}."])
    if day and day.rests_on:
        _warn([f"This night rests on day {earlier}, which still needs a ruling." for earlier in day.rests_on])
    if day and day.status == "needs-ruling":
        _warn([f"Day {number} needs a ruling, so this night is provisional. See count --day {number} --gm."])
        sys.exit(LOOK)


@main.command()
@click.argument("thread")
@click.option("-o", "--output", type=_FILE, default="game.toml", show_default=True, help="The file to write.")
@_rules
@_fetching
def init(thread: str, output: Path, **reading: Any) -> None:
    """Draft a game file from a thread. Never overwrites."""
    from .drafting import write_game_file
    from .sources import Options

    _print(write_game_file(thread, output, Options(**reading)))


@main.command()
@click.argument("source", metavar="GAME")
@click.option("--post", type=int, metavar="N", help="Check this post alone; it may be a player's.")
@click.option(
    "--draft", type=click.File("rb"), metavar="FILE", help="Check an unposted tally; - reads stdin."
)
@click.option("--day", type=click.IntRange(0), metavar="N", help="Only this day, or the day of the draft.")
@_format(*_TEXT_FORMATS)
@_reading
def check(
    source: str, post: int | None, draft: BinaryIO | None, day: int | None, fmt: str, **reading: Any
) -> None:
    """Compare the tallies posted in the thread with a recount."""
    from .checking.compare import check_draft, check_thread
    from .reports.check import check_data, check_document

    if draft and post is not None:
        raise click.UsageError("Give --post or --draft, not both.")
    replay = _replay(source, reading)
    result = check_draft(replay, draft, day) if draft else check_thread(replay, post, day)
    _print_either(lambda: check_document(result), lambda: check_data(result), fmt)
    if not result.agrees:
        sys.exit(LOOK)


def _polling(command: Command) -> Command:
    return _options(
        click.argument("games", metavar="GAME...", nargs=-1, required=True, type=click.Path(path_type=Path)),
        click.option("--dry-run", is_flag=True, help="Show what would be sent or posted, and send nothing."),
        _gm,
        _fetching,
    )(command)


def _poll(games: Iterable[Path], gm: bool, dry_run: bool, reading: dict[str, Any]) -> int:
    from .live.poll import poll_games
    from .sources import Options

    failed = look = False
    for polled in poll_games(games, Options(**reading), gm=gm, dry_run=dry_run):
        if polled.news:
            _print(polled.news)
            sys.stdout.flush()
        _warn(f"Error: {error}" for error in polled.errors)
        failed, look = failed or bool(polled.errors), look or polled.needs_ruling
    return FAILED if failed else LOOK if look else 0


@main.command()
@_polling
def poll(games: tuple[Path, ...], gm: bool, dry_run: bool, **reading: Any) -> None:
    """Fetch, store and report what changed. For cron."""
    sys.exit(_poll(games, gm, dry_run, reading))


@main.command()
@click.option("--every", type=click.FloatRange(0.5, 1440), default=5, metavar="MINUTES", help="Default: 5.")
@_polling
def watch(games: tuple[Path, ...], every: float, gm: bool, dry_run: bool, **reading: Any) -> None:
    """Poll again and again, until Ctrl+C."""
    from contextlib import suppress
    from time import sleep

    _warn([f"Polling every {every:g} minutes. Press Ctrl+C to stop."])
    with suppress(KeyboardInterrupt):
        while True:
            _poll(games, gm, dry_run, reading)
            sleep(every * 60)


def _database(command: Command) -> Command:
    return click.option("--db", type=_FILE, required=True, help="The archive: an SQLite file.")(command)


@main.command()
@click.argument("sources", metavar="GAME|THREAD...", nargs=-1, required=True)
@_database
@click.option("--secrets", is_flag=True, help="Store roles, orders and the seed of an unfinished game too.")
@_reading
def archive(sources: tuple[str, ...], db: Path, secrets: bool, **reading: Any) -> None:
    """Put whole games into one SQLite file."""
    from .archiving import archive_games
    from .sources import Options

    failed = False
    for archived in archive_games(sources, db, Options(**reading), secrets=secrets):
        _print(archived.summary)
        _warn([*archived.notes, *(f"Error: {error}" for error in archived.errors)])
        failed = failed or bool(archived.errors)
    sys.exit(FAILED if failed else 0)


@main.command()
@click.argument("source", metavar="GAME")
@click.option("-o", "--output", type=_FILE, required=True, metavar="FILE.html", help="The page to write.")
@_gm
@_reading
def report(source: str, output: Path, gm: bool, **reading: Any) -> None:
    """Write the game as one self-contained HTML page."""
    from .reports.page import render_page

    if output.suffix.lower() not in (".html", ".htm"):
        raise click.BadParameter("the name should end in .html.", param_hint="-o")
    replay = _replay(source, reading)
    output.write_text(render_page(replay.facts, replay.roster, replay.tallies(gm=gm)), "utf-8")


@main.command()
@click.argument("words", nargs=-1, required=True)
@_database
@click.option("--game", metavar="NAME", help="Only in this game.")
@click.option("--player", metavar="NAME", help="Only in this player's posts.")
@click.option(
    "--limit", type=click.IntRange(1, 100_000), default=20, show_default=True, help="Most posts shown."
)
@_format(*_TEXT_FORMATS)
def search(
    words: tuple[str, ...], db: Path, game: str | None, player: str | None, limit: int, fmt: str
) -> None:
    """Find posts in an archive."""
    from .data.archive.queries import search_posts
    from .reports.records import search_document

    found = search_posts(db, words, game, player, limit)
    _print_either(lambda: search_document(found), lambda: found, fmt)


@main.command()
@_database
@click.option("--game", metavar="NAME", help="One game, day by day.")
@click.option("--player", metavar="NAME", help="One player's record.")
@_format(*_TEXT_FORMATS)
def stats(db: Path, game: str | None, player: str | None, fmt: str) -> None:
    """Show an archive's games and records."""
    from .data.archive.queries import read_stats
    from .reports.records import stats_document

    found = read_stats(db, game, player)
    _print_either(lambda: stats_document(found), lambda: found, fmt)
