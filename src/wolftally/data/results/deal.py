"""The deal: who was given what, and the message that tells each player."""

from msgspec import Struct

from .night import Message


class Hand(Struct, frozen=True):
    """What one player was dealt, hidden traits included."""

    player: str
    roles: tuple[str, ...]  # the roles' titles
    side: str
    pack: str
    bond: str  # the player whom their entry in [bonds] names


class Deal(Struct, frozen=True, kw_only=True):
    fresh: bool  # the roles were dealt just now, rather than read from the game file
    hands: tuple[Hand, ...]  # for the GM alone
    messages: tuple[Message, ...]  # each for its own player; plain text, in lines
    warnings: tuple[str, ...] = ()
