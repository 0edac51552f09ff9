"""The `wolftally` command. Each subcommand imports what it needs, to keep start-up short."""

from __future__ import annotations

import atexit
import gc
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

import click

from . import cli_options as takes
from .errors import ChangesHistory, WolftallyError
from .reports.terminal import complain, prepare_streams, show, show_either, warn, write

if TYPE_CHECKING:
    from datetime import datetime

    from .app.autopilot.by_hand import Delivery
    from .app.game import OpenGame
    from .data.edits import Edit

FAILED, NEEDS_GM = 1, 3  # exit statuses


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)  # in the order of this file, which is the order of a game

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise
        except (WolftallyError, OSError) as error:
            complain([error])
            sys.exit(FAILED)


def _open(source: str, reading: dict[str, Any]) -> OpenGame:
    from .app.game import OpenGame
    from .app.options import Options

    return OpenGame(source, Options(**reading))


def _check_ending(output: Path, *endings: str) -> None:
    if output.suffix.lower() not in endings:
        raise click.BadParameter(f"the name should end in {' or '.join(endings)}.", param_hint="-o")


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="wolftally")
def main() -> None:
    """Count the votes in a forum game of Werewolf or Mafia.

    \b
      wolftally desk             run a whole game from your browser
      wolftally count "THREAD"   a first tally, with no set-up
      wolftally init "THREAD"    drafts game.toml, for you to check
      wolftally count game.toml  the official tally
      wolftally count --help     more on any command

    THREAD is a thread's URL, a saved page, a folder of saved pages or a JSON Lines file.
    GAME is a game file; a bare THREAD or an archive will do too.

    Exit status: 0 success, 1 error, 2 mistyped command, 3 the result needs the GM.
    """
    prepare_streams()
    gc.set_threshold(100_000)  # a count makes many objects, and hardly any cycles
    atexit.register(gc.freeze)  # the system frees a thread's memory faster than Python does


@main.command()
@click.argument("game", type=takes.PATH, required=False)
@click.option(
    "--port", type=takes.between(0, 65_535, takes.whole_number), metavar="N", help="0 is any free one."
)
@click.option("--no-browser", is_flag=True, help="Only print the address.")
@click.option(
    "--watch",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    metavar="FOLDER",
    help="Where your browser saves pages. Default: Downloads.",
)
@takes.delay
def desk(game: str | None, port: int | None, no_browser: bool, watch: Path | None, **reading: Any) -> None:
    """Run a whole game from your browser.

    GAME is a game file. Without one, the desk lists your games and starts new ones. It can be reached
    from this computer alone, at the address that is printed.

    \b
      wolftally desk
      wolftally desk game.toml
    """
    from .app.options import Options
    from .desk.server import serve

    def announce(address: str) -> None:
        write(f"The desk is at {address}\n")
        warn(["Leave this window open. Ctrl+C closes the desk."])

    serve(game, Options(**reading), port=port, browser=not no_browser, watch=watch, announce=announce)


@main.command()
@click.argument("source", type=takes.PATH, metavar="GAME|THREAD")
@takes.number("--day", "The day to count. Default: the latest.")
@click.option(
    "--at", metavar="POST|TIME", type=takes.post_or_time, help="Count as if the thread ended there."
)
@click.option("--today", is_flag=True, help="Read only the latest day's pages, which is quicker.")
@takes.gm_view
@takes.formats("csv")
@click.option("-o", "--output", type=takes.FILE, help="Write a file, such as tally.txt or tally.csv.")
@takes.reading
def count(
    source: str,
    day: int | None,
    at: int | datetime | None,
    today: bool,
    gm: bool,
    fmt: str,
    output: Path | None,
    **reading: Any,
) -> None:
    """Print a day's tally.

    GAME is a game file or an archive. THREAD is a URL or saved pages, and needs no set-up.
    If the day needs a ruling, --gm shows the choices.

    \b
      wolftally count game.toml --day 2 --format bbcode
      wolftally count game.toml --at "2026-03-29 21:00 GMT"
    """
    from .reports.tally import notes_for_the_gm, tally_document
    from .reports.tally_formats import FILE_FORMATS, render_tally, tally_file

    if output:
        _check_ending(output, *FILE_FORMATS)
    if today and (day, at) != (None, None):
        raise click.UsageError("--today goes with neither --day nor --at.")
    game = _open(source, reading)
    tally = game.count_today(gm=gm) if today else game.count(day, at=at, gm=gm)
    warn(tally.warnings)
    if output:
        data = tally_file(tally, FILE_FORMATS[output.suffix.lower()] if fmt == "text" else fmt)
        game.save(output, data, private=gm)
        warn([f"Wrote {output}."])
    elif fmt == "text" and not tally.layout:
        show(tally_document(tally, advice=True))
    else:
        write(render_tally(tally, fmt))
    if not gm and (fmt in ("bbcode", "markdown") or tally.layout):
        warn(
            f"Left out of this count, on your post #{flag.post}: {flag.message}"
            for flag in notes_for_the_gm(tally)
        )
    if gm and (fmt in ("csv", "json") or output):
        warn(["This is the GM's view, and holds secrets. Don't post it."])
    if tally.status == "needs-ruling":
        if fmt != "text" or output or tally.layout:
            warn([f"Day {tally.day} needs a ruling. Count it with --gm and no --format to see the choices."])
        sys.exit(NEEDS_GM)


