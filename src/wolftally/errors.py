"""Failures that the user can act on. Each message says what happened and what to do."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .data.posts import PageToSave


class WolftallyError(Exception):
    """The root of every expected failure. The command prints it and exits with status 1."""


class ThreadError(WolftallyError):
    """A thread could not be read in full."""


class PagesLacking(ThreadError):
    """A saved thread is not whole. `pages` are those to save."""

    def __init__(self, message: str, pages: Iterable["PageToSave"] = ()) -> None:
        super().__init__(message)
        self.pages = tuple(pages)


class GameFileError(WolftallyError):
    """A game file or rule set is wrong, or lacks something that the count needs."""

    def __init__(self, problem: str, file: str = "", key: str = "") -> None:
        super().__init__(": ".join(filter(None, (file, key, problem))))
        self.problem, self.file, self.key = problem, file, key  # a key is as "day.2.rulings[1].vote"


class StoreError(WolftallyError):
    """A store or archive could not be opened or written."""
