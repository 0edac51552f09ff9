"""Runs `archive` over one game or hundreds, and reports its progress as it goes."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from msgspec.structs import replace

from ...data.storage.archive.schema import ARCHIVE
from ...data.storage.database import open_database
from ...reports.document import Document, Line, Piece, faint
from ...reports.progress import working_on
from ...reports.wording import counted
from ..options import Options
from .archiving import Archived, archive_game, naming_advice
from .game_lists import list_games


def run_archive(
    sources: Iterable[str], db: Path, options: Options, *, secrets: bool = False, again: bool = False
) -> Iterator[Archived]:
    """Archive the games, yielding a full report on a single game, or else a line for each and a summary.

    Unless `again` is set, a game from a list or a folder is not read if an earlier run has finished it.
    """
    games = list_games(sources)
    several = len(games) > 1 or any(game.found for game in games)
    done: list[Archived] = []
    with open_database(db, ARCHIVE, create=True) as archive:
        try:
            for place, game in enumerate(games, 1):
                counter = f"[{place:>{len(str(len(games)))}}/{len(games)}] "
                with working_on(f"{counter}Reading {game.label}"):
                    resume = game.found and not again
                    done.append(archive_game(archive, db, game, options, secrets=secrets, resume=resume))
                yield _one_line(done[-1], counter) if several else done[-1]
        except KeyboardInterrupt:
            if not several:
                raise
    stopped = []
    if left := games[len(done) :]:
        advice = "Run the same command to go on from there." if any(game.found for game in games) else ""
        stopped.append(f"Stopped before {left[0].label}, with {counted(len(left), 'game')} to go. {advice}")
    yield Archived(_summary(done) if several else [], naming_advice(db), stopped)


def _one_line(game: Archived, counter: str) -> Archived:
    """Return a game's report cut to one line, with its warnings but not the guesses about a bare thread."""
    alert: Line = (
        [" ", Piece("Needs a look:", "alert"), f" {'; '.join(game.concerns)}."] if game.concerns else []
    )
    return replace(
        game,
        summary=[[faint(counter), *line, *alert] for line in game.summary],
        notes=[f"{game.name}: {warning}" for warning in game.warnings],
        errors=[counter + " ".join(error.split()) for error in game.errors],
    )


def _summary(games: Sequence[Archived]) -> Document:
    failed = [game for game in games if game.errors]
    skipped = [game for game in games if game.skipped]
    archived = len(games) - len(failed) - len(skipped)
    sizes = {"archived": archived, "skipped": len(skipped), "failed": len(failed)}
    counts = [f"{size:,} {what}" for what, size in sizes.items() if size]
    lines: Document = [[], [f"{counted(len(games), 'game')}: {', '.join(counts)}."]] if games else []
    for label, named in (
        ("Failed:", failed),
        ("Need a look:", [game for game in games if game.concerns]),
        ("Secrets left out, until finished = true is set:", [game for game in games if game.withheld]),
    ):
        if names := dict.fromkeys(game.name for game in named):
            lines.append([Piece(label, "alert"), f" {', '.join(names)}"])
    if inferred := sum(game.inferred for game in games):
        guessed = f"The players and rules of {counted(inferred, 'game')} were worked out from the thread."
        lines.append([faint(f"{guessed} Archive one by itself to see what was assumed.")])
    if skipped:
        lines.append([faint("Add --again to read the skipped games anew.")])
    return lines