@main.command()
@click.argument("thread", type=takes.PATH)
@click.option(
    "-o", "--output", type=takes.FILE, default="game.toml", show_default=True, help="The file to write."
)
@takes.rule_set
@takes.fetching
def init(thread: str, output: Path, **reading: Any) -> None:
    """Draft a game file from a thread.

    THREAD is the URL of any of its pages, or a folder of saved pages. Open the draft in a text
    editor, and go through each line marked CHECK. No file is ever overwritten.

    \b
      wolftally init "https://forum.example/threads/harrowmere.318/"
    """
    from .app.jobs.drafting import draft_summary, write_game_file
    from .app.options import Options

    show(draft_summary(write_game_file(thread, output, Options(**reading)), output))


@main.command()
@click.argument("source", type=takes.PATH, metavar="GAME")
@takes.formats()
def deal(source: str, fmt: str) -> None:
    """Deal the roles, and print each player's message.

    It deals [setup] into the game file's [roles], once. Run it again to see the same messages.

    \b
      [setup]
      werewolf = 2
      seer = 1

    \b
      wolftally deal game.toml
    """
    from .reports.deal import deal_data, deal_document

    result = _open(source, {}).deal()
    show_either(lambda: deal_document(result), lambda: deal_data(result), fmt)
    done = f"Dealt the roles into {source}." if result.fresh else "The roles were dealt before, and stand."
    warn([*result.warnings, f"{done} Send each player their own message, and nothing else."])


@main.command()
@click.argument("source", type=takes.PATH, metavar="GAME")
@takes.number("--day", "Only this day. Default: the latest.")
@click.option("--player", metavar="NAME", help="The votes by and on this player, on every day.")
@takes.number("--post", "What became of this post.")
@takes.gm_view
@takes.formats()
@takes.reading
def explain(
    source: str, day: int | None, player: str | None, post: int | None, gm: bool, fmt: str, **reading: Any
) -> None:
    """Show every vote attempt, its fate and the sums.

    It answers the player who asks why a vote didn't count. GAME is a game file, a thread or an archive.

    \b
      wolftally explain game.toml --post 19
    """
    from .reports.explain import explanation, explanation_data

    result = _open(source, reading).explain(day, player=player, post=post, gm=gm)
    warn(result.warnings)
    show_either(lambda: explanation(result.days), lambda: explanation_data(result.days), fmt)


@main.command()
@click.argument("source", type=takes.PATH, metavar="GAME")
@takes.number("--post", "Check this post alone; it may be a player's.")
@click.option(
    "--draft", type=click.File("rb"), metavar="FILE", help="Check an unposted tally; - reads stdin."
)
@takes.number("--day", "Only this day, or the day of the draft.")
@takes.formats()
@takes.reading
def check(
    source: str, post: int | None, draft: BinaryIO | None, day: int | None, fmt: str, **reading: Any
) -> None:
    """Compare the tallies posted in the thread with a recount.

    GAME is a game file, a thread or an archive. To check a tally before you post it, save it as text.

    \b
      wolftally check game.toml
      wolftally check game.toml --draft tally.txt
    """
    from .app.checking.compare import read_draft
    from .reports.check import check_data, check_document

    if draft and post is not None:
        raise click.UsageError("Give --post or --draft, not both.")
    result = _open(source, reading).check(post=post, draft=read_draft(draft) if draft else None, day=day)
    warn(result.warnings)
    show_either(lambda: check_document(result), lambda: check_data(result), fmt)
    if not result.agrees:
        sys.exit(NEEDS_GM)


