"""The options that several commands share, and how their values are read."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

if TYPE_CHECKING:
    from datetime import datetime

Command = TypeVar("Command", bound=Callable[..., Any])
FILE = click.Path(dir_okay=False, path_type=Path)
PATH = click.Path()  # Tab completes the argument as a file's name, though it may be a URL


def whole_number(typed: str) -> int:
    """Read a whole number, which may be written as a forum writes a post's number: "#1,204"."""
    digits = str(typed).strip().removeprefix("#").replace(",", "")
    if not digits.isdecimal() or len(digits) > 9:
        raise click.BadParameter(f'"{typed}" is not a whole number, such as 2.')
    return int(digits)


def between(least: float, most: float, read: Callable[[str], float] = float) -> Callable[[str], float]:
    """Return an option type that reads a number with `read`, and refuses a number outside the range."""

    def number(typed: str) -> float:
        try:
            if least <= (value := read(typed)) <= most:
                return value
        except ValueError:
            pass
        raise click.BadParameter(f"give a number from {least:,} to {most:,}.")

    return number


def moment(typed: str) -> datetime:
    from .data.times import read_moment

    try:
        return read_moment(typed)
    except ValueError as error:
        raise click.BadParameter(f"{error}.") from None


def post_or_time(typed: str) -> int | datetime:
    from .data.times import read_moment

    try:
        return whole_number(typed)
    except click.BadParameter:
        try:
            return read_moment(typed)
        except ValueError as error:
            raise click.BadParameter(f"give a post number or a time. {error}.") from None


def _combined(*options: Callable[[Command], Command]) -> Callable[[Command], Command]:
    """Return one decorator that adds all of these options, in this order."""

    def add(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return add


def number(flag: str, meaning: str) -> Callable[[Command], Command]:
    return click.option(flag, type=whole_number, metavar="N", help=meaning)


def formats(*more: str) -> Callable[[Command], Command]:
    """Return the --format option, with the usual formats and any `more`."""
    choice = click.Choice(("text", "bbcode", "markdown", "json", *more), case_sensitive=False)
    meaning = f"{', '.join(choice.choices)}. Default: text."
    return click.option("--format", "fmt", type=choice, default="text", metavar="FORMAT", help=meaning)


def delay(command: Command) -> Command:
    meaning = "Pause between requests."
    return click.option("--delay", type=between(0, 3600), metavar="SECONDS", help=meaning)(command)


def fetching(command: Command) -> Command:
    """Add the options for fetching a thread and reading its dates."""
    return _combined(
        click.option(
            "--timezone", metavar="ZONE", help="The zone of the forum's times, as in Europe/London."
        ),
        click.option(
            "--date-order",
            type=click.Choice(["DMY", "MDY", "YMD"], case_sensitive=False),
            metavar="ORDER",
            help="dmy, mdy or ymd: how the forum writes dates, where the page doesn't settle it.",
        ),
        click.option("--cookies", type=FILE, help="A cookies.txt, from login or from a browser."),
        delay,
    )(command)


def rule_set(command: Command) -> Command:
    meaning = "The rule set, where there is no game file. wolftally rules lists them."
    return click.option("--rules", metavar="NAME", help=meaning)(command)


def reading(command: Command) -> Command:
    """Add the options for reading a game from a game file, a thread or an archive."""
    return _combined(
        rule_set,
        click.option("--offline", is_flag=True, help="Use the stored posts, and don't ask the forum."),
        click.option("--game", metavar="NAME", help="Which game, where GAME is an archive."),
        fetching,
    )(command)


def gm_view(command: Command) -> Command:
    meaning = "Show everything, secrets included. Never post it."
    return click.option("--gm", is_flag=True, help=meaning)(command)


def polling(command: Command) -> Command:
    """Add the arguments and options that poll and watch share."""
    return _combined(
        click.argument("games", metavar="GAME...", nargs=-1, required=True, type=PATH),
        click.option("--dry-run", is_flag=True, help="Show what would be sent or posted, and send nothing."),
        gm_view,
        fetching,
    )(command)


def database(command: Command) -> Command:
    return click.option("--db", type=FILE, required=True, help="The archive, as in games.db.")(command)
