"""The user's options for reading a game, from the command line or the Python interface."""

from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from ..data.game import Game
from ..data.gamefile.keys import Key
from ..data.times import read_zone
from ..errors import WolftallyError
from ..scraper.access import Access
from .loading.paths import beside
from .loading.rule_books import load_rules


class Options(Struct, frozen=True, kw_only=True):
    """How to read a game. An option that is set overrides the game file."""

    rules: str | None = None  # the rule set, for a thread with no game file
    timezone: str | None = None
    date_order: str | None = None
    cookies: Path | None = None
    delay: float | None = None
    offline: bool = False
    game: str | None = None  # which game to read from an archive

    def check_rules(self) -> None:
        """Raise if the rule set can't be loaded. Call this first, so that a typo doesn't cost a download."""
        if self.rules:
            load_rules(self.rules, {}, Path(), Key(""))

    def access(self, game: Game | None = None) -> Access:
        """Return the settings for reading the thread, taking from the game file any that are not set here."""
        zone = self.timezone or (game and game.forum_timezone)
        cookies = self.cookies or (beside(game, game.cookies) if game and game.cookies else None)
        try:
            access = Access(zone=read_zone(zone) if zone else None, cookies=cookies)
        except ValueError as error:
            raise WolftallyError(f"{error}.") from None
        delay = access.delay if self.delay is None else self.delay
        return replace(access, delay=delay, date_order=self.date_order or (game.date_order if game else None))