def _poll(games: Iterable[str], gm: bool, dry_run: bool, reading: dict[str, Any]) -> int:
    """Poll each game once, print its news, and return the exit status."""
    from .app.options import Options
    from .app.polling.poll import poll_games

    failed = needs_ruling = False
    for polled in poll_games(map(Path, games), Options(**reading), gm=gm, dry_run=dry_run):
        if polled.news:
            show(polled.news)
        warn(polled.with_path(polled.notes))
        complain(polled.with_path(polled.errors))
        failed = failed or bool(polled.errors)
        needs_ruling = needs_ruling or polled.needs_ruling
    if failed:
        return FAILED
    return NEEDS_GM if needs_ruling else 0


@main.command()
@click.option("--last", is_flag=True, help="Only say when a poll last succeeded, and what has failed since.")
@takes.polling
def poll(games: tuple[str, ...], last: bool, gm: bool, dry_run: bool, **reading: Any) -> None:
    """Fetch, store and report what changed.

    GAME is a game file whose thread is a URL or saved pages. The posts are kept beside it, so that later
    edits show. With no news, it prints nothing. Run it on a schedule, or use watch.

    \b
      wolftally poll game.toml
      wolftally poll game.toml --last
    """
    if last:
        from .app.polling.poll import last_poll

        reports = [last_poll(Path(game)) for game in games]
        show([[line] for lines, _ in reports for line in lines])
        sys.exit(0 if all(is_healthy for _, is_healthy in reports) else FAILED)
    sys.exit(_poll(games, gm, dry_run, reading))


@main.command()
@click.option(
    "--every",
    type=takes.between(0.5, 1440),
    default=5,
    metavar="MINUTES",
    help="The time between polls. Default: 5.",
)
@takes.polling
def watch(games: tuple[str, ...], every: float, gm: bool, dry_run: bool, **reading: Any) -> None:
    """Poll again and again, until Ctrl+C.

    GAME is a game file whose thread is a URL or saved pages. Leave the terminal open, and the news shows
    as it comes.

    \b
      wolftally watch game.toml --every 10
    """
    from contextlib import suppress
    from time import sleep

    warn([f"Polling every {every:g} min. Press Ctrl+C to stop."])
    with suppress(KeyboardInterrupt):
        while True:
            _poll(games, gm, dry_run, reading)
            sleep(every * 60)


@main.command()
@click.argument("source", type=takes.PATH, metavar="GAME|URL")
@click.option("--user", metavar="NAME", help="The account's name. Without it, you are asked.")
@click.option("--cookies", type=takes.FILE, help="Where to keep the session. Default: cookies.txt.")
@takes.delay
def login(source: str, user: str | None, **reading: Any) -> None:
    """Sign in to a forum, to read a members' thread or to reply.

    It works on phpBB, MyBB, SMF and XenForo. You are asked for the password, which is never kept.

    \b
      wolftally login game.toml
    """
    from .app.jobs.logging_in import log_in
    from .app.options import Options

    def ask(question: str, secret: bool) -> str:
        # A script can pipe the password in, and then there is no echo to turn off.
        return str(click.prompt(question, hide_input=secret and sys.stdin.isatty(), err=True))

    show([[line] for line in log_in(source, Options(**reading), user, ask)])


@main.command()
@click.argument("source", type=takes.PATH, metavar="GAME|THREAD")
@click.option("--at", metavar="POST|TIME", type=takes.post_or_time, help="As if the thread ended there.")
@takes.formats()
@takes.reading
def activity(source: str, at: int | datetime | None, fmt: str, **reading: Any) -> None:
    """Show who has posted, who is away, and who is due a prod.

    \b
      wolftally activity game.toml
    """
    from .reports.activity import activity_document

    result = _open(source, reading).activity(at=at)
    show_either(lambda: activity_document(result), lambda: result, fmt)
    warn(result.warnings)


@main.command()
@click.argument("source", type=takes.PATH, metavar="GAME")
@takes.formats()
@takes.reading
def status(source: str, fmt: str, **reading: Any) -> None:
    """Show who is what, and whose orders are still to come.

    It is for the GM's eyes. The answer to a scan by day is here as soon as its order is.

    \b
      wolftally status game.toml
    """
    from .reports.status import status_data, status_document

    sheet = _open(source, reading).status()
    show_either(lambda: status_document(sheet), lambda: status_data(sheet), fmt)
    warn(sheet.warnings)


