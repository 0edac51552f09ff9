"""The `wolftally` command. Each subcommand imports what it needs, to keep start-up short."""

import sys

import click

from .errors import WolftallyError


@click.group()
def main() -> None:
    """Count the votes in a forum game of Werewolf or Mafia."""


@main.command()
@click.argument("thread")
@click.option("--timezone")
@click.option("--delay", type=float, default=1.0)
@click.option("--cookies", type=click.Path())
def posts(thread: str, timezone: str | None, delay: float, cookies: str | None) -> None:
    """Print a thread as JSON Lines."""
    from pathlib import Path
    from zoneinfo import ZoneInfo

    from .reports.jsonl import write_posts
    from .scraper.source import Access, read_thread

    access = Access(ZoneInfo(timezone) if timezone else None, delay, Path(cookies) if cookies else None)
    try:
        write_posts(read_thread(thread, access, whole=False).posts, sys.stdout.buffer)
    except WolftallyError as error:
        raise click.ClickException(str(error)) from None
