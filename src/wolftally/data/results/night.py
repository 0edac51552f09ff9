"""The result of resolving a night, for the GM's eyes. Players go by their seats' current occupants."""

from msgspec import Struct

from .tally import Flag


class Step(Struct, frozen=True):
    """What happened in one step of the night."""

    title: str
    lines: tuple[str, ...]


class Message(Struct, frozen=True, omit_defaults=True):
    """All that one player is told in private."""

    to: str
    text: str
    formatted: dict[str, str] = {}  # the text in a forum's markup, by format, if the text has any markup


class Night(Struct, frozen=True, kw_only=True):
    night: int
    dead: tuple[str, ...] = ()
    silenced: tuple[str, ...] = ()
    turned: tuple[str, ...] = ()
    revived: tuple[str, ...] = ()
    learned: dict[str, str] = {}
    winners: tuple[str, ...] = ()
    draw: bool = False
    flags: tuple[Flag, ...] = ()
    winning_side: str | None = None
    log: tuple[Step, ...] = ()
    announcement: tuple[str, ...] = ()  # the only part that is public
    messages: tuple[Message, ...] = ()
    provisional: bool = False  # the day before this night still needs a ruling
    warnings: tuple[str, ...] = ()
