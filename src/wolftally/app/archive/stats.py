"""Saves an archive's statistics as a CSV file, for a spreadsheet."""

from pathlib import Path

from ...data.storage.archive.queries import Stats
from ...data.storage.files import write_whole
from ...errors import WolftallyError
from ...reports.records import stats_csv


def save_stats(found: Stats, table: str | None, db: Path, output: Path) -> None:
    if output.exists() and output.samefile(db):
        raise WolftallyError(f"{output} is the archive itself. Choose another name with -o.")
    # Without a byte-order mark, Excel would garble the accents.
    write_whole(output, stats_csv(found, table).encode("utf-8-sig", "replace"))
