"""What the user says about how to read a game."""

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
    """How to read a game. Each one that is set beats the game file."""

    rules: str | None = None  # for a bare thread
    timezone: str | None = None
    date_order: str | None = None
    cookies: Path | None = None
    delay: float | None = None
    offline: bool = False
    game: str | None = None  # which one, in an archive

    def check_rules(self) -> None:
        """Before reading a thread, so that a slip in the name doesn't cost a whole download."""
        if self.rules:
            load_rules(self.rules, {}, Path(), Key(""))

    def access(self, game: Game | None = None) -> Access:
        zone = self.timezone or (game and game.forum_timezone)
        cookies = self.cookies or (beside(game, game.cookies) if game and game.cookies else None)
        try:
            access = Access(zone=read_zone(zone) if zone else None, cookies=cookies)
        except ValueError as error:
            raise WolftallyError(f"{error}.") from None
        delay = access.delay if self.delay is None else self.delay
        return replace(access, delay=delay, date_order=self.date_order or (game.date_order if game else None))
