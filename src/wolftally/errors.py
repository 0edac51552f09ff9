"""Failures that the user can act on. Each message says what happened and what to do."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .data.posts import PageToSave


class Notice(str):
    """A message that ends in advice on what to type, in a terminal or in the game file.

    As a string it is the whole message. The desk has buttons in place of the advice, and shows only `news`.
    """

    news: str

    def __new__(cls, news: str, advice: str = "") -> "Notice":
        notice = super().__new__(cls, " ".join(filter(None, (news, advice))))
        notice.news = news
        return notice

    @classmethod
    def with_news(cls, message: str, news: str) -> "Notice":
        """Return a notice whose `news` is not simply the start of the whole message."""
        notice = cls(message)
        notice.news = news
        return notice

    @classmethod
    def of_lines(cls, lines: Sequence[str]) -> "Notice":
        """Return one notice with each of these messages on a line of its own."""
        return cls.with_news("\n".join(lines), "\n".join(filter(None, map(without_advice, lines))))

    def __str__(self) -> str:
        return self  # so that str() of an error that was raised with a notice is still that notice


def without_advice(message: str) -> str:
    return message.news if isinstance(message, Notice) else message


def encode_notice(value: object) -> str:
    """Return a notice as a plain string. This is an `enc_hook`, as msgspec takes no subclass of str."""
    if not isinstance(value, Notice):
        raise NotImplementedError(type(value))
    return str.__str__(value)


class WolftallyError(Exception):
    """The root of every expected failure. The command prints it and exits with status 1."""


class ThreadError(WolftallyError):
    """A thread could not be read in full."""


class PauseAsked(ThreadError):
    """The forum has asked for a pause that is too long to wait out."""

    def __init__(self, message: str, seconds: float) -> None:
        super().__init__(message)
        self.seconds = seconds


class PagesLacking(ThreadError):
    """A saved thread is incomplete. `pages` are the pages that the user still has to save."""

    def __init__(self, message: str, pages: Iterable["PageToSave"] = ()) -> None:
        super().__init__(message)
        self.pages = tuple(pages)


class GameFileError(WolftallyError):
    """A game file or rule set is wrong, or lacks something that the count needs."""

    def __init__(self, problem: str, file: str = "", key: str = "") -> None:
        news = ": ".join(filter(None, (key, without_advice(problem))))
        super().__init__(Notice.with_news(": ".join(filter(None, (file, key, problem))), news))
        self.problem, self.file, self.key = problem, file, key  # a key looks like "day.2.rulings[1].vote"


class ZoneNeeded(GameFileError):
    """The posts' times can't be set against a deadline until the game file gives the forum's time zone."""


class StoreError(WolftallyError):
    """A store or archive could not be opened or written."""


class ChangesHistory(WolftallyError):
    """An edit was not made, because it would change what the players have been told, or who is alive."""

    def __init__(
        self,
        changes: Iterable[str],
        *,
        can_keep: bool = False,
        night: int | None = None,
        is_by_day: bool = False,
    ) -> None:
        self.changes = tuple(changes)  # a sentence for each change; these may hold secrets
        self.can_keep = can_keep  # the edit can also be made with the announced deaths kept as they are
        self.night = night  # set if the edit adds an order to a night whose update may just have been posted
        self.is_by_day = is_by_day  # the edit adds only day orders, and `night` is their day's number
        super().__init__(f"Nothing was changed. If it were: {' '.join(self.changes)}")
