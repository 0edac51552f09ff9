"""Collects a night's text: the GM's log, the public news, and each player's private message."""

from collections.abc import Iterable

from ...data.results.night import Message, Step
from ..state import State


class Journal:
    def __init__(self, state: State) -> None:
        self._state = state
        self._steps: list[tuple[str, list[str]]] = []
        self._messages: dict[str, list[str]] = {}
        self._answers: dict[str, list[str]] = {}
        self.news: list[str] = []

    def step(self, title: str) -> None:
        """Begin a new section of the GM's log."""
        self._steps.append((title, []))

    @property
    def current_step(self) -> str:
        return self._steps[-1][0]

    def note(self, text: str) -> None:
        """Add a line to the GM's log."""
        self._steps[-1][1].append(text)

    def announce(self, text: str) -> None:
        """Add a line to the public announcement."""
        self.news.append(text)

    def tell(self, seat: str, text: str, answer: str | None = None) -> None:
        """Add text to a player's private message. `answer` is the text's short form, for `learned`."""
        self._messages.setdefault(seat, []).append(text)
        if answer:
            self._answers.setdefault(seat, []).append(answer)

    def named(self, seats: Iterable[str]) -> tuple[str, ...]:
        return self._state.roster.named(seats, self._state.post)

    def listed(self, seats: Iterable[str]) -> str:
        return ", ".join(self.named(seats)) or "nobody"

    def log(self) -> tuple[Step, ...]:
        return tuple(Step(title, tuple(lines)) for title, lines in self._steps if lines)

    def messages(self) -> tuple[Message, ...]:
        return tuple(Message(to, text) for to, text in self._by_name(self._messages, " ").items())

    def learned(self) -> dict[str, str]:
        """Return the short answers that each player got tonight, by player name."""
        return self._by_name(self._answers, ", ")

    def _by_name(self, texts: dict[str, list[str]], separator: str) -> dict[str, str]:
        joined = {self._state.name(seat): separator.join(dict.fromkeys(own)) for seat, own in texts.items()}
        return {name: joined[name] for name in sorted(joined, key=str.casefold)}
