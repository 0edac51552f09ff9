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
    """A saved thread is incomplete. `pages` are the pages that the user still has to save."""

    def __init__(self, message: str, pages: Iterable["PageToSave"] = ()) -> None:
        super().__init__(message)
        self.pages = tuple(pages)


class GameFileError(WolftallyError):
    """A game file or rule set is wrong, or lacks something that the count needs."""

    def __init__(self, problem: str, file: str = "", key: str = "") -> None:
        super().__init__(": ".join(filter(None, (file, key, problem))))
        self.problem, self.file, self.key = problem, file, key  # a key looks like "day.2.rulings[1].vote"


class StoreError(WolftallyError):
    """A store or archive could not be opened or written."""


class ChangesHistory(WolftallyError):
    """An edit was not made, because it would change what the players have been told, or who is alive."""

    def __init__(self, changes: Iterable[str], *, can_keep: bool = False, night: int | None = None) -> None:
        self.changes = tuple(changes)  # a sentence for each change; these may hold secrets
        self.can_keep = can_keep  # the edit can also be made with the announced deaths kept as they are
        self.night = night  # set if the edit adds an order to a night whose update may just have been posted
        super().__init__(f"Nothing was changed. If it were: {' '.join(self.changes)}")
