"""Writes the command line's output: results to standard output, and all else to standard error."""

from __future__ import annotations

import io
import os
import sys
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from .document import Document


def prepare_streams() -> None:
    """Make sure that standard output and standard error exist and write UTF-8."""
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:  # as under pythonw, which runs with no window
            setattr(sys, name, io.TextIOWrapper(io.FileIO(os.devnull, "w")))
        stream = getattr(sys, name)
        if isinstance(stream, io.TextIOWrapper):  # Windows would write files in its local code page
            stream.reconfigure(encoding="utf-8", errors="replace")


def warn(notes: Iterable[str], colour: str = "yellow") -> None:
    """Print notes to standard error, in colour so that nobody copies them into the forum with the tally."""
    from .document import printable

    for note in notes:
        for line in map(printable, note.split("\n")):
            click.secho(line, err=True, fg=None if os.environ.get("NO_COLOR") else colour)


def complain(errors: Iterable[str | Exception]) -> None:
    for error in errors:
        if isinstance(error, OSError) and error.strerror:
            error = f"Cannot use {error.filename or 'the output'}: {error.strerror}."
        warn([f"Error: {error}"], "red")


def write(text: str) -> None:
    sys.stdout.write(text)
    sys.stdout.flush()  # before any note that follows it


def show(document: Document, fmt: str = "text") -> None:
    from .document import print_styled, render

    if fmt == "text" and sys.stdout.isatty():
        print_styled(document)
    else:
        write(render(document, fmt))


def show_either(document: Callable[[], Document], data: Callable[[], Any], fmt: str) -> None:
    """Print `data()` if the format is "json", and otherwise `document()`."""
    from .document import as_json

    if fmt == "json":
        write(as_json(data()))
    else:
        show(document(), fmt)