def _add_orders(game: OpenGame, edits: Sequence[Edit], *, may_ask: bool, confirmed: bool) -> None:
    """Add orders to the game file.

    If they change what the players may have been told, the GM is shown how, and must agree: at a prompt if
    `may_ask`, or else by having passed --confirm.
    """
    try:
        game.edit(*edits)
    except ChangesHistory as error:
        warn(["This changes what the players may have been told:", *(f"  {line}" for line in error.changes)])
        if error.night is not None:
            warn([f"If you have posted that night, add --night {error.night + 1} for the next."])
        question = (
            "Add it, and keep the deaths that were posted?" if error.can_keep else "Add it all the same?"
        )
        if not (confirmed or (may_ask and click.confirm(question, err=True))):
            advice = "" if may_ask else " To add it all the same, add --confirm."
            warn([f"Nothing was added.{advice}"])
            sys.exit(NEEDS_GM)
        game.edit(*edits, consent="keep-posted" if error.can_keep else "change")


@main.command()
@click.argument("source", type=takes.PATH, metavar="GAME")
@click.argument("sender")
@click.argument("message", nargs=-1)
@click.option("--yes", is_flag=True, help="Add the orders without asking, if all are sure and allowed.")
@takes.number("--night", "The night that they are for. Default: the coming one.")
@click.option("--at", metavar="TIME", type=takes.moment, help="When the player sent the message.")
@click.option("--confirm", is_flag=True, help="Add them even if that changes a night that may be posted.")
@takes.formats()
@takes.reading
def order(
    source: str,
    sender: str,
    message: tuple[str, ...],
    yes: bool,
    night: int | None,
    at: datetime | None,
    confirm: bool,
    fmt: str,
    **reading: Any,
) -> None:
    """Read the orders in a player's private message.

    It shows what it read, and adds that to the game file once you agree. With no MESSAGE, paste it.

    \b
      wolftally order game.toml Pike "eat Yarrow tonight"
    """
    from .app.private_orders.reading import LONGEST_MESSAGE
    from .reports.private_orders import orders_document

    if not message and sys.stdin.isatty():
        warn(["Paste the message. End it with Ctrl+D on a new line (on Windows, Ctrl+Z and Enter)."])
    game = _open(source, reading)
    read = game.read_orders(sender, " ".join(message) or sys.stdin.read(LONGEST_MESSAGE + 1), night, at)
    show_either(lambda: orders_document(read), lambda: read, fmt)
    warn(read.warnings)
    may_ask = bool(read.edits) and not yes and sys.stdin.isatty()
    if may_ask:
        agreed = click.confirm("Add to the game file?", err=True)
    else:
        agreed = yes and read.sure and bool(read.edits)
    if agreed:
        _add_orders(game, read.edits, may_ask=may_ask, confirmed=confirm)
        warn([f"Added to {source}."])
        return
    advice = " To add it, run this again with --yes." if read.sure and not yes and not may_ask else ""
    warn([f"Nothing was added.{advice}"])
    sys.exit(0 if read.sure else NEEDS_GM)


@main.command()
@click.argument("source", type=takes.PATH, metavar="GAME")
@click.option(
    "--night", "number", type=takes.whole_number, metavar="N", required=True, help="Night N follows day N."
)
@click.option("--announcement", is_flag=True, help="Only the public announcement, ready to post.")
@takes.formats()
@takes.reading
def night(source: str, number: int, announcement: bool, fmt: str, **reading: Any) -> None:
    """Resolve a night's orders, for the GM's eyes.

    Type the orders into the game file. wolftally rules NAME lists those of a rule set.

    \b
      [night.1]
      orders = [{ by = "Pike", use = "hunt", on = "Rudd" }]

    \b
      wolftally night game.toml --night 1
    """
    from .reports.night import night_data, night_document

    game = _open(source, reading)
    result = game.night(number)
    if announcement and (owed := game.owed(number)):
        warn([*(each.sentence for each in owed), f"Add it, or list it in no_order under [night.{number}]."])
        sys.exit(NEEDS_GM)
    if announcement:
        show_either(lambda: [[line] for line in result.announcement], lambda: result.announcement, fmt)
    else:
        show_either(lambda: night_document(result), lambda: night_data(result), fmt)
    warn(result.warnings)
    if result.provisional:
        sys.exit(NEEDS_GM)


