"""Checks the game file's [live] section, and looks up the secrets that it keeps in the environment."""

import os

from ...data.game import Game
from ...data.gamefile.keys import Key
from ...scraper.source import is_url

_YEAR_IN_MINUTES = 365 * 24 * 60


def live_key(game: Game) -> Key:
    return Key(game.file) / "live"


def check_live(game: Game) -> None:
    live, key = game.live, live_key(game)
    if live.replies.enabled and not is_url(game.thread):
        (key / "replies").fail("a reply needs the thread's web address, and this game reads saved pages.")
    for name in ("inbox", "send", "autopilot"):
        if getattr(live, name) and not is_url(game.thread):
            (key / name).fail("it needs the thread's web address, and this game reads saved pages.")
    if live.autopilot and not (live.replies.enabled or live.send):
        (key / "autopilot").fail("it has to post in the thread, so turn on send or [live.replies] too.")
    for name, values in (
        ("recheck_minutes", [live.recheck_minutes]),
        ("remind_minutes", live.remind_minutes),
        ("replies.every_minutes", [live.replies.every_minutes]),
        ("replies.every_posts", [live.replies.every_posts]),
    ):
        if not all(0 <= value <= _YEAR_IN_MINUTES for value in values):
            (key / name).fail(f"should be from 0, which turns it off, to {_YEAR_IN_MINUTES:,}.")


def api_key_of(game: Game) -> str | None:
    return secret(game.live.replies.api_key, live_key(game) / "replies" / "api_key")


def secret(typed: str | None, key: Key) -> str | None:
    """Return the typed value, or for "$NAME" the value of that environment variable."""
    if not typed or not typed.startswith("$"):
        return typed or None
    value = os.environ.get(typed[1:].strip("{}"), "").strip()
    if not value:
        # The name is not repeated: it may be the secret itself, with a stray dollar sign.
        key.fail("the environment variable that it names is not set. Cron doesn't read your shell's profile.")
    return value
