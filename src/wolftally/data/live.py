"""The game file's [live] section: what a poll does with its news."""

from msgspec import Struct


class Live(Struct, frozen=True, omit_defaults=True):
    store: str | None = None
