"""Shows which step a long job has reached, in one line and on a terminal only."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from .document import printable


@contextmanager
def working_on(task: str) -> Iterator[None]:
    """Show the task's line until the block ends. A progress bar within the block takes the line's place."""
    if not sys.stderr.isatty():
        yield
        return
    from rich.console import Console
    from rich.text import Text

    console, line = Console(stderr=True), Text(printable(task), "dim")
    line.truncate(console.width - 1, overflow="ellipsis")
    console.print(line, end="\r")
    try:
        yield
    finally:
        console.print(" " * line.cell_len, end="\r")