@main.command()
@click.argument("source", type=takes.PATH, metavar="GAME")
@click.option("--none-came", is_flag=True, help="Record that the orders still owed were never sent.")
@click.option("--post", is_flag=True, help="Post it from the forum account, and send the night's results.")
@click.option("--story", default="", metavar="TEXT", help="With --post, your story for it.")
@takes.formats()
@takes.reading
def update(source: str, none_came: bool, post: bool, story: str, fmt: str, **reading: Any) -> None:
    """Write the GM's next post.

    It has the final count, the night's news and the new day, or else the end of the game.
    In Mafia, it writes the post for dusk first, and the one for dawn once that is posted.
    Add your story, and post it.

    \b
      wolftally update game.toml --format bbcode
    """
    from .reports.update import render_update

    result = _open(source, reading).update(none_came=none_came)
    if result.post and post:
        from .app.autopilot.by_hand import outcome_of, post_the_update
        from .app.options import Options

        delivery = post_the_update(Path(source), Options(**reading), story, outcome_of(result))
        warn(["The update is posted."])
        _report_delivery(delivery)
        return
    if result.post:
        write(render_update(result.post, fmt))
    warn([*result.warnings, *result.holdups, *(owed.sentence for owed in result.owed)])
    if result.owed:
        warn(["Add it with wolftally order. If none came, run this again with --none-came."])
    if not result.post:
        sys.exit(NEEDS_GM)


def _report_delivery(delivery: Delivery) -> None:
    warn([f"Sent to {', '.join(delivery.sent)}."] if delivery.sent else [])
    for letter in delivery.unsent:
        if letter.state == "failed":
            write(f"To {letter.recipient}:\n{letter.body}\n\n")
            warn([f"Not sent to {letter.recipient}, so send it yourself. {letter.problem}"])
        else:
            warn([f"Not sent to {letter.recipient} yet; the next poll goes on. {letter.problem}".strip()])
    if delivery.unsent:
        sys.exit(NEEDS_GM)


@main.command()
@click.argument("source", type=takes.PATH, metavar="GAME")
@click.option("--yes", is_flag=True, help="Send them without asking.")
@takes.fetching
def send(source: str, yes: bool, **reading: Any) -> None:
    """Send the role messages, or the night's results.

    They go from the forum account, each once. It lists them first. It needs send = true under [live].

    \b
      wolftally send game.toml
    """
    from .app.autopilot.by_hand import send_messages, unsent_messages
    from .app.options import Options

    path, options = Path(source), Options(**reading)
    messages = unsent_messages(path, options)
    show([[f"To {each.message.to}: {each.about}"] for each in messages] or [["There is nothing to send."]])
    if messages and (yes or (sys.stdin.isatty() and click.confirm("Send them?", err=True))):
        _report_delivery(send_messages(path, options, {each.id for each in messages}))
    elif messages:
        warn(["Nothing was sent. To send them, run this again with --yes."])


@main.command()
@click.argument("sources", type=takes.PATH, metavar="GAME|THREAD...", nargs=-1, required=True)
@takes.database
@click.option("--secrets", is_flag=True, help="Store roles, orders and the seed of an unfinished game too.")
@click.option(
    "--again", is_flag=True, help="Read all of a list or folder, even what an earlier run finished."
)
@takes.reading
def archive(sources: tuple[str, ...], db: Path, secrets: bool, again: bool, **reading: Any) -> None:
    """Put whole games into one SQLite file.

    The file is made if it is missing, and a game that it holds is updated. Roles, orders and the seed
    are stored only if finished = true stands in the game file.

    For many games, give a text file with an address on each line, or a folder of games. If the run is
    interrupted, the same command goes on from there.

    \b
      wolftally archive game.toml --db games.db
      wolftally archive threads.txt --db games.db
    """
    from .app.archive.run import run_archive
    from .app.options import Options

    failed = False
    for archived in run_archive(sources, db, Options(**reading), secrets=secrets, again=again):
        show(archived.summary)
        warn(archived.notes)
        complain(archived.errors)
        failed = failed or bool(archived.errors)
    sys.exit(FAILED if failed else 0)


