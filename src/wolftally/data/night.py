"""The result of resolving a night, for the GM's eyes."""

from msgspec import Struct

from .tally import Flag


class Night(Struct, frozen=True, kw_only=True):
    night: int
    flags: tuple[Flag, ...] = ()
