"""Renders a day's tally in each format."""

from collections.abc import Iterator, Sequence
from typing import Any

from ..data.results.tally import Tally, Vote
from .document import as_json, render
from .spreadsheet import as_csv
from .tally import secret_warning, tally_document

FILE_FORMATS = {".txt": "text", ".bbcode": "bbcode", ".md": "markdown", ".json": "json", ".csv": "csv"}


def render_tally(tally: Tally, fmt: str = "text") -> str:
    """Return the tally as "text", "bbcode", "markdown", "json" or "csv"."""
    if fmt == "json":
        return as_json(tally_data(tally))
    if fmt == "csv":
        header, *rows = _csv_rows(tally)
        if tally.gm_view:  # the warning goes on every row, so that a sort or a filter can't lose it
            header, rows = (*header, "warning"), [(*row, secret_warning(tally)) for row in rows]
        return as_csv([header, *rows])
    if fmt == "text" and not tally.layout:
        return render(tally_document(tally, advice=True), fmt)
    return tally_to_post(tally, fmt)


def tally_to_post(tally: Tally, fmt: str) -> str:
    """Return the tally in the game's layout. The standard layout skips Jinja, which is slow to load."""
    if not tally.layout:
        return render(tally_document(tally, advice=False), fmt)
    from .layouts.tally import tally_in_layout

    return tally_in_layout(tally, fmt)


def tally_file(tally: Tally, fmt: str) -> bytes:
    """Return the tally as a file's bytes. CSV gets a byte-order mark, or Excel would garble its accents."""
    return render_tally(tally, fmt).encode("utf-8-sig" if fmt == "csv" else "utf-8", "replace")


def tally_data(tally: Tally) -> dict[str, Any]:
    names = (
        *("day", "status", "through_post", "votes", "totals", "not_voting", "lynched", "tied", "also_dead"),
        *("autolynched", "hammer_post", "missed", "flags", "deadline", "majority", "living", "silenced"),
        *("absent", "wagons", "events", "doubts", "questions", "rests_on", "gm_view", "winners", "withheld"),
    )
    inexact = [vote for vote in tally.attempts if vote.inexact]
    matches = [
        {key: getattr(vote, key) for key in ("post", "player", "text", "target", "how")} for vote in inexact
    ]
    return {name: getattr(tally, name) for name in names} | {"inexact_matches": matches}


def _csv_rows(tally: Tally) -> Iterator[Sequence[object]]:
    yield "day", "status", "target", "total", "lynched", "voter", "post", "url"
    for wagon in tally.wagons:
        lynched = "yes" if wagon.target in tally.lynched else ""
        for vote in wagon.votes or [Vote("")]:
            yield tally.day, tally.status, wagon.target, wagon.total, lynched, vote.voter, vote.post, vote.url
    for player in tally.not_voting:
        yield tally.day, tally.status, "", "", "", player, "", ""