@main.command()
@click.argument("words", nargs=-1, required=True)
@takes.database
@click.option("--game", metavar="NAME", help="Only in this game.")
@click.option("--player", metavar="NAME", help="Only in this player's posts.")
@click.option(
    "--limit",
    type=takes.between(1, 100_000, takes.whole_number),
    default=20,
    metavar="N",
    help="The most posts to show. Default: 20.",
)
@takes.formats()
def search(
    words: tuple[str, ...], db: Path, game: str | None, player: str | None, limit: int, fmt: str
) -> None:
    """Find posts in an archive.

    A post must hold all the words. Put a phrase in quotes.

    \b
      wolftally search "I am the seer" --db games.db
    """
    from .data.storage.archive.queries import search_posts
    from .reports.records import search_document

    found = search_posts(db, words, game, player, limit)
    show_either(lambda: search_document(found), lambda: found, fmt)


@main.command()
@takes.database
@click.option("--game", metavar="NAME", help="One game, day by day.")
@click.option("--player", metavar="NAME", help="One player's record.")
@takes.formats("csv")
@click.option("--table", metavar="NAME", help="Which table to give as CSV, such as games or players.")
@click.option("-o", "--output", type=takes.FILE, metavar="FILE.csv", help="Write the CSV to a file.")
def stats(
    db: Path, game: str | None, player: str | None, fmt: str, table: str | None, output: Path | None
) -> None:
    """Show an archive's games and records.

    wolftally archive makes the archive.

    \b
      wolftally stats --db games.db --player Hollyhock
      wolftally stats --db games.db -o players.csv
    """
    from .app.archive.stats import save_stats
    from .data.storage.archive.queries import read_stats
    from .reports.records import stats_csv, stats_document

    if (output or table) and fmt not in ("text", "csv"):
        raise click.UsageError(f"-o and --table give CSV. Leave out --format {fmt}.")
    found = read_stats(db, game, player)
    if output:
        _check_ending(output, ".csv")
        save_stats(found, table, db, output)
        warn([f"Wrote {output}."])
    elif table or fmt == "csv":
        write(stats_csv(found, table))
    else:
        show_either(lambda: stats_document(found), lambda: found, fmt)


@main.command()
@click.argument("source", type=takes.PATH, metavar="GAME")
@click.option(
    "-o",
    "--output",
    type=click.Path(path_type=Path),
    required=True,
    metavar="FILE.html|FOLDER",
    help="The page to write, or the folder for a whole archive.",
)
@takes.gm_view
@takes.reading
def report(source: str, output: Path, gm: bool, **reading: Any) -> None:
    """Write the game as one self-contained HTML page.

    GAME is a game file, a thread or an archive. Without --gm, the page holds no secrets.
    Given an archive and a folder, it writes a site: an index, and a page for each game and player.

    \b
      wolftally report game.toml -o game.html
      wolftally report games.db -o site
    """
    from .app.jobs.reporting import PAGE_ENDINGS, wants_site, write_report, write_site
    from .app.options import Options

    options = Options(**reading)
    if wants_site(source, output, options):
        written = write_site(Path(source), output, gm=gm)
    else:
        _check_ending(output, *PAGE_ENDINGS)
        written = write_report(source, output, options, gm=gm)
    warn(written.notes)
    complain(written.errors)
    sys.exit(FAILED if written.errors else 0)


@main.command()
@click.argument("name", required=False)
def rules(name: str | None) -> None:
    """List the rule sets, or show one's settings and orders."""
    from .app.loading.rule_books import load_rules, shipped_rule_sets
    from .data.gamefile.keys import Key
    from .reports.rules import rule_set_list, rule_set_settings

    names = [name] if name else shipped_rule_sets()
    loaded = [load_rules(each, {}, Path(), Key("")) for each in names]
    show(rule_set_settings(loaded[0]) if name else rule_set_list(loaded))


@main.command()
@click.argument("thread", type=takes.PATH)
@takes.fetching
def posts(thread: str, **reading: Any) -> None:
    """Print a thread as JSON Lines.

    THREAD is a URL, saved pages or a game file. Every command reads the output back as a thread.

    \b
      wolftally posts game.toml > posts.jsonl
    """
    from .app.loading.sources import read_posts
    from .app.options import Options
    from .reports.jsonl import write_posts

    read = read_posts(thread, Options(**reading))
    write_posts(read.posts, sys.stdout.buffer, read.read_at)
